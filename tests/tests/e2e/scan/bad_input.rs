//! Bad input gets a message with its place and the way out, and never a report that looks clean.

use adversarial_tests::Project;

use super::library;

const OPERATION: &str = "#[adversarial_operation]\nfn op(limit: u8) {}\n";

#[track_caller]
fn assert_refused(project: &Project, place: &str, says: &str) {
    for command in ["report", "check"] {
        project
            .run(&[command])
            .exits(2)
            .says(place)
            .says(says)
            .says("help")
            .never_says("panicked");
    }
}

#[test]
fn a_missing_or_broken_manifest() {
    Project::empty()
        .run(&["check"])
        .exits(2)
        .says("no Cargo.toml")
        .says("--manifest-path");
    assert_refused(
        Project::empty().write("Cargo.toml", "[package]\nname = \n"),
        "Cargo.toml:2",
        "cargo cannot read",
    );
}

#[test]
fn source_that_cannot_be_read() {
    for (source, line, says) in [
        (&b"\nfn a() {\n  (]\n}"[..], 3, "mismatched"),
        (b"\nfn a() {\n  \"\n}", 2, "never closed"),
        (b"fn a() {}\n<<<<<<< HEAD\n", 2, "expected an item"),
        (b"mod a {\n", 1, "never closed"),
        (b"\n// caf\xe9\n", 2, "UTF-8"),
        (b"\n\nmod gone;", 3, "src/other/gone.rs"),
        (b"#[adversarial_operation]\nfn a(x: ) {}", 2, "cannot parse"),
        (
            b"#[adversarial_operation]\nfn a() {\n let = 1; }",
            3,
            "cannot parse",
        ),
        (
            b"struct A {\n b: ,\n}\n#[adversarial_operation] fn a(a: A) {}",
            2,
            "cannot parse",
        ),
    ] {
        let project = library(&format!("mod other;\n{OPERATION}"));
        assert_refused(
            project.write("src/other.rs", source),
            &format!("src/other.rs:{line}"),
            says,
        );
        assert!(
            project.report().operations().contains(&"op"),
            "the rest is still assessed"
        );
    }
}

#[test]
fn a_mistyped_fact_in_the_attribute() {
    for (facts, says) in [
        ("mutate", "unknown fact"),
        ("params(limt(max = 3))", "did you mean `limit`?"),
        ("params(limit(max = NOWHERE))", "NOWHERE"),
        ("params(limit(min = 4, max = 3))", "above its `max`"),
        ("route = \"/x\"", "GET /contacts"),
    ] {
        assert_refused(
            &library(&format!(
                "\n#[adversarial_operation({facts})]\nfn op(limit: u8) {{}}"
            )),
            "src/lib.rs:2",
            says,
        );
    }
}

#[test]
fn a_mistyped_configuration() {
    for (line, says) in [
        ("discovr = false", "unknown field"),
        ("[operations", "unclosed"),
        ("operations.opp.mutates = true", "did you mean `op`?"),
        ("operations.op.params.limt.max = 3", "did you mean `limit`?"),
        ("operations.op.auth = 'yes'", "`required`"),
        ("types.Nowhere.kind = 'string'", "Nowhere"),
        ("claims.paths = ['nowhere']", "does not exist"),
    ] {
        assert_refused(
            library(OPERATION).write("adversarial.toml", format!("# op\n{line}")),
            "adversarial.toml:2",
            says,
        );
    }
}

#[test]
fn a_workspace_without_operations_is_not_clean() {
    library("fn plain() {}")
        .run(&["check"])
        .exits(1)
        .says("NOT ASSESSED");
}

#[cfg(unix)]
#[test]
fn the_scanned_projects_toolchain_file_is_not_obeyed() {
    let project = library(OPERATION);
    project.write("rust-toolchain.toml", "[toolchain]\npath = '/nowhere'");
    let mut command = project.adversarial(&["report"]);
    adversarial_tests::Run::of(command.env_remove("CARGO").env_remove("RUSTUP_TOOLCHAIN"))
        .success()
        .says("1 operation");
}
