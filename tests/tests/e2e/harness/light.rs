//! What users compile is light, and says so when it lacks a reader.

use std::collections::BTreeSet;

use adversarial_tests::Project;

use super::SHARED_BUILD;

const MOST_PACKAGES: usize = 70;
const MACROS: &str = "[dependencies]\nadversarial-macros.workspace = true\n";
const LIBRARY: &str = "#[adversarial_macros::adversarial_operation(params(ids(max = 2)))]
pub fn archive(ids: Vec<u64>) -> bool {
    ids.len() <= 2
}
";

/// No build has the feature, so garde need not be there.
const WITH_A_PATTERN: &str = r#"
#[cfg_attr(feature = "checked", derive(garde::Validate))]
pub struct Order {
    #[cfg_attr(feature = "checked", garde(prefix("SKU-")))]
    pub sku: String,
}

#[cfg_attr(test, adversarial_macros::adversarial_operation)]
pub fn place(order: Order) -> bool {
    order.sku.starts_with("SKU-")
}
"#;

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
        .append("src/lib.rs", WITH_A_PATTERN)
        .write("adversarial.toml", "[claims]\npaths = ['e2e']\n")
        .write("e2e/api.py", "")
        .write(
            "adversarial/generators/own.yaml",
            include_str!("own_generator.yaml"),
        );
    project
        .cargo(&["test", "--test=adversarial"])
        .exits(101)
        .says(r#"add ["foreign-tests", "patterns", "yaml"] to the `features` of `adversarial-runtime`"#);

    project.run(&["stub", "empty"]).success();
    let added = r#"adversarial-runtime.features = ["foreign-tests", "patterns", "yaml"]"#;
    let manifest = project.read("Cargo.toml");
    assert!(manifest.contains(added), "{manifest}");
}
