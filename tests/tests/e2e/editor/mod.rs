//! The language server, through the protocol.

mod neovim;

use std::path::PathBuf;

use adversarial_tests::{Editor, Project};
use serde_json::{Value, json};

const LIBRARY: &str = "// Ünïcödé 😀
#[adversarial_operation(params(ids(max = 400), org_id(tenant_scoped)))]
/* 😀 */ pub fn list_contacts(ids: Vec<u64>, org_id: u64) {}
";
const OVER_MAX: &str = "list_contacts/ids/over-max";

fn test_of(id: &str) -> String {
    format!("#[adversarial_case(\"{id}\")]\n#[test]\nfn refuses() {{ assert!(works()); }}\n")
}

/// A project with one operation and an empty file of tests, and an editor on it.
fn start(capabilities: Value) -> (Project, Editor, [PathBuf; 2]) {
    let project = Project::new("crm");
    project
        .write("src/lib.rs", LIBRARY)
        .write("tests/api.rs", "");
    let editor = Editor::start(
        &mut project.adversarial(&["lsp"]),
        project.root(),
        capabilities,
    );
    let files = ["src/lib.rs", "tests/api.rs"].map(|file| project.path(file));
    (project, editor, files)
}

/// The text up to the end of this part.
fn through<'a>(text: &'a str, part: &str) -> &'a str {
    &text[..text.find(part).unwrap() + part.len()]
}

fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap_or_else(|| panic!("{list}")).iter();
    items
        .map(|item| item.pointer(pointer).unwrap().as_str().unwrap())
        .collect()
}

#[test]
fn ids_are_completed_in_markers_comments_and_the_configuration() {
    let (project, mut editor, [_, tests]) = start(json!({}));
    let configuration = project.path("adversarial.toml");
    for (file, typed, label) in [
        (
            &tests,
            "#[adversarial_case(\"list_contacts/ids/ov",
            OVER_MAX,
        ),
        (
            &tests,
            "fn a() {\n    // adversarial-case: list_contacts/over",
            OVER_MAX,
        ),
        (
            &tests,
            "#[adversarial_case(\"cont",
            "list_contacts/org_id/wrong-tenant",
        ),
        (
            &configuration,
            "[[waiver]]\nid = \"*/*/over",
            "*/*/over-max",
        ),
        (&configuration, "[operations.li", "list_contacts"),
    ] {
        editor.open(file, typed);
        let items = &editor.ask_at("completion", file, typed)["items"];
        assert_eq!(each(items, "/textEdit/newText")[0], label, "{typed}");
    }
    editor.open(&tests, "println!(\"list_");
    assert_eq!(
        editor.ask_at("completion", &tests, "println!(\"list_"),
        Value::Null
    );
    assert!(editor.quit());
}

#[test]
fn unsaved_markers_are_checked_and_a_wrong_id_can_be_corrected() {
    let (project, mut editor, [_, tests]) = start(json!({}));
    let slip = test_of("list_contacts/ids/overmax");
    let found = editor.open(&tests, &slip);
    assert_eq!(each(&found, "/code"), ["unknown-case"]);
    let range =
        json!({ "start": { "line": 0, "character": 20 }, "end": { "line": 0, "character": 45 } });
    assert_eq!(found[0]["range"], range);
    let fix = editor.ask_at("codeAction", &tests, through(&slip, "overm"));
    let edits = &fix[0]["edit"]["changes"][Editor::uri(&tests).as_str().unwrap()];
    assert_eq!(edits, &json!([{ "range": range, "newText": OVER_MAX }]));

    for (text, codes) in [
        (test_of("list_contacts"), &["bad-marker"][..]),
        (
            test_of(OVER_MAX).replace("#[test]", "#[test] #[ignore]"),
            &["void-claim"],
        ),
        (test_of(OVER_MAX), &[]),
    ] {
        editor.change(&tests, &text);
        assert_eq!(each(&editor.diagnostics(&tests), "/code"), codes, "{text}");
    }
    let configuration = project.path("adversarial.toml");
    assert_eq!(
        editor.open(&configuration, "\n[gate]\ndeny = 3\n")[0]["range"]["start"]["line"],
        2
    );
    assert_eq!(project.read("tests/api.rs"), "");
    assert!(!project.path("target").exists());
}

#[test]
fn half_typed_code_changes_nothing_but_lines() {
    let (_project, mut editor, [library, tests]) = start(json!({}));
    let test = test_of(OVER_MAX);
    editor.open(&library, LIBRARY);
    editor.open(&tests, &test);
    let added = "pub fn new(name: &str) -> Vec<u8> {\n    vec![\"é\".len(); 3]\n}\n";
    for (cut, _) in added.char_indices().step_by(5) {
        let text = format!("{}\n{LIBRARY}", &added[..cut]);
        editor.change(&library, &text);
        let lens = &editor.ask_at("codeLens", &library, "")[0];
        assert_eq!(
            lens["range"]["start"]["line"],
            text.lines().count() - 1,
            "{text}"
        );
        assert!(
            lens["command"]["title"]
                .as_str()
                .unwrap()
                .ends_with("1 met"),
            "{text}"
        );
    }
    editor.change(&library, &LIBRARY.replace("list_contacts", "renamed"));
    assert_eq!(each(&editor.diagnostics(&tests), "/code"), ["unknown-case"]);
}

#[test]
fn a_marker_and_its_handler_are_explained_and_lead_to_each_other() {
    let (_project, mut editor, [library, tests]) =
        start(json!({ "textDocument": { "inlayHint": {} } }));
    let test = test_of(OVER_MAX);
    editor.open(&tests, &test);
    let (on_id, on_name) = (through(&test, "ids"), through(LIBRARY, "fn list"));
    let mut hover = |file, at| editor.ask_at("hover", file, at)["contents"]["value"].to_string();
    assert!(hover(&tests, on_id).contains("401 items"));
    assert!(hover(&library, on_name).contains("max = 400, declared"));
    assert_eq!(hover(&library, through(LIBRARY, "Vec")), "null");

    let handler = &editor.ask_at("definition", &tests, on_id)[0];
    assert_eq!(handler["uri"], Editor::uri(&library));
    assert_eq!(
        handler["range"]["start"],
        json!({ "line": 2, "character": 16 })
    );
    assert_eq!(
        editor.ask_at("references", &library, on_name)[0]["uri"],
        Editor::uri(&tests)
    );

    let hints = editor.ask_at("inlayHint", &library, on_name);
    assert!(
        each(&hints, "/label")[0].ends_with("to test, 1 met"),
        "{hints}"
    );
    assert!(editor.capabilities["codeLensProvider"].is_null());
}

#[test]
fn an_inferred_fact_is_corrected_in_the_unsaved_configuration() {
    let (project, mut editor, [library, _]) = start(json!({}));
    let source = "#[adversarial_operation]\npub fn delete_contact(contact_id: u64) {}\n";
    let configuration = project.path("adversarial.toml");
    editor.open(&library, source);
    editor.open(
        &configuration,
        "[operations.delete_contact]\ntags = [\"crm\"]\n",
    );
    let actions = editor.ask_at("codeAction", &library, through(source, "fn del"));
    let at = each(&actions, "/title")
        .iter()
        .position(|title| *title == "Declare `mutates = false`");
    let change = &actions[at.unwrap_or_else(|| panic!("{actions}"))]["edit"]["documentChanges"][0];
    assert_eq!(each(&change["edits"], "/newText"), ["mutates = false\n"]);
    assert_eq!(change["edits"][0]["range"]["start"]["line"], 2);
    assert!(!configuration.exists());
}

#[test]
fn files_that_change_on_disk_are_read_again_and_nonsense_is_refused() {
    let (project, mut editor, _) = start(json!({}));
    assert_eq!(editor.ask("textDocument/hover", json!(3))["error"], -32602);
    assert_eq!(
        editor.ask("textDocument/rename", json!({}))["error"],
        -32601
    );
    editor.tell("textDocument/didOpen", json!({}));

    let added = project
        .write("tests/added.rs", test_of("gone/ids/empty"))
        .path("tests/added.rs");
    let changes = json!({ "changes": [{ "uri": Editor::uri(&added), "type": 1 }] });
    editor.tell("workspace/didChangeWatchedFiles", changes);
    assert_eq!(each(&editor.diagnostics(&added), "/code"), ["unknown-case"]);
}
