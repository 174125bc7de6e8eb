//! The plans and the evidence that version 0.1.0 wrote open whole.

use std::fs;

use adversarial_tests::{Project, repository};

use super::{Built, PLAN, plan};

fn written(file: &str) -> String {
    fs::read_to_string(
        repository()
            .join("tests/fixtures/plans-of-0.1.0")
            .join(file),
    )
    .unwrap()
}

fn folder_with(file: &str) -> Project {
    let folder = Project::empty();
    folder.write(file, written(file));
    folder
}

#[test]
fn the_harness_runs_its_plan_and_leaves_the_file_alone() {
    let (lab, old) = (Built::lab(), written("lab.plan.json"));
    lab.project.write(PLAN, &old);
    lab.run("run.jsonl", &[]).success().says("8 passed");
    assert_eq!(lab.replayed("run.jsonl")["summary"]["steps"], 13);
    assert_eq!(lab.project.read(PLAN), old);
}

#[test]
fn its_plan_is_written_again_as_a_new_one_would_be() {
    let lab = super::example("ownership-lab");
    let new = plan(&lab);
    lab.write(PLAN, written("lab.plan.json"))
        .run(&["plan"])
        .success();
    assert_eq!(plan(&lab), new);
}

#[test]
fn its_evidence_of_reads_is_verified() {
    folder_with("lab.jsonl")
        .run(&["replay", "lab.jsonl"])
        .exits(1)
        .says("2 findings in 14 distinct steps (cases: 7 passed, 1 failed; 29 requests)")
        .says("Offline replay verified");
}

#[test]
fn its_evidence_of_writes_is_verified() {
    folder_with("invoicing.jsonl")
        .run(&["replay", "invoicing.jsonl"])
        .exits(1)
        .says("1 failed")
        .says("Offline replay verified");
}

#[test]
fn a_finding_in_its_evidence_is_printed_as_a_test() {
    let run = folder_with("lab.jsonl").run(&[
        "replay",
        "lab.jsonl",
        "--test",
        "get_object/id/wrong-tenant",
    ]);
    syn::parse_file(&run.success().says("get_object/id/wrong-tenant").stdout).unwrap();
}

#[test]
fn its_evidence_is_refused_once_a_request_in_it_is_changed() {
    folder_with("lab.jsonl")
        .replace("lab.jsonl", "/objects?limit=101", "/objects?limit=102")
        .run(&["replay", "lab.jsonl"])
        .exits(2)
        .says("is not the one that its plan makes");
}
