//! `plan`, and what a plan claims while it is fresh and after it is not.

use std::collections::BTreeSet;

use adversarial_plan::digest;
use adversarial_tests::Project;
use serde_json::{Value, json};

use super::{PLAN, example};

const OWNERSHIP: &str = "get_object/id/wrong-tenant";

pub fn plan(project: &Project) -> Value {
    serde_json::from_str::<Value>(&project.read(PLAN)).unwrap()["plan"].take()
}

fn lab() -> Project {
    example("ownership-lab")
}

#[track_caller]
fn claims_nothing(project: &Project, code: &str, reason: &str) {
    let report = project.report();
    assert_eq!(report.with_status("met"), [""; 0]);
    assert!(
        report.diagnostic(code)["message"]
            .as_str()
            .unwrap()
            .contains(reason)
    );
    project
        .run(&["check", "--deny=critical"])
        .exits(i32::from(code != "unused-plan"));
}

#[test]
fn the_digest_is_of_canonical_json() {
    // The SHA-256 of `{"a":[1,"é"],"b":null}`.
    let expected = "1e02bc81a26af2f027329541e97eef36f3290bedc6dfe043dbe66b057ecb13ba";
    assert_eq!(
        digest(&serde_json::from_str::<Value>(r#"{ "b": null, "a": [1.0, "\u00e9"] }"#).unwrap()),
        expected
    );
}

#[test]
fn the_same_input_gives_the_committed_bytes() {
    for project in [lab(), example("invoicing")] {
        let committed = project.read(PLAN);
        project.remove(PLAN).run(&["plan"]).success().says("Wrote");
        assert!(
            project.read(PLAN) == committed,
            "run `cargo adversarial plan`"
        );
    }
}

#[test]
fn what_does_not_affect_a_plan_leaves_it_fresh() {
    let project = lab();
    project
        .replace(PLAN, "\n", "\r\n")
        .replace("src/lib.rs", "async fn", "// A remark.\nasync fn")
        .replace("src/lib.rs", "FORBIDDEN", "NOT_FOUND")
        .replace("Cargo.toml", "[workspace]", "[workspace]\nmembers = [\"other\"]")
        .append("adversarial.toml", "\n[plan.package.other]\nbudget = 3\n")
        .write("other/Cargo.toml", "[package]\nname = \"other\"\nedition = \"2024\"\n[dependencies]\naxum.workspace = true")
        .write("other/src/lib.rs", project.read("src/lib.rs"));
    let report = project.report();
    assert_eq!(report.codes(), [""; 0]);
    assert_eq!(
        report.case(&format!("ownership_lab::{OWNERSHIP}"))["status"],
        "met"
    );
    assert_eq!(
        report.case(&format!("other::{OWNERSHIP}"))["status"],
        "not_assessed"
    );
    project.run(&["plan"]).success().says("Unchanged");
}

#[test]
fn a_stale_or_altered_plan_claims_nothing_and_fails_the_gate() {
    claims_nothing(
        lab().replace("src/lib.rs", "= 100", "= 50"),
        "stale-plan",
        "operations have changed",
    );
    claims_nothing(
        lab().replace("adversarial.toml", "= false", "= true"),
        "stale-plan",
        "policy has changed",
    );
    claims_nothing(
        lab().append("adversarial.toml", "\n[kinds]\nnegative = \"off\""),
        "stale-plan",
        "generators",
    );
    claims_nothing(
        lab().replace(PLAN, "\"reject\"", "\"survive\""),
        "altered-plan",
        "digest",
    );
    claims_nothing(
        lab().write(PLAN, "<<<<<<< HEAD"),
        "altered-plan",
        "is not a plan",
    );

    let project = lab();
    let weakened = plan(project.replace(PLAN, "\"reject\"", "\"survive\""));
    project.write(
        PLAN,
        json!({ "sha256": digest(&weakened), "plan": weakened }).to_string(),
    );
    claims_nothing(&project, "stale-plan", "the planner now makes another");
    project.run(&["plan"]).success();
    assert_eq!(project.report().case(OWNERSHIP)["status"], "met");
}

#[test]
fn a_plan_claims_only_while_a_live_harness_has_the_fixture() {
    claims_nothing(
        lab().replace("tests/plan.rs", ".fixture(fixture)", ""),
        "unused-plan",
        "no harness",
    );
    claims_nothing(
        lab().replace(
            "Cargo.toml",
            "harness = false",
            "harness = false\ntest = false",
        ),
        "unused-plan",
        "no harness",
    );
}

#[test]
fn only_reads_are_planned_until_the_policy_names_other_methods() {
    let project = example("invoicing");
    let run = project.remove("adversarial.toml").run(&["plan", "--all"]);
    run.success()
        .says("the policy does not allow DELETE")
        .says("delete_client/-/anonymous");
    let plan = plan(&project);
    let methods = plan["operations"]
        .as_object()
        .unwrap()
        .values()
        .map(|it| it["method"].as_str());
    assert_eq!(BTreeSet::from_iter(methods), [Some("GET")].into());
    assert_eq!(
        project.report().case("delete_client/-/anonymous")["status"],
        "not_assessed"
    );
}

#[test]
fn a_route_whose_start_is_unknown_is_planned_once_that_is_declared() {
    let project = lab();
    let nested = "pub fn root(at: &str) -> Router { Router::new().nest(at, app(Mode::Fixed)) }";
    project
        .append("src/lib.rs", nested)
        .run(&["plan"])
        .says("its whole route is not known");
    project
        .append("adversarial.toml", "\nprefix = \"/v1\"")
        .run(&["plan"])
        .success();
    assert_eq!(
        plan(&project)["operations"]["get_object"]["route"],
        "/v1/objects/{id}"
    );
}

#[test]
fn every_budget_is_kept_and_each_case_is_accounted_for() {
    let project = example("invoicing");
    let cases = project.report().ids().len();
    for budget in [1, 13, 89, 377] {
        project
            .run(&["plan", "--budget", &budget.to_string()])
            .success();
        let plan = plan(&project);
        let list = |name: &str| plan[name].as_array().unwrap();
        let selected = list("decisions").iter().filter(|it| it["selected"] == true);
        let cost: u64 = selected.map(|it| it["cost"].as_u64().unwrap()).sum();
        assert!(cost <= budget && cost == list("steps").len() as u64);
        assert_eq!(
            list("trials").len() + plan["unplanned"].as_object().unwrap().len(),
            cases
        );
    }
    assert_eq!(project.report().codes(), [""; 0]);
    project
        .run(&["plan", "--budget=2001"])
        .exits(2)
        .says("cannot raise it");
}

#[test]
fn each_further_use_of_a_template_scores_less() {
    let plan = plan(&example("invoicing"));
    let decisions = plan["decisions"].as_array().unwrap().iter();
    let ownership = decisions.filter(|it| it["choice"]["template"] == "ownership");
    let scores = Vec::from_iter(ownership.map(|it| it["score"].as_u64().unwrap()));
    assert_eq!(scores[..4], [100, 50, 33, 25]);
}

#[test]
fn a_proposal_reorders_the_choices_and_can_do_nothing_else() {
    let project = lab();
    let propose = |proposal: Value| {
        project
            .write("ideas.json", proposal.to_string())
            .run(&["plan", "--proposal=ideas.json"])
    };
    let one = |template, operation| json!({ "template": template, "operation": operation });
    let committed = project.read(PLAN);
    for (proposal, reason) in [
        (
            json!({ "suggestions": [], "policy": { "methods": ["DELETE"] } }),
            "unknown field `policy`",
        ),
        (
            json!({ "suggestions": [{ "url": "/admin" }] }),
            "unknown field `url`",
        ),
        (
            json!({ "suggestions": [one("exploit", "get_object")] }),
            "unknown variant `exploit`",
        ),
        (
            json!({ "suggestions": [one("callers", "drop_tables")] }),
            "no HTTP operation",
        ),
    ] {
        propose(proposal).exits(2).says(reason);
        assert_eq!(project.read(PLAN), committed);
    }
    let before = plan(&project);
    propose(json!({ "suggestions": [one("callers", "list_objects")] })).success();
    assert_eq!(plan(&project)["policy"], before["policy"]);
    assert_eq!(
        project.report().case("list_objects/-/anonymous")["status"],
        "met"
    );
}

#[test]
fn slips_in_the_policy_are_named() {
    let with = |setting: &str| lab().append("adversarial.toml", setting).run(&["plan"]);
    with("\nmax_seconds = 0")
        .exits(2)
        .says("`max_seconds` under `[plan]` may not be 0");
    with("\nactors = [\"a\", \"a\"]")
        .exits(2)
        .says("two different names");
    with("\nmethods = [\"get\"]")
        .exits(2)
        .says("expected one of `GET`");
    with("\n[plan.outcomes]\n\"limit\" = \"accept\"")
        .exits(2)
        .says("is no case id");
    with("\n[plan.outcomes]\n\"a/b/c\" = \"accept\"")
        .success()
        .says("there is no such case");
    with("\n[plan.package.ownership]")
        .success()
        .says("did you mean `ownership-lab`?");
}
