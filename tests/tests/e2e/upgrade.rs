//! The files that version 0.1.0 wrote open whole.

use adversarial_tests::{Project, Report};
use serde_json::Value;

fn project() -> Project {
    Project::fixture("written-by-0.1.0")
}

fn old_report(project: &Project) -> Report {
    Report(serde_json::from_str(&project.read("report.json")).unwrap())
}

/// The members of `old` that `new` lacks, or has with another type.
fn lost_members(old: &Value, new: &Value, path: &str) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => (old.iter())
            .flat_map(|(name, old)| lost_members(old, &new[name], &format!("{path}/{name}")))
            .collect(),
        _ if std::mem::discriminant(old) == std::mem::discriminant(new) => Vec::new(),
        _ => vec![path.into()],
    }
}

#[test]
fn its_configuration_and_generators_give_the_cases_of_its_report() {
    let project = project();
    let (old, new) = (old_report(&project), project.report());
    assert_eq!(new["diagnostics"], old["diagnostics"]);
    assert_eq!(new["schema"], old["schema"]);
    assert_eq!(lost_members(&old.0, &new.0, ""), [""; 0]);
    for id in old.ids() {
        let (old, new) = (old.case(id), new.case(id));
        assert_eq!(new["status"], old["status"], "{id}");
        assert_eq!(lost_members(old, new, id), [""; 0]);
    }
    for (old, new) in old.rows("operations").iter().zip(new.rows("operations")) {
        assert_eq!(lost_members(old, new, "operations"), [""; 0]);
    }
    assert_eq!(new.case("borrow/books/duplicates")["severity"], "critical");
    let generators = project.run(&["generators", "list"]);
    generators.success().says("overdue-loan").says("lost-book");
}

#[test]
fn its_baseline_holds_and_loses_no_entry_when_it_is_written_again() {
    let project = project();
    let old = project.read("adversarial.baseline");
    project.run(&["check"]).success().never_says("warning");
    project.run(&["baseline"]).success().says("0 pruned");
    let new = project.read("adversarial.baseline");
    let (_, entries) = old.split_once("version 1").unwrap();
    assert!(new.ends_with(entries), "{new}");
    assert!(new.contains("route library::borrow = POST /loans"), "{new}");
}

#[test]
fn its_saved_results_are_merged() {
    let merge = [
        "verify",
        "--format=json",
        "--merge",
        "results-1.json",
        "results-2.json",
    ];
    let run = project().run(&merge);
    let report = Report(run.exits(1).says("it lent nothing").json());
    assert_eq!(report.case("borrow/books/over-max")["evidence"], "reached");
    assert_eq!(report.with_status("failed"), ["borrow/books/empty"]);
}
