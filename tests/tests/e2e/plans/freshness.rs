//! The harness runs a plan only while the planner would make the very same one.

use adversarial_plan::digest;
use adversarial_tests::Project;
use serde_json::json;

use super::{Built, PLAN, plan};

#[track_caller]
fn is_refused_after(change: impl FnOnce(&Project) -> &Project, reason: &str) {
    let lab = Built::lab();
    change(&lab.project);
    let run = lab.run("run.jsonl", &[]);
    run.exits(101).says(reason).never_says("::plan");
    assert!(!lab.project.path("run.jsonl").exists());
}

#[test]
fn what_does_not_affect_a_plan_leaves_it_fresh() {
    let lab = Built::lab();
    let other =
        "[package]\nname = \"other\"\nedition = \"2024\"\n[dependencies]\naxum.workspace = true";
    lab.project
        .replace(PLAN, "\n", "\r\n")
        .replace("src/lib.rs", "async fn", "// A remark.\nasync fn")
        .replace("src/lib.rs", "FORBIDDEN", "NOT_FOUND")
        .replace(
            "Cargo.toml",
            "[workspace]",
            "[workspace]\nmembers = [\"other\"]",
        )
        .append("adversarial.toml", "\n[plan.package.other]\nbudget = 3\n")
        .write("other/Cargo.toml", other)
        .write("other/src/lib.rs", lab.project.read("src/lib.rs"));
    lab.run("run.jsonl", &[]).success().says("8 passed");
    lab.project.run(&["plan"]).success().says("Unchanged");
}

#[test]
fn a_missing_plan_fails() {
    is_refused_after(|lab| lab.remove(PLAN), "has a fixture, but no plan");
}

#[test]
fn a_new_bound_makes_it_stale() {
    is_refused_after(
        |lab| lab.replace("src/lib.rs", "= 100", "= 50"),
        "operations have changed",
    );
}

#[test]
fn a_new_policy_makes_it_stale() {
    is_refused_after(
        |lab| lab.replace("adversarial.toml", "= false", "= true"),
        "policy has changed",
    );
}

#[test]
fn other_cases_make_it_stale() {
    is_refused_after(
        |lab| lab.append("adversarial.toml", "\n[kinds]\nnegative = \"off\""),
        "generators",
    );
}

#[test]
fn an_edited_plan_is_refused() {
    is_refused_after(
        |lab| lab.replace(PLAN, "\"reject\"", "\"survive\""),
        "was altered",
    );
    is_refused_after(|lab| lab.write(PLAN, "<<<<<<< HEAD"), "is not a plan");
}

#[test]
fn a_new_digest_does_not_make_an_edited_plan_good() {
    is_refused_after(
        |lab| {
            let weakened = plan(lab.replace(PLAN, "\"reject\"", "\"survive\""));
            lab.write(
                PLAN,
                json!({ "sha256": digest(&weakened), "plan": weakened }).to_string(),
            )
        },
        "the planner now makes another",
    );
}
