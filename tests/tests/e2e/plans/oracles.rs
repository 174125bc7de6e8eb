//! A service that crashes, hangs and misleads. Nothing passes unless it was really decided.

use adversarial_tests::{Project, Run};

use super::{Built, PLAN};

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

#[test]
fn no_crash_ends_the_run_and_no_trick_passes() {
    let built = Built::new(Project::fixture("unruly"));
    let project = &built.project;
    built
        .run("run.jsonl", &[])
        .exits(101)
        .says("`unruly` has a fixture, but no plan");
    project.run(&["plan"]).success();

    let run = built.run("run.jsonl", &[]);
    let cases = built.replayed("run.jsonl")["cases"].take();
    for (case, outcome, reason) in EXPECTED {
        assert_eq!(cases[case], outcome, "{case}\n{}", run.stdout);
        let said = run
            .stdout
            .split("\n---- ")
            .find(|it| it.starts_with(&format!("{case}::plan")));
        assert!(
            said.unwrap_or_default().contains(reason),
            "{case}: {said:?}"
        );
    }
    let shapes = cases
        .as_object()
        .unwrap()
        .iter()
        .filter(|(id, _)| id.starts_with("create_shape/"));
    for (case, outcome) in shapes {
        assert!(
            outcome == "pass" || outcome == "survived",
            "{case}\n{}",
            run.stdout
        );
    }
    assert!(
        cases["create_shape/outer_shape.Polygon.corners/empty"].is_string(),
        "{cases}"
    );
    for secret in SECRETS {
        run.never_says(secret);
        assert!(
            !project
                .read("run.jsonl")
                .lines()
                .skip(2)
                .any(|it| it.contains(secret)),
            "{secret}"
        );
    }
    assert_eq!(
        project.report().case("star_notes/ids/empty")["status"],
        "not_assessed"
    );

    the_kill_switch_stops_every_request(&built);
    a_hang_is_a_finding(&built);
    project.replace(PLAN, "\"reject\"", "\"survive\"");
    built
        .run("run.jsonl", &[])
        .exits(101)
        .says("was altered")
        .never_says("::plan");
}

fn the_kill_switch_stops_every_request(built: &Built) {
    let mut harness = built.command("stopped.jsonl");
    Run::of(harness.arg("get_note").env("ADVERSARIAL_STOP", "1"))
        .exits(101)
        .says("kill switch");
    built.project.write("adversarial.stop", "");
    built
        .run("stopped.jsonl", &["get_note"])
        .exits(101)
        .says("adversarial.stop exists");
    assert_eq!(built.replayed("stopped.jsonl")["summary"]["requests"], 0);
    built.project.remove("adversarial.stop");
    built
        .run("Cargo.toml", &["get_note"])
        .exits(101)
        .says("is not overwritten");
}

fn a_hang_is_a_finding(built: &Built) {
    built
        .project
        .replace("adversarial.toml", "\"hangs/*/*\" = \"unplanned\"", "");
    built
        .project
        .replace("adversarial.toml", "[plan]", "[plan]\nmax_seconds = 3");
    built.run("hang.jsonl", &[]).exits(101).says("is stale");
    built.project.run(&["plan"]).success();
    built
        .run("hang.jsonl", &["hangs/on/true"])
        .exits(101)
        .says("the service gave no answer in 3 s");
    assert_eq!(built.replayed("hang.jsonl")["summary"]["findings"], 1);
}
