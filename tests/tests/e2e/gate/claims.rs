//! What a marker claims, and what is said about one that claims nothing.

use adversarial_tests::Project;

use super::{LIST_CONTACTS, OVER_MAX, WRONG_TENANT, crm, test_of, waiver};

/// Asserts that the project's one marker meets nothing, and fails the gate with this error.
#[track_caller]
fn is_refused(project: &Project, code: &str, advice: &str) {
    let report = project.report();
    assert_eq!(
        (report.with_status("met"), report.codes()),
        (vec![], vec![code])
    );
    project.run(&["init"]).success().says("does not pass yet");
    project
        .run(&["check"])
        .exits(1)
        .says("tests/api.rs:1")
        .says(advice);
}

#[test]
fn an_unknown_id_gets_the_nearest_suggested() {
    for typed in [
        "list_contacts/ids/overmax",
        "list_contact/ids/over-max",
        "list_contacts/id/over-max",
    ] {
        let project = crm();
        project.write("tests/api.rs", test_of(typed));
        is_refused(
            &project,
            "unknown-case",
            &format!("did you mean `{OVER_MAX}`?"),
        );
    }
}

#[test]
fn a_marker_never_rebinds_to_a_namesake() {
    let project = crm();
    project.write(
        "src/lib.rs",
        format!("mod v1 {{{LIST_CONTACTS}}}\nmod v2 {{{LIST_CONTACTS}}}"),
    );
    project.write("tests/api.rs", test_of(OVER_MAX));
    is_refused(
        &project,
        "ambiguous-case",
        "`v2::list_contacts` at src/lib.rs:7",
    );
    project.write("tests/api.rs", test_of(&format!("crm::v1::{OVER_MAX}")));
    assert_eq!(
        project.report().with_status("met"),
        [format!("v1::{OVER_MAX}")]
    );
}

#[test]
fn a_wildcard_on_an_ordinary_test_is_refused() {
    let project = crm();
    project.write("tests/api.rs", test_of("*/ids/over-max"));
    is_refused(&project, "wildcard-claim", "operations added later");
}

#[test]
fn a_blind_spot_can_be_waived_and_not_claimed() {
    let project = crm();
    project.write(
        "src/lib.rs",
        "#[adversarial_operation]\nfn import(file: other::File) {}",
    );
    project.write("tests/api.rs", test_of("import/file/unresolved"));
    is_refused(&project, "unclaimable-case", "waive it");
    project.write("adversarial.toml", waiver("import/file/unresolved", ""));
    assert_eq!(
        project.report().with_status("waived"),
        ["import/file/unresolved"]
    );
}

#[test]
fn either_id_claims_a_case_that_two_kinds_give() {
    let project = crm();
    project.write(
        "src/lib.rs",
        "#[adversarial_operation(params(n(min = 1)))]\nfn take(n: u32) {}",
    );
    let met_by = |id| {
        let report = project.write("tests/api.rs", test_of(id)).report();
        report.with_status("met").join(" ")
    };
    let met = met_by("take/n/zero");
    assert!(met.starts_with("take/n/") && !met.contains(' '), "{met}");
    assert_eq!(met_by("take/n/under-min"), met);
}

#[test]
fn a_void_marker_is_shown_with_why() {
    let project = crm();
    project.write(
        "tests/api.rs",
        test_of(OVER_MAX).replace("#[test]", "#[test]\n#[ignore]"),
    );
    let report = project.report();
    assert_eq!(report.case(OVER_MAX)["status"], "not_assessed");
    assert_eq!(report.case(OVER_MAX)["tests"].as_array().unwrap().len(), 0);
    assert_eq!(
        report.case(OVER_MAX)["void_tests"][0]["reason"],
        "it is ignored"
    );
    project
        .run(&["check"])
        .exits(1)
        .says("it is ignored")
        .says("remove `#[ignore]`");
}

#[test]
fn a_wildcard_trial_passes_over_waived_cases() {
    let project = Project::with_manifest("crm", "[[test]]\nname = \"cases\"\nharness = false\n");
    project
        .write("src/lib.rs", LIST_CONTACTS)
        .write("adversarial.toml", waiver(OVER_MAX, ""));
    project.write(
        "tests/cases.rs",
        "use adversarial_runtime::{Case, Harness};\nfn main() { Harness::new().run() }\n\
         #[adversarial_case(\"*/ids/*-max\")]\nfn limits(case: Case) { send(case); }",
    );
    let report = project.report();
    assert_eq!(report.with_status("met"), ["list_contacts/ids/at-max"]);
    assert_eq!(report.with_status("waived"), [OVER_MAX]);
}

#[test]
fn claims_from_other_languages_are_proposed_by_init_and_totalled_apart() {
    let project = crm();
    // In two parts, so that this file makes no claim of its own.
    let comment = format!(
        "# adversarial-{}: {WRONG_TENANT}\ndef test_it():\n    send()\n",
        "case"
    );
    project
        .write("e2e/test_api.py", comment)
        .write("tests/api.rs", test_of(OVER_MAX));
    project
        .run(&["report"])
        .says("1 met,")
        .says("e2e/test_api.py:1")
        .says("[claims]");
    project.run(&["init"]).success();
    assert!(
        project
            .read("adversarial.toml")
            .contains("\n[claims]\npaths = [\"e2e\"]\n")
    );
    project
        .run(&["check"])
        .success()
        .says("1 met, 1 claimed in other languages");
    assert_eq!(project.report()["summary"]["met_in_other_languages"], 1);
}

#[test]
fn a_test_of_a_path_dependency_that_is_no_member_claims_nothing() {
    let outside = Project::new("outside");
    outside.write("src/lib.rs", test_of(OVER_MAX));
    let manifest = format!(
        "[dependencies]\noutside.path = '{}'\n",
        outside.root().display()
    );
    let project = Project::with_manifest("crm", &manifest);
    project.write(
        "src/lib.rs",
        format!("pub use outside::*;\n{}", super::LIST_CONTACTS),
    );
    assert_eq!(project.report().case(OVER_MAX)["status"], "not_assessed");
}
