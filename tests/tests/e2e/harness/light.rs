//! What users compile is light, builds as it is, and says so when it lacks a reader.

use std::collections::BTreeSet;

use adversarial_tests::{Project, Run, repository};

use super::{SHARED_BUILD, tests_with};

const MOST_PACKAGES: usize = 70;
const MACROS: &str = "[dependencies]\nadversarial-macros.workspace = true\n";
const LIBRARY: &str = "#[adversarial_macros::adversarial_operation(params(ids(max = 2)))]
pub fn archive(ids: Vec<u64>) -> bool {
    ids.len() <= 2
}
";

#[test]
fn the_runtime_brings_few_packages() {
    let manifest = "[dev-dependencies]\nadversarial-runtime.workspace = true\n";
    let tree = Project::with_manifest("light", manifest).cargo(&["tree", "--prefix=none"]);
    let packages = tree.success().stdout.lines().skip(1);
    let packages = BTreeSet::from_iter(packages.filter_map(|line| line.split(" (").next()));
    assert!(packages.len() <= MOST_PACKAGES, "{packages:#?}");
}

#[test]
fn a_harness_that_lacks_a_reader_fails_and_stub_adds_it() {
    let project = Project::with_manifest("lacking", &format!("{MACROS}{SHARED_BUILD}"));
    project.write("src/lib.rs", LIBRARY);
    project.run(&["stub", "over-max"]).success();
    assert!(
        !project
            .read("Cargo.toml")
            .contains("features = [\"foreign-tests")
    );

    project
        .write("adversarial.toml", "[claims]\npaths = ['e2e']\n")
        .write("e2e/api.py", "")
        .write(
            "adversarial/generators/own.yaml",
            include_str!("own_generator.yaml"),
        );
    project
        .cargo(&["test", "--test=adversarial"])
        .exits(101)
        .says(r#"add ["foreign-tests", "yaml"] to the `features` of `adversarial-runtime`"#);

    project.run(&["stub", "empty"]).success();
    let added =
        r#"adversarial-runtime = { workspace = true, features = ["foreign-tests", "yaml"] }"#;
    let manifest = project.read("Cargo.toml");
    assert!(manifest.contains(added), "{manifest}");
}

/// Resolver 2 takes the newest version of everything, whatever Rust that needs.
#[test]
#[ignore = "resolves against the registry"]
fn a_crate_of_edition_2021_with_no_lockfile_runs_its_first_test() {
    let macros = repository().join("adversarial-macros");
    let manifest = format!(
        "[package]\nname = 'unlocked'\nedition = '2021'\n\n\
         [dependencies]\nadversarial-macros.path = '{}'\n",
        macros.display()
    );
    let project = Project::empty();
    project
        .write("Cargo.toml", manifest)
        .write("src/lib.rs", LIBRARY);
    project.run(&["stub", "over-max"]).success();
    project.replace(
        "tests/adversarial/archive.rs",
        r#"todo!("{case}: send `case.value()`, assert the outcome")"#,
        "assert!(!unlocked::archive(case.value()));",
    );

    let mut cargo = project.command(env!("CARGO"));
    project.remove("Cargo.lock");
    let run = Run::of(cargo.args(["test", "--test=adversarial"]));
    assert_eq!(
        tests_with(run.success(), "ok"),
        ["archive/ids/over-max::archive::ids_over_max"]
    );
}
