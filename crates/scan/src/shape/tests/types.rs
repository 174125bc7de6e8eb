use super::{body, operation, params, taking_json};

#[test]
fn a_name_is_resolved_and_never_matched() {
    let found = body(
        "mod wrong { pub struct Page { pub wrong: bool } pub struct Uuid(pub bool); }
         mod deep { pub mod right { pub struct Page<T = u8> { pub size: T, pub key: crate::wrong::Uuid } } pub use self::right::*; }
         mod hidden { use crate::wrong::Page; }
         use hidden::*;
         use deep::*;
         type Sized<T> = Page<T>;
         use self::Sized as Renamed;
         struct Input { plain: Page, given: Renamed<String>, outside: vendor::Page }",
    );
    let expected = [
        "plain: object",
        "plain.size: number",
        "plain.key: boolean",
        "given: object",
        "given.size: string",
        "given.key: boolean",
        "outside: unresolved",
    ];
    assert_eq!(found, expected);
}

#[test]
fn types_come_through_the_globs_of_other_members() {
    let found = operation(
        "//- Cargo.toml
[workspace]
members = ['api', 'model']
//- api/Cargo.toml
package = { name = 'api', edition = '2021' }
dependencies.my-model.path = '../model'
//- api/src/lib.rs
use my_model::*; #[adversarial_operation] fn op(zip: Zip) {}
//- model/Cargo.toml
package.name = 'my-model'
//- model/src/lib.rs
mod a { pub struct Zip { pub code: u16 } } mod b { pub use crate::a::*; } pub use b::*;",
    );
    assert_eq!(params(&found), ["zip: object", "zip.code: number"]);
}

#[test]
fn serde_decides_what_is_on_the_wire() {
    let source = "#[serde(rename_all = \"kebab-case\")]
         struct Input {
             first_name: String,
             #[serde(default, rename(serialize = \"out\", deserialize = \"in\"))] count: u8,
             #[serde(skip)] cache: u8,
             #[serde(flatten)] page: Page,
             #[cfg_attr(feature = \"serde\", serde(rename = \"type\"))] r#kind: Either,
             wrapped: Wrapped,
         }
         struct Page { per_page: Option<u8> }
         #[serde(untagged)] enum Either { One { a: bool }, Two { a: bool, b: bool } }
         #[serde(transparent)] struct Wrapped { inner: f32 }";
    let found = taking_json(source);
    let expected = [
        "first_name: string",
        "count: number defaulted",
        "per_page: number optional",
        "kind: object",
        "kind.a: boolean",
        "kind.b: boolean",
        "wrapped: number",
    ];
    assert_eq!(params(&found), expected);
    let shown = found.params.iter().filter(|param| !param.shadowed);
    let keys = Vec::from_iter(shown.filter_map(|param| param.wire_name()));
    assert_eq!(
        keys,
        ["first-name", "in", "per_page", "type", "a", "b", "wrapped"]
    );
}

#[test]
fn bounds_come_from_types_consts_and_each_validation_crate() {
    let found = body(
        "mod limits { pub const KIB: usize = 1 << 10; }
         impl Input { const MOST: u32 = 4 * limits::KIB as u32; }
         struct Input {
             a: std::num::NonZeroU32,
             #[validate(length(min = 1, max = Input::MOST))] b: String,
             #[validate(range(exclusive_min = -1, max = \"limits::KIB\"))] c: i32,
             #[garde(length(max = 3), inner(range(max = 7)))] d: Vec<u16>,
             #[schemars(range(max = 0.5))] e: f64,
             #[schema(min_length = 2)] f: Option<String>,
             #[validate(range(max = vendor::UNSEEN))] g: u8,
             #[validate(url)] h: String,
         }",
    );
    let expected = [
        "a: number min=1",
        "b: string min=1 max=4096",
        "c: number min=0 max=1024",
        "d: collection max=3",
        "d[]: number max=7",
        "e: number max=0.5",
        "f: string optional min=2",
        "g: number",
        "h: url",
    ];
    assert_eq!(found, expected);
}

#[test]
fn well_known_outside_types_are_understood() {
    let found = body(
        "use chrono::prelude::*;
         struct Input { a: uuid::Uuid, b: url::Url, c: DateTime<Utc>, d: time::Date, e: jiff::Timestamp,
             f: secrecy::SecretBox<str>, g: serde_json::Value, h: Vec<u8>, i: vendor::Decimal, j: vendor::Bytes }",
    );
    let kinds: Vec<_> = found.iter().map(|param| &param[3..]).collect();
    assert_eq!(
        kinds,
        [
            "identifier",
            "url",
            "time",
            "time",
            "time",
            "string",
            "any",
            "bytes",
            "number",
            "bytes"
        ]
    );
}

#[test]
fn fields_are_followed_three_deep_and_the_cut_is_reported() {
    let found = body(
        "struct Input { items: Vec<Item>, next: Option<Box<Input>> }
         struct Item { qty: u8, part: Wrap } struct Wrap(Part); struct Part { name: String, more: Item }",
    );
    let expected = [
        "items: collection",
        "items[].qty: number",
        "items[].part: object",
        "items[].part.name: string",
        "items[].part.more: unresolved",
        "next: unresolved optional",
    ];
    assert_eq!(found, expected);
}

#[test]
fn ids_are_known_by_type_or_name_also_when_a_macro_makes_them() {
    let found = body(
        "macro_rules! text { ($($name:ident),*) => { $(pub struct $name(String);)* } }
         text!(Title, OrgId);
         vendor::id!(UserId);
         type Key = i64;
         struct Input { title: Title, org: OrgId, user: UserId, post_id: Key, tag_ids: Vec<u32>, valid: u32 }",
    );
    let expected = [
        "title: string",
        "org: identifier",
        "user: identifier",
        "post_id: identifier",
        "tag_ids: collection",
        "tag_ids[]: identifier",
        "valid: number",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_type_that_is_read_through_another_has_that_ones_params() {
    let by_hand = |head: &str, read: &str| {
        format!(
            "impl<'de, T> Deserialize<'de> for {head} {{ fn deserialize<D>(input: D) -> R {{ {read} }} }}"
        )
    };
    let source = [
        "struct Input { a: Patch<u8>, b: Nullable<bool>, c: Key, d: Span, e: Loose }
         enum Patch<T> { Absent, Some(T) }
         enum Nullable<T> { Absent, Null, Some(T) }
         enum Key { Short(u8), Long(u64) }
         struct Span { first: u8, last: u8 }
         struct Loose { kept: u8 }
         #[derive(Deserialize)] struct Wire { start: u8 }"
            .into(),
        by_hand("Patch<T>", "T::deserialize(input).map(Self::Some)"),
        by_hand("Nullable<T>", "Option::deserialize(input).map(Into::into)"),
        by_hand("Key", "decode(String::deserialize(input)?)"),
        by_hand("Span", "let wire = Wire::deserialize(input)?; wire.check()"),
        by_hand("Loose", "pick(serde_json::Value::deserialize(input)?)"),
    ];
    let expected = [
        "a: number",
        "b: boolean optional",
        "c: string",
        "d: object",
        "d.start: number",
        "e: object",
        "e.kept: number",
    ];
    assert_eq!(body(&source.join("\n")), expected);
}
