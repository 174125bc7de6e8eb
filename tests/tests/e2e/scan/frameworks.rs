//! Each framework's fixture against its `expected.txt`. `BLESS=1` writes that file anew.

use adversarial_tests::{Project, repository};

use super::summary;

fn scans_as_expected(fixture: &str) -> Project {
    let project = Project::fixture(fixture);
    let report = project.report();
    assert_eq!(report.codes(), [""; 0]);
    let path = repository()
        .join("tests/fixtures")
        .join(fixture)
        .join("expected.txt");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, summary(&report)).unwrap();
    }
    assert_eq!(summary(&report), std::fs::read_to_string(path).unwrap());
    project
}

fn compiled_fixture_has_one_claim(fixture: &str, id: &str) {
    assert_eq!(scans_as_expected(fixture).report().with_status("met"), [id]);
}

#[test]
fn axum() {
    compiled_fixture_has_one_claim("axum", "create/-/anonymous");
}

#[test]
fn actix_web() {
    compiled_fixture_has_one_claim("actix", "upload/-/anonymous");
}

#[test]
fn rocket() {
    compiled_fixture_has_one_claim("rocket", "close_org/-/anonymous");
}

#[test]
fn the_crates_around_axum() {
    let report = scans_as_expected("axum-family").report();
    assert!(report.operation("made_by_a_macro")["function"].is_null());
    assert_eq!(
        report.case("made_by_a_macro/-/unresolved")["severity"],
        "high"
    );
}

#[test]
fn poem() {
    scans_as_expected("poem");
}

#[test]
fn dropshot() {
    scans_as_expected("dropshot");
}

#[test]
fn tonic() {
    scans_as_expected("tonic");
}

#[test]
fn without_discovery_only_annotated_operations_are_left_and_keep_their_routes() {
    let project = Project::fixture("axum");
    let report = project
        .write("adversarial.toml", "discover = false")
        .report();
    assert_eq!(report.operations(), ["create"]);
    assert_eq!(
        report.operation("create")["routes"][0]["path"],
        "/api/v1/teams/{team_id}/notes"
    );
}
