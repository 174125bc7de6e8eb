//! What any command line is expected to do.

use std::process::Stdio;
use std::{env, fs};

use adversarial_tests::{Project, Run, repository};

use super::{crm, large_service};

#[test]
fn every_command_has_help_with_an_example_or_a_note() {
    let project = Project::empty();
    project
        .run(&["--help"])
        .success()
        .says("Usage: cargo adversarial")
        .says("Examples:");
    for command in [
        "report",
        "check",
        "explain",
        "baseline",
        "schema",
        "completions",
    ] {
        project
            .run(&[command, "--help"])
            .success()
            .says(&format!("  cargo adversarial {command}"));
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        project
            .run(&["completions", shell])
            .success()
            .says("cargo-adversarial")
            .says("since");
    }
}

#[test]
fn wrong_usage_ends_in_2() {
    Project::empty()
        .run(&["check"])
        .exits(2)
        .says("no Cargo.toml");
    let project = crm();
    project.run(&["chek"]).exits(2).says("'check'");
    project
        .run(&["check", "--deny", "severe"])
        .exits(2)
        .says("critical, high, medium, low");
    project
        .run(&["--format", "json", "check"])
        .exits(2)
        .says("after the command");
    project
        .run(&["report", "--output", "src"])
        .exits(2)
        .says("cannot write `src`");
}

#[test]
fn colour_follows_the_flag_and_the_environment() {
    let project = crm();
    let is_coloured = |arguments: &[&str], variables: &[&str]| {
        let mut command = project.adversarial(arguments);
        command
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")));
        Run::of(&mut command).success().stdout.contains('\x1b')
    };
    assert!(is_coloured(&["--color", "always"], &[]) && is_coloured(&[], &["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&[], &[]) && !is_coloured(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(!is_coloured(
        &["--color", "always", "--format", "markdown"],
        &[]
    ));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let project = large_service(30);
    for (arguments, code) in [(["report", "--format=json"], 0), (["check", "--all"], 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(project.adversarial(&arguments).stdout(Stdio::from(writer)));
        assert_eq!((run.code, run.stderr.as_str()), (Some(code), ""));
    }
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    for subject in ["report", "config"] {
        let run = Project::empty().run(&["schema", subject]);
        let path = repository()
            .join("schemas")
            .join(format!("{subject}.schema.json"));
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &run.success().stdout).unwrap();
        }
        let published = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(
            published == run.stdout,
            "{path:?} is stale: run the tests with UPDATE_DOCS=1"
        );
    }
}
