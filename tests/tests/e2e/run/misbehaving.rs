//! The fixture `misbehaving`, as a project to run, and the journal that it keeps.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use adversarial_tests::Project;

use super::binary_of;

/// The only token that it takes.
pub const TOKEN: &str = "plum-tiger-1815";

/// The project, with more lines for `[service]` and `[plan]`.
pub fn project(service: &str, plan: &str) -> Project {
    let project = Project::fixture("misbehaving");
    let config = format!(
        "[service]\ncommand = [{:?}]\nenv.PORT = '{{port}}'\nenv.JOURNAL = '{{root}}/journal'\n\
         {service}\n[plan]\nusers.alice.token = '{TOKEN}'\n{plan}\n",
        binary_of("misbehaving")
    );
    project.write("adversarial.toml", config);
    project
}

/// The rest of each line of its journal that starts so.
pub fn journal(project: &Project, start: &str) -> Vec<String> {
    let journal = fs::read_to_string(project.path("journal")).unwrap_or_default();
    let lines = journal.lines().filter_map(|line| line.strip_prefix(start));
    lines.map(String::from).collect()
}

/// Waits until it holds.
#[track_caller]
pub fn eventually(holds: impl Fn() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        sleep(Duration::from_millis(10));
    }
    panic!("it never came to hold");
}

/// Asserts that it was started, and that no process or folder of any start is left.
#[track_caller]
pub fn assert_nothing_is_left(project: &Project) {
    let (pids, folders) = (journal(project, "pid "), journal(project, "folder "));
    assert!(!pids.is_empty());
    let runs = |pid: &String| {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output();
        !matches!(state.unwrap().stdout.trim_ascii(), [] | [b'Z', ..])
    };
    eventually(|| !pids.iter().any(runs) && !folders.iter().any(|path| Path::new(path).exists()));
}
