//! What holds for any operations and any markers, through the library.

use adversarial_core::IdPattern;
use adversarial_core::assessment::{Assessment, Baseline, Entry, Filter, Gate, Status};
use adversarial_core::case::Severity;
use adversarial_core::config::Config;
use adversarial_core::diagnostic::Location;
use adversarial_core::marker::{Marker, Test, TestKind, Void};
use adversarial_core::operation::{Operation, Param};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::waiver;

/// Few names, so that operations often share one.
fn operations() -> impl Strategy<Value = Vec<Operation>> {
    let params = vec![
        Param::collection("ids").min(1).max(400),
        Param::string("größe").optional(),
        Param::number("items[].qty").min(1),
        Param::identifier("org_id").tenant_scoped(),
    ];
    let shape = (proptest::sample::subsequence(params, 1..4), any::<bool>());
    let operations =
        prop::collection::btree_map("(a|b)(::a|::b){0,2}::(list|löschen)", shape, 1..6);
    operations.prop_map(|operations| {
        let operation = |(path, (params, mutates))| {
            let operation = Operation {
                params,
                ..Operation::new(path)
            };
            if mutates {
                operation.mutates()
            } else {
                operation
            }
        };
        operations.into_iter().map(operation).collect()
    })
}

/// Which case a marker starts from, which part of its id becomes `*`, and what runs its test.
type Recipe = (Index, usize, TestKind);

fn recipes() -> impl Strategy<Value = Vec<Recipe>> {
    let kind = select(vec![TestKind::Ordinary, TestKind::Trial, TestKind::Foreign]);
    prop::collection::vec((any::<Index>(), 0..8_usize, kind), 0..8)
}

fn markers(assessment: &Assessment, recipes: &[Recipe], void: Option<Void>) -> Vec<Marker> {
    let marker = |&(case, starred, kind): &Recipe| {
        let id = assessment.entry(case.index(assessment.cases().len())).id();
        let parts = id
            .split('/')
            .enumerate()
            .map(|(at, it)| if at == starred { "*" } else { it });
        let id = parts.collect::<Vec<_>>().join("/").parse().unwrap();
        let location = Location::default;
        let test = Test {
            name: "it".into(),
            location: location(),
            first_line: 0,
            kind,
            target: None,
            should_panic: false,
        };
        Marker {
            id,
            location: location(),
            test,
            void: void.clone(),
            in_comment: false,
        }
    };
    recipes.iter().map(marker).collect()
}

fn with_status(assessment: &Assessment, status: Status) -> Vec<usize> {
    assessment
        .entries()
        .filter(|it| it.status() == status)
        .map(|it| it.index)
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ids_round_trip(operations in operations()) {
        let assessment = Assessment::of(operations);
        for entry in assessment.entries() {
            for id in [entry.id(), entry.full_id()] {
                prop_assert_eq!(&id.parse::<IdPattern>()?.to_string(), &id);
                prop_assert!(id.parse::<Filter>()?.matches(entry));
                prop_assert_eq!(assessment.get(&id).map(|it| it.index), Some(entry.index));
            }
        }
    }

    #[test]
    fn adding_a_test_never_lowers_coverage(operations in operations(), old in recipes(), new in recipes()) {
        let mut assessment = Assessment::of(operations);
        assessment.claim(markers(&assessment, &old, None));
        let before = with_status(&assessment, Status::Met);
        assessment.claim(markers(&assessment, &new, None));
        prop_assert!(before.iter().all(|&it| assessment.entry(it).status() == Status::Met));
    }

    #[test]
    fn void_markers_never_change_it(
        operations in operations(),
        live in recipes(),
        dead in recipes(),
        void in select(vec![Void::Stub, Void::Ignored, Void::EmptyBody, Void::NoHarness]),
    ) {
        let mut assessment = Assessment::of(operations);
        assessment.claim(markers(&assessment, &live, None));
        let before = with_status(&assessment, Status::Met);
        assessment.claim(markers(&assessment, &dead, Some(void)));
        prop_assert_eq!(with_status(&assessment, Status::Met), before);
    }

    #[test]
    fn a_fresh_baseline_survives_its_file_and_passes_the_gate(operations in operations()) {
        let mut assessment = Assessment::of(operations);
        let baseline = assessment.pruned_baseline(|entry| entry.is_open(Severity::Low));
        let read = Baseline::parse(&baseline.to_string())?;
        prop_assert!(read.ids().eq(baseline.ids()));
        assessment.accept(&read);
        assessment.apply(Gate::denying(Severity::Low));
        prop_assert!(assessment.holds() && assessment.entries().all(Entry::is_baselined));
    }

    #[test]
    fn a_waiver_finds_through_the_indices_what_a_search_would(
        operations in operations(),
        id in r"(\*|a::\*|b\*t|\*::list|\*en|\*ö\*e\*|a::b::\*)/(\*|ids|-|items\[\]\.\*)/(\*|zero|\*-m\*)",
        unused in select(vec![0, 40]),
    ) {
        let mut assessment = Assessment::of(operations);
        // The indices are built only for many wildcards.
        let config = Config::parse(waiver("none*/*/*", "").repeat(unused) + &waiver(&id, ""))?;
        assessment.waive(&config, "2030-01-01".parse()?);
        let id = id.parse()?;
        let named: Vec<_> = assessment.entries().filter(|it| it.is_named_by(&id)).map(|it| it.index).collect();
        prop_assert_eq!(with_status(&assessment, Status::Waived), named);
    }

    #[test]
    fn any_text_is_a_baseline_or_an_error_with_a_line(text in r"(version [0-9x]|[a-c/*:#<=\r é\u{0}]{0,9}|\n){0,9}") {
        match Baseline::parse(&text) {
            Ok(baseline) => prop_assert!(baseline.ids().all(|id| id.parse::<IdPattern>().is_ok())),
            Err(fault) => prop_assert!(fault.location.is_some() && fault.help.is_some()),
        }
    }
}
