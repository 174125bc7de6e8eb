//! Which Rust tests run.

use super::{OWN_HARNESS, assert_met, assert_void, project};

const TEST: &str = "@ #[test] fn t() { check(); }";
const HARNESS: &str = "fn main() { adversarial_runtime::Harness::new().run() }";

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
        &project("", &format!("//- tests/suite/forgotten.rs\n{TEST}")),
        "no target includes",
    );
}
