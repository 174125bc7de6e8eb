//! The formats for CI services.

use std::collections::HashSet;

use adversarial_tests::{Project, Run};
use serde_json::{Value, json};

use super::{OVER_MAX, WRONG_TENANT, crm, large_service, test_of};

const FORMATS: [&str; 8] = [
    "text", "json", "html", "markdown", "github", "gitlab", "sarif", "junit",
];

/// A project whose route, file name and waiver hold what each format could take for its own.
pub fn awkward() -> Project {
    let project = crm();
    let route = r#"route = "GET /a|b/`c`/</script><b>/{id}", params("#;
    let operation = super::LIST_CONTACTS.replace("params(", route);
    project
        .write("src/lib.rs", "#[path = \"a, b%0A`&.rs\"]\nmod api;\n")
        .write("src/a, b%0A`&.rs", operation);
    let reason = r"</script><b>x</b> ]]> \u001b[2J\u0000\n::error::x";
    let waiver = format!("[[waiver]]\nid = \"*/ids/empty\"\nreason = \"{reason}\"\n");
    project.write("adversarial.toml", waiver);
    project
}

fn check(project: &Project, format: &str) -> Run {
    project.run(&["check", "--format", format])
}

#[test]
fn every_format_gates_alike_and_is_the_same_from_run_to_run() {
    let project = large_service(20);
    for format in FORMATS {
        let printed = check(&project, format);
        project
            .run(&["check", "--format", format, "--output", "out/report"])
            .exits(1);
        assert!(
            printed.exits(1).stdout == project.read("out/report"),
            "{format} differs"
        );
    }
}

#[test]
fn the_users_text_stays_text() {
    let project = awkward();
    let report = |format| project.run(&["report", "--all", "--color=always", "--format", format]);
    for format in FORMATS {
        report(format)
            .success()
            .never_says("\x1b[2J")
            .never_says("\0")
            .never_says("\n::error::x");
    }
    report("text").says(r"\u{1b}[2J");
    report("html").never_says("</script><b>");
    report("junit")
        .says("&lt;/script&gt;&lt;b&gt;x")
        .says("%0A`&amp;.rs");
    report("github").says("file=src/a%2C b%250A`&.rs,line=3,");
    report("sarif").says("\"uri\": \"src/a%2C%20b%250A%60%26.rs\"");
    report("markdown").says("<code>src&#47;a&#44; b&#37;0A&#96;&#38;&#46;rs&#58;3</code>");
}

#[test]
fn sarif_has_rules_and_fingerprints_that_outlast_edits() {
    let project = crm();
    let results = || {
        let log = check(&project, "sarif").json();
        let (rules, results) = (
            &log["runs"][0]["tool"]["driver"]["rules"],
            &log["runs"][0]["results"],
        );
        for result in results.as_array().unwrap() {
            let rule = rules
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["id"] == result["ruleId"]);
            assert!(
                rule.unwrap()["fullDescription"]["text"]
                    .as_str()
                    .unwrap()
                    .len()
                    > 20
            );
        }
        results.as_array().unwrap().clone()
    };
    let prints = |results: &[Value]| -> HashSet<_> {
        results
            .iter()
            .map(|it| it["partialFingerprints"]["primaryLocationLineHash"].to_string())
            .collect()
    };
    let before = results();
    assert_eq!(
        (&before[0]["properties"]["id"], &before[0]["level"]),
        (&json!(WRONG_TENANT), &json!("error"))
    );
    assert_eq!(prints(&before).len(), before.len());
    project.replace(
        "src/lib.rs",
        "#[adv",
        "mod a { #[adversarial_operation] fn list_contacts() {} }\n#[adv",
    );
    assert_eq!(prints(&results()), prints(&before));
    project.run(&["init"]).success();
    assert_eq!(results(), [] as [Value; 0], "the baseline accepts them all");
}

#[test]
fn code_hosts_get_paths_from_the_root_of_the_repository() {
    let (service, project) = (crm(), Project::empty());
    service.write("tests/api.rs", test_of("gone/ids/empty"));
    project.copy(service.root(), "server").commit("Start");
    let run = project.run(&[
        "check",
        "--format=gitlab",
        "--manifest-path=server/Cargo.toml",
    ]);
    let issues = run.exits(1).json();
    assert_eq!(
        issues[0]["location"],
        json!({ "path": "server/tests/api.rs", "lines": { "begin": 1 } })
    );
    assert_eq!(
        [&issues[0]["check_name"], &issues[1]["check_name"]],
        ["unknown-case", "wrong-tenant"]
    );
    assert_eq!(
        [&issues[1]["severity"], &issues[1]["location"]["path"]],
        ["critical", "server/src/lib.rs"]
    );
}

#[test]
fn github_gets_as_many_annotations_as_it_shows_and_a_summary() {
    let project = large_service(30);
    project.write("summary.md", "earlier step\n");
    let mut command = project.adversarial(&["check", "--format", "github"]);
    let run = Run::of(command.env("GITHUB_STEP_SUMMARY", project.path("summary.md")));
    run.exits(1)
        .says("::error file=src/lib.rs,line=3,title=change_0%3A ")
        .says("No room");
    assert_eq!(
        run.stdout
            .lines()
            .filter(|line| line.starts_with("::error "))
            .count(),
        10
    );
    assert!(
        project
            .read("summary.md")
            .starts_with("earlier step\n### cargo adversarial\n")
    );
}

#[test]
fn markdown_fits_a_comment() {
    let project = large_service(200);
    project.write(
        "tests/api.rs",
        (0..500)
            .map(|n| test_of(&format!("gone_{n}/a/b")))
            .collect::<String>(),
    );
    let all = project.run(&["report", "--all", "--format", "markdown"]);
    assert!(all.says("Not shown").stdout.len() < 65_536);
    assert!(
        check(&project, "markdown")
            .says("one table-driven test")
            .stdout
            .len()
            < 8_000
    );
}

#[test]
fn junit_skips_what_is_not_assessed() {
    let project = crm();
    let cases = project
        .write("tests/api.rs", test_of(OVER_MAX))
        .report()
        .ids()
        .len();
    let run = check(&project, "junit");
    run.exits(1)
        .says(&format!("tests=\"{cases}\""))
        .says("failures=\"0\"");
    assert_eq!(
        run.stdout
            .matches("<skipped message=\"NOT ASSESSED")
            .count(),
        cases - 1
    );
}

#[test]
fn sarif_keeps_the_most_severe_results_that_github_has_room_for() {
    let project = large_service(300);
    let run = project.run(&["report", "--all", "--format", "sarif"]);
    run.success().says("GitHub keeps only 5,000");
    let critical = |records: &Value, severity| {
        let severities = records
            .as_array()
            .unwrap()
            .iter()
            .map(|record| record.pointer(severity));
        severities
            .filter(|&severity| severity == Some(&json!("critical")))
            .count()
    };
    let results = &run.json()["runs"][0]["results"];
    assert_eq!(results.as_array().unwrap().len(), 5_000);
    assert_eq!(
        critical(results, "/properties/severity"),
        critical(&project.report()["cases"], "/severity")
    );
}
