//! `verify`, on a suite of dishonest tests and honest ones that look like them.

use std::collections::BTreeMap;

use adversarial_tests::{Project, Report, Run};

/// Each claimed case, and its evidence, or else its status.
const EXPECTED: [(&str, &str); 24] = [
    ("archive/ids/empty", "not_assessed"),
    ("archive/ids/over-max", "not_assessed"),
    ("archive/ids/single", "not_assessed"),
    ("archive/ids/at-max", "not_assessed"),
    ("archive/ids/duplicates", "failed"),
    ("archive/name/over-max", "not_assessed"),
    ("archive/name/at-max", "failed"),
    ("archive/limit/at-max", "failed"),
    ("archive/limit/over-max", "not_assessed"),
    ("archive/limit/zero", "not_assessed"),
    ("archive/limit/negative", "failed"),
    ("place/items/over-max", "reached"),
    ("place/note/over-max", "not_assessed"),
    ("restore/ids/single", "reached"),
    ("restore/ids/duplicates", "reached"),
    ("restore/ids/over-max", "reached"),
    ("restore/ids/empty", "reached"),
    ("restore/ids/at-max", "reached"),
    ("restore/name/empty", "reached"),
    ("restore/name/over-max", "reached"),
    ("constant/size/zero", "passed"),
    ("conditional/ids/empty", "passed"),
    ("place/items/absent", "passed"),
    ("quote/items/empty", "observed"),
];

fn verify(project: &Project, arguments: &[&str]) -> Run {
    project.run(
        &[
            &["verify", "--no-default-features", "--timeout=5"],
            arguments,
        ]
        .concat(),
    )
}

#[track_caller]
fn assert_exposes_the_dishonest(run: &Run) {
    let report = Report(run.exits(1).json());
    let grade = |id| {
        let case = report.case(id);
        (
            id,
            case["evidence"]
                .as_str()
                .or(case["status"].as_str())
                .unwrap(),
        )
    };
    assert_eq!(
        BTreeMap::from(EXPECTED.map(|(id, _)| grade(id))),
        BTreeMap::from(EXPECTED)
    );
    for reason in [
        "it passed without entering `archive`",
        "its process exited before the test had finished",
        "counted twice",
        "it was still running after 5 s",
        "it is not in this build",
        "the marked function never started",
        "no request of the test carried this input",
        "none of its requests went to `place`",
    ] {
        run.says(reason);
    }
}

#[test]
fn a_suite_with_dishonest_tests() {
    let project = Project::fixture("dishonest");
    assert_eq!(project.report().with_status("met").len(), EXPECTED.len());
    partitions_merge_to_expose_each_dishonest_test(&project);
    only_a_whole_run_of_the_same_code_merges(&project);
    honest_tests_hold_the_gate_up_to_their_level(&project);
}

fn partitions_merge_to_expose_each_dishonest_test(project: &Project) {
    let first = verify(project, &["--partition=1/2", "--save=1.json"]);
    let second = verify(project, &["--partition=2/2", "--save=2.json"]);
    assert_eq!(first.code.max(second.code), Some(1), "{first}{second}");
    assert_exposes_the_dishonest(&verify(
        project,
        &["--format=json", "--merge", "2.json", "1.json"],
    ));
}

fn only_a_whole_run_of_the_same_code_merges(project: &Project) {
    let merge = |files: &[&str]| verify(project, &[&["--merge"], files].concat());
    merge(&["1.json"]).exits(2).says("are not one whole run");
    merge(&["1.json", "1.json"])
        .exits(2)
        .says("are not one whole run");
    project.write("cut.json", &project.read("2.json")[..99]);
    merge(&["1.json", "cut.json"])
        .exits(2)
        .says("cannot merge `cut.json`");
    project.append("src/lib.rs", "\n// Changed.\n");
    merge(&["1.json", "2.json"])
        .exits(2)
        .says("about other tests or other code");
}

fn honest_tests_hold_the_gate_up_to_their_level(project: &Project) {
    project.write("tests/suite/dishonest.rs", "");
    project.replace("tests/trials.rs", ", \"archive/limit/negative\"", "");
    verify(project, &["--require=passed"]).success();
    verify(project, &["--require=reached"])
        .exits(1)
        .says("constant/size/zero");
    verify(project, &["--deny=high"])
        .exits(1)
        .says("gaps at high or above");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_exposes_the_same() {
    let project = Project::fixture("dishonest");
    // Packages of one name would share their binaries.
    project.replace(
        "Cargo.toml",
        "[package]\nname = \"",
        "[package]\nname = \"nextest-",
    );
    project.replace("Cargo.toml", "\"child\"", "\"other\"");
    project.replace("tests/suite/honest.rs", "EXE_child", "EXE_other");
    assert_exposes_the_dishonest(&verify(
        &project,
        &["--nextest", "--quiet", "--format=json"],
    ));
}
