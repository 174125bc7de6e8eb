//! What the scan finds.

mod bad_input;
mod claims;
mod facts;
mod frameworks;
mod hostile;
mod modules;
mod properties;

use adversarial_tests::{Project, Report};
use serde_json::Value;

/// A package whose library is this text. It names frameworks, and is never built.
fn library(source: &str) -> Project {
    let dependencies = [
        "axum",
        "chrono",
        "jiff",
        "secrecy",
        "serde",
        "serde_json",
        "time",
        "url",
        "uuid",
        "vendor",
    ];
    let dependencies = dependencies
        .map(|name| format!("{name} = \"*\"\n"))
        .concat();
    let project = Project::with_manifest("app", &format!("[dependencies]\n{dependencies}"));
    project.write("src/lib.rs", source);
    project
}

/// ` name=value` for each fact.
fn facts_of(owner: &Value) -> String {
    let facts = owner["facts"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|fact| fact["name"] != "kind");
    facts
        .map(|fact| format!(" {}={}", text(&fact["name"]), text(&fact["value"])))
        .collect()
}

fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// One line for each param of an operation: `name: kind [presence] facts`.
fn params(report: &Report, operation: &str) -> Vec<String> {
    report.operation(operation)["params"]
        .as_array()
        .unwrap()
        .iter()
        .map(param)
        .collect()
}

fn param(param: &Value) -> String {
    let presence = format!(" {}", text(&param["presence"])).replace(" required", "");
    format!(
        "{}: {}{presence}{}",
        text(&param["name"]),
        text(&param["kind"]),
        facts_of(param)
    )
}

/// Everything that the scan knows of each operation, without places.
fn summary(report: &Report) -> String {
    let mut lines = Vec::new();
    for operation in report.rows("operations") {
        lines.push(format!(
            "{}{}",
            text(&operation["name"]),
            facts_of(operation)
        ));
        for route in operation["routes"].as_array().unwrap() {
            let prefix = if route["unknown_prefix"] == true {
                ".."
            } else {
                ""
            };
            lines.push(format!(
                "    route {} {prefix}{}",
                text(&route["method"]),
                text(&route["path"])
            ));
        }
        for it in operation["params"].as_array().unwrap() {
            let key = it["wire_name"]
                .as_str()
                .map(|key| format!(" {key}"))
                .unwrap_or_default();
            lines.push(format!("    {} ({}{key})", param(it), text(&it["source"])));
        }
    }
    lines.join("\n") + "\n"
}
