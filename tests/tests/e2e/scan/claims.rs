//! Claims, as far as cargo, git or the gate decide on them. The scan's own tests have the rest.

use adversarial_tests::Project;

const ID: &str = "op/n/zero";
const MARKER: &str = "#[adversarial_case(\"op/n/zero\")]";
const TEST: &str = "#[adversarial_case(\"op/n/zero\")] #[test] fn t() { check(); }";

/// A package with one operation, and this as `tests/it.rs`.
fn project(manifest: &str, test: &str) -> Project {
    let project = Project::with_manifest("app", manifest);
    project
        .write(
            "src/lib.rs",
            "#[adversarial_operation] pub fn op(n: u32) {}",
        )
        .write("tests/it.rs", test.replace('@', MARKER));
    project
}

fn assert_met(project: &Project) {
    assert_eq!(
        project.report().with_status("met"),
        [ID],
        "{}",
        project.read("tests/it.rs")
    );
}

#[track_caller]
fn assert_void(project: &Project, why: &str) {
    let report = project.report();
    assert_eq!(
        report.with_status("met"),
        [""; 0],
        "{}",
        project.read("tests/it.rs")
    );
    let said = report.case(ID)["void_tests"].to_string();
    assert!(
        said.contains(why),
        "{said} for {}",
        project.read("tests/it.rs")
    );
}

#[test]
fn a_file_that_cargo_does_not_test_claims_nothing() {
    assert_void(&project("autotests = false", TEST), "no target includes");
    assert_void(
        project("", "").write("examples/demo.rs", TEST),
        "skips its target",
    );
}

#[test]
fn features_count_as_cargo_unifies_them_or_as_configured() {
    let gated = "#[cfg(feature = \"slow\")] @ #[test] fn t() { check(); }";
    assert_met(&project(
        "[features]\ndefault = ['all']\nall = ['slow']\nslow = []",
        gated,
    ));
    assert_met(
        project("[features]\nslow = []", gated)
            .write("adversarial.toml", "tests.features = ['app/slow']"),
    );
    assert_met(&project(
        "[features]\nslow = []\n[dev-dependencies]\napp = { path = '.', features = ['slow'] }",
        gated,
    ));
    assert_met(
        project("", "@ #[db_test] fn t() { check(); }")
            .write("adversarial.toml", "attributes.test = ['db_test']"),
    );
}

#[test]
fn a_cfg_that_rustflags_or_a_build_script_may_set_is_not_counted_on() {
    let project = project("", "#[cfg(not(offline))] @ #[test] fn t() { check(); }");
    assert_met(&project);
    assert_void(
        project.write(
            ".cargo/config.toml",
            "build.rustflags = ['--cfg', 'offline']",
        ),
        "offline",
    );
    assert_void(
        project
            .remove(".cargo/config.toml")
            .write("build.rs", "fn main() {}"),
        "offline",
    );
}

#[test]
fn an_unknown_ambiguous_or_wildcard_id_is_an_error_and_claims_nothing() {
    for (id, says) in [
        ("op/n/zreo", "op/n/zero"),
        ("*/n/zero", "wildcard"),
        ("op/zero", "operation/param/kind"),
    ] {
        let project = project("", &TEST.replace(ID, id));
        project
            .run(&["check"])
            .exits(1)
            .says("tests/it.rs:1")
            .says(says);
        assert_eq!(project.report().with_status("met"), [""; 0]);
    }
    let project = project("", TEST);
    project.append(
        "src/lib.rs",
        "mod v2 { #[adversarial_operation] fn op(n: u32) {} }",
    );
    project
        .run(&["check"])
        .exits(1)
        .says("app::op")
        .says("v2::op");
    assert_eq!(project.report().with_status("met"), [""; 0]);
}

#[test]
fn other_languages_claim_only_by_a_live_comment_in_a_named_folder() {
    let project = project("", "");
    project.write(
        "e2e/test_op.py",
        "def test_zero():\r\n    call(0)  # adversarial-case: op/n/zero\r\n",
    );
    assert_eq!(project.report().codes(), ["claim-outside-paths"]);
    assert_met(project.write("adversarial.toml", "claims.paths = ['e2e']"));
    project.remove("e2e/test_op.py");
    let comment = "call(0) # adversarial-case: op/n/zero";
    project
        .write("e2e/README.md", comment)
        .write("e2e/built.py", comment)
        .write(".gitignore", "built.py");
    assert_void(&project, "[]");
}
