//! Inferred facts, and the one line of configuration that corrects each.

use super::{facts_of, library, params, summary};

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
async fn rename_tag(_: Extension<AdminUser>, Path((org_id, tag)): Path<(u64, TagId)>) {}
async fn search_tags(Query(page): Query<Page>) { let limit = page.limit.clamp(1, 50); }
async fn tags(Json(page): Json<Page>) {}
"#;

#[test]
fn every_inferred_fact_gives_its_reason() {
    let project = library(SERVICE);
    let report = project.report();
    let facts = |name| facts_of(report.operation(name));
    assert_eq!(
        facts("rename_tag"),
        " mutates=true action=update auth=required role=admin"
    );
    assert_eq!(facts("search_tags"), " mutates=false");
    assert_eq!(facts("tags"), " mutates=true action=create");
    let ids = [
        "org_id: identifier tenant_scoped=true",
        "tag: identifier tenant_scoped=true parent=org_id",
    ];
    assert_eq!(params(&report, "rename_tag"), ids);
    project
        .run(&["explain", "search_tags"])
        .says("a POST, but its name says `search`")
        .says("the body clamps it to `50`");
    project
        .run(&["explain", "rename_tag"])
        .says("it takes `Extension<AdminUser>`")
        .says("comes before it in the path");
}

#[test]
fn one_line_of_configuration_corrects_each_fact() {
    let project = library(SERVICE);
    let report = project
        .write(
            "adversarial.toml",
            "[operations]
             rename_tag = { role = '', params.tag.parent = '' }
             search_tags = { mutates = true, action = 'delete', params.limit.max = false }
             'app::tags' = { name = 'list_tags', auth = 'none', route = 'GET /v2/tags' }
             [types]
             TagId.tenant_scoped = false
             Page.params.cursor_id.kind = 'number'",
        )
        .report();
    let facts = |name| facts_of(report.operation(name));
    assert_eq!(
        facts("rename_tag"),
        " mutates=true action=update auth=required"
    );
    assert_eq!(facts("search_tags"), " mutates=true action=delete");
    assert_eq!(facts("list_tags"), " mutates=false auth=none");
    assert_eq!(
        params(&report, "rename_tag")[1],
        "tag: identifier tenant_scoped=false"
    );
    assert_eq!(
        params(&report, "search_tags"),
        ["limit: number min=1", "cursor_id: number"]
    );
}

#[test]
fn a_limit_counts_only_where_the_body_plainly_enforces_it() {
    let limit_in = |body: &str| {
        let source = format!(
            "const MOST: usize = 9; #[adversarial_operation] fn op(n: u32, text: String, flag: bool) {{ {body} }}"
        );
        params(&library(&source).report(), "op")[..2]
            .join(", ")
            .replace(": number", "")
            .replace(": string", "")
    };
    for (body, expected) in [
        (
            "if n > 5 || text.len() >= MOST { return Err(e); }",
            "n max=5, text max=8",
        ),
        (
            "let m = n as usize; ensure!(2 <= m && m < MOST, \"no\");",
            "n min=2 max=8, text",
        ),
        (
            "if !(1..=3).contains(&text.chars().count()) { bail!(\"no\") }",
            "n, text min=1 max=3",
        ),
        ("fetch(std::cmp::min(n, 7));", "n max=7, text"),
        ("if n > 5 && flag { return Err(e); }", "n, text"),
        ("if flag { if n > 5 { return Err(e); } }", "n, text"),
        ("if n > 5 { go_slowly(); }", "n, text"),
        ("if n > 5 { error!(\"many\"); }", "n, text"),
        ("let n = other(); if n > 5 { return Err(e); }", "n, text"),
        ("if n > settings.most { return Err(e); }", "n, text"),
    ] {
        assert_eq!(limit_in(body), expected, "{body}");
    }
}

#[test]
fn a_request_is_a_blind_spot_only_where_it_is_taken_apart() {
    let report = library(
        "use axum::{Router, http::request::Parts, routing::get};
         fn app() -> Router { Router::new().route(\"/a\", get(a)).route(\"/b\", get(b)).route(\"/c\", get(c)) }
         async fn a(parts: Parts) { Policy::auth().check(&parts); }
         async fn b(parts: Parts) { page(&parts); }
         async fn c(parts: Parts) { note(&parts); if mine { authenticate(&parts); } }
         fn page(parts: &Parts) { parts.uri.query(); }
         fn note(parts: &Parts) { parts.headers.get(\"user-agent\"); }",
    )
    .report();
    assert_eq!(
        facts_of(report.operation("a")),
        " mutates=false auth=required"
    );
    assert_eq!(
        facts_of(report.operation("c")),
        " mutates=false auth=optional"
    );
    assert_eq!(
        [
            params(&report, "a"),
            params(&report, "b"),
            params(&report, "c")
        ]
        .concat(),
        ["parts: unresolved"]
    );
}

#[test]
fn ty_names_an_input_that_the_signature_hides() {
    let report = library(
        "#[cfg_attr(test, adversarial_macros::adversarial_operation(route = \"GET /x\", params(limit(ty = Option<u8>, max = 9))))]
         async fn op(request: axum::extract::Request) { request.uri().query(); }",
    )
    .report();
    assert_eq!(
        summary(&report),
        "op mutates=false\n    route GET /x\n    limit: number optional max=9 (query limit)\n"
    );
}

#[test]
fn configuration_teaches_extractors_route_attributes_and_handler_traits() {
    let project = library(
        "pub struct Note { text: String }
         #[api(POST, \"/notes\")] async fn create(_: vendor::Who, _: vendor::Wire, note: vendor::Packed<Note>) {}
         impl Command for Rename { fn perform(&self, name: String) {} }",
    );
    let configuration = "[extractors]\nWho = 'caller'\nWire = 'plumbing'\n'vendor::Packed' = 'json'\n[attributes]\nroute = ['api']\nhandler_traits = ['Command']";
    let expected = "perform\n    name: string (argument name)\ncreate mutates=true action=create auth=required\n    route POST ../notes\n    text: string (json text)\n";
    assert_eq!(
        summary(&project.write("adversarial.toml", configuration).report()),
        expected
    );
}

#[test]
fn a_post_only_reads_where_its_whole_name_says_so() {
    let names = [
        ("get_update", false),
        ("get_or_create", true),
        ("check_name", false),
        ("check_out", true),
        ("search_index_update", true),
    ];
    let source = names
        .map(|(name, _)| format!("#[adversarial_operation(route = \"POST /x\")] fn {name}() {{}}"));
    let report = library(&source.concat()).report();
    for (name, mutates) in names {
        assert!(
            facts_of(report.operation(name)).contains(&format!("mutates={mutates}")),
            "{name}"
        );
    }
}

#[test]
fn an_annotated_list_has_its_limit_its_tenant_and_its_claim() {
    let project = library(
        "const MAX_IDS: usize = 400;
         pub struct OrgId(u64);
         #[adversarial_operation(params(ids(max = MAX_IDS), org_id(tenant_scoped)))]
         pub fn list_contacts(pool: &vendor::Pool, ids: Vec<u64>, org_id: OrgId) {}
         #[adversarial_case(\"list_contacts/ids/empty\")]
         #[test]
         fn no_ids() { check(); }",
    );
    let report = project.report();
    let facts = |id: &str| {
        ["severity", "class", "status"].map(|key| report.case(id)[key].as_str().unwrap())
    };
    assert_eq!(report.with_status("met"), ["list_contacts/ids/empty"]);
    assert_eq!(
        facts("list_contacts/org_id/wrong-tenant"),
        ["critical", "abuse", "not_assessed"]
    );
    assert_eq!(
        facts("list_contacts/ids/over-max"),
        ["high", "misuse", "not_assessed"]
    );
    assert_eq!(
        report.case("list_contacts/ids/over-max")["input"],
        "ids with 401 items"
    );
}
