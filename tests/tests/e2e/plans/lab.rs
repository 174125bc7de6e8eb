//! The ownership lab, before and after its repair.

use std::sync::LazyLock;

use adversarial_tests::{Project, Run};
use serde_json::json;

use super::{Built, example, plan};
use crate::gate::browser::Browser;

pub const BEFORE: &str = "before.jsonl";
pub const AFTER: &str = "after.jsonl";

/// The evidence of the vulnerable run, of the fixed one, and of the fixed one in two parts.
static EVIDENCE: LazyLock<[(&str, String); 4]> = LazyLock::new(|| {
    let lab = Built::lab();
    let before = Run::of(lab.command(BEFORE).env("LAB_MODE", "vulnerable"));
    before
        .exits(101)
        .says("7 passed; 1 failed")
        .says("bob: GET /objects/101");
    lab.run(AFTER, &[]).success().says("8 passed; 0 failed");
    lab.run("list.jsonl", &["list_objects"]).success();
    lab.run("get.jsonl", &["get_object"]).success();
    [BEFORE, AFTER, "list.jsonl", "get.jsonl"].map(|file| (file, lab.project.read(file)))
});

/// A folder with the lab's evidence, and no workspace.
pub fn recorded() -> Project {
    let folder = Project::empty();
    for (file, text) in &*EVIDENCE {
        folder.write(file, text);
    }
    folder
}

#[test]
fn fourteen_steps_find_the_missing_check_and_thirteen_pass_the_repair() {
    let folder = recorded();
    let replay = folder
        .run(&["replay", BEFORE, AFTER, "--format=json"])
        .success()
        .json();
    let row = |step: &serde_json::Value| {
        let cells = [
            &step["actor"],
            &step["request"],
            &step["outcomes"][0],
            &step["outcomes"][1],
        ];
        cells.map(|cell| cell.as_str().unwrap()).join(" ")
    };
    let mut table = Vec::from_iter(replay["steps"].as_array().unwrap().iter().map(row));
    table.sort();
    assert_eq!(
        table,
        [
            "alice GET /objects pass pass",
            "alice GET /objects/$alice_object pass pass",
            "alice GET /objects/$bob_object fail pass",
            "alice GET /objects?limit=-1 pass pass",
            "alice GET /objects?limit=0 pass pass",
            "alice GET /objects?limit=1 pass pass",
            "alice GET /objects?limit=100 pass pass",
            "alice GET /objects?limit=101 pass pass",
            "alice GET /objects?limit=ten pass pass",
            "anonymous GET /objects/$alice_object pass pass",
            "bob GET /objects pass pass",
            "bob GET /objects/$alice_object fail pass",
            "bob GET /objects/$alice_object fail skipped",
            "bob GET /objects/$bob_object pass pass",
        ]
    );
    folder
        .run(&["replay", BEFORE, AFTER])
        .says("vulnerable: 2 findings in 14 distinct steps")
        .says("fixed: 0 findings in 13 distinct steps")
        .says("Offline replay verified");
    folder
        .run(&["replay", BEFORE])
        .exits(1)
        .says("the caller was let through with 200");
}

#[test]
fn a_finding_raises_its_template_in_the_next_plan() {
    let (folder, lab) = (recorded(), example("ownership-lab"));
    lab.write(BEFORE, folder.read(BEFORE))
        .run(&["plan", "--history", BEFORE])
        .success();
    let first = &plan(&lab)["decisions"][0];
    let choice = json!({ "operation": "get_object", "template": "ownership" });
    assert_eq!((&first["choice"], &first["score"]), (&choice, &json!(150)));
    assert!(lab.report().codes().is_empty());
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_page_shows_both_runs_and_keeps_text_as_text() {
    let folder = recorded();
    folder
        .replace(BEFORE, "Alice's diary", "<img src=x>")
        .replace(BEFORE, "vulnerable", "<i>");
    folder
        .run(&["replay", BEFORE, AFTER, "--format=html", "-o", "page.html"])
        .success();
    let browser = Browser::open(&folder.path("page.html"));
    assert_eq!(
        browser.texts("#steps th"),
        ["Step", "Actor", "Request", "<i>", "fixed"]
    );
    assert_eq!(browser.texts("#steps .bad"), ["fail"; 3]);
    assert_eq!(browser.texts("#steps tbody tr").len(), 14);
    assert!(
        browser
            .texts("details[open] pre")
            .concat()
            .contains("<img src=x>")
    );
    assert_eq!(
        browser.value("document.querySelectorAll('img, i, script').length"),
        0
    );
}

#[test]
#[ignore = "needs cargo-nextest"]
fn the_partitions_of_nextest_merge() {
    let lab = example("ownership-lab");
    lab.replace(
        "Cargo.toml",
        "name = \"plan\"",
        "name = \"sharded\"\npath = \"tests/plan.rs\"",
    );
    for (part, evidence) in [("count:1/2", "1.jsonl"), ("count:2/2", "2.jsonl")] {
        let mut nextest = lab.command(env!("CARGO"));
        nextest
            .args(["nextest", "run", "--partition", part])
            .env("ADVERSARIAL_EVIDENCE", evidence);
        Run::of(&mut nextest).success().says("4 passed");
    }
    lab.run(&["replay", "--merge", "1.jsonl", "2.jsonl"])
        .success()
        .says("cases: 8 passed;");
}
