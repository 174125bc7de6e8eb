//! Discovery, on workspaces in memory.

mod frameworks;
mod modules;
mod routes;
mod unseen;

use adversarial_model::operation::{Operation, Presence};

use crate::tests::scan_text;

fn operations(source: &str) -> Vec<Operation> {
    let scan = scan_text(source);
    assert!(scan.diagnostics.is_empty(), "{:?}", scan.diagnostics);
    scan.operations
}

/// Each operation as `name: METHOD /path, ..`, with `..` for an unknown prefix.
fn routes(source: &str) -> Vec<String> {
    let line = |operation: &Operation| {
        let routes = operation.routes.iter().map(ToString::to_string);
        let routes = Vec::from_iter(routes).join(", ");
        format!(
            "{}: {}",
            operation.name,
            routes.replace("(unknown prefix)", "..")
        )
    };
    operations(source).iter().map(line).collect()
}

/// Each operation as `name(param: kind source, ..) auth`, with `?` after what may be left out.
fn inputs(source: &str) -> Vec<String> {
    let line = |operation: &Operation| {
        let params = operation.params.iter().map(|param| {
            let mark = if param.presence == Presence::Required {
                ""
            } else {
                "?"
            };
            format!(
                "{}{mark}: {} {:?}",
                param.name,
                param.kind.name(),
                param.source
            )
        });
        let auth = operation
            .auth
            .as_ref()
            .map(|auth| format!(" {:?}", auth.value));
        format!(
            "{}({}){}",
            operation.name,
            Vec::from_iter(params).join(", "),
            auth.unwrap_or_default()
        )
    };
    operations(source).iter().map(line).collect()
}

/// The source, after axum's imports and the handlers `a`, `b` and `c`.
fn axum(source: &str) -> String {
    format!(
        "use axum::{{Json, Router, extract::*, routing::*}}; async fn a() {{}} async fn b() {{}} async fn c() {{}}\n{source}"
    )
}

fn actix(source: &str) -> String {
    format!(
        "use actix_web::{{App, guard, web}}; async fn a() {{}} async fn b() {{}} async fn c() {{}}\n{source}"
    )
}
