//! However a service or its run ends, nothing is left.

use std::env;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use adversarial_service::SendError;

use crate::*;

/// The service's folder, its id, and those of children that have outlived their parents.
fn traces(service: &Running) -> Vec<String> {
    let mut urls = vec!["/dir", "/pid", "/orphan"];
    if cfg!(target_os = "linux") {
        urls.push("/orphan?setsid");
    }
    let traces: Vec<_> = urls.into_iter().map(|url| get(service, url)).collect();
    assert!(traces[1..].iter().all(|pid| runs(pid)));
    traces
}

#[track_caller]
fn assert_gone(traces: &[String]) {
    eventually(|| !Path::new(&traces[0]).exists() && !traces[1..].iter().any(|pid| runs(pid)));
}

#[test]
fn a_panic_of_ours_leaves_nothing() {
    let service = mock("");
    let traces = traces(&service);
    let run = thread::spawn(move || {
        let _service = service;
        panic!("on purpose");
    });
    assert!(run.join().is_err());
    assert_gone(&traces);
}

/// Starts this test again as a process, which starts a service and is then sent the signal.
#[test]
fn a_signal_to_us_leaves_nothing() {
    if let Some(after) = env::var_os("AFTER") {
        let service = mock(&format!("after = ['touch', {after:?}]"));
        eprintln!("{}", traces(&service).join("\t"));
        thread::sleep(Duration::from_secs(120));
        return;
    }
    drop(mock(""));
    for signal in ["TERM", "KILL"] {
        let folder = tempfile::tempdir().unwrap();
        let after = folder.path().join("after");
        let mut run = Command::new(env::current_exe().unwrap());
        run.args(["a_signal_to_us", "--nocapture"]).process_group(0);
        run.env("AFTER", &after).stdout(Stdio::null());
        let mut run = run.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(run.stderr.take().unwrap()).lines();
        let line = lines.next().unwrap().unwrap();
        // To its whole group, as a terminal sends Ctrl-C.
        let kill = format!("kill -s {signal} -- -{}", run.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(!run.wait().unwrap().success());
        assert_gone(&Vec::from_iter(line.split('\t').map(String::from)));
        assert!(after.exists());
    }
}

#[test]
fn a_service_that_died_starts_afresh_with_after_and_before_in_between() {
    let mut service = mock("before = 'echo before'\nafter = 'echo after'");
    let traces = traces(&service);
    let die = Request::new("GET", "/die");
    assert_eq!(service.send(&die), Err(SendError::Dropped));
    eventually(|| !service.is_alive());
    assert_eq!(service.exit().unwrap(), "exit status: 3");
    service.restart().unwrap();
    assert_gone(&traces);
    assert_eq!(service.log_since(0), "before\nafter\nbefore\n");
    assert_ne!(get(&service, "/dir"), traces[0]);
}

#[test]
fn an_after_that_fails_is_told_and_the_folder_still_goes() {
    let mut service = mock("after = 'echo in use; exit 1'");
    let traces = traces(&service);
    let said = service.stop().unwrap_err().to_string();
    assert_says(
        &said,
        "`after` in `[service]` failed (exit status: 1)\n  | in use",
    );
    assert_gone(&traces);
}

#[test]
fn a_service_is_ended_at_the_memory_limit() {
    let service = mock("max_memory_mib = 64");
    let hog = Request::new("GET", "/hog");
    assert_eq!(service.send(&hog), Err(SendError::Dropped));
    assert_says(&service.exit().unwrap(), "memory limit of 64 MiB");
}
