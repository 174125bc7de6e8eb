//! One order in every format, shared gaps, and commands that work as printed.

use adversarial_tests::{Project, Run};

const UPLOAD: &str = "
async fn upload(session: Session, Path(file_name): Path<String>) {}
pub fn files() -> Router { Router::new().route(\"/files/{file_name}\", post(upload)) }
";

/// Six handlers behind one guard, which take one type of id.
pub fn notes() -> Project {
    let handlers = (0..6).map(|n| {
        format!("async fn archive_{n}(session: Session, Path(note_id): Path<NoteId>) {{}}\n")
    });
    let routes = (0..6).map(|n| format!(".route(\"/shelf{n}/{{note_id}}\", post(archive_{n}))"));
    let source = format!(
        "use axum::{{Router, extract::{{FromRequestParts, Path}}, routing::post}};
        pub struct NoteId(u64);
        pub struct Session;
        impl<S> FromRequestParts<S> for Session {{
            async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ()> {{
                parts.headers.get(\"authorization\").map(|_| Session).ok_or(())
            }}
        }}
        {}pub fn app() -> Router {{ Router::new(){} }}\n",
        String::from_iter(handlers),
        String::from_iter(routes),
    );
    let project = Project::with_manifest("notes", "[dependencies]\naxum.workspace = true\n");
    project.write("src/lib.rs", source);
    project
}

/// Types a command that we printed.
#[cfg(unix)]
pub fn shell(project: &Project, command: &str) -> Run {
    let script = format!("cargo() {{ \"$0\" \"$@\"; }}; {command}");
    let binary = adversarial_tests::binary();
    Run::of(project.command("sh").args(["-c", &script]).arg(binary))
}

fn assert_in_order(run: &Run, parts: &[&str]) {
    let places = parts.iter().map(|part| run.says(part).stdout.find(part));
    assert!(places.is_sorted(), "{parts:?} in {run}");
}

#[test]
fn operations_come_with_route_and_reason_and_then_shared_gaps() {
    let project = notes();
    project.append("src/lib.rs", UPLOAD);
    let parts = [
        "upload  POST /files/{file_name}",
        "a path that climbs out (file_name)",
        "anonymous@Session",
        "No credentials, in 7 operations",
        "wrong-tenant@NoteId",
    ];
    assert_in_order(&project.run(&[]), &parts);
    for format in ["json", "markdown", "github", "gitlab", "sarif", "junit"] {
        let run = project.run(&["report", "--format", format]);
        assert_in_order(
            &run,
            &["upload/file_name/traversal", "archive_0/-/anonymous"],
        );
    }
}

#[test]
fn a_new_gap_comes_before_a_graver_one_that_the_baseline_accepts() {
    let project = notes();
    project
        .append("src/lib.rs", UPLOAD)
        .run(&["init"])
        .success();
    project.append(
        "src/lib.rs",
        "#[adversarial_operation(params(ids(max = 9)))]\npub fn zip(ids: Vec<u8>) {}",
    );
    assert_in_order(
        &project.run(&[]),
        &["new gaps", "zip/ids/over-max", "most worth", "upload"],
    );
    project.run(&["report", "--all"]).says("(new)");
    project.run(&["check"]).exits(1).never_says("upload");
    let task = &project.report()["tasks"][0];
    assert_eq!([&task["name"], &task["urgency"]], ["zip", "new"]);
}

#[test]
fn a_shared_gap_gets_one_test_that_claims_nothing_until_it_is_written() {
    let homes: [(&[&str], _); 2] = [
        (&[], "tests/adversarial/session.rs"),
        (&["--into", "tests/api.rs"], "tests/api.rs"),
    ];
    for (options, file) in homes {
        let project = notes();
        let stub = [&["stub", "anonymous@Session"], options].concat();
        project.run(&stub).success().says("1 stub");
        project.run(&stub).success().says("no stub is missing");
        let test = project.read(file);
        assert_eq!(test.matches("fn ").count(), 1, "{test}");
        let summary = &project.report()["summary"];
        assert_eq!([&summary["stubbed"], &summary["met"]], [6, 0], "{test}");

        let written = test
            .replace("todo!(", "check!(")
            .replace("#[ignore = \"still a stub\"]", "");
        let met = project
            .write(file, written)
            .report()
            .with_status("met")
            .len();
        assert_eq!(met, 6, "{test}");
    }
    notes()
        .run(&["stub", "anonymous@Sesion"])
        .exits(2)
        .says("did you mean `anonymous@Session`?");
}

#[cfg(unix)]
#[test]
fn every_printed_command_works_from_where_the_user_stands() {
    let (service, project) = (notes(), Project::empty());
    service.append("src/lib.rs", UPLOAD);
    project.copy(service.root(), "bob's api");
    let manifest = "--manifest-path=bob's api/Cargo.toml";
    let report = project.run(&[manifest]);
    let commands = report
        .stdout
        .lines()
        .filter(|line| line.starts_with("  cargo adversarial "));
    let commands: Vec<_> = commands
        .filter(|command| !command.contains(" run "))
        .collect();
    assert!(commands.len() >= 4, "{report}");
    for command in commands {
        shell(&project, command).success();
    }
    let refusal = project.run(&["report", "nowhere.rs", manifest]);
    let help = refusal
        .stderr
        .split('`')
        .find(|part| part.starts_with("cargo "));
    shell(&project, help.unwrap()).success();
}

#[test]
fn a_report_leads_to_run_with_the_number_of_open_cases_that_it_can_settle() {
    let project = notes();
    let filtered = project.run(&["report", "anonymous"]);
    let first = filtered
        .stdout
        .split("Next:\n")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    assert!(
        first.starts_with("  cargo adversarial run anonymous "),
        "{filtered}"
    );
    assert!(first.ends_with("up to 6 open cases"), "{filtered}");
    project
        .run(&["check", "--format=markdown"])
        .says("`cargo adversarial run` can settle");
    super::crm().run(&[]).never_says("adversarial run");
}
