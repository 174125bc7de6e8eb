//! A team's history, from adopting the gate onwards, with no annotation in the service.

use adversarial_tests::Project;

use super::{test_of, waiver};

const APP: &str = r#"
mod auth;
mod notes;

use axum::{Router, routing::{delete, post}};

pub fn app() -> Router {
    Router::new()
        .route("/notes", post(notes::create_note))
}
"#;

const AUTH: &str = r#"
pub struct CurrentUser(u64);

impl<S> axum::extract::FromRequestParts<S> for CurrentUser {
    type Rejection = axum::http::StatusCode;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        log_in(parts.headers.get("authorization")).map(Self).ok_or(StatusCode::UNAUTHORIZED)
    }
}
"#;

const NOTES: &str = "
use axum::{Json, extract::Path};

use crate::auth::CurrentUser;

pub async fn create_note(user: CurrentUser, Json(note): Json<types::NewNote>) {}
";

fn service() -> Project {
    let project = Project::empty();
    let package = |name| format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
    let dependencies = "[dependencies]\naxum = \"0.8\"\ntypes.path = \"../types\"\n";
    project
        .write(
            "Cargo.toml",
            "[workspace]\nresolver = \"3\"\nmembers = [\"api\", \"types\"]\n",
        )
        .write("types/Cargo.toml", package("types"))
        .write(
            "types/src/lib.rs",
            "#[derive(Deserialize)]\npub struct NewNote { pub text: String }",
        )
        .write("api/Cargo.toml", package("api") + dependencies)
        .write("api/src/lib.rs", APP)
        .write("api/src/auth.rs", AUTH)
        .write("api/src/notes.rs", NOTES);
    project
}

/// Asserts what both gates make of the work since the last commit.
#[track_caller]
fn both_gates(project: &Project, code: i32, message: &str) {
    project.run(&["check"]).exits(code).says(message);
    project
        .run(&["check", "--since", "HEAD"])
        .exits(code)
        .says(message);
}

/// The ids that fail `check` now.
fn breaches(project: &Project) -> Vec<String> {
    let report = project.run(&["check", "--format", "json"]).json();
    let cases = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["breach"] == "gap");
    cases
        .map(|case| case["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_team_adopts_the_gate_and_lives_with_it() {
    let project = service();
    project
        .commit("The service")
        .run(&["check"])
        .exits(1)
        .says("cargo adversarial init");

    // Adopt.
    project.run(&["init"]).success();
    both_gates(&project, 0, "in the baseline");
    project.commit("Adopt the gate");

    // Add a handler.
    project.append(
        "api/src/notes.rs",
        "pub async fn delete_note(user: CurrentUser, Path(note_id): Path<u64>) {}\n",
    );
    project.replace(
        "api/src/lib.rs",
        "::new()",
        "::new().route(\"/notes/{note_id}\", delete(notes::delete_note))",
    );
    both_gates(&project, 1, "delete_note/note_id/wrong-tenant");

    // Test it.
    let tests: String = breaches(&project).iter().map(|id| test_of(id)).collect();
    project.write("api/tests/notes.rs", tests);
    both_gates(&project, 0, "The gate holds");
    project.commit("Delete notes");

    // Test an accepted gap: its entry must go, or the test could be lost unnoticed.
    project.write("api/tests/login.rs", test_of("create_note/-/anonymous"));
    both_gates(&project, 1, "is now met");
    project.run(&["baseline"]).success().says("1 pruned");
    both_gates(&project, 0, "The gate holds");
    project.commit("Test an old gap");

    // Delete a test.
    project.remove("api/tests/login.rs");
    both_gates(&project, 1, "create_note/-/anonymous");
    project
        .run(&["check", "--since", "HEAD"])
        .says("1 lost test")
        .says("api/tests/login.rs");
    project.git(&["restore", "."]);

    // Move a module.
    project.git(&["mv", "api/src/notes.rs", "api/src/memos.rs"]);
    project
        .replace("api/src/lib.rs", "mod notes", "mod memos")
        .replace("api/src/lib.rs", "(notes::", "(memos::");
    both_gates(&project, 0, "The gate holds");
    project.commit("Move a module");

    // Take the caller away from a handler.
    project.replace(
        "api/src/memos.rs",
        "delete_note(user: CurrentUser, ",
        "delete_note(",
    );
    project
        .run(&["check", "--since", "HEAD"])
        .exits(1)
        .says("wrong-tenant` disappeared");
    project.git(&["restore", "."]);

    // Add a field to a request type in another crate.
    project.replace(
        "types/src/lib.rs",
        "String }",
        "String, pub tags: Vec<u64> }",
    );
    both_gates(&project, 1, "create_note/tags/empty");

    // Waive it for a while.
    project.append(
        "adversarial.toml",
        &waiver("create_note/tags/*", "until = 2999-12-31"),
    );
    both_gates(&project, 0, "waived");

    // Let the waiver expire. That fails the main branch, and not everybody's pull requests.
    project
        .replace("adversarial.toml", "2999-12-31", "2020-12-31")
        .commit("Time passes");
    project
        .run(&["check"])
        .exits(1)
        .says("expired")
        .says("create_note/tags/empty");
    project
        .run(&["check", "--since", "HEAD"])
        .success()
        .says("expired");
}
