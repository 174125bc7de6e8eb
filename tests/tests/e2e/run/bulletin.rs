//! A site of forms, cookies and redirects, whose handlers have several paths.

use adversarial_tests::Run;

use super::prebuilt;

#[test]
fn a_guard_must_hold_at_every_path_of_its_handler() {
    let project = prebuilt("bulletin");
    let run = project.run(&["run", "*/-/anonymous"]);
    run.exits(1).says("/old/announcements");
    let report = project.report();
    assert_eq!(report.with_status("failed"), ["announce/-/anonymous"]);
    assert_eq!(report.case("drafts/-/anonymous")["status"], "met");
}

#[test]
fn a_path_that_may_not_be_sent_leaves_the_guard_unproven() {
    let project = prebuilt("bulletin");
    project
        .replace(
            "src/main.rs",
            r#""/v2/drafts", get("#,
            r#""/v2/drafts", axum::routing::put("#,
        )
        .run(&["run", "drafts/-/anonymous"]);
    let report = project.report();
    assert_eq!(report.case("drafts/-/anonymous")["status"], "not_assessed");
}

#[test]
fn the_notice_of_a_redirect_tells_a_refusal_from_a_success() {
    let project = prebuilt("bulletin");
    let outcomes = "outcomes = { 'set_motto/text/empty, set_motto/text/blank' = 'reject' }";
    project.append("adversarial.toml", outcomes);
    project.run(&["run", "set_motto/text/*"]).exits(1);
    let report = project.report();
    assert_eq!(report.case("set_motto/text/empty")["status"], "met");
    assert_eq!(report.with_status("failed"), ["set_motto/text/blank"]);
}

#[test]
fn a_refusal_to_follow_oneself_is_not_taken_for_a_role() {
    let project = prebuilt("bulletin");
    project.run(&["run", "follow"]).success();
    let plan = project.read("adversarial.plan.json");
    assert!(plan.contains(r#""pick":"peer""#) && !plan.contains(r#""caller":"admin""#));
}

#[test]
fn a_login_from_the_users_file_needs_consent_too() {
    let login = "auth:\n- name: carol\n  loginEndpointAuth:\n    endpoint: /signup\n    verb: POST\n    \
                 contentType: application/x-www-form-urlencoded\n    payloadRaw: username=carol&password=x\n";
    let run = |plan: &str| -> Run {
        let project = prebuilt("bulletin");
        project.write("users.yaml", login);
        let plan = format!("users_file = 'users.yaml'\n{plan}");
        project.replace("adversarial.toml", r#"methods = ["GET", "POST"]"#, &plan);
        project.run(&["run", "drafts"])
    };
    let refusal = "signs in by `POST /signup`, which may not be sent";
    run("methods = ['GET', 'POST']").never_says(refusal);
    run("methods = ['GET']").exits(2).says(refusal);
    run("methods = ['GET', 'POST']\nnever = ['sign_up']")
        .exits(2)
        .says(refusal);
}

#[test]
fn a_sign_out_that_leads_everyone_to_the_same_page_is_told_by_its_notice() {
    let project = prebuilt("bulletin");
    project.run(&["run", "sign_out/-/anonymous"]).success();
    assert_eq!(
        project.report().case("sign_out/-/anonymous")["status"],
        "met"
    );
}
