//! What `check` makes of a run: only a recorded pass meets a case, and only while it holds.

use adversarial_tests::Project;

use super::invoicing::{invoicing, plant};

const CASE: &str = "list_clients/limit/over-max";
const DEFECT: &str = "limit-off-by-one";

fn status(project: &Project) -> String {
    project.report().case(CASE)["status"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn recorded() -> Project {
    let project = invoicing();
    project.run(&["run", CASE]).success();
    assert_eq!(status(&project), "met");
    project
}

#[test]
fn a_plan_that_has_not_run_meets_nothing() {
    let project = recorded();
    project.remove("adversarial.record");
    assert_eq!(project.report().with_status("met"), [""; 0]);
}

#[test]
fn a_pass_ends_when_what_it_rests_on_changes() {
    let project = recorded();
    for (file, old, new) in [
        (
            "src/clients.rs",
            "MAX_LIMIT: usize = 100",
            "MAX_LIMIT: usize = 50",
        ),
        (
            "adversarial.toml",
            "hide_existence = true",
            "hide_existence = false",
        ),
        (
            "adversarial.toml",
            "[plan]\n",
            "[plan]\nnever = [\"list_clients\"]\n",
        ),
    ] {
        let before = project.read(file);
        project.replace(file, old, new);
        assert_eq!(status(&project), "not_assessed", "{new}");
        project.write(file, before);
    }
    project.replace(
        "src/clients.rs",
        "pub async fn",
        "// A remark.\npub async fn",
    );
    project.replace("adversarial.record", "\n", "\r\n");
    assert_eq!(status(&project), "met");
}

#[test]
fn check_tells_of_a_pass_that_no_longer_holds_and_writes_nothing() {
    let project = recorded();
    let record = project.read("adversarial.record");
    plant(&project, Some(DEFECT));
    project.run(&["run", CASE, "--check"]).exits(1).says(CASE);
    assert_eq!(project.read("adversarial.record"), record);
}

#[test]
fn a_known_failure_keeps_running_until_it_is_fixed() {
    let project = recorded();
    plant(&project, Some(DEFECT));
    project.run(&["run", CASE]).exits(1);
    assert_eq!(status(&project), "failed");

    project.run(&["baseline", "--accept"]).success();
    let results = project
        .run(&["run", CASE, "--format=json"])
        .success()
        .json();
    assert_eq!(results["findings"][0]["known"], true);

    plant(&project, None);
    let results = project
        .run(&["run", CASE, "--format=json"])
        .success()
        .json();
    assert_eq!(results["fixed"][0], CASE);
    assert_eq!(status(&project), "met");
}

#[test]
fn the_line_that_a_question_offers_decides_it() {
    const ASKED: &str = "create_invoice/lines/duplicates";
    let project = invoicing();
    let question = &project
        .run(&["run", ASKED, "--format=json"])
        .success()
        .json()["questions"][0];
    assert_eq!(project.report().case(ASKED)["status"], "not_assessed");

    let config = project.read("adversarial.toml");
    for (answer, exit, status) in [("no", 1, "failed"), ("yes", 0, "met")] {
        project.write(
            "adversarial.toml",
            config.clone() + question[answer].as_str().unwrap(),
        );
        project.run(&["run", ASKED]).exits(exit);
        assert_eq!(project.report().case(ASKED)["status"], status);
    }
}
