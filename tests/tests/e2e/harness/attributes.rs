//! The two attributes, beside other macros.

use adversarial_tests::Project;

use super::tests_with;

#[test]
fn each_marked_test_runs_once_and_nothing_warns() {
    let project = Project::fixture("attributes");
    let run = project.cargo(&["test", "--features=routes", "--tests"]);
    run.success().never_says("warning");
    assert_eq!(
        tests_with(&run, "ok"),
        [
            "above_rstest::case_1",
            "above_rstest::case_2",
            "above_test",
            "above_test_case::test_case_1_one",
            "above_test_case::test_case_2_two",
            "above_tokio",
            "below_rstest",
            "below_test",
            "below_test_case::test_case_1_one",
            "below_tokio",
            "in_a_comment::case_1",
            "on_one_row::case_1",
            "on_one_row::case_2",
            "routes_still_serve",
            "tests::a_unit_test_sees_the_conditional_attribute",
        ]
    );
    assert_eq!(tests_with(&run, "ignored"), ["still_a_stub"]);
}
