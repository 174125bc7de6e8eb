//! A service whose ids show only in paths, and whose settings can lock its users out.

use std::collections::BTreeSet;

use super::prebuilt;

#[test]
fn an_id_is_taken_from_a_path_but_not_one_that_leads_to_another_operation() {
    let project = prebuilt("pastes");
    let results = project.run(&["run", "--format=json"]).success().json();
    let unreached = results["unreached"].as_array().unwrap().iter();
    let unreached = BTreeSet::from_iter(unreached.filter_map(|it| it["operation"].as_str()));
    assert_eq!(unreached, ["archived", "import", "rules"].into());
}

#[test]
fn a_page_that_says_not_found_is_a_refusal_whatever_its_status() {
    let project = prebuilt("pastes");
    project.run(&["run", "*/id/*"]).success();
    let report = project.report();
    assert_eq!(report.case("page/id/nonexistent")["status"], "met");
    let met = report.with_status("met");
    assert!(!met.iter().any(|id| id.starts_with("archived")), "{met:?}");
}

#[test]
fn a_get_that_works_only_once_shows_no_other_operation_at_fault() {
    let (project, case) = (prebuilt("pastes"), "flag/-/anonymous");
    project.run(&["run", case]).success();
    assert_eq!(project.report().case(case)["status"], "met");
}

#[test]
fn a_sign_in_that_stops_checking_the_password_is_a_finding() {
    let (project, case) = (prebuilt("pastes"), "login/pwd/empty");
    project.run(&["run", case]).success();
    assert_eq!(project.report().case(case)["status"], "met");
    project.replace(
        "adversarial.toml",
        "env.PORT",
        "env.ANY_PASSWORD = ''\nenv.PORT",
    );
    let run = project.run(&["run", case]);
    run.exits(1).says("`login` takes a wrong password");
}

#[test]
fn a_setting_that_locks_everyone_out_or_a_rate_limit_costs_no_later_trial() {
    for filter in ["configure/*/*", "search/*/*"] {
        let run = prebuilt("pastes").run(&["run", filter, "--format=json"]);
        assert_eq!(run.success().json()["run"]["inconclusive"], 0, "{filter}");
    }
}

#[test]
fn a_role_that_every_user_gets_past_is_asked_about() {
    let (project, case) = (prebuilt("pastes"), "announce/-/wrong-role");
    project
        .run(&["run", case])
        .success()
        .says("May an ordinary user call this");
    project.append("adversarial.toml", &format!("outcomes.'{case}' = 'reject'"));
    project.run(&["run", case]).exits(1);
    assert_eq!(project.report().with_status("failed"), [case]);
}

#[test]
fn an_admin_makes_the_users_who_cannot_sign_up() {
    let project = prebuilt("pastes");
    project.replace("adversarial.toml", "users.alice", "users.admin");
    project.run(&["run", "me/-/anonymous"]).success();
    let file: serde_json::Value = project.read("adversarial.plan.json").parse().unwrap();
    let learned = &file["plan"]["learned"];
    assert_eq!(learned["accounts"]["sign_up"], "create_user");
    assert_eq!(learned["users"], 2);
    assert_eq!(project.report().case("me/-/anonymous")["status"], "met");
}

#[test]
fn the_first_user_of_an_empty_service_is_its_admin_and_makes_ordinary_ones() {
    let project = prebuilt("pastes");
    project.replace(
        "adversarial.toml",
        "env.PORT",
        "env.NO_USERS = ''\nenv.PORT",
    );
    project.replace("adversarial.toml", "users.alice", "# users.alice");
    // The second run has only the plan to go by.
    for case in ["create_user/-/wrong-role", "create_user/-/anonymous"] {
        project.run(&["run", case]).success();
        assert_eq!(project.report().case(case)["status"], "met");
    }
}

#[test]
fn an_open_object_is_nobodys_only_if_its_maker_ignores_the_caller() {
    let (project, case) = (prebuilt("pastes"), "delete_tag/tag_id/wrong-tenant");
    project.replace("adversarial.toml", "users.alice", "users.admin");
    let run = project.run(&["run", "*/tag_id/wrong-tenant", "--all"]);
    run.success().says("May any user do this");
    // With no wildcard, which would take in the next handler too.
    run.says("\"delete_tag/tag_id/wrong-tenant, show_tag/tag_id/wrong-tenant\" = ");
    project.replace("src/main.rs", "create_tag(_user", "create_tag(user");
    project.run(&["run", case]).exits(1);
}

#[test]
fn what_works_once_for_two_users_gets_new_ones() {
    let (project, case) = (prebuilt("pastes"), "follow/-/anonymous");
    project.replace("adversarial.toml", "users.alice", "users.admin");
    project.run(&["run", case]).success();
    assert_eq!(project.report().case(case)["status"], "met");
}
