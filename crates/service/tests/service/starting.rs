//! What a service starts with, and what is said when it does not.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::Path;

use crate::*;

#[test]
fn a_service_that_does_not_build_shows_the_compilers_error() {
    let broken = workspace("broken", &[("src/main.rs", "fn main() { missing() }")]);
    let said = build(&broken, "port = 1").err().unwrap().to_string();
    assert_says(&said, "the service does not build");
    assert_says(&said, "`cargo build --package=broken --bin=broken`");
}

#[test]
fn one_of_several_binaries_must_be_named() {
    let empty = "fn main() {}";
    let two = workspace("two", &[("src/main.rs", empty), ("src/bin/b.rs", empty)]);
    let said = |table| build(&two, table).err().unwrap().to_string();
    assert_says(&said("port = 1"), "to one of: b, two");
    assert_says(&said("port = 1\nbin = 'c'"), "there is no binary `c`");
    let program = build(&two, "port = 1\nbin = 'b'").unwrap();
    assert_eq!(program.binary().unwrap().name, "b");
    assert_eq!(program.package(), "two");
}

#[test]
fn a_service_that_exits_at_once_shows_the_end_of_its_log() {
    let said = refusal("command = 'seq 1000; echo no key for {port} >&2; exit 4'");
    assert_says(&said, "ended before it listened (exit status: 4)");
    assert_says(&said, "| 1000\n  | no key for");
    assert!(said.lines().count() < 40, "{said}");
}

#[test]
fn a_service_that_never_listens_is_ended() {
    let said = refusal("command = 'echo {port} as $$; exec sleep 120'\nstart_seconds = 2");
    assert_says(&said, "did not listen on loopback port");
    let pid = said.split(" as ").nth(1).unwrap().lines().next().unwrap();
    assert!(!runs(pid));
}

#[test]
fn a_service_on_another_port_is_told_apart() {
    let said = refusal("args = ['0']\nenv.UNREAD = '{port}'\nstart_seconds = 3");
    assert_says(&said, "it listens on 127.0.0.1:");
}

#[test]
fn a_port_in_use_is_refused_without_a_connection() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = other.local_addr().unwrap().port();
    let said = refusal(&format!("port = {port}\nargs = ['{{port}}']"));
    assert_says(&said, &format!("port {port} is already in use"));
    other.set_nonblocking(true).unwrap();
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_process_that_takes_the_port_during_the_start_gets_no_connection() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("port");
    let table = format!("command = 'echo {{port}} > {file:?}; exec sleep 120'\nstart_seconds = 3");
    let start = thread::spawn(move || refusal(&table));
    let read = || fs::read_to_string(&file).unwrap_or_default();
    eventually(|| read().ends_with('\n'));
    let other = TcpListener::bind(format!("127.0.0.1:{}", read().trim())).unwrap();
    assert_says(&start.join().unwrap(), "did not listen");
    other.set_nonblocking(true).unwrap();
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn it_starts_outside_the_repository_and_inherits_no_variable() {
    let service = mock("env.DATA = '{dir}/data'");
    let folder = get(&service, "/dir");
    assert!(!Path::new(&folder).starts_with(&MOCK.root));
    assert_eq!(get(&service, "/file?.env"), "");
    let environment = get(&service, "/env");
    let variable = |name: &str| {
        let mut lines = environment.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix('='))
    };
    assert!(std::env::var_os("CARGO_PKG_NAME").is_some());
    assert_eq!(variable("CARGO_PKG_NAME"), None);
    assert!(folder.ends_with(variable("HOME").unwrap()));
    assert!(format!("{folder}/data").ends_with(variable("DATA").unwrap()));
}

#[test]
fn its_proxy_is_a_dead_end() {
    let service = mock("");
    assert_eq!(service.blocked_calls(), 0);
    assert_eq!(get(&service, "/call-out"), "0");
    assert_eq!(service.blocked_calls(), 1);
}

#[test]
fn files_are_copied_with_their_placeholders_filled() {
    for (files, path) in [
        ("['settings']", "settings/app.toml"),
        ("{ 'a/b.toml' = 'settings/app.toml' }", "a/b.toml"),
    ] {
        let service = mock(&format!("files = {files}"));
        let text = get(&service, &format!("/file?{path}"));
        let origin = service.origin();
        let port = origin.rsplit(':').next().unwrap();
        assert!(text.starts_with(&format!("port = {port}\ndata = '/")));
    }
}

#[test]
fn settings_that_cannot_work_are_refused() {
    assert_says(&refusal(""), "does not say where the service listens");
    assert_says(&refusal("files = ['none']"), "cannot read `none`");
    assert_says(&refusal("files = ['../a mock']"), "outside `{dir}`");
    assert_says(&refusal("command = ['./none', '{port}']"), "a mock/./none`");
    assert_says(&refusal("command = 'x'\nbin = 'mock'"), "has no effect");
}

#[test]
fn a_command_can_start_it_through_a_shell() {
    drop(mock(""));
    let binary = MOCK.target_directory.join("debug/mock");
    let table = format!("command = 'test -d {{root}}/src && {binary:?} {{port}}; exit'");
    let service = build(&MOCK, &table).unwrap().start(LIMITS).unwrap();
    let pid = get(&service, "/pid");
    drop(service);
    eventually(|| !runs(&pid));
}

#[test]
fn a_before_that_fails_or_hangs_stops_the_start() {
    let said = refusal("args = ['{port}']\nbefore = 'echo no database; exit 1'");
    assert_says(&said, "`before` in `[service]` failed (exit status: 1)");
    assert_says(&said, "| no database");
    let said = refusal("args = ['{port}']\nbefore = ['sleep', '120']\nstart_seconds = 1");
    assert_says(&said, "not done in 1 s");
}
