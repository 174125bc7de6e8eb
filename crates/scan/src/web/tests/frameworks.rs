//! The frameworks that have no fixture which is scanned through the binary.

use super::{inputs, operations, routes};
use adversarial_model::operation::holds;

const WARP: &str = r#"
    use warp::Filter;
    struct Note { text: String } struct Page { limit: u8 }
    fn with_db() -> impl Filter<Extract = (Db,)> { warp::any().map(|| Db) }
    fn signed_in() -> impl Filter<Extract = (User,)> { warp::header("authorization").and_then(check) }
    fn body<T>() -> impl Filter<Extract = (T,)> { warp::body::content_length_limit(99).and(warp::body::json()) }
    async fn check(token: String) -> Result<User, Rejection> {}
    async fn load(team_id: u32) -> Result<Team, Rejection> {}
    async fn list(page: Page, db: Db) -> impl Reply {}
    async fn edit(id: u64, user: User, note: Note) -> impl Reply {}
    async fn show(team: Team) -> impl Reply {}
    fn main() {
        let list = warp::path("notes").and(warp::path::end()).and(warp::get()).and(warp::query::<Page>()).and(with_db()).then(list);
        let edit = warp::path!("notes" / u64).and(warp::put()).and(signed_in()).and(body()).then(edit).map(add_headers);
        let team = warp::path("teams").and(warp::path::param()).and_then(load);
        let file = warp::path("files").and(warp::path::tail()).and(warp::header::optional::<u8>("x-part")).map(|rest, part| warp::sse::reply(rest));
        let api = list.or(edit).or(warp::get().and(team).then(show)).or(file).or(vendor::metrics());
        warp::serve(warp::path("api").and(api).recover(reject));
    }"#;

#[test]
fn warp() {
    let expected = [
        "edit: PUT /api/notes/{id}",
        "list: GET /api/notes",
        "any_api_files_rest: * /api/files/{*rest}",
        "vendor_metrics: * /api",
        "show: GET /api/teams/{team_id}",
    ];
    assert_eq!(routes(WARP), expected);
    let expected = [
        "edit(id: identifier Path, text: string Json) Required",
        "list(limit: number Query)",
        "any_api_files_rest(rest: string Path, part?: number Header)",
        "vendor_metrics(-: unresolved Unknown)",
        "show(team_id: identifier Path)",
    ];
    assert_eq!(inputs(WARP), expected);
}

#[test]
fn salvo() {
    let source = r#"
        use salvo::{oapi::extract::*, prelude::*};
        #[derive(Deserialize)] struct Note { text: String }
        #[derive(Extractible)] #[salvo(extract(default_source(from = "body")))]
        struct Move { #[salvo(extract(source(from = "param")))] id: u8, #[serde(default)] up: bool }
        #[handler] async fn require_auth(depot: &mut Depot, next: &mut FlowCtrl) {}
        #[endpoint] async fn edit(id: PathParam<u8>, dry: QueryParam<bool, false>, note: JsonBody<Note>) {}
        #[handler] async fn shift(input: Move, response: &mut Response) {}
        struct Files; #[handler] impl Files { async fn handle(&self) {} }
        fn app() -> Router {
            let note = Router::with_path("{id}").hoop(require_auth).put(edit).push(Router::with_path("move/").post(shift));
            Router::new().path("api").push(Router::with_path("notes").push(note)).then(|api| api.push(Router::with_path("{**rest}").goal(Files)))
        }"#;
    assert_eq!(
        routes(source),
        [
            "handle: * /api/{*rest}",
            "edit: PUT /api/notes/{id}",
            "shift: POST /api/notes/{id}/move"
        ]
    );
    let expected = [
        "edit(id: identifier Path, dry?: boolean Query, text: string Json) Required",
        "shift(id: identifier Path, up?: boolean Json) Required",
    ];
    assert_eq!(inputs(source)[1..], expected);
}

#[test]
fn loco() {
    let source = r#"
        use loco_rs::prelude::*;
        async fn a() {} async fn b() {} async fn c() {} async fn d() {}
        fn notes() -> Routes { Routes::new().add("/", get(a)).prefix("notes/").put("/{id}", b).merge(Routes::at("dropped").add("/c", post(c))) }
        fn routes() -> AppRoutes {
            AppRoutes::with_default_routes().add_route(Routes::new().add("/d", get(d))).prefix("/api").nest_route("v1", notes())
        }"#;
    assert_eq!(
        routes(source),
        [
            "a: GET /api/v1/notes",
            "b: PUT /api/v1/notes/{id}",
            "c: POST /api/v1/notes/c",
            "d: GET /d"
        ]
    );
}

#[test]
fn graphql() {
    let source = r#"
        #[async_graphql::Object] impl Mutation {
            #[graphql(guard = "RoleGuard::new(Role::Admin)")]
            async fn publish(&self, cx: &Context<'_>, post_id: u32, #[graphql(validator(max_length = 9))] note: Option<String>) {}
            #[graphql(skip)] fn helper(&self) {}
        }
        #[juniper::graphql_object] impl Query { fn updates(context: &Db, #[graphql(ctx)] db: &Db, first: i32) {} }"#;
    let expected = [
        "publish(post_id: identifier Argument, note?: string Argument) Required",
        "updates(first: number Argument)",
    ];
    assert_eq!(inputs(source), expected);
    let found = operations(source);
    assert!(holds(&found[0].mutates) && !holds(&found[1].mutates));
    assert!(found[0].params[1].max.as_ref().unwrap().value.counts_bytes);
    assert_eq!(found[0].role.as_ref().unwrap().value, "admin");
}

#[test]
fn tauri_and_leptos() {
    let source = r#"
        use leptos::prelude::*;
        #[tauri::command] fn open(app: tauri::AppHandle, db: tauri::State<'_, Db>, path: String) {}
        #[server(endpoint = "vote")] async fn vote(up: bool) {}"#;
    assert_eq!(
        inputs(source),
        ["open(path: string Argument)", "vote(up: boolean Argument)"]
    );
}

#[test]
fn a_grpc_service_may_share_its_traits_name_and_rename_its_request() {
    let source = "use tonic::Request as Call; impl made::Notes for Notes { async fn ping(&self, _: Call<()>) {} }";
    assert_eq!(routes(source), ["ping: "]);
}

#[test]
fn a_framework_may_be_a_member() {
    let source = r#"
//- Cargo.toml
package.name = "app"
dependencies.axum.path = "axum"
//- src/lib.rs
async fn a(axum::Json(on): axum::Json<bool>) {}
fn app() -> axum::Router { axum::Router::new().route("/", axum::routing::post(a)) }
//- axum/Cargo.toml
package.name = "axum"
//- axum/src/lib.rs
pub struct Json<T>(T); pub struct Router; pub mod routing { pub fn post<H>(handler: H) {} }"#;
    assert_eq!(inputs(source), ["a(on: boolean Json)"]);
}

#[test]
fn a_router_from_a_glob_is_of_the_packages_own_framework() {
    let source = r#"
//- other/Cargo.toml
package.name = "other"
dependencies.axum = "0.8"
//- Cargo.toml
package.name = "app"
dependencies.salvo = "1"
//- src/lib.rs
use salvo::prelude::*;
#[handler] async fn a() {}
fn app() -> Router { Router::new().push(Router::with_path("a").get(a)) }"#;
    assert_eq!(routes(source), ["a: GET /a"]);
}
