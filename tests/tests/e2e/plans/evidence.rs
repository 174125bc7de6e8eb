//! What `replay` makes of evidence that is whole, in parts, old or tampered with.

use adversarial_exchange::har;
use adversarial_plan::digest;
use adversarial_tests::Project;
use serde_json::{Value, json};

use super::lab::{AFTER, BEFORE, recorded};

const FINDING: &str = "get_object/id/wrong-tenant";

/// Changes the lines of the vulnerable run's evidence.
fn edited(edit: impl FnOnce(&mut Vec<Value>)) -> Project {
    let folder = recorded();
    let text = folder.read(BEFORE);
    let mut lines = text
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    edit(&mut lines);
    folder.write(
        BEFORE,
        String::from_iter(lines.iter().map(|line| format!("{line}\n"))),
    );
    folder
}

fn finding(lines: &mut [Value]) -> &mut Value {
    &mut lines
        .iter_mut()
        .find(|line| line["trial"]["case"] == FINDING)
        .unwrap()["trial"]
}

/// The exchange in which Alice reads Bob's object.
fn last_exchange(lines: &mut [Value]) -> &mut Value {
    &mut finding(lines)["events"]
        .as_array_mut()
        .unwrap()
        .last_mut()
        .unwrap()["sent"]["exchanges"][0]
}

#[test]
fn evidence_that_disagrees_with_itself_is_refused() {
    type Edit = fn(&mut Vec<Value>);
    let edits: [(Edit, &str); 10] = [
        (
            |lines| lines[1]["plan"]["plan"]["budget"] = json!(15),
            "its plan was altered",
        ),
        (
            |lines| lines[0]["run"]["plan_sha256"] = json!("0"),
            "its plan is not the one that was run",
        ),
        (
            |lines| lines[0]["run"]["schema"] = json!(2),
            "it has schema 2",
        ),
        (
            |lines| _ = lines.remove(0),
            "does not begin by saying what was run",
        ),
        (
            |lines| finding(lines)["outcome"] = json!("pass"),
            "its steps say fail",
        ),
        (
            |lines| finding(lines)["verdicts"][4]["outcome"] = json!("pass"),
            "its answers say fail",
        ),
        (
            |lines| _ = finding(lines)["events"].as_array_mut().unwrap().pop(),
            "is not recorded",
        ),
        (
            |lines| last_exchange(lines)["response"] = json!({ "status": 404 }),
            "its answers say pass",
        ),
        (
            |lines| last_exchange(lines)["request"]["url"] = json!("/objects/101"),
            "is not the one",
        ),
        (
            |lines| last_exchange(lines)["request"]["headers"][0][1] = json!("Bearer REDACTED-2"),
            "is not the one that its plan makes",
        ),
    ];
    for (edit, reason) in edits {
        edited(edit)
            .run(&["replay", BEFORE])
            .exits(2)
            .says(reason)
            .never_says("verified");
    }
}

#[test]
fn a_damaged_file_gets_a_plain_error() {
    let folder = recorded();
    let whole = folder.read(AFTER);
    for (text, reason) in [
        (&whole[..whole.len() - 20], "this line is cut short"),
        ("", "is empty"),
        ("{\"log\": {}}", "this line is not evidence"),
    ] {
        folder
            .write("damaged.jsonl", text)
            .run(&["replay", "damaged.jsonl"])
            .exits(2)
            .says(reason);
    }
}

#[test]
fn a_file_that_windows_saved_is_read() {
    let folder = recorded();
    let whole = folder.read(AFTER);
    folder.write(
        "windows.jsonl",
        format!("\u{feff}{}", whole.replace('\n', "\r\n\r\n")),
    );
    folder
        .run(&["replay", "windows.jsonl"])
        .success()
        .says("cases: 8 passed;");
}

#[test]
fn the_evidence_is_not_overwritten_by_what_is_made_of_it() {
    recorded()
        .run(&["replay", AFTER, "--format=har", "-o", AFTER])
        .exits(2)
        .says("not overwritten");
}

#[test]
fn evidence_of_older_oracles_opens_with_the_differences() {
    let with_version = |version: u32| {
        edited(|lines| {
            lines[1]["plan"]["plan"]["oracle_version"] = json!(version);
            let sealed = json!(digest(&lines[1]["plan"]["plan"]));
            lines[1]["plan"]["sha256"] = sealed.clone();
            lines[0]["run"]["plan_sha256"] = sealed;
            // These oracles let the read pass, and so asked for no confirmation.
            let trial = finding(lines);
            trial["verdicts"][4]["outcome"] = json!("pass");
            trial["verdicts"][5]["outcome"] = json!("skipped");
            let is_confirmation =
                |event: &Value| event["sent"]["step"] == format!("{FINDING}/confirm");
            trial["events"]
                .as_array_mut()
                .unwrap()
                .retain(|event| !is_confirmation(event));
        })
    };
    with_version(0)
        .run(&["replay", BEFORE])
        .exits(1)
        .says(&format!(
            "older oracles said pass of `{FINDING}/bob`, and today's say fail"
        ))
        .says("2 findings")
        .never_says("verified");
    with_version(999)
        .run(&["replay", BEFORE])
        .exits(2)
        .says("newer oracles");
}

#[test]
fn parts_of_one_run_merge_and_different_runs_do_not() {
    let folder = recorded();
    folder
        .run(&["replay", "get.jsonl"])
        .says("2 passed, 6 not run");
    let merged = folder.run(&["replay", "--merge", "get.jsonl", "list.jsonl"]);
    assert_eq!(
        merged.success().stdout,
        folder.run(&["replay", AFTER]).stdout
    );
    folder
        .run(&["replay", "--merge", BEFORE, AFTER])
        .exits(2)
        .says("different modes");
    folder.replace("get.jsonl", "\"source_sha256\":\"", "\"source_sha256\":\"0");
    folder
        .run(&["replay", "--merge", "list.jsonl", "get.jsonl"])
        .exits(2)
        .says("different plans, sources");
}

#[test]
fn the_trace_is_exported_as_har_without_its_credentials() {
    let folder = recorded();
    folder
        .run(&["replay", AFTER, "--format=har", "-o", "trace.har"])
        .success();
    let exchanges = har::import(&folder.read("trace.har")).unwrap().exchanges;
    let over_max = exchanges
        .iter()
        .find(|exchange| exchange.request.query() == Some("limit=101"))
        .unwrap();
    assert_eq!(over_max.request.url, "http://localhost/objects?limit=101");
    assert_eq!(
        over_max.request.headers.get("authorization"),
        Some("Bearer REDACTED-1")
    );
    assert_eq!(over_max.response.as_ref().unwrap().status, 400);
}
