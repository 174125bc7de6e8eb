//! The README's example: an ordinary binary with sign-up, built and learned from nothing.

use adversarial_tests::Project;

#[test]
fn its_three_faults_are_found_and_nothing_else() {
    let project = Project::example("notes");
    let untouched = ["Cargo.toml", "Cargo.lock", "adversarial.toml"];
    let before = untouched.map(|file| project.read(file));
    let results = project.run(&["run", "--format=json"]).exits(1).json();

    assert_eq!(results["run"]["reached"], results["run"]["operations"]);
    let findings = results["findings"].as_array().unwrap();
    let cases = Vec::from_iter(findings.iter().map(|finding| finding["cases"].to_string()));
    assert_eq!(
        cases,
        [
            r#"["delete_note/note_id/wrong-tenant"]"#,
            r#"["list_notes/page/huge"]"#,
            r#"["delete_notebook/notebook_id/has-children"]"#
        ]
    );
    assert_eq!(findings[1]["panic"]["file"], "src/notes.rs");
    let theft = findings[0]["requests"].as_array().unwrap();
    let actors = Vec::from_iter(
        theft
            .iter()
            .map(|request| request["actor"].as_str().unwrap()),
    );
    assert_eq!(actors, ["alice", "alice", "alice", "bob", "alice"]);
    assert_eq!(untouched.map(|file| project.read(file)), before);

    // With the plan frozen, on a new database, nothing that is committed changes.
    let committed = ["adversarial.plan.json", "adversarial.record"];
    let first = committed.map(|file| project.read(file));
    project.run(&["run"]).exits(1).never_says("Wrote");
    assert!(committed.map(|file| project.read(file)) == first);
}
