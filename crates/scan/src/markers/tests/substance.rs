//! Which Rust tests can check anything, which harnesses run, and what a marker may be called.

use super::{OWN_HARNESS, assert_met, assert_void, project};
use crate::tests::scan_text;

fn with_body(body: &str) -> String {
    let helpers = "fn idle() { println!(); } fn unwritten() { todo!() } fn real() { app::op(0); }";
    project("", &format!("@ #[test] fn t() {{ {body} }} {helpers}"))
}

#[test]
fn a_body_that_calls_nothing_checks_nothing() {
    for body in [
        "assert!(true);",
        "assert_eq!(2 + 2, 4, \"arithmetic\");",
        "let ids = vec![1]; assert!(!ids.is_empty()); dbg!(ids.len());",
        "eprintln!(\"later: {}\", LIMIT); tracing::warn!(\"later\");",
        "let send = || app::op(0);",
        "if false { app::op(0); }",
        "for n in [] { app::op(n); }",
        "println!(); return; app::op(0);",
        "println!(); #[cfg(miri)] app::op(0);",
        "std::thread::sleep(Duration::from_secs(1));",
        "idle();",
    ] {
        assert_void(&with_body(body), "can check nothing");
    }
    let trial = "@ fn t(case: Case) { let _: u8 = case.value(); case.handled(); }
        // adversarial_runtime
        fn main() { Harness::new().run() }";
    assert_void(&project(OWN_HARNESS, trial), "can check nothing");
}

#[test]
fn a_body_that_cannot_pass_claims_nothing() {
    for body in [
        "panic!(\"later\")",
        "real(); unreachable!();",
        "assert!(false);",
        "unwritten();",
    ] {
        assert_void(&with_body(body), "always panics");
    }
    let passes_anyhow = "@ #[test] #[should_panic] fn t() { app::op(0); panic!() }";
    assert_void(&project("", passes_anyhow), "always panics");
}

#[test]
fn a_body_that_may_run_the_project_holds() {
    for body in [
        "real();",
        "app::op(0);",
        "assert!(\"0\".parse::<Count>().is_err());",
        "let send = || app::op(0); send();",
        "for _ in 0..3 { if ready() { return; } } panic!(\"timed out\");",
        "assert!(ANSWER.is_err());",
        "insta::assert_snapshot!(answer);",
        "refuses! { 0 => 422 }",
    ] {
        assert_met(&with_body(body));
    }
    for test in [
        "@ #[rstest] fn t(status: u16) { assert_eq!(status, 422); }",
        "@ #[test] #[should_panic(expected = \"zero\")] fn t() { app::op(0); panic!() }",
    ] {
        assert_met(&project("", test));
    }
}

#[test]
fn a_comment_on_dead_code_claims_nothing() {
    let with = |code: &str| {
        let code = code.replace('_', "\nzero(); // adversarial-case: op/n/zero\n");
        project("", &format!("#[test] fn t() {{ one(); {code} }}"))
    };
    for dead in [
        "return; _",
        "loop { break; _ }",
        "if false { _ }",
        "return Ok(()); if a { _ }",
    ] {
        assert_void(&with(dead), "never reached");
    }
    for live in [
        "if a { return; } _",
        "_ return;",
        "match a { 0 => return, n => {} }; _",
    ] {
        assert_met(&with(live));
    }
}

#[test]
fn a_harness_counts_only_where_main_is_sure_to_run_it() {
    let with = |main: &str| {
        let rest = "@ fn t(case: Case) { check(case); }
            fn start() { Harness::new().run() }
            fn make() -> Harness { Harness::new() }
            fn leave() { if offline() { std::process::exit(0) } }";
        project(OWN_HARNESS, &format!("fn main() {{ {main} }} {rest}"))
    };
    for main in [
        "let harness = Harness::new().runtime(block_on); harness.run();",
        "start();",
        "make().run()",
        "#[cfg(test)] Harness::new().run();",
        "if quiet() { start() } else { log(); start() }",
    ] {
        assert_met(&with(main));
    }
    for main in [
        "#[cfg(feature = \"slow\")] Harness::new().run();",
        "#[cfg(miri)] { start(); }",
        "if var(\"DB\").is_ok() { Harness::new().run(); }",
        "if offline() { return; } Harness::new().run();",
        "let Ok(url) = var(\"DB\") else { return }; start();",
        "leave(); start();",
        "let later = || Harness::new().run();",
        "let harness = Harness::new(); Server::new().run();",
        "match mode() { 0 => start(), _ => {} }",
    ] {
        assert_void(&with(main), "outside a harness");
    }
}

#[test]
fn a_fixture_counts_only_if_it_is_written_and_always_given() {
    let registers = |main: &str| {
        let rest = "use adversarial_runtime::Harness; fn good() { build() } fn stub() { todo!() }";
        let text = format!("fn main() {{ {main} }} {rest}");
        scan_text(&project(OWN_HARNESS, &text)).harnesses[0].registers_fixture
    };
    assert!(registers("Harness::new().fixture(good).run()"));
    assert!(!registers("Harness::new().fixture(stub).run()"));
    assert!(!registers(
        "let mut h = Harness::new(); if on() { h = h.fixture(good); } h.run()"
    ));
}

#[test]
fn a_marker_works_under_another_name() {
    let with = |imports: &str, path: &str| {
        let test = format!(
            "mod common; {imports} #[{path}(\"op/n/zero\")] #[test] fn t() {{ check(); }}
             //- tests/common/mod.rs
             pub use adversarial_macros::{{adversarial_case as covers}};"
        );
        project(
            "[dev-dependencies]\nadversarial-macros = '*'\nrstest = '*'",
            &test,
        )
    };
    for (imports, path) in [
        (
            "use adversarial_macros::adversarial_case as claims;",
            "claims",
        ),
        ("use common::covers;", "covers"),
        ("use common::*;", "covers"),
        ("use common::covers as checks;", "checks"),
        ("", "common::covers"),
    ] {
        assert_met(&with(imports, path));
    }
    assert_void(&with("use rstest::covers;", "covers"), "[]");
}

#[test]
fn helpers_that_call_each_other_twice_over_are_left_in_time() {
    let helper = |n: u32| {
        format!(
            "fn run{n}() {{ {} }}",
            format!("run{}();", n + 1).repeat(400)
        )
    };
    let helpers: String = (0..9).map(helper).collect();
    let test = format!(
        "@ fn t(case: Case) {{ run0(); }} fn main() {{ run0(); Harness::new().run() }} {helpers}"
    );
    assert_met(&project(OWN_HARNESS, &test));
}
