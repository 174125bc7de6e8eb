//! What is kept out of the gate, and what stays in it, on workspaces in memory.

use crate::case::Severity::{self, High, Low, Medium};
use crate::pipeline::Analysis;
use crate::scan::Options;
use crate::workspace::Workspace;

const PRELUDE: &str = "use axum::{Extension, Json, Router, extract::{Path, Query}, routing::*};
    type User = Extension<AuthUser>; type Anyone = Option<Extension<AuthUser>>;";

#[track_caller]
fn assert_ranks(routes: &str, items: &str, expected: &[(&str, Severity)]) {
    let source = format!("{PRELUDE} pub fn app() -> Router {{ Router::new(){routes} }} {items}");
    let analysis = Analysis::configured(Workspace::from_text(&source), Options::default()).unwrap();
    let rank = |id: &str| {
        let mut entries = analysis.assessment.entries();
        entries
            .find(|entry| entry.id() == id)
            .map(|entry| entry.case.severity)
    };
    for (id, severity) in expected {
        assert_eq!(rank(id), Some(*severity), "{id}");
    }
}

#[test]
fn a_placeholder_that_nothing_uses_and_a_date_stay_out() {
    assert_ranks(
        r#".route("/posts/{id}/{title}", delete(remove)).route("/orgs/{org_id}/log", get(log))
           .route("/usage/{date}", get(usage))"#,
        "async fn remove(_: User, Path((id, _title)): Path<(u64, String)>) { db::remove(id) }
         async fn log(user: User) { db::log(user) }
         async fn usage(_: User, Path(date): Path<String>) { db::usage(date) }",
        &[
            ("remove/id/wrong-tenant", High),
            ("remove/title/wrong-parent", Low),
            ("log/org_id/wrong-tenant", High),
            ("usage/date/wrong-tenant", Medium),
        ],
    );
}

#[test]
fn a_handler_that_nothing_mounts_or_implements_stays_out() {
    assert_ranks(
        r#".route("/a", delete(declines)).route("/b", delete(unwritten)).merge(vendor::mount(elsewhere))"#,
        "async fn declines(_: User) -> StatusCode { StatusCode::NOT_IMPLEMENTED }
         async fn unwritten(_: User) { unimplemented!() }
         async fn forgotten(_: User, Path(id): Path<u64>) { db::remove(id) }
         async fn elsewhere(_: User, Path(id): Path<u64>) { db::remove(id) }
         #[vendor::register] async fn by_macro(_: User, Path(id): Path<u64>) { db::remove(id) }",
        &[
            ("declines/-/anonymous", Low),
            ("unwritten/-/anonymous", High),
            ("forgotten/id/wrong-tenant", Low),
            ("elsewhere/id/wrong-tenant", High),
            ("by_macro/id/wrong-tenant", High),
        ],
    );
}

#[test]
fn linked_objects_are_each_a_tenants_and_neither_is_a_child() {
    let handler = |name| {
        format!(
            "async fn {name}(_: User, Path((team_id, label_id)): Path<(u64, u64)>) {{ go(team_id, label_id) }}"
        )
    };
    assert_ranks(
        r#".route("/teams/{team_id}/labels/{label_id}", put(attach_label).patch(rename_label))"#,
        &["attach_label", "rename_label"].map(handler).concat(),
        &[
            ("attach_label/label_id/wrong-parent", Medium),
            ("attach_label/label_id/wrong-tenant", High),
            ("rename_label/label_id/wrong-parent", High),
        ],
    );
}

#[test]
fn signing_up_is_no_abuse() {
    assert_ranks(
        r#".route("/users", post(create_user)).route("/again", post(resend_confirmation))
           .route("/admin/users", post(create_staff)).route("/devices", post(register_device))"#,
        "struct Account { email: String, password: String }
         async fn create_user(Json(account): Json<Account>) {}
         async fn create_staff(Json(account): Json<Account>) {}
         async fn resend_confirmation() {}
         async fn register_device() {}",
        &[
            ("create_user/-/anonymous", Medium),
            ("resend_confirmation/-/anonymous", Medium),
            ("create_staff/-/anonymous", High),
            ("register_device/-/anonymous", High),
        ],
    );
}

#[test]
fn a_public_object_may_be_read_and_reacted_to_but_not_changed() {
    let handler =
        |(name, caller)| format!("async fn {name}(_: {caller}, Path(id): Path<u64>) {{ go(id) }}");
    let handlers = [
        ("show", "Anyone"),
        ("remove", "User"),
        ("like", "User"),
        ("report", "User"),
    ];
    assert_ranks(
        r#".route("/posts/{id}", get(show).delete(remove)).route("/posts/{id}/like", post(like))
           .route("/messages/{id}/report", post(report))"#,
        &handlers.map(handler).concat(),
        &[
            ("show/id/wrong-tenant", Medium),
            ("like/id/wrong-tenant", Medium),
            ("remove/id/wrong-tenant", High),
            ("report/id/wrong-tenant", High),
        ],
    );
}

#[test]
fn repeats_gate_where_they_cost_something() {
    assert_ranks(
        r#".route("/notes", post(create_note)).route("/orders", post(create_order))"#,
        "struct Note { tags: Vec<String>, reader_ids: Vec<u64> }
         async fn create_note(_: User, Json(note): Json<Note>) {}
         async fn create_order(_: User) {}",
        &[
            ("create_note/-/double-submit", Medium),
            ("create_order/-/double-submit", High),
            ("create_note/tags/duplicates", Medium),
            ("create_note/reader_ids/duplicates", High),
        ],
    );
}
