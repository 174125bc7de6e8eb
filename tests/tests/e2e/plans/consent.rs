//! An operation that the user has set aside gets no request, not even for another case's sake.

use std::collections::BTreeSet;

use adversarial_plan::{Binding, Outcome, Setup};

use super::stand_in::{frozen, planned, run, setup};

/// Each way to set an operation aside.
fn prohibitions(name: &str, route: &str) -> [String; 3] {
    [
        format!("never = [\"{name}\"]"),
        format!("never = [\"{route}\"]"),
        format!("[plan.outcomes]\n\"{name}/*/*\" = \"unplanned\""),
    ]
}

/// The routes that a run of the whole plan calls, and the worst of its outcomes.
fn called(settings: &str, setup: Setup) -> (BTreeSet<String>, Outcome) {
    let mut routes = BTreeSet::new();
    let evidence = run(&frozen(&planned(settings)), setup, "", |notes, request| {
        let path = request.path();
        let route = if path.starts_with("/notes/") {
            "/notes/{id}"
        } else {
            path
        };
        routes.insert(format!("{} {route}", request.method));
        notes.answer(request)
    });
    (
        routes,
        evidence.case_outcomes().into_values().max().unwrap(),
    )
}

#[test]
fn it_is_no_proof_of_a_sign_in_no_read_and_no_delete() {
    let (all, _) = called("", setup());
    for (name, route) in [
        ("who_am_i", "GET /me"),
        ("list_notes", "GET /notes"),
        ("get_note", "GET /notes/{id}"),
        ("delete_note", "DELETE /notes/{id}"),
    ] {
        for settings in prohibitions(name, route) {
            let (routes, _) = called(&settings, setup());
            assert_eq!(
                Vec::from_iter(all.difference(&routes)),
                [route],
                "{settings}"
            );
        }
    }
}

#[test]
fn it_makes_no_object_though_the_fixture_binds_to_it() {
    let mut bound = setup();
    bound.disown_objects();
    let binding = Binding {
        operation: "create_note".into(),
        pointer: "/id".into(),
        ..Binding::default()
    };
    bound.bindings.insert("note".into(), binding);
    assert_eq!(called("", bound.clone()).1, Outcome::Pass);
    for settings in prohibitions("create_note", "POST /notes") {
        let (routes, worst) = called(&settings, bound.clone());
        assert!(!routes.contains("POST /notes"), "{settings}");
        assert_eq!(worst, Outcome::Inconclusive, "{settings}");
    }
}
