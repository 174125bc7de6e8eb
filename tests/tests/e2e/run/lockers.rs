//! Faults that outlast their request or come and go, and a success that is no fault.

use adversarial_tests::{Project, Run};

use super::prebuilt;

/// Keeps the evidence in the project, where no other test's run replaces it.
fn run(project: &Project, filter: &str) -> Run {
    let mut command = project.adversarial(&["run", filter]);
    Run::of(command.env("ADVERSARIAL_EVIDENCE", project.path("run.jsonl")))
}

#[test]
fn a_stored_value_that_breaks_later_requests_fails_only_its_own_case() {
    let project = prebuilt("lockers");
    run(&project, "*/*/*").exits(1).says("seq 16000");
    assert_eq!(
        project.report().with_status("failed"),
        ["create_parcel/size/huge", "create_parcel/label/huge"]
    );
    project.run(&["replay", "run.jsonl"]).exits(1);
}

#[test]
fn a_write_that_takes_any_id_and_shows_nothing_is_neither_met_nor_failed() {
    let project = prebuilt("lockers");
    run(&project, "update_door").success();
    let report = project.report();
    let case = report.case("update_door/key_id/wrong-tenant");
    assert_eq!(case["status"], "not_assessed");
    let evidence = project.read("run.jsonl");
    assert!(evidence.contains("it accepts a missing id too"));
}

#[test]
fn a_race_that_has_failed_must_pass_many_times_to_count_as_fixed() {
    let project = prebuilt("lockers");
    let race = || run(&project, "ring/-/concurrent-submit");
    project.replace(
        "adversarial.toml",
        "env.PORT",
        "env.JAMS_AT = '15'\nenv.PORT",
    );
    race().exits(1);
    project.replace("adversarial.toml", "'15'", "'210'");
    race().exits(1);
    project.replace("adversarial.toml", "'210'", "'never'");
    race().success();
}
