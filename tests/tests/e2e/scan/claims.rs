//! Each kind of false claim counts for nothing, and the report says why.

use adversarial_tests::Project;

const ID: &str = "op/n/zero";
const MARKER: &str = "#[adversarial_case(\"op/n/zero\")]";
const TEST: &str = "#[adversarial_case(\"op/n/zero\")] #[test] fn t() { check(); }";
const HARNESS: &str = "fn main() { adversarial_runtime::Harness::new().run() }";
const OWN_HARNESS: &str = "[[test]]\nname = 'it'\nharness = false";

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
fn tests_that_will_run_claim_their_case() {
    for test in [
        TEST,
        "#[tokio::test(flavor = \"multi_thread\")] @ async fn t() { check(); }",
        "@ #[rstest] #[case(1)] fn t(#[case] case: Case) { check(); }",
        "#[cfg(all(test, any(unix, windows)))] mod m { @ #[test] #[cfg_attr(miri, ignore)] fn t() { check(); } }",
        "#[test] fn t() { for n in [\n0, // adversarial-case: op/n/zero (no items)\n] { check(n); } }",
        "// adversarial-case: op/n/zero\n#[test] fn t() { check(); }",
        "@ #[test] fn t() { #![allow(unused)] check(); }",
        "#[test] fn t() { check([#[cfg(miri)] 1,\n0, // adversarial-case: op/n/zero\n]); }",
        "@ #[test] fn t() { check(|| unimplemented!()); }",
        "proptest! { @ #[test] fn t(n in 0..1) { check(n); } }",
    ] {
        assert_met(&project("", test));
    }
    assert_met(&project(
        OWN_HARNESS,
        &format!("@ fn t(case: Case) {{ check(case); }} {HARNESS}"),
    ));
}

#[test]
fn a_test_that_is_unwritten_ignored_or_no_test_claims_nothing() {
    for (test, why) in [
        (
            "@ #[test] fn t() { prepare(); todo!(\"write me\") }",
            "stub",
        ),
        ("@ #[test] fn t() { unimplemented!(); }", "stub"),
        ("@ #[test] fn t() { /* check(); */ }", "empty"),
        ("@ #[test] fn t() -> Result<()> { Ok(()) }", "empty"),
        (
            "@ #[test] #[ignore = \"slow\"] fn t() { check(); }",
            "ignored",
        ),
        (
            "@ #[test] #[cfg_attr(not(feature = \"db\"), ignore)] fn t() { check(); }",
            "ignored",
        ),
        (
            "@ #[test_case(0 => ignore)] fn t(n: u32) { check(); }",
            "ignored",
        ),
        ("@ fn t() { check(); }", "not a test"),
        (
            "@ #[test] fn t() { runtime().block_on(async { todo!() }) }",
            "stub",
        ),
        ("@ #[test] fn t() { assert_eq!(check(), todo!()); }", "stub"),
        (
            "@ #[template] #[rstest] #[case(1)] fn t(#[case] n: u32) { check(n); }",
            "not a test",
        ),
        (
            "// adversarial-case: op/n/zero\n// #[test] fn gone() {}\n#[test] fn t() { check(); }",
            "no live code",
        ),
        (
            "// adversarial-case: op/n/zero\n\n#[test] fn t() { check(); }",
            "no live code",
        ),
        (
            "#[test] fn t() { check([1,\n// adversarial-case: op/n/zero\n]); }",
            "no live code",
        ),
        (
            "#[test] fn t() { check();\n// adversarial-case: op/n/zero\n#[test] fn inner() {} }",
            "not a test",
        ),
        ("@ #[test] fn t() { #[cfg(miri)] { check(); } }", "miri"),
        (
            "#[test] fn t() { check([#[cfg(miri)] 0, // adversarial-case: op/n/zero\n1]); }",
            "miri",
        ),
        (
            "#[rstest] @ #[cfg_attr(miri, case::zero(0))] #[case(1)] fn t(#[case] n: u32) { check(n); }",
            "miri",
        ),
        ("@ #[traced_test] fn t() { check(); }", "not a test"),
        ("impl Suite { @ #[test] fn t() { check(); } }", "not a test"),
        (
            "#[test] fn outer() { @ #[test] fn t() { check(); } check(); }",
            "not a test",
        ),
        (
            "#[test] fn outer() { fn t() {\n// adversarial-case: op/n/zero\ncheck(); } check(); }",
            "not a test",
        ),
        (
            "macro_rules! never { () => { @ #[test] fn t() { check(); } } }",
            "not a test",
        ),
        ("discard! { @ #[test] fn t() { check(); } }", "not a test"),
        (
            "const ROWS: [u32; 1] = [\n0, // adversarial-case: op/n/zero\n];",
            "not a test",
        ),
        (
            "#[test] fn s() { check(); } // adversarial-case: op/n/zero\n#[test] fn t() { check(); }",
            "no live code",
        ),
    ] {
        assert_void(&project("", test), why);
    }
}

#[test]
fn text_that_only_looks_like_a_marker_is_none() {
    for test in [
        "// @\n#[test] fn t() { check(); }",
        "/* @ */ #[test] fn t() { check(); }",
        "#[test] fn t() { check(r#\"@ // adversarial-case: op/n/zero\"#); }",
        "#[test] fn t() { check([\n// 0, // adversarial-case: op/n/zero\n]); }",
    ] {
        assert_void(&project("", test), "[]");
    }
}

#[test]
fn a_test_that_cargo_test_does_not_build_claims_nothing() {
    let features = "[features]\ndefault = ['fast']\nfast = []\nslow = []";
    for (manifest, test, why) in [
        (
            features,
            "#[cfg(feature = \"slow\")] @ #[test] fn t() { check(); }",
            "slow",
        ),
        (
            features,
            "#![cfg(not(feature = \"fast\"))]\n@ #[test] fn t() { check(); }",
            "fast",
        ),
        (
            features,
            "#[cfg(feature = \"slow\")] mod a { mod b { @ #[test] fn t() { check(); } } }",
            "slow",
        ),
        (
            features,
            "@ #[cfg_attr(feature = \"slow\", test)] fn t() { check(); }",
            "slow",
        ),
        (
            features,
            "cfg_if! { if #[cfg(test)] {} else { @ #[test] fn t() { check(); } } }",
            "not(test)",
        ),
        ("", "@ #[test] fn t() { #![cfg(miri)] check(); }", "miri"),
        ("", "#[cfg(any())] @ #[test] fn t() { check(); }", "any()"),
        (
            "",
            "#[cfg_attr(test, cfg(false))] @ #[test] fn t() { check(); }",
            "false",
        ),
        (
            "",
            "#[cfg(target_os = \"none\")] @ #[test] fn t() { check(); }",
            "target_os",
        ),
        (
            "[[test]]\nname = 'it'\ntest = false",
            TEST,
            "skips its target",
        ),
        (
            "[features]\ndb = []\n[[test]]\nname = 'it'\nrequired-features = ['db']",
            TEST,
            "`db`",
        ),
        ("autotests = false", TEST, "no target includes"),
        (OWN_HARNESS, &format!("{TEST} {HARNESS}"), "harness = false"),
        (
            "",
            "@ fn t(case: Case) { check(case); }",
            "outside a harness",
        ),
        (
            OWN_HARNESS,
            "@ fn t(case: Case) { check(case); } fn main() {}",
            "outside a harness",
        ),
    ] {
        assert_void(&project(manifest, test), why);
    }
    assert_void(
        project("", "").write("tests/suite/forgotten.rs", TEST),
        "no target includes",
    );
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
    for dead in [
        "# call(0)  # adversarial-case: op/n/zero",
        "x = '# adversarial-case: op/n/zero'",
        "adversarial-case: op/n/zero",
    ] {
        assert_void(project.write("e2e/test_op.py", dead), "[]");
    }
    for (around, why) in [
        ("'''\n@\ncall(0)\n'''", "[]"),
        ("/*\n@\ncall(0)\n*/", "[]"),
        ("@\n# def test_zero():", "no live code"),
        ("@\nit.skip('zero', call)", "ignored"),
    ] {
        assert_void(
            project.write(
                "e2e/test_op.py",
                around.replace('@', "# adversarial-case: op/n/zero"),
            ),
            why,
        );
    }
    project.remove("e2e/test_op.py");
    let comment = "call(0) # adversarial-case: op/n/zero";
    project
        .write("e2e/README.md", comment)
        .write("e2e/built.py", comment)
        .write(".gitignore", "built.py");
    assert_void(&project, "[]");
}
