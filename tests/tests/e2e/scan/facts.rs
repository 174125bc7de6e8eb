//! `explain` says what each fact was inferred from.

use super::library;

const SERVICE: &str = r#"
use axum::{Extension, Router, extract::{Path, Query}, routing::*};
fn app() -> Router { Router::new().route("/{org_id}/{tag}", put(rename_tag)).route("/", post(search_tags)) }
async fn rename_tag(_: Extension<AdminUser>, Path((org_id, tag)): Path<(u64, u64)>) {}
async fn search_tags(Query(page): Query<Page>) { let limit = page.limit.min(50); }
struct Page { limit: u32 }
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
