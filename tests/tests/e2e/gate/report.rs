//! `report` and `check`, as text and JSON.

use adversarial_tests::Project;
use serde_json::json;

use super::{LIST_CONTACTS, OVER_MAX, WRONG_TENANT, crm, large_service, test_of};

#[test]
fn a_claimed_case_is_met_and_the_rest_are_not_assessed() {
    let project = crm();
    project.write("tests/api.rs", test_of("list_contacts/ids/empty"));
    let report = project.report();
    let standing = |id| ["status", "severity", "class"].map(|key| report.case(id)[key].clone());
    assert_eq!(report.with_status("met"), ["list_contacts/ids/empty"]);
    assert_eq!(
        standing(WRONG_TENANT),
        ["not_assessed", "critical", "abuse"]
    );
    assert_eq!(standing(OVER_MAX), ["not_assessed", "high", "misuse"]);
    assert!(
        report.case(OVER_MAX)["input"]
            .as_str()
            .unwrap()
            .contains("401")
    );

    let met = report.case("list_contacts/ids/empty");
    assert_eq!(
        (&met["evidence"], &met["file"], &met["line"]),
        (&json!("claimed"), &json!("src/lib.rs"), &json!(3))
    );
    assert_eq!(
        (&met["tests"][0]["file"], &met["tests"][0]["line"]),
        (&json!("tests/api.rs"), &json!(3))
    );
    assert_eq!(report["summary"]["not_assessed"], report.ids().len() - 1);

    let text = project.run(&[]);
    text.success()
        .says("src/lib.rs:3")
        .says("MET")
        .says(&format!("explain {WRONG_TENANT}"));
    assert!(
        text.stdout.find(WRONG_TENANT) < text.stdout.find(OVER_MAX),
        "{text}"
    );
}

#[test]
fn check_denies_gaps_from_the_chosen_severity() {
    let project = crm();
    project
        .run(&["check"])
        .exits(1)
        .says("The gate does not hold")
        .says(OVER_MAX);
    project.write("tests/api.rs", test_of(WRONG_TENANT));
    project
        .run(&["check", "--deny", "critical"])
        .success()
        .says("The gate holds");
    project.run(&["check"]).exits(1).never_says("FAILED");
    project.write("adversarial.toml", "[gate]\ndeny = \"critical\"\n");
    project.run(&["check"]).success();
    let json = project
        .run(&["check", "--deny", "high", "--format", "json"])
        .exits(1)
        .json();
    assert_eq!(
        json["gate"],
        json!({ "holds": false, "deny": "high", "require": "claimed" })
    );
}

#[test]
fn a_workspace_with_no_operations_is_never_clean() {
    let project = Project::new("bare");
    project.run(&["report"]).success().says("NOT ASSESSED");
    project
        .run(&["check"])
        .exits(1)
        .says("NOT ASSESSED")
        .never_says("gate holds");
    project.run(&["init"]).exits(2).says("no operations");
}

#[test]
fn a_file_that_cannot_be_read_ends_in_2_and_the_rest_is_still_shown() {
    let project = crm();
    project.append("src/lib.rs", "mod missing;\n");
    for command in ["report", "check"] {
        project
            .run(&[command])
            .exits(2)
            .says("INCOMPLETE")
            .says("missing")
            .says(WRONG_TENANT);
    }
}

#[test]
fn a_large_service_with_many_stubs_fits_one_screen() {
    let project = large_service(300);
    let stub =
        |n| test_of(&format!("change_{n}/-/anonymous")).replace("assert!(works());", "todo!()");
    project.write("tests/stubs.rs", (0..300).map(stub).collect::<String>());
    for command in ["report", "check"] {
        let run = project.run(&[command]);
        run.says("300 operations")
            .says("Stubs wait for 300 cases")
            .says("tests/stubs.rs:3");
        let lines: Vec<_> = run.stderr.lines().chain(run.stdout.lines()).collect();
        assert!(
            lines.len() <= 45 && lines.iter().all(|it| it.chars().count() <= 100),
            "{run}"
        );
        assert!(
            lines.last().unwrap().contains("cargo adversarial "),
            "{run}"
        );
    }
}

#[test]
fn the_cases_of_a_shared_field_are_one_gap() {
    let project = large_service(30);
    project
        .run(&["check", "--deny", "medium"])
        .says("over-max@Page::limit")
        .says("in 30 operations");
    let run = project.run(&["report", "Page::limit"]);
    run.says("30 operations")
        .says("over-max@Page::limit")
        .says("change_7/page.limit/over-max")
        .never_says("/org_id/");
}

#[test]
fn a_filter_is_an_operation_a_kind_part_of_an_id_or_a_file() {
    let project = crm();
    for filter in [
        "list_contacts",
        "crm::list_*",
        "over-max",
        "*/ids",
        OVER_MAX,
        "src/lib.rs",
    ] {
        project.run(&["report", filter]).success().says(OVER_MAX);
    }
    project.run(&["report", "*/ids"]).never_says(WRONG_TENANT);
    project
        .run(&["report", "list_contact"])
        .exits(2)
        .says("did you mean `list_contacts`?");
    project
        .run(&["report", "list_contacts/ids/overmax"])
        .exits(2)
        .says(OVER_MAX);
}

#[test]
fn a_package_flag_narrows_the_operations_and_not_the_claims() {
    let project = Project::empty();
    project.write("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\n");
    for name in ["a", "b"] {
        project.write(
            &format!("{name}/Cargo.toml"),
            format!("[package]\nname = \"{name}\"\n"),
        );
        project.write(&format!("{name}/src/lib.rs"), LIST_CONTACTS);
    }
    project.write("b/tests/api.rs", test_of(&format!("a::{WRONG_TENANT}")));
    project.append("b/tests/api.rs", &test_of("b::list_contacts/ids/typo"));
    project
        .run(&["check", "--deny", "critical", "-p", "a"])
        .success()
        .says("1 operation,");
    project
        .run(&["check", "--deny", "critical", "--exclude", "a"])
        .exits(1);
    project
        .run(&["check", "-p", "aa"])
        .exits(2)
        .says("did you mean `a`?");

    project.run(&["init"]).success();
    let baseline = project.read("adversarial.baseline");
    project.write("b/src/lib.rs", "");
    project.run(&["baseline", "-p", "a"]).success();
    assert_eq!(
        project.read("adversarial.baseline"),
        baseline,
        "it did not look at `b`"
    );
}

#[test]
fn a_wrong_id_is_underlined_in_the_terminal_and_no_report_quotes_its_line() {
    let project = crm();
    let test = test_of("list_contacts/ids/emtpy").replacen('\n', " // a \x1b[2J remark\r\n", 1);
    project.write("tests/api.rs", format!("\u{feff}{test}"));
    let underline = format!("| {}{}\n", " ".repeat(20), "^".repeat(23));
    project
        .run(&["check", "--color=never"])
        .says("tests/api.rs:1:21")
        .says(&underline);
    project
        .run(&["check", "--color=always"])
        .never_says("\x1b[2J");
    for format in ["markdown", "html"] {
        assert!(
            !project
                .run(&["check", "--format", format])
                .stdout
                .contains("[2J")
        );
    }
}
