//! What `plan` writes, and what steers it.

use std::collections::BTreeSet;

use adversarial_plan::digest;
use adversarial_tests::Project;
use serde_json::{Value, json};

use super::{PLAN, example, plan};

fn lab() -> Project {
    example("ownership-lab")
}

fn has_trial(plan: &Value, case: &str) -> bool {
    let mut trials = plan["trials"].as_array().unwrap().iter();
    trials.any(|trial| trial["case"] == case)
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
fn a_plan_alone_meets_no_case() {
    let project = lab();
    assert!(has_trial(&plan(&project), "get_object/id/wrong-tenant"));
    assert_eq!(project.report().with_status("met"), [""; 0]);
    project.run(&["check", "--deny=high"]).exits(1);
}

#[test]
fn a_plan_that_nothing_runs_is_remarked_on() {
    lab().run(&["plan"]).success().never_says("warning");
    for (file, old, new) in [
        ("tests/plan.rs", ".fixture(fixture)", ""),
        (
            "Cargo.toml",
            "harness = false",
            "harness = false\ntest = false",
        ),
    ] {
        let run = lab().replace(file, old, new).run(&["plan"]);
        run.success().says("nothing runs its plan");
    }
}

#[test]
fn a_plan_grows_no_faster_than_the_fields_of_a_body() {
    let [small, large] = [100, 400].map(|count| {
        let fields = String::from_iter((0..count).map(|nth| format!("f{nth}: Option<String>,")));
        let source = format!(
            "use axum::{{Json, Router, routing::get}};
            #[derive(serde::Deserialize)] pub struct Settings {{ {fields} }}
            async fn read() {{}}
            async fn update(Json(settings): Json<Settings>) {{}}
            pub fn app() -> Router {{ Router::new().route(\"/\", get(read).patch(update)) }}"
        );
        let project = Project::with_manifest("wide", "[dependencies]\naxum.workspace = true");
        project
            .write("src/lib.rs", source)
            .write("adversarial.toml", "[plan]\nmethods = [\"GET\", \"PATCH\"]")
            .run(&["plan"])
            .success();
        let steps = plan(&project)["steps"].as_array().unwrap().len();
        assert!(steps > count);
        [steps, project.read(PLAN).len()]
    });
    for (small, large) in small.into_iter().zip(large) {
        assert!(large * 10 < small * 42, "from {small} to {large}");
    }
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
        .map(|endpoint| endpoint["method"].as_str());
    assert_eq!(BTreeSet::from_iter(methods), [Some("GET")].into());
    assert!(!has_trial(&plan, "delete_client/-/anonymous"));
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
        let selected = list("decisions")
            .iter()
            .filter(|decision| decision["selected"] == true);
        let cost: u64 = selected
            .map(|decision| decision["cost"].as_u64().unwrap())
            .sum();
        assert!(cost <= budget && cost == list("steps").len() as u64);
        assert_eq!(
            list("trials").len() + plan["unplanned"].as_object().unwrap().len(),
            cases
        );
    }
}

#[test]
fn the_command_line_cannot_raise_the_budget() {
    example("invoicing")
        .run(&["plan", "--budget=50001"])
        .exits(2)
        .says("cannot raise it");
}

#[test]
fn each_further_use_of_a_template_scores_less() {
    let plan = plan(&example("invoicing"));
    let decisions = plan["decisions"].as_array().unwrap().iter();
    let ownership = decisions.filter(|decision| decision["choice"]["template"] == "ownership");
    let scores = Vec::from_iter(ownership.map(|decision| decision["score"].as_u64().unwrap()));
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
    assert!(!has_trial(&before, "list_objects/-/anonymous"));
    assert!(has_trial(&plan(&project), "list_objects/-/anonymous"));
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
        .exits(2)
        .says("there is no such case");
    with("\n[plan.package.ownership]")
        .exits(2)
        .says("did you mean `ownership-lab`?");
}
