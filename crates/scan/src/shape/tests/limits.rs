//! Each level holds several of the next, so what is spelled out grows as a power of the source.

use adversarial_model::input::{Unbuilt, sample_part};
use adversarial_model::operation::{ParamKind, Source};

use super::{operation, taking_json};
use crate::tests::scan_text;

fn levels(count: usize, level: impl Fn(String, String) -> String) -> String {
    let levels = (1..=count).map(|at| level(format!("T{at}"), format!("T{}", at - 1)));
    levels.collect()
}

#[test]
fn a_diamond_of_types_is_refused() {
    let source = levels(20, |own, inner| {
        format!("#[serde(untagged)] enum {own} {{ A({inner}), B({inner}) }}")
    });
    let handler = "type T0 = Option<u8>; #[adversarial_operation] fn op(input: T20) {}";
    let diagnostics = scan_text(&(source + handler)).diagnostics;
    assert!(diagnostics[0].message.contains("more than 50000 types"));
}

#[test]
fn a_diamond_of_extractors_is_a_blind_spot() {
    let tuples = levels(6, |own, inner| {
        format!("type {own} = ({});", format!("{inner},").repeat(30))
    });
    let structs = levels(6, |own, inner| {
        let fields: String = (0..30).map(|at| format!("f{at}: {inner},")).collect();
        format!("#[derive(FromRequestParts)] struct {own} {{ {fields} }}")
    });
    for source in [tuples, structs] {
        let found = operation(&format!(
            "{source} type T0 = axum::extract::Query<u8>; async fn op(input: T6) {{}}
            fn app() -> axum::Router {{ axum::Router::new().route(\"/\", axum::routing::get(op)) }}"
        ));
        assert!(matches!(found.params[0].kind, ParamKind::Unresolved(_)));
    }
}

#[test]
fn a_sample_that_multiplies_is_refused() {
    let found = taking_json("struct Input { grid: [[[[u16; 999]; 999]; 999]; 999] }");
    assert_eq!(sample_part(&found, Source::Json, 0), Err(Unbuilt::TooLarge));
}
