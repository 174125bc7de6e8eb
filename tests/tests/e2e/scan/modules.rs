//! Packages as cargo finds them, and files as people save them.

use adversarial_tests::Project;

use super::{library, summary};

#[test]
fn a_path_dependency_that_is_no_member_is_read() {
    let project = Project::empty();
    let manifest = |name| {
        format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\naxum = '*'\n")
    };
    project
        .write("Cargo.toml", manifest("app") + "admin.path = 'admin'")
        .write("src/lib.rs", "fn app() { axum::Router::new().nest(\"/admin\", admin::routes()); }")
        .write("admin/Cargo.toml", manifest("admin"))
        .write("admin/src/lib.rs", "async fn list() {} pub fn routes() -> axum::Router { axum::Router::new().route(\"/\", axum::routing::get(list)) }");
    assert_eq!(
        summary(&project.report()),
        "list mutates=false\n    route GET /admin\n"
    );
}

#[test]
fn line_endings_marks_and_preambles_change_nothing() {
    let clean = "\n\n\n/// é\npub struct Größe { r#in: u8 }\n#[adversarial_operation(\n  params(maß.r#in(max = 3))\n)]\nfn r#ändern(maß: Größe) {}\n\
                 #[adversarial_case(\"ändern/maß.in/over-max\")]\n#[test]\nfn t() {\n  // adversarial-case: ändern/maß.in/at-max\n  check();\n}\n";
    let expected = library(clean).report();
    assert_eq!(
        summary(&expected),
        "ändern\n    maß: object (argument maß)\n    maß.in: number max=3 (argument in)\n"
    );
    assert_eq!(expected.with_status("met").len(), 2);
    let variants = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        format!("#!/usr/bin/env run's{clean}"),
        format!("---\n[x]\n---{}", &clean[2..]),
        clean.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(library(&variant).report().0, expected.0, "{variant:?}");
    }
}
