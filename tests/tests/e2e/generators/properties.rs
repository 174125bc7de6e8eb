//! Seeded properties of generators and inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use adversarial_core::config::Config;
use adversarial_core::generator::{Generator, Generators, Library, Syntax};
use adversarial_core::input::{Concrete, Input, Sent, sample};
use adversarial_core::operation::{
    Collection, Fact, IdForm, Numeric, Operation, Param, ParamKind, TextFormat, TimeForm,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

fn runner(cases: u32) -> TestRunner {
    let rng_seed = RngSeed::Fixed(7);
    TestRunner::new(ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    })
}

/// Mostly sound text, with now and then a stray brace or a name that is not defined.
fn pattern() -> impl Strategy<Value = String> {
    let sound = select(
        &[
            "é ",
            "and",
            "{{a}}",
            "{{ param }}",
            "{{max}}",
            "{{route}}",
            "{{input}}",
        ][..],
    );
    let risky = select(&["{", "}", "{{", "}}", "{{b}}", "{a}", "$a", "{{}}", "\n"][..]);
    prop::collection::vec(prop_oneof![30 => sound, 1 => risky], 1..4).prop_map(|it| it.concat())
}

#[test]
fn a_generator_that_passes_the_check_renders_with_no_placeholder_left() {
    let names = ["a", "param", "max", "route", "input"];
    let operations = [
        Operation::new("bare").param(Param::number("n")),
        Operation::new("full")
            .route("GET", "/")
            .param(Param::number("n").max(9)),
    ];
    let (passed, refused) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let property = |(texts, is_enum): (Vec<String>, bool)| {
        let mut variables =
            names.map(|name| json!({ "name": name, "type": "string", "description": "d" }));
        variables[0]["default"] = json!("x");
        if is_enum {
            variables[0] =
                json!({ "name": "a", "type": "enum", "description": "d", "values": ["x", "y"] });
        }
        let step = json!({
            "action": texts[0], "actor": texts[1], "target": texts[2], "expected": texts[3],
            "notes": texts[4], "parameters": { &texts[5]: [{ &texts[6]: texts[7] }] },
        });
        let file = json!({
            "id": "GEN-A-001", "name": "n", "strategy": "idor", "variables": variables,
            "template": {
                "title_pattern": texts[8], "hypothesis_pattern": texts[9], "preconditions": [texts[10]],
                "setup": [{ "action": texts[11] }], "steps": [step], "expected_result": texts[12],
                "invariants": [texts[13]],
            },
        });
        let mut library = Library::built_in(Path::new(""));
        library.generators.clear();
        library.add(Generator::parse("a.yaml", file.to_string(), Syntax::Yaml).unwrap());
        let Some(generator) = library.generators.first() else {
            refused.update(|count| count + 1);
            return Ok(());
        };
        passed.update(|count| count + 1);

        let values = BTreeMap::from(names.map(|name| (name, "x")));
        let mut scenarios = vec![generator.definition.render(&values).unwrap()];
        let cases = Generators::new(&library, &Config::default())
            .0
            .cases(&operations);
        prop_assert!(!cases.is_empty());
        scenarios.extend(
            cases
                .iter()
                .map(|case| case.scenario(&operations[case.operation])),
        );
        for scenario in scenarios {
            prop_assert!(!json!(scenario).to_string().contains("{{"), "{scenario}");
        }
        Ok(())
    };
    runner(300)
        .run(
            &(prop::collection::vec(pattern(), 14), any::<bool>()),
            property,
        )
        .unwrap();
    assert!(
        passed.get() > 50 && refused.get() > 50,
        "{passed:?} passed, {refused:?} refused"
    );
}

fn param() -> impl Strategy<Value = Param> {
    let id = |form| ParamKind::Identifier(Fact::declared(form));
    let kinds = vec![
        ParamKind::Collection(Collection::List),
        ParamKind::Collection(Collection::Map),
        ParamKind::String(None),
        ParamKind::String(Some(TextFormat::Secret)),
        ParamKind::Number(Numeric::I64),
        ParamKind::Number(Numeric::Integer {
            signed: false,
            bits: 8,
        }),
        ParamKind::Number(Numeric::Float),
        ParamKind::Boolean,
        ParamKind::Enum {
            units: ["on".into(), "off".into()].into(),
        },
        ParamKind::Url,
        ParamKind::Time(TimeForm::Instant),
        id(IdForm::Uuid),
        id(IdForm::Text),
    ];
    let bounds = (prop::option::of(0..4_i128), prop::option::of(24..260_i128));
    (select(kinds), bounds, any::<bool>()).prop_map(|(kind, (min, max), is_optional)| {
        let param = Param::new("p", kind);
        let param = min
            .into_iter()
            .fold(max.into_iter().fold(param, Param::max), Param::min);
        if is_optional { param.optional() } else { param }
    })
}

#[test]
fn an_input_recognises_what_it_builds_and_a_sample_is_within_bounds() {
    let generators = Generators::built_in();
    let property = |param: Param| {
        let operations = [Operation::new("f")
            .route("POST", "/")
            .mutates()
            .param(param.clone())];
        let [operation] = &operations;
        let valid = sample(operation, &param).unwrap();
        for wrong in [
            Input::UnderMin,
            Input::OverMax,
            Input::Malformed,
            Input::UnknownVariant,
        ] {
            prop_assert!(
                !wrong.recognises(&param, Sent::Value(&valid)),
                "{valid} is {wrong:?}"
            );
        }

        let mut ids = BTreeSet::new();
        for case in generators.cases(&operations) {
            for kind in case.kind_names() {
                prop_assert!(ids.insert((case.param, kind.to_owned())), "two of {kind}");
            }
            if let Ok(Concrete::Json(value)) = case.build(operation) {
                let is_recognised = case.input().recognises(&param, Sent::Value(&value));
                let is_observable = case.input().is_observable(Some(&param));
                prop_assert_eq!(
                    is_recognised,
                    is_observable,
                    "{}",
                    case.input_text(operation)
                );
            }
        }
        Ok(())
    };
    runner(150).run(&param(), property).unwrap();
}
