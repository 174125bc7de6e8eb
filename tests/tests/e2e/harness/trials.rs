//! The harness, under `cargo test` and nextest.

use adversarial_tests::{Project, Run};

use super::{SHARED_BUILD, tests_with};

const SOUND: [&str; 8] = [
    "list_contacts/ids/at-max::within_bounds",
    "list_contacts/ids/empty::within_bounds",
    "list_contacts/ids/over-max::too_many",
    "list_contacts/ids/single::within_bounds",
    "rename/note_id/nonexistent::arranged",
    "rename/title/unicode::type::multi_byte",
    "scale/limit/absent::no_limit",
    "scale/weight/non-finite::not_a_number",
];
const OPEN: &str = "list_contacts/org_id/wrong-tenant::open";
const STUB: &str = "rename/title/over-max::stub";

/// Packages of one name would share their binaries.
fn fixture(name: &str) -> Project {
    let project = Project::fixture("trials");
    project.replace(
        "Cargo.toml",
        "[package]\nname = \"",
        &format!("[package]\nname = \"{name}-"),
    );
    project.replace(
        "Cargo.toml",
        "[dev-dependencies]\ntokio.workspace = true\n",
        SHARED_BUILD,
    );
    project
}

fn sound(project: &Project, arguments: &[&str]) -> Run {
    project.cargo(&[&["test", "--test=sound", "--"], arguments].concat())
}

#[test]
fn a_sound_harness() {
    let project = fixture("sound");
    runs_a_trial_for_each_id_and_ignores_what_is_open(&project);
    takes_the_arguments_of_libtest(&project);
    scans_once_for_a_whole_run(&project);
    leaves_out_what_is_waived_or_baselined(&project);
    never_passes_on_a_partial_scan(&project);
}

fn runs_a_trial_for_each_id_and_ignores_what_is_open(project: &Project) {
    let run = sound(project, &[]);
    assert_eq!(tests_with(run.success(), "ok"), SOUND);
    let ignored = tests_with(&run, "ignored");
    assert!(ignored.contains(&OPEN) && ignored.contains(&STUB), "{run}");
    run.never_says("rename/title/over-max::open");

    let forced = sound(project, &["--ignored"]);
    assert_eq!(tests_with(forced.exits(101), "FAILED"), ignored);
    forced
        .says("NOT ASSESSED")
        .says("cargo adversarial stub list_contacts/org_id/wrong-tenant");
}

fn takes_the_arguments_of_libtest(project: &Project) {
    let two = sound(
        project,
        &["too_many", "no_limit", "--no-capture", "--test-threads=1"],
    );
    assert_eq!(tests_with(two.success(), "ok"), [SOUND[2], SOUND[6]]);
    let all = sound(project, &["--list", "--format=terse"])
        .stdout
        .lines()
        .count();
    two.says(&format!("{} filtered out", all - 2));

    let exact = sound(
        project,
        &["--exact", SOUND[0], "too_many", "-q", "--format=pretty"],
    );
    assert_eq!(tests_with(exact.success(), "ok"), [SOUND[0]]);
    let skipping = sound(
        project,
        &["--skip=list_contacts", "--skip", "rename", "--show-output"],
    );
    assert_eq!(tests_with(skipping.success(), "ok"), SOUND[6..]);
}

/// Once the run is listed, not even a configuration that would fail every scan is read.
fn scans_once_for_a_whole_run(project: &Project) {
    let in_run = |id: &str, arguments: &[&str]| {
        let mut cargo = project.command(env!("CARGO"));
        Run::of(
            cargo
                .args(["test", "--test=sound", "--"])
                .args(arguments)
                .env("NEXTEST_RUN_ID", id),
        )
    };
    in_run("first", &["--list"]).success();
    project.write("adversarial.toml", "no_such_key = 1");
    in_run("first", &["--exact", SOUND[2]])
        .success()
        .says("1 passed");
    in_run("second", &["--exact", SOUND[2]])
        .exits(101)
        .says("adversarial.toml:1");
    project.remove("adversarial.toml");
}

fn leaves_out_what_is_waived_or_baselined(project: &Project) {
    let waiver = "[[waiver]]\nid = \"list_contacts/org_id/wrong-tenant\"\nreason = \"one tenant\"";
    project.write("adversarial.toml", waiver);
    sound(project, &["--list"]).success().never_says(OPEN);
    project
        .remove("adversarial.toml")
        .run(&["baseline", "--accept"])
        .success();
    sound(project, &["--list"])
        .success()
        .never_says("::open")
        .says(STUB);
}

fn never_passes_on_a_partial_scan(project: &Project) {
    project.write(
        "tests/broken.rs",
        "#[adversarial_case(\"scale/limit/zero\")]\nfn broken( {",
    );
    let run = sound(project, &[]);
    assert_eq!(tests_with(run.exits(101), "FAILED"), ["adversarial::scan"]);
    run.says("tests/broken.rs");
}

#[test]
fn a_trial_that_tests_nothing_fails_and_so_does_any_disagreement_with_the_scan() {
    let project = fixture("unsound");
    let run = project.cargo(&["test", "--test=unsound", "--no-default-features"]);
    assert_eq!(
        tests_with(run.exits(101), "ok"),
        ["list_contacts/ids/empty::knows_one_operation"]
    );
    assert_eq!(
        tests_with(&run, "FAILED"),
        [
            "list_contacts/ids/at-max::never_awaited",
            "list_contacts/ids/duplicates::wrong_type",
            "list_contacts/ids/emtpy::mistyped",
            "list_contacts/ids/single::returns_an_error",
            "rename/title/blank::compiled_out",
            "rename/title/empty::knows_one_operation",
            "rename/title/nul::unseen",
        ]
    );
    run.says("returned before the trial had finished")
        .says("`bool` cannot hold")
        .says("did you mean `list_contacts/ids/empty`?")
        .says("the report counts `compiled_out`, but this build does not run it")
        .says("returned without using its `Case`")
        .says("this build has `unseen`, but the scan found no case for it");
    // The package's first harness lists the open cases, so that none is listed twice.
    run.never_says("::open");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_runs_the_same_trials() {
    let project = fixture("nextest");
    let run = project.cargo(&["nextest", "run", "--test=sound"]);
    run.success()
        .says(&format!("{0} tests run: {0} passed", SOUND.len()));
    let forced = [
        "nextest",
        "run",
        "--test=sound",
        "--run-ignored=only",
        "wrong-tenant::open",
    ];
    project.cargo(&forced).exits(100).says(OPEN);
}
