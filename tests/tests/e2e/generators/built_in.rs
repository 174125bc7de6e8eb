//! What holds for every built-in generator file.

use std::collections::BTreeSet;
use std::path::Path;

use adversarial_core::case::Strategy;
use adversarial_core::generator::{Generators, Library, Status};
use adversarial_tests::repository;

#[test]
fn each_file_passes_the_checks_that_a_users_own_must() {
    let library = Library::built_in(Path::new(""));
    let all: Vec<_> = library
        .generators
        .iter()
        .map(|generator| &**generator)
        .collect();
    for generator in &all {
        let definition = &generator.definition;
        assert_eq!([generator.faults(), generator.advice(&all)].concat(), []);
        assert!(definition.id.starts_with("GEN-STD-"), "{}", definition.id);
        assert_eq!(definition.status, Status::Active);
        for entry in &definition.cases {
            assert_eq!(
                format!("{}.toml", entry.kind),
                *generator.file,
                "one kind, one file"
            );
            assert!(
                entry.expectation.is_some(),
                "{} words no expectation",
                entry.kind
            );
        }
    }
    let ids: BTreeSet<_> = all
        .iter()
        .map(|generator| &generator.definition.id)
        .collect();
    assert_eq!(ids.len(), all.len());
}

#[test]
fn every_strategy_has_a_generator_with_an_example() {
    let library = Library::built_in(Path::new(""));
    let with_example = library
        .generators
        .iter()
        .filter(|it| !it.definition.examples.is_empty());
    let strategies: BTreeSet<_> = with_example
        .filter_map(|it| it.definition.strategy)
        .collect();
    assert_eq!(Vec::from_iter(strategies), Strategy::ALL);
    assert_eq!(Strategy::ALL.len(), 12);
}

#[test]
fn the_reference_page_is_current() {
    let (page, expected) = (
        repository().join("docs/kinds.md"),
        Generators::built_in().reference(),
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&page, &expected).unwrap();
    }
    let found = std::fs::read_to_string(page).unwrap().replace("\r\n", "\n");
    assert!(
        found == expected,
        "docs/kinds.md is stale: run this test with UPDATE_DOCS=1"
    );
}
