//! The invoicing example behind a socket, with no fixture: its users are stated, the rest learned.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use adversarial_tests::{Project, repository};
use serde_json::json;

use crate::plans::invoicing::DEFECTS;

const POLICY: &str = r#"
[plan]
methods = ["GET", "POST", "PATCH", "DELETE"]
hide_existence = true
users.alice.token = "alice-token"
users.bob.token = "bob-token"
users.admin.token = "admin-token"

[plan.outcomes]
"create_client/-/*-submit" = "reject"
"create_invoice/-/*-submit" = "accept"
"archive_invoices/ids/duplicates" = "reject"
"create_payment/-/replay-deleted" = "once"
"#;

static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    Project::example("invoicing")
        .cargo(&["build", "--features=serve"])
        .success();
    let name = format!("invoicing{}", std::env::consts::EXE_SUFFIX);
    let built = repository().join("target/e2e/debug").join(name);
    // Under nextest, another process may build over it.
    let own = built.with_file_name(format!("invoicing-{}", std::process::id()));
    fs::copy(built, &own).unwrap();
    own
});

/// A copy of the example that has neither a plan nor a fixture.
pub fn invoicing() -> Project {
    let project = Project::example("invoicing");
    project
        .remove("adversarial.plan.json")
        .remove("tests/plan.rs");
    project.replace(
        "Cargo.toml",
        "[[test]]\nname = \"plan\"\nharness = false",
        "",
    );
    let service = format!(
        "[service]\ncommand = {}\nenv = {{}}\n",
        json!([*BINARY, "{port}"])
    );
    project.write("adversarial.toml", service + POLICY);
    project
}

/// Starts the service with this defect from now on, or with none.
pub fn plant(project: &Project, defect: Option<&str>) {
    let config = project.read("adversarial.toml");
    let old = config
        .lines()
        .find(|line| line.starts_with("env = "))
        .unwrap();
    let variable = defect.map(|defect| format!("DEFECT = {defect:?}"));
    project.replace(
        "adversarial.toml",
        old,
        &format!("env = {{{}}}", variable.unwrap_or_default()),
    );
}

#[test]
fn each_defect_is_found_and_the_correct_service_raises_nothing() {
    let project = invoicing();
    let totals = &project.run(&["run", "--format=json"]).success().json()["run"];
    assert_eq!(totals["reached"], totals["operations"]);
    assert_eq!([&totals["failed"], &totals["inconclusive"]], [0, 0]);

    for (defect, case) in DEFECTS {
        plant(&project, Some(defect));
        let results = project
            .run(&["run", case, "--check", "--format=json"])
            .exits(1)
            .json();
        assert_eq!(results["findings"][0]["cases"], json!([case]), "{defect}");
    }
}
