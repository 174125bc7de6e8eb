//! From types to params, on workspaces in memory.

mod extractors;
mod limits;
mod spellings;
mod types;

use adversarial_model::input::{Input, sample_part};
use adversarial_model::operation::{Operation, Param, Presence, Source};
use adversarial_model::oracle::Oracle;
use serde_json::Value;

use crate::tests::scan_text;

/// The first operation of this source.
fn operation(source: &str) -> Operation {
    let mut scan = scan_text(source);
    assert!(scan.diagnostics.is_empty(), "{:?}", scan.diagnostics);
    scan.operations.remove(0)
}

/// A handler whose JSON body is the type `Input` of this source.
fn taking_json(source: &str) -> Operation {
    let handler = "#[adversarial_operation] async fn op(axum::Json(input): axum::Json<Input>) {}";
    operation(&format!("{handler}\n{source}"))
}

/// One line for each param: `name: kind [presence] [bounds]`.
fn params(operation: &Operation) -> Vec<String> {
    let line = |param: &Param| {
        let mut line = format!("{}: {}", param.name, param.kind.name());
        line += match param.presence {
            Presence::Required => "",
            Presence::Optional => " optional",
            Presence::Defaulted => " defaulted",
        };
        for (name, bound) in [("min", &param.min), ("max", &param.max)] {
            line.extend(
                bound
                    .iter()
                    .map(|bound| format!(" {name}={}", bound.value.value)),
            );
        }
        line
    };
    let shown = operation.params.iter().filter(|param| !param.shadowed);
    shown.map(line).collect()
}

fn body(source: &str) -> Vec<String> {
    params(&taking_json(source))
}

fn valid_json(operation: &Operation) -> Value {
    sample_part(operation, Source::Json, 0).unwrap()
}

/// Whether this outcome can be demanded when the input is sent as the param.
fn demands(operation: &Operation, param: &str, input: Input, oracle: Oracle) -> bool {
    let param = operation.find_param(param).expect(param);
    input.doubt(operation, param, oracle).is_none()
}
