//! Where the probes are, where they are not, and what `verify` leaves behind.

use std::fs;

use adversarial_tests::{Project, Report, Run};

const DEPENDENCIES: &str = "[dependencies]\nadversarial-macros.workspace = true\n";
const LIBRARY: &str = "#[adversarial_macros::adversarial_operation]
pub fn count(ids: Vec<u64>) -> usize {
    ids.len()
}
";

fn with_test(name: &str, body: &str) -> Project {
    let project = Project::with_manifest(name, DEPENDENCIES);
    let test = "#[adversarial_macros::adversarial_case(\"count/ids/empty\")]\n#[test]\nfn empty()";
    project.write(
        "src/lib.rs",
        format!("{LIBRARY}\n#[cfg(test)]\n{test} {{\n{body}\n}}\n"),
    );
    project
}

#[test]
fn they_work_beside_other_macros() {
    let run = Project::fixture("attributes").run(&["verify", "--format=json"]);
    let report = Report(run.success().never_says("warning:").json());
    let met = report.with_status("met");
    let unreached = met
        .iter()
        .filter(|id| report.case(id)["evidence"] != "reached");
    let mut unreached: Vec<_> = unreached.copied().collect();
    unreached.sort_unstable();
    let without_a_probe = [
        "conditional/ids/single",
        "constant/size/at-max",
        "constant/size/at-min",
        "tag/tags/empty",
    ];
    assert_eq!((met.len(), unreached), (12, without_a_probe.into()));
}

#[test]
fn an_ordinary_build_has_none() {
    let project = with_test("unprobed", "assert_eq!(count(vec![]), 0);");
    project.run(&["verify", "--require=reached"]).success();

    let built = project.cargo(&["test", "--lib", "--no-run", "--message-format=json"]);
    let messages = built
        .success()
        .stdout
        .lines()
        .map(serde_json::from_str::<serde_json::Value>);
    let binary = messages
        .flatten()
        .find_map(|it| it["executable"].as_str().map(fs::read));
    let binary = String::from_utf8_lossy(&binary.unwrap().unwrap()).into_owned();
    assert!(binary.contains("empty") && !binary.contains("ADVERSARIAL_"));
}

#[test]
fn neither_build_undoes_the_other_and_what_has_no_probe_is_shared() {
    let project = with_test("shared_build", "assert_eq!(count(vec![]), 0);");
    project
        .replace(
            "Cargo.toml",
            DEPENDENCIES,
            &format!("{DEPENDENCIES}plain.path = 'plain'\n"),
        )
        .write(
            "plain/Cargo.toml",
            "[package]\nname = 'plain'\nedition = '2024'\n",
        )
        .write("plain/src/lib.rs", "")
        .write("tests/unclaimed.rs", "compile_error!(\"nobody asked\");");
    let ordinary = || project.cargo(&["test", "--lib", "--no-run", "--workspace"]);
    ordinary().success().says("Compiling plain");
    project
        .run(&["verify", "--require=reached"])
        .success()
        .says("Compiling shared_build")
        .never_says("Compiling plain")
        .never_says("warning");
    ordinary().success().never_says("Compiling");
}

#[test]
fn no_report_and_no_saved_result_holds_a_secret_of_a_failure() {
    let project = with_test(
        "leaking",
        r#"count(vec![]);
        panic!("pg://app:pa55word@db refused {}", std::env::var("MAIL_TOKEN").unwrap());"#,
    );
    let mut verify = project.adversarial(&["verify", "--save=saved.json"]);
    let mut runs = vec![Run::of(verify.env("MAIL_TOKEN", "t0ken-of-mail"))];
    for format in ["html", "json", "junit", "markdown", "sarif"] {
        runs.push(project.run(&["verify", "--merge=saved.json", "--format", format]));
    }
    for run in &runs {
        run.exits(1).never_says("pa55word").never_says("t0ken");
    }
    let kept = "pg://app:REDACTED-1@db refused REDACTED-2";
    assert!(project.read("saved.json").contains(kept), "{}", runs[0]);
}

#[test]
fn tests_that_do_not_build_prove_nothing() {
    let run = with_test("unbuilt", "no_such_function();").run(&["verify"]);
    run.exits(2)
        .says("no_such_function")
        .says("the tests do not build");
}

/// The test's child holds a lock, which it gives up only by ending.
#[cfg(unix)]
#[test]
fn an_interrupt_ends_the_tests_and_their_children() {
    let project = with_test(
        "interrupted_run",
        r#"let lock = std::fs::File::create("lock").unwrap();
        lock.lock().unwrap();
        let mut child = std::process::Command::new("sleep").arg("600").stdin(lock).spawn().unwrap();
        std::fs::write("running", "").unwrap();
        child.wait().unwrap();"#,
    );
    let mut verify = project.adversarial(&["verify", "--quiet"]);
    let mut verify = verify.stderr(std::process::Stdio::piped()).spawn().unwrap();
    while !project.path("running").exists() {
        assert!(
            verify.try_wait().unwrap().is_none(),
            "{:?}",
            verify.wait_with_output()
        );
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    project
        .command("sh")
        .args(["-c", &format!("kill -INT {}", verify.id())])
        .status()
        .unwrap();
    let ended = verify.wait_with_output().unwrap();
    assert_eq!(
        (ended.status.code(), &*ended.stderr),
        (Some(2), &b"error: interrupted\n\n"[..])
    );
    fs::File::open(project.path("lock"))
        .unwrap()
        .lock()
        .unwrap();
}
