//! The walk-through of `examples/payments`, from `new` to met cases.

use adversarial_tests::Project;

const GENERATOR: &str = "adversarial/generators/currency-mismatch.yaml";
const TESTS: &str = "tests/currency.rs";

/// That the finished tests pass is shown by the example's own test run.
#[test]
fn a_generator_goes_from_a_draft_to_met_cases() {
    let project = Project::example("payments");
    let (generator, tests) = (project.read(GENERATOR), project.read(TESTS));
    project.remove(GENERATOR).remove(TESTS);

    project
        .run(&[
            "generators",
            "new",
            "currency-mismatch",
            "--strategy",
            "confusion",
        ])
        .success();
    assert!(project.read(GENERATOR).starts_with("id: GEN-CONFUSION-001"));

    project.write(GENERATOR, generator);
    project
        .run(&["generators", "check"])
        .success()
        .says("0 warnings");
    project
        .run(&["generators", "suggest", "withdraw"])
        .says("withdraw/currency/currency-mismatch");
    project.run(&["check"]).exits(1).says("currency-mismatch");

    project
        .run(&["stub", "currency-mismatch", "--into", TESTS])
        .success();
    assert!(
        project
            .read(TESTS)
            .contains("Call withdraw with a valid amount")
    );
    project.run(&["check"]).exits(1);

    project.write(TESTS, tests);
    project.run(&["check"]).success();
    let met = [
        "deposit/currency/currency-mismatch",
        "withdraw/currency/currency-mismatch",
    ];
    assert_eq!(project.report().with_status("met"), met);
}
