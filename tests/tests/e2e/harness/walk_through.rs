//! The README's walk-through, on a copy of examples/contacts.

use adversarial_tests::Project;

use super::tests_with;

const CASE: &str = "list_contacts/ids/over-max";
const STUBS: &str = "tests/adversarial/list_contacts.rs";
const TODO: &str = r#"todo!("{case}: send `case.value()`, assert the outcome")"#;
const TEST: &str = r#"let body = serde_json::json!({ "ids": case.value::<Vec<u64>>() });
    let (status, _) = crate::Client::new().send("POST /orgs/1/contacts/list", body).await;
    assert_eq!(status, 422);"#;
const CHECK: &str = "    if selection.ids.len() > MAX_IDS {
        return Err(StatusCode::UNPROCESSABLE_ENTITY);
    }
    let found";

#[test]
fn a_hole_in_a_green_suite_hides_a_bug() {
    let project = Project::example("contacts");
    project.run(&["check"]).exits(1).says("list_contacts");
    let report = project.report();
    assert_eq!(report.case("list_contacts/ids/empty")["status"], "met");
    let gaps = [
        ("list_contacts/org_id/wrong-tenant", "critical", "abuse"),
        (CASE, "high", "misuse"),
    ];
    for (id, severity, class) in gaps {
        let case = report.case(id);
        assert_eq!(
            [&case["status"], &case["severity"], &case["class"]],
            ["not_assessed", severity, class]
        );
    }

    project.run(&["stub", CASE]).success();
    assert_eq!(project.report().case(CASE)["status"], "not_assessed");

    project.replace(STUBS, TODO, TEST);
    let run = project.cargo(&["test", "--test=adversarial"]);
    assert_eq!(
        tests_with(run.exits(101), "FAILED"),
        [format!("{CASE}::list_contacts::ids_over_max")]
    );
    run.says("left: 200");

    project.replace("src/api.rs", "    let found", CHECK);
    project.cargo(&["test", "--test=adversarial"]).success();
    assert_eq!(project.report().case(CASE)["status"], "met");
}
