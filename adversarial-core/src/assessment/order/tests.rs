use proptest::prelude::*;

use super::*;
use crate::assessment::{Assessment, Filter, Gate};
use crate::operation::{Auth, Fact, Operation, Param};

fn guarded(name: &str, guard: &str) -> Operation {
    let auth = Some(Fact::inferred(
        Auth::Required,
        format!("it takes `{guard}`"),
    ));
    Operation {
        auth,
        ..Operation::new(name).route("POST", "/things").mutates()
    }
}

fn names(assessment: &Assessment) -> Vec<String> {
    View::of(assessment)
        .tasks()
        .iter()
        .map(Task::name)
        .collect()
}

#[test]
fn a_gap_is_shared_from_five_operations_behind_one_guard() {
    let behind =
        |guard, number| (0..number).map(move |at| guarded(&format!("{guard}_{at}"), guard));
    let assessment = Assessment::of(behind("Session", 5).chain(behind("Key", 4)).collect());
    let tasks = View::of(&assessment).tasks();
    let shared: Vec<_> = tasks.iter().filter(|task| task.shared.is_some()).collect();
    let [gap] = shared[..] else {
        panic!("{shared:?}")
    };
    assert_eq!(gap.name(), "anonymous@Session");
    assert_eq!(gap.reason(), "No credentials, in 5 operations");
    assert!(
        tasks.last().unwrap().shared.is_some(),
        "operations come first"
    );

    let filter: Filter = gap.name().parse().unwrap();
    assert_eq!(
        assessment
            .entries()
            .filter(|&entry| filter.matches(entry))
            .count(),
        5
    );
}

#[test]
fn a_rare_risk_outweighs_many_fields_with_a_common_one() {
    let lists = |name, number| {
        let list = |at| Param::collection(&format!("list_{at}")).max(9);
        (0..number)
            .map(list)
            .fold(guarded(name, name), Operation::param)
    };
    let upload = lists("upload", 1).param(Param::string("file_name"));
    let assessment = Assessment::of(vec![lists("narrow", 1), lists("wide", 9), upload]);
    assert_eq!(names(&assessment)[0], "upload");
    let reason = View::of(&assessment).tasks()[0].reason();
    assert!(
        reason.starts_with("Writes. Untested: a path that climbs out (file_name); "),
        "{reason}"
    );
}

#[test]
fn a_failure_comes_before_a_graver_gap() {
    let grave = guarded("grave", "Key").param(Param::identifier("org_id").tenant_scoped());
    let slight = Operation::new("slight").param(Param::boolean("flag"));
    let mut assessment = Assessment::of(vec![grave, slight]);
    assessment.cover(["slight/flag/true"]).unwrap();
    let index = assessment.get("slight/flag/true").unwrap().index;
    assessment.claims_mut(index)[0].verdict = Verdict::Failed("it panicked".into());
    assessment.apply(Gate::denying(Severity::High));
    assert_eq!(names(&assessment), ["slight", "grave"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_case_is_in_one_task_whatever_order_they_come_in(
        shapes in prop::collection::vec((0..2_u8, 0..3_u8), 1..20),
    ) {
        let operation = |(at, (guard, id)): (usize, (u8, u8))| {
            guarded(&format!("change_{at}"), &format!("Guard{guard}"))
                .param(Param::identifier(&format!("id_{id}")).tenant_scoped())
        };
        let assessment = Assessment::of(shapes.into_iter().enumerate().map(operation).collect());
        let ordered = |cases: Vec<_>| -> Vec<_> {
            let tasks = View::of(&assessment).order(cases);
            tasks.iter().flat_map(|task| &task.cases).map(|entry| entry.index).collect()
        };
        let cases: Vec<_> = assessment.entries().collect();
        let mut indices = ordered(cases.clone());
        prop_assert_eq!(&indices, &ordered(cases.into_iter().rev().collect()));
        indices.sort_unstable();
        prop_assert_eq!(indices, Vec::from_iter(0..assessment.cases().len()));
    }
}
