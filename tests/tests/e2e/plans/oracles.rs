//! A service that crashes, hangs and misleads. Nothing passes unless it was really decided.

use std::sync::LazyLock;

use adversarial_tests::Run;
use serde_json::Value;

use super::Built;

/// A case, how it must go, and what its trial must say.
const EXPECTED: [(&str, &str, &str); 21] = [
    ("aborts/on/true", "fail", "the service ended its process"),
    ("aborts/on/false", "pass", ""),
    (
        "panics_aside/on/true",
        "fail",
        "the service panicked at src",
    ),
    ("errs/on/true", "fail", "the service answered 502"),
    ("chatters/on/true", "pass", ""),
    ("get_note/id/wrong-tenant", "pass", ""),
    ("star_notes/ids/mixed-tenant", "pass", ""),
    ("star_notes/ids[]/wrong-tenant", "pass", ""),
    ("star_notes/ids/empty", "survived", ""),
    (
        "get_photo/id/wrong-tenant",
        "fail",
        "holds what the owner is shown",
    ),
    (
        "get_report/id/wrong-tenant",
        "inconclusive",
        "longer than `max_response_bytes`",
    ),
    (
        "get_tenant/id/wrong-tenant",
        "inconclusive",
        "alice and bob have the same `tenant`",
    ),
    (
        "get_widget/id/wrong-tenant",
        "inconclusive",
        "alice needs a `widget`",
    ),
    ("sound_filter/folder_id/wrong-tenant", "pass", ""),
    (
        "leaky_filter/folder_id/wrong-tenant",
        "fail",
        "shows that the object exists",
    ),
    (
        "blank_filter/folder_id/wrong-tenant",
        "inconclusive",
        "give their object something to show",
    ),
    (
        "create_member/password/empty",
        "inconclusive",
        "should be valid got 409",
    ),
    ("log_in/password/empty", "pass", ""),
    (
        "redirects/title/over-max",
        "inconclusive",
        "redirects are not followed",
    ),
    (
        "refuses_all/title/over-max",
        "inconclusive",
        "should be valid got 400",
    ),
    (
        "cuts_title/title/at-max",
        "fail",
        "`title` was accepted, and cut short",
    ),
];

const SECRETS: [&str; 4] = ["Credential", "Real-Password", "Issued-", "Sample-pass"];

fn planned() -> Built {
    let built = Built::unruly();
    built.project.run(&["plan"]).success();
    built
}

/// One run of the whole plan.
struct WholeRun {
    run: Run,
    evidence: String,
    /// The outcome of each case, as `replay` has it.
    cases: Value,
}

static WHOLE: LazyLock<WholeRun> = LazyLock::new(|| {
    let built = planned();
    WholeRun {
        run: built.run("run.jsonl", &[]),
        evidence: built.project.read("run.jsonl"),
        cases: built.replayed("run.jsonl")["cases"].take(),
    }
});

#[test]
fn no_crash_ends_the_run_and_no_trick_passes() {
    let WholeRun { run, cases, .. } = &*WHOLE;
    for (case, outcome, reason) in EXPECTED {
        let mut failures = run.stdout.split("\n---- ");
        let said = failures.find(|failure| failure.starts_with(&format!("{case}::plan")));
        let said = said.unwrap_or_default();
        assert_eq!(cases[case], outcome, "{case}: {said}");
        assert!(said.contains(reason), "{case}: {said}");
    }
}

#[test]
fn the_valid_request_of_a_nested_body_is_valid() {
    let WholeRun { run, cases, .. } = &*WHOLE;
    let all = cases.as_object().unwrap().iter();
    for (case, outcome) in all.filter(|(id, _)| id.starts_with("create_shape/")) {
        assert!(outcome == "pass" || outcome == "survived", "{case}\n{run}");
    }
    assert!(
        cases["create_shape/outer_shape.Polygon.corners/empty"].is_string(),
        "{cases}"
    );
}

#[test]
fn no_secret_is_printed_or_kept() {
    let WholeRun { run, evidence, .. } = &*WHOLE;
    for secret in SECRETS {
        run.never_says(secret);
        // The plan's own samples, on the second line, are no secret.
        let mut trials = evidence.lines().skip(2);
        assert_eq!(
            trials.find(|trial| trial.contains(secret)),
            None,
            "{secret}"
        );
    }
}

#[test]
fn the_kill_switch_stops_every_request() {
    let built = planned();
    let mut harness = built.command("stopped.jsonl");
    Run::of(harness.arg("get_note").env("ADVERSARIAL_STOP", "1"))
        .exits(101)
        .says("kill switch");
    assert_eq!(built.replayed("stopped.jsonl")["summary"]["requests"], 0);
    built.project.write("adversarial.stop", "");
    built
        .run("stopped.jsonl", &["get_note"])
        .exits(101)
        .says("adversarial.stop exists");
    assert_eq!(built.replayed("stopped.jsonl")["summary"]["requests"], 0);
}

#[test]
fn evidence_replaces_no_other_file() {
    let built = planned();
    let manifest = built.project.read("Cargo.toml");
    built
        .run("Cargo.toml", &["get_note"])
        .exits(101)
        .says("is not overwritten");
    assert_eq!(built.project.read("Cargo.toml"), manifest);
}

#[test]
fn a_hang_is_a_finding() {
    let built = Built::unruly();
    built
        .project
        .replace("adversarial.toml", "\"hangs/*/*\" = \"unplanned\"", "")
        .replace("adversarial.toml", "[plan]", "[plan]\nmax_seconds = 3")
        .run(&["plan"])
        .success();
    built
        .run("hang.jsonl", &["hangs/on/true"])
        .exits(101)
        .says("the service gave no answer in 3 s");
    assert_eq!(built.replayed("hang.jsonl")["summary"]["findings"], 1);
}
