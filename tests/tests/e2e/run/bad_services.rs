//! A service that fails gets a clear message with its own log, and loses no record.

use adversarial_tests::{Project, Run};

use super::misbehaving::{assert_nothing_is_left, journal, project};

const RECORD: &str = "adversarial.record";

/// A project with the record of a sound run.
fn recorded(plan: &str) -> (Project, String) {
    let project = project("env.FAULT = 'none'", plan);
    project.run(&["run"]).success();
    let record = project.read(RECORD);
    (project, record)
}

/// Runs with another `[service]`, which must fail and leave the record as it was.
fn run_with_service(table: &str, change: impl Fn(&Project)) -> Run {
    let (project, record) = recorded("");
    let config = project.read("adversarial.toml");
    let plan = &config[config.find("[plan]").unwrap()..];
    project.write("adversarial.toml", format!("[service]\n{table}\n{plan}"));
    change(&project);
    let run = project.run(&["run"]);
    run.exits(2);
    assert_eq!(project.read(RECORD), record);
    run
}

/// Runs with a fault in one operation. All that the record says of the others must stay.
fn run_with_fault(fault: &str) -> (Project, Run) {
    let (project, before) = recorded("max_seconds = 3");
    project.replace("adversarial.toml", "'none'", &format!("'{fault}'"));
    let run = project.run(&["run"]);
    let after = project.read(RECORD);
    for line in before.lines().filter(|line| !line.contains("trouble")) {
        assert!(after.contains(line), "{line} is lost from:\n{after}\n{run}");
    }
    assert_nothing_is_left(&project);
    (project, run)
}

#[test]
fn one_that_does_not_build() {
    let run = run_with_service("env.PORT = '{port}'", |project| {
        project.append(
            "src/main.rs",
            "const BROKEN: u8 = \"text\"; use std::net::*;",
        );
    });
    run.says("the service does not build")
        .says("mismatched types")
        .never_says("unused import");
}

#[test]
fn one_that_exits_at_once() {
    let run = run_with_service("command = 'echo no database for {port}; exit 4'", |_| {});
    run.says("ended before it listened (exit status: 4)")
        .says("no database for");
}

#[test]
fn one_that_never_listens() {
    let table = "command = 'echo waiting for {port}; sleep 120'\nstart_seconds = 2";
    let run = run_with_service(table, |_| {});
    run.says("did not listen").says("waiting for");
}

#[test]
fn one_that_hangs() {
    let (_, run) = run_with_fault("hangs");
    run.exits(1)
        .says("trouble/page/")
        .says("the service hangs now");
}

#[test]
fn one_that_dies_in_mid_run() {
    let (project, run) = run_with_fault("dies");
    run.exits(1)
        .says("exit status: 3")
        .says("the service dies now");
    assert!(journal(&project, "pid ").len() > 2, "it is started again");
}

#[test]
fn one_that_answers_429() {
    let (_, run) = run_with_fault("throttles");
    run.exits(2).says("429").says("slow down");
}

#[test]
fn one_that_streams_without_end() {
    let (project, run) = run_with_fault("streams");
    run.success();
    assert!(!journal(&project, "trouble").is_empty());
}

#[test]
fn with_no_table_it_prints_one_with_the_variables_that_the_source_reads() {
    let run = Project::example("notes")
        .remove("adversarial.toml")
        .run(&["run"]);
    run.exits(2)
        .says("env.PORT = \"{port}\"")
        .says("# env.DATABASE = ");
}

#[test]
fn the_table_is_for_the_binary_that_serves_the_operations() {
    let project = Project::fixture("pastes");
    project.remove("adversarial.toml");
    project.write(
        "app/Cargo.toml",
        "[package]\nname = 'app'\nedition = '2024'",
    );
    project.write(
        "app/src/main.rs",
        r#"fn main() { std::env::var("EDITOR"); }"#,
    );
    project.replace(
        "Cargo.toml",
        "[workspace]",
        "[workspace]\nmembers = ['app']",
    );
    let run = project.run(&["run"]);
    run.exits(2)
        .says(r#"bin = "pastes"  # or app"#)
        .never_says("EDITOR");
}

#[test]
fn only_what_the_service_is_built_from_can_be_optimised() {
    let shelf = Project::fixture("shelf");
    shelf.replace(
        "adversarial.toml",
        "[service]",
        "[service]\noptimize = ['argon2']",
    );
    shelf
        .run(&["run"])
        .exits(2)
        .says("names `argon2`, which the service is not built from");

    shelf.append("Cargo.toml", "[dependencies]\nargon2.path = 'argon2'\n");
    shelf.write(
        "argon2/Cargo.toml",
        "[package]\nname = 'argon2'\nedition = '2024'\n",
    );
    shelf.write(
        "argon2/src/lib.rs",
        "const _: () = assert!(matches!(env!(\"LEVEL\").as_bytes(), b\"3\"));",
    );
    shelf.write("argon2/build.rs", "fn main() { println!(\"cargo::rustc-env=LEVEL={}\", std::env::var(\"OPT_LEVEL\").unwrap()) }");
    shelf.run(&["run"]).exits(1).says("`pages` answers 500");

    let starter = shelf.remove("adversarial.toml").run(&["run"]);
    starter.exits(2).says(r#"optimize = ["argon2"]"#);
}
