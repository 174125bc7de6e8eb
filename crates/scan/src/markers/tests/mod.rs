//! Each kind of false claim counts for nothing, and says why.

mod foreign;
mod rust;
mod substance;

use crate::tests::scan_text;

const MARKER: &str = "#[adversarial_case(\"op/n/zero\")]";
const OWN_HARNESS: &str = "[[test]]\nname = 'it'\nharness = false";

/// A package with this as `tests/it.rs`, where `@` stands for a marker.
fn project(manifest: &str, test: &str) -> String {
    let test = test.replace('@', MARKER);
    let package = format!("//- Cargo.toml\n[package]\nname = 'app'\n{manifest}");
    format!("pub fn op(n: u32) {{}}\n{package}\n//- tests/it.rs\n{test}")
}

/// Why each marker claims nothing, or that it holds.
fn verdicts(workspace: &str) -> String {
    let markers = scan_text(workspace).markers.into_iter();
    let verdicts =
        markers.map(|marker| marker.void.map_or("holds".into(), |void| void.to_string()));
    format!("[{}]", verdicts.collect::<Vec<_>>().join("; "))
}

#[track_caller]
fn assert_met(workspace: &str) {
    assert_eq!(verdicts(workspace), "[holds]", "{workspace}");
}

#[track_caller]
fn assert_void(workspace: &str, why: &str) {
    let said = verdicts(workspace);
    assert!(
        said.contains(why) && !said.contains("holds"),
        "{said} for {workspace}"
    );
}
