//! `adopt` on a real suite.

use std::fs;

use adversarial_tests::{Project, Report, Run};

/// The lines that `new` has beyond `old`, all of whose own it must keep in order.
#[track_caller]
fn added(old: &str, new: &str) -> String {
    let mut old = old.split_inclusive('\n').peekable();
    let added = new
        .split_inclusive('\n')
        .filter(|line| old.next_if_eq(line).is_none())
        .collect();
    assert_eq!(old.next(), None, "{new}");
    added
}

#[test]
fn it_marks_what_passing_tests_set_out_to_test() {
    let project = Project::fixture("unmarked");
    let crlf = project
        .read("tests/api.rs")
        .replace("\r\n", "\n")
        .replace('\n', "\r\n");
    project.write("tests/api.rs", format!("\u{feff}{crlf}"));
    let files = ["Cargo.toml", "src/lib.rs", "tests/api.rs"];
    let before = files.map(|file| project.read(file));

    (project.run(&["adopt", "--all"]).success())
        .says("+ create_note/title/over-max")
        .says("POST /notes got 422\n")
        .says("POST /notes got 200: sent in passing")
        .says("range.\r\n+#[adversarial_macros::adversarial_case(")
        .says("nothing is proposed for 1 failing test")
        .never_says("list_notes");
    assert_eq!(files.map(|file| project.read(file)), before);

    (project.run(&["adopt", "--lib", "--skip=pay"]).success())
        .says("from the requests of 1 passing test")
        .never_says("failing test");
    project
        .run(&["adopt", "no_such_test"])
        .exits(2)
        .says("none of the tests");

    let written = project
        .run(&["adopt", "--write", "--format=json"])
        .success()
        .json();
    assert_eq!(written["proposed"].as_array().unwrap().len(), 4);
    assert_eq!(
        [0, 1, 2].map(|index| added(&before[index], &project.read(files[index]))),
        [
            "adversarial-macros.workspace = true\n",
            "    #[adversarial_macros::adversarial_case(\"pay/-/anonymous\")]\n\
             #[cfg_attr(test, adversarial_macros::adversarial_case(\"delete_note/-/anonymous\"))]\n",
            "#[adversarial_macros::adversarial_case(\"create_note/title/over-max\", \
             \"create_note/title/empty\")]\r\n",
        ]
    );

    let verified = project.run(&["verify", "--require=observed", "--format=json"]);
    assert_eq!(
        Report(verified.success().json()).with_status("met").len(),
        4
    );
    project.run(&["adopt"]).success().says("Proposed 0 cases");
    an_ordinary_build_cannot_record(&project);
}

fn an_ordinary_build_cannot_record(project: &Project) {
    let mut test = project.command(env!("CARGO"));
    test.args(["test", "--lib", "--message-format=json"]);
    let run = Run::of(test.env("ADVERSARIAL_RECORDING", project.path("recording")));
    run.success().says("2 passed");
    assert!(!fs::exists(project.path("recording")).unwrap());
}

#[test]
fn without_the_recorder_it_says_so_before_building() {
    let project = Project::fixture("unmarked");
    project.replace(
        "Cargo.toml",
        "adversarial-record = { workspace",
        "http = { workspace",
    );
    let run = project.run(&["adopt"]);
    run.exits(2)
        .says("no package depends on `adversarial-record`")
        .never_says("Compiling");
}

#[test]
fn without_routes_there_is_nothing_to_match() {
    Project::new("routeless")
        .run(&["adopt"])
        .exits(1)
        .says("no operation has a known route");
}
