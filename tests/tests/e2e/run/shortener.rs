//! A service that parses its bodies by hand, and redirects to what its objects hold.

use adversarial_tests::Project;

#[test]
fn all_is_reached_and_only_the_read_that_ignores_its_caller_fails() {
    let project = Project::fixture("shortener");
    let results = project.run(&["run", "--format=json"]).exits(1).json();
    assert_eq!(results["unreached"].to_string(), "[]");
    assert!(
        results["questions"]
            .to_string()
            .contains("whoami/-/anonymous")
    );
    assert_eq!(
        project.report().with_status("failed"),
        ["stats/-/anonymous", "stats/-/bad-credentials"]
    );
}
