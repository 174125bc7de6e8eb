//! The check that each service under `tests/conformance` must pass.

use std::path::Path;

use crate::Project;

/// Asserts that `run` reaches every operation of a service, and finds nothing. Its source is in
/// `folder`, in the package that is named as its `binary` is.
#[track_caller]
pub fn assert_conforms(folder: &str, binary: &str) {
    let project = Project::copy_of(Path::new(folder));
    let manifest = project.read("Cargo.toml");
    let lines = manifest
        .lines()
        .filter(|line| !line.starts_with("adversarial-tests"));
    project.write("Cargo.toml", Vec::from_iter(lines).join("\n"));
    let methods = "methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']";
    let service = format!("command = [{binary:?}]\nenv.PORT = '{{port}}'");
    project.write(
        "adversarial.toml",
        format!("[service]\n{service}\n[plan]\n{methods}"),
    );

    let package = Path::new(binary).file_stem().unwrap().to_str().unwrap();
    let report = project.run(&["run", "--format=json", "-p", package]).json();
    for list in ["findings", "unreached"] {
        assert!(report[list][0].is_null(), "{list}: {:#}", report[list]);
    }
    let operations = report["operations"].as_array().unwrap().iter();
    let operations = operations
        .filter(|operation| operation["package"] == package)
        .count();
    assert_eq!(report["run"]["reached"], operations, "{:#}", report["run"]);
}
