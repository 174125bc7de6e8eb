//! `explain` says what each fact was inferred from.

use super::library;

const SERVICE: &str = r#"
use axum::{Extension, Json, Router, extract::{Path, Query}, routing::*};
pub struct Page { limit: u32, cursor_id: u64 }
pub struct TagId(u64);
fn app() -> Router {
    Router::new()
        .route("/orgs/{org_id}/tags/{tag}", put(rename_tag))
        .route("/tags/search", post(search_tags))
        .route("/tags", post(tags))
}
async fn rename_tag(_: Extension<AdminUser>, Path((org_id, tag)): Path<(u64, TagId)>) { rename(org_id, tag) }
async fn search_tags(Query(page): Query<Page>) { let limit = page.limit.clamp(1, 50); }
async fn tags(Json(page): Json<Page>) {}
"#;

#[test]
fn every_inferred_fact_gives_its_reason() {
    let project = library(SERVICE);
    project
        .run(&["explain", "search_tags"])
        .says("a POST, but its name says `search`")
        .says("the body clamps it to `50`");
    project
        .run(&["explain", "rename_tag"])
        .says("it takes `Extension<AdminUser>`")
        .says("comes before it in the path");
}
