//! The values that inputs build, and those that they recognise.

use super::{Concrete, Input, Sent, Unbuilt, sample};
use crate::operation::{
    Bound, Collection, Fact, Number, Numeric, Operation, Param, ParamKind, Source, Step,
};
use serde_json::{Value, json};

fn build(input: &Input, param: Param) -> Result<Concrete, Unbuilt> {
    let operation = Operation::new("f").param(param);
    input.build(&operation, &operation.params[0])
}

#[test]
fn bounds_are_exact_at_the_ends_of_a_type_and_for_fractions() {
    let unsigned = Param::new(
        "n",
        ParamKind::Number(Numeric::Integer {
            signed: false,
            bits: 64,
        }),
    );
    let almost = unsigned.clone().max(i128::from(u64::MAX) - 1);
    assert_eq!(
        build(&Input::OverMax, almost.clone()),
        Ok(Concrete::Json(json!(u64::MAX)))
    );
    assert!(!Input::AtMax.recognises(&almost, Sent::Value(&json!(u64::MAX))));
    assert!(!Input::OverMax.fits(&unsigned.max(u64::MAX.into())));

    let above_zero = Bound {
        exclusive: true,
        ..Number::Float(0.0).into()
    };
    let share = Param::new("share", ParamKind::Number(Numeric::Float)).max(1);
    let share = Param {
        min: Some(Fact::declared(above_zero)),
        ..share
    };
    let measures =
        [Input::UnderMin, Input::AtMin, Input::OverMax].map(|input| input.measure(&share));
    assert_eq!(
        measures,
        [0.0, 0.01, 1.01].map(|value| Some(Number::Float(value)))
    );
    assert!(
        build(&Input::NonFinite, share)
            .unwrap()
            .deserialize::<f32>()
            .unwrap()
            .is_nan()
    );
}

#[test]
fn multi_byte_text_cannot_be_cut_at_the_limit() {
    for max in 1..10 {
        let built = build(&Input::Unicode, Param::string("name").max(max)).unwrap();
        let text: String = built.deserialize().unwrap();
        assert_eq!(text.chars().count(), max as usize);
        assert!(!text.is_char_boundary(max as usize), "{text}");
    }
}

#[test]
fn what_cannot_be_built_says_why() {
    for param in [Param::string("a"), Param::collection("a")] {
        assert_eq!(
            build(&Input::OverMax, param.max(1 << 40)),
            Err(Unbuilt::TooLarge)
        );
    }
    let pages = Operation::new("f").param(Param::collection("pages").max(1000));
    let pages = pages.param(Param::string("pages[]").min(1 << 20));
    assert_eq!(
        Input::AtMax.build(&pages, &pages.params[0]),
        Err(Unbuilt::TooLarge)
    );
    assert_eq!(
        build(&Input::WrongTenant, Param::identifier("id")),
        Err(Unbuilt::Situational)
    );
}

#[test]
fn items_are_distinct_and_have_the_required_fields_of_one_variant() {
    let field = |param: Param, index, tag: &str, name: &str| {
        let variant = Step::Variant {
            index,
            tag: Some(("type".into(), tag.into())),
        };
        Param {
            wire: vec![
                Step::Field("lines".into()),
                Step::Item,
                variant,
                Step::Field(name.into()),
            ],
            ..param
        }
    };
    let operation = Operation::new("order")
        .param(Param::collection("lines").min(2))
        .param(field(
            Param::number("lines[].unit_count").min(5),
            0,
            "goods",
            "unitCount",
        ))
        .param(field(
            Param::string("lines[].note").optional(),
            0,
            "goods",
            "note",
        ))
        .param(field(Param::string("lines[].code"), 1, "voucher", "code"));
    let line = |count| json!({ "type": "goods", "unitCount": count });
    let lines = &operation.params[0];
    assert_eq!(sample(&operation, lines), Ok(json!([line(5), line(6)])));
    assert_eq!(
        Input::Duplicates.build(&operation, lines),
        Ok(Concrete::Json(json!([line(5), line(5)])))
    );
}

#[test]
fn traffic_is_read_as_its_transport_means_it() {
    let sends = |input: Input, param: Param, source, value: Value| {
        input.recognises(&Param { source, ..param }, Sent::Value(&value))
    };
    assert!(sends(
        Input::Zero,
        Param::number("n"),
        Source::Query,
        json!("0")
    ));
    assert!(!sends(
        Input::Zero,
        Param::number("n"),
        Source::Json,
        json!("0")
    ));
    assert!(!sends(
        Input::Null,
        Param::string("s"),
        Source::Query,
        json!("null")
    ));
    assert!(sends(
        Input::OverMax,
        Param::string("s").max(2),
        Source::Form,
        json!("much more")
    ));
    assert!(!sends(
        Input::OverMax,
        Param::string("s").max(2),
        Source::Form,
        json!("éé")
    ));
    let map = Param::new("m", ParamKind::Collection(Collection::Map));
    assert!(!sends(Input::Empty, map, Source::Json, json!([])));
    assert!(!sends(
        Input::Empty,
        Param::collection("ids"),
        Source::Json,
        json!({})
    ));
    assert!(!sends(
        Input::Injection,
        Param::string("s"),
        Source::Json,
        json!("O'Brien")
    ));
    for unseen in [
        Input::Nonexistent,
        Input::WrongTenant,
        Input::Deleted,
        Input::Malformed,
    ] {
        assert!(!unseen.is_observable(Some(&Param::identifier("id"))));
        assert!(!sends(
            unseen,
            Param::identifier("id"),
            Source::Path,
            json!("nosuchid")
        ));
    }
}
