//! `explain`.

use adversarial_tests::Project;

use super::{OVER_MAX, crm, test_of};

#[test]
fn a_case_is_explained_well_enough_to_write_its_test() {
    let project = crm();
    let run = project.run(&["explain", OVER_MAX]);
    run.success()
        .says("NOT ASSESSED")
        .says("401 items")
        .says("Expect")
        .says("Why");
    run.says("max = 400, declared")
        .says(&format!("#[adversarial_case(\"{OVER_MAX}\")]"));
    project.write("tests/api.rs", test_of(OVER_MAX));
    project
        .run(&["explain", OVER_MAX])
        .says("MET")
        .says("tests/api.rs:3")
        .never_says("stub");
}

#[test]
fn every_inferred_fact_comes_with_its_reason() {
    let project = Project::with_manifest("shop", "[dependencies]\naxum.workspace = true\n");
    project.write(
        "src/lib.rs",
        r#"use axum::{Router, extract::Path, routing::delete};
        async fn remove_item(Path((order_id, item_id)): Path<(u64, u64)>) {}
        pub fn app() -> Router { Router::new().route("/orders/{order_id}/items/{item_id}", delete(remove_item)) }"#,
    );
    let run = project.run(&["explain", "remove_item"]);
    run.success()
        .says("DELETE /orders/{order_id}/items/{item_id}")
        .says("mutates = true, inferred: ");
    let text = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let report = project.report();
    let operation = report.operation("remove_item");
    let holders = operation["params"]
        .as_array()
        .unwrap()
        .iter()
        .chain([operation]);
    let facts: Vec<_> = holders
        .flat_map(|it| it["facts"].as_array().unwrap())
        .collect();
    assert!(facts.len() >= 4, "{facts:?}");
    for fact in facts {
        assert!(
            text.contains(fact["reason"].as_str().unwrap()),
            "{fact} in {run}"
        );
    }
}

#[test]
fn a_kind_is_explained_with_or_without_a_workspace() {
    crm()
        .run(&["explain", "wrong-tenant"])
        .success()
        .says("Here: 1 operation, 1 case");
    Project::empty()
        .run(&["explain", "wrong-tenant"])
        .success()
        .says("GEN-STD-");
    crm()
        .run(&["explain", "wrong-tennant"])
        .exits(2)
        .says("did you mean `wrong-tenant`?");
}
