//! The crate's API, on a mock service and on shell commands.
#![cfg(unix)]

mod ending;
mod sending;
mod starting;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use adversarial_exchange::Request;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_service::{Limits, Program, Running};
use adversarial_source::workspace::Workspace;
use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};

const LIMITS: Limits = Limits {
    answer_time: Duration::from_secs(30),
    response_bytes: 1 << 20,
};

static MOCK: LazyLock<Workspace> = LazyLock::new(|| {
    let files = [
        ("src/main.rs", include_str!("mock/service.rs")),
        (".env", "DATABASE_URL=real"),
        ("settings/app.toml", "port = {port}\ndata = '{dir}/data'"),
    ];
    workspace("mock", &files)
});

/// A package with these files. It stays between runs, so that it is built once.
fn workspace(name: &str, files: &[(&str, &str)]) -> Workspace {
    let root = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("a {name}"));
    let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n");
    for (file, text) in [files, &[("Cargo.toml", &manifest)]].concat() {
        let path = root.join(file);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
    Workspace::load(Some(&root.join("Cargo.toml"))).unwrap()
}

fn build(workspace: &Workspace, table: &str) -> Result<Program, Diagnostic> {
    Program::build(workspace, &toml::from_str(table).unwrap(), None)
}

/// The mock, with more settings.
fn mock(settings: &str) -> Running {
    mock_within(LIMITS, settings)
}

fn mock_within(limits: Limits, settings: &str) -> Running {
    let program = build(&MOCK, &format!("args = ['{{port}}']\n{settings}"));
    program.unwrap().start(limits).unwrap()
}

/// Why the service of this table does not start.
fn refusal(table: &str) -> String {
    let started = build(&MOCK, table).and_then(|program| program.start(LIMITS));
    started.err().expect("it does not start").to_string()
}

fn get(service: &Running, url: &str) -> String {
    let response = service.send(&Request::new("GET", url)).unwrap();
    response.body.text().unwrap().to_owned()
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    for _ in 0..3000 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("it never came to hold");
}

fn runs(pid: &str) -> bool {
    let (pid, mut system): (Pid, _) = (pid.parse().unwrap(), System::new().unwrap());
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), true);
    (system.process(pid)).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
