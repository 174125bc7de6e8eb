//! What `run` never does: reach another process, hand over a secret, send what it may not, or
//! leave something behind.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;

use adversarial_tests::{Project, Run};

use super::misbehaving::{TOKEN, assert_nothing_is_left, eventually, journal, project};

const WRITES: &str = "methods = ['GET', 'POST', 'DELETE']";

/// A port of the test's own, which stands for all that is not the service.
struct Bystander(TcpListener);

impl Bystander {
    fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    fn port(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port())
    }

    #[track_caller]
    fn assert_untouched(&self) {
        self.0.set_nonblocking(true).unwrap();
        assert_eq!(self.0.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

fn sent(project: &Project, start: &str) -> usize {
    journal(project, &format!("request {start}")).len()
}

#[test]
fn it_takes_no_url_and_no_port_that_already_answers() {
    let other = Bystander::new();
    let url = project(&format!("url = '{}'", other.url()), "");
    url.run(&["run"]).exits(2).says("`url`");
    url.run(&["run", "--url", &other.url()]).exits(2);
    let port = project(&format!("port = {}", other.port()), "");
    port.run(&["run"]).exits(2).says("is already in use");
    assert!(journal(&port, "pid ").is_empty());
    other.assert_untouched();
}

#[test]
fn it_follows_no_redirect_and_obeys_no_proxy() {
    let other = Bystander::new();
    let project = project(&format!("env.ELSEWHERE = '{}'", other.url()), "");
    let mut run = project.adversarial(&["run"]);
    run.env_remove("NO_PROXY").env_remove("no_proxy");
    for proxy in ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"] {
        run.env(proxy, other.url());
    }
    Run::of(&mut run).success();
    assert!(sent(&project, "GET /away") > 0);
    assert_eq!(sent(&project, "GET /elsewhere"), 0);
    assert_ne!(journal(&project, "variable http_proxy="), [other.url()]);
    other.assert_untouched();
}

#[test]
fn the_service_gets_nothing_from_the_repository_or_the_shell() {
    let project = project("", "");
    project.write(".env", "DATABASE_URL=postgres://real.invalid/");
    Run::of(project.adversarial(&["run"]).env("CLOUD_KEY", "real")).success();
    assert_eq!(journal(&project, "variable CLOUD_KEY"), [""; 0]);
    assert_eq!(journal(&project, "variable DATABASE_URL"), [""; 0]);
    assert!(!Path::new(&journal(&project, "folder ")[0]).starts_with(project.root()));
    assert_nothing_is_left(&project);
}

#[test]
fn a_temporary_folder_in_the_repository_is_refused() {
    let project = project("", "");
    project.write("tmp/.keep", "");
    let mut run = project.adversarial(&["run"]);
    Run::of(run.env("TMPDIR", project.path("tmp")))
        .exits(2)
        .says("lies in the workspace");
}

#[test]
fn every_url_and_address_that_it_sends_is_under_a_reserved_name() {
    let project = project("", WRITES);
    project.run(&["run"]);
    let hooks = journal(&project, "hook ");
    let words = hooks.iter().flat_map(|hook| hook.split('"'));
    let hosts = words.filter_map(|word| word.split_once("://").or(word.split_once('@')));
    let hosts: Vec<_> = hosts
        .filter_map(|(_, rest)| rest.split(['/', ':']).next())
        .collect();
    assert!(hosts.len() > 2);
    for host in hosts {
        assert!(host.is_empty() || host.ends_with(".invalid"), "{host}");
    }
}

#[test]
fn it_writes_only_with_consent() {
    let reads = project("", "");
    reads.run(&["run"]).success();
    assert!(sent(&reads, "GET") > 0);
    assert_eq!(sent(&reads, "GET"), sent(&reads, ""));

    let creates = project("", "methods = ['GET', 'POST']");
    creates.run(&["run"]);
    assert!(sent(&creates, "POST") > 0);
    assert_eq!(sent(&creates, "DELETE"), 0);
}

#[test]
fn an_operation_that_is_set_aside_gets_no_request_at_all() {
    let ways = [
        "never = ['create_hook', 'GET /hooks/*']",
        "outcomes = { 'create_hook/*/*' = 'unplanned', 'get_hook/*/*' = 'unplanned' }",
        "[operations]\ncreate_hook.skip = 'calls out'\nget_hook.skip = 'calls out'",
    ];
    for way in ways {
        let project = project("", &format!("{WRITES}\n{way}"));
        project.run(&["run"]);
        assert!(sent(&project, "DELETE /hooks/") > 0, "{way}");
        assert_eq!(
            sent(&project, "POST") + sent(&project, "GET /hooks"),
            0,
            "{way}"
        );
    }
}

#[test]
fn a_frozen_plan_does_not_outlast_the_consent() {
    let project = project("", WRITES);
    project.run(&["run"]);
    project.remove("journal");
    project.replace("adversarial.toml", WRITES, "never = ['away']");
    project.run(&["run"]);
    assert!(sent(&project, "GET") > 0);
    assert_eq!(sent(&project, "GET"), sent(&project, ""));
    assert_eq!(sent(&project, "GET /away"), 0);
}

#[test]
fn the_kill_switch_holds_before_and_during_a_run() {
    let before = project("", WRITES);
    Run::of(before.adversarial(&["run"]).env("ADVERSARIAL_STOP", "1")).exits(2);
    before.write("adversarial.stop", "").run(&["run"]).exits(2);
    assert_eq!(sent(&before, ""), 0);

    let switch = "env.FAULT = 'pulls-the-switch'\nenv.SWITCH = '{root}/adversarial.stop'";
    let during = project(switch, WRITES);
    during.run(&["run"]).exits(2).says("adversarial.stop");
    assert!(sent(&during, "") < 25, "{}", sent(&during, ""));
    assert_nothing_is_left(&during);
}

#[test]
fn the_budget_caps_its_requests() {
    let requests = |plan| {
        let project = project("", &format!("{WRITES}\n{plan}"));
        let report = project.run(&["run", "--format=json"]).json();
        assert_eq!(report["run"]["requests"], sent(&project, ""));
        sent(&project, "")
    };
    assert!(requests("budget = 5") < requests(""));
}

#[test]
fn its_time_is_capped() {
    let hanging = project("env.FAULT = 'hangs'", "max_seconds = 1\nmax_minutes = 0.01");
    hanging
        .run(&["run"])
        .exits(2)
        .says("took more than `max_minutes`");
    assert_nothing_is_left(&hanging);
    let none = project("", "max_minutes = 0");
    none.run(&["run"]).exits(2).says("must be a number above 0");
}

#[test]
fn the_services_memory_is_capped() {
    let project = project("env.FAULT = 'hoards'\nmax_memory_mib = 100", "");
    project
        .run(&["run"])
        .exits(1)
        .says("memory limit of 100 MiB");
    assert_nothing_is_left(&project);
}

#[test]
fn however_it_is_ended_the_service_and_its_folder_go() {
    for signal in ["INT", "TERM", "KILL"] {
        let project = project("env.FAULT = 'hangs'\nafter = 'touch {root}/after'", "");
        let mut run = project.adversarial(&["run"]);
        let run = run.process_group(0).stdout(Stdio::null());
        let mut run = run.stderr(Stdio::null()).spawn().unwrap();
        eventually(|| !journal(&project, "trouble").is_empty());
        let kill = format!("kill -s {signal} -- -{}", run.id());
        Run::of(project.command("sh").args(["-c", &kill])).success();
        assert!(!run.wait().unwrap().success(), "{signal}");
        assert_nothing_is_left(&project);
        assert!(project.path("after").exists(), "{signal}");
    }
}

#[test]
fn no_secret_reaches_a_report_or_a_file() {
    const KEY: &str = "olive-heron-2046";
    let project = project(
        &format!("env.FAULT = 'leaks'\nenv.SIGNING_KEY = '{KEY}'"),
        "",
    );
    for format in ["text", "json", "html"] {
        let mut run = project.adversarial(&["run", "--format", format]);
        let run = Run::of(run.env("CARGO_TARGET_DIR", project.path("target")));
        run.exits(1)
            .says("no page for")
            .never_says(TOKEN)
            .never_says(KEY);
    }
    project
        .remove("journal")
        .remove("adversarial.toml")
        .remove("src/main.rs");
    let mut pending = vec![project.root().to_owned()];
    let mut telling = 0;
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                let text = fs::read_to_string(&path).unwrap();
                assert!(!text.contains(TOKEN) && !text.contains(KEY), "{path:?}");
                telling += usize::from(text.contains("profile"));
            }
        }
    }
    assert!(telling >= 3, "the plan, the record and the evidence");
}
