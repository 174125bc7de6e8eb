//! `generators render`.

use adversarial_tests::{Project, Run};
use serde_json::json;

use super::{HANDOVER, project_with};

fn render(project: &Project, concept: &str, format: &str) -> Run {
    let concept = format!("concept={concept}");
    let values = [
        "--set",
        &concept,
        "--set",
        "action=SELL",
        "--set",
        "invariant=INV-1",
    ];
    project.run(
        &[
            &["generators", "render", "GEN-IDOR-007", "--format", format][..],
            &values,
        ]
        .concat(),
    )
}

#[test]
fn text_has_every_part_of_the_scenario() {
    let expected = r#"SELL of a van by its former owner

Hypothesis:
  Once a van is handed over, former_owner can no longer SELL it.

Preconditions:
  - A van can change hands

Setup:
  1. Hand a van to a colleague (as former_owner). Note: Keep the session open

Steps:
  1. Try to SELL it (as former_owner, on van, van_ref = {"attempt":1,"by":["former_owner"]}). Expect: Refused

Expected result:
  INV-1 still holds

Invariants:
  - INV-1
"#;
    assert_eq!(
        render(&project_with(HANDOVER), "van", "text")
            .success()
            .stdout,
        expected
    );
}

#[test]
fn a_value_stays_text_in_every_format() {
    let project = project_with(HANDOVER);
    let scenario = render(&project, "{{who}}", "json").success().json();
    assert_eq!(scenario["title"], "SELL of a {{who}} by its former owner");
    let parameters = json!({ "{{who}}_ref": { "by": ["former_owner"], "attempt": 1 } });
    assert_eq!(scenario["steps"][0]["parameters"], parameters);

    render(&project, "a: b", "yaml").says("target: \"a: b\"");
    render(&project, "<b>[x](y)", "markdown").says("# SELL of a \\<b\\>\\[x\\](y) by");
    render(&project, "\u{1b}[2J", "text")
        .success()
        .never_says("\u{1b}");
}

#[test]
fn what_is_missing_or_unknown_is_named() {
    let project = project_with(HANDOVER);
    let run = project.run(&[
        "generators",
        "render",
        "GEN-IDOR-007",
        "--set",
        "action=SELL",
    ]);
    run.exits(2)
        .says("no value for `concept`, `invariant`")
        .says("concept=C-FLEET-VAN");
    let run = project.run(&[
        "generators",
        "render",
        "GEN-IDOR-007",
        "--set",
        "acton=SELL",
    ]);
    run.exits(2).says("the nearest is `action`");
    project
        .run(&["generators", "render", "GEN-IDOR-07"])
        .exits(2)
        .says("`GEN-IDOR-007`");
}

#[test]
fn line_endings_marks_and_file_endings_change_nothing() {
    let clean = render(&project_with(HANDOVER), "van", "json").json();
    let saved = [
        ("a.yml", format!("---\n{HANDOVER}\n\n")),
        (
            "A.YAML",
            format!("\u{feff}{}", HANDOVER.replace('\n', "\r\n")),
        ),
    ];
    for (file, text) in saved {
        let project = Project::new("fleet");
        project.write(&format!("adversarial/generators/{file}"), text);
        assert_eq!(render(&project, "van", "json").json(), clean, "{file}");
    }
}
