//! What is mounted is either read, or a blind spot of its own.

use super::{actix, axum, inputs, routes};

#[test]
fn each_router_out_of_sight_is_a_blind_spot() {
    let source = axum(
        r#"fn app(extra: Router) -> Router {
        vendor::base().route("/a", get(a)).nest("/x", vendor::admin()).merge(vendor::shop(1)).merge(vendor::shop(2))
            .merge(extra).route("/y", get(vendor::handler)).fallback_service(vendor::Files::new("web")).with_health_routes("/z")
            .merge(Router::new()).merge(vendor::SwaggerUi::new("/docs"))
    }"#,
    );
    let expected = [
        "a: GET /a",
        "any: * /{*_}",
        "extra: * /",
        "handler: GET /y",
        "vendor_admin: * /x",
        "vendor_base: * /",
        "vendor_shop: * /",
        "vendor_shop_2: * /",
        "with_health_routes: * /",
    ];
    assert_eq!(routes(&source), expected);
    assert!(
        inputs(&source)[1..]
            .iter()
            .all(|line| line.ends_with("(-: unresolved Unknown)"))
    );

    let source = actix(
        r#"
        fn fill(config: &mut web::ServiceConfig) { vendor::lend(config); }
        fn main() { App::new().service(web::scope("/x").configure(fill).configure(vendor::fill).service(vendor::files())); }"#,
    );
    assert_eq!(
        routes(&source),
        [
            "vendor_lend: * /x",
            "vendor_files: * /x",
            "vendor_fill: * /x"
        ]
    );
}

#[test]
fn so_is_an_endpoint_or_a_grpc_service_of_another_package() {
    let source = r#"
        #[dropshot::endpoint { method = GET, path = "/a" }] async fn a() {}
        fn api() { let mut api = dropshot::ApiDescription::new(); api.register(a).unwrap(); api.register(vendor::metrics).unwrap(); }
        struct Notes;
        fn serve() {
            tonic::Server::builder().add_service(protos::NotesServer::new(Notes)).add_service(tonic_health::service())
                .add_service(protos::AdminServer::new(vendor::Admin::new()));
        }"#;
    assert_eq!(
        routes(source),
        ["a: GET /a", "vendor_metrics: ", "vendor_admin: "]
    );
}

#[test]
fn an_annotation_is_read_under_another_name_and_refused_within_a_body() {
    let source = "use adversarial_macros::adversarial_operation as checked; #[checked(mutates)] fn a(on: bool) {}";
    assert_eq!(inputs(source), ["a(on: boolean Argument)"]);
    let scan = crate::tests::scan_text(
        "fn a() { let _ = \"#[adversarial_operation]\";\n #[adversarial_operation] fn b() {} }",
    );
    let faults = scan
        .diagnostics
        .iter()
        .map(|fault| fault.location.as_ref().unwrap().line);
    assert_eq!(Vec::from_iter(faults), [2]);
}

#[test]
fn methods_of_the_same_name_on_other_types_mount_nothing() {
    let source = axum(
        r#"fn app(settings: Settings, map: Map) -> Router {
        let (settings, found) = (settings.merge(vendor::defaults()).fallback(a), map.get(b));
        vendor::Client::new().get("/remote").query(&found).send();
        vendor::ServiceBuilder::new().service(vendor::connector());
        let app = Router::new().route("/c", get(c)).with_state(vendor::state(settings));
        axum::serve(listener, axum::middleware::from_fn(a).layer(app).into_make_service())
    }"#,
    );
    assert_eq!(routes(&source), ["c: GET /c"]);
}

#[test]
fn of_a_path_dependency_what_is_mounted_is_read() {
    let source = r#"
//- Cargo.toml
package.name = "app"
dependencies = { axum = "0.8", admin.path = "../admin" }
//- src/lib.rs
fn app() -> axum::Router { axum::Router::new().nest("/admin", admin::routes()) }
//- ../admin/Cargo.toml
package.name = "admin"
dependencies.axum = "0.8"
//- ../admin/src/lib.rs
use axum::{Router, extract::Path, routing::delete};
pub fn routes() -> Router { Router::new().route("/{id}", delete(ban)) }
pub fn unused() -> Router { Router::new().route("/{id}", delete(other)) }
async fn ban(Path(id): Path<u64>) {}
#[adversarial_operation] async fn other(Path(id): Path<u64>) {}"#;
    assert_eq!(routes(source), ["ban: DELETE /admin/{id}"]);
    assert_eq!(super::operations(source)[0].package, "app");
}

#[test]
fn macros_give_modules_routers_and_closures() {
    let source = axum(
        r#"
        macro_rules! modules { ($($name:ident),*) => { $(mod $name;)* } }
        modules!(made);
        macro_rules! add { ($router:ident, $path:expr, $handler:expr) => { $router = $router.route($path, put($handler)); } }
        fn app() -> Router {
            macro_rules! one { ($handler:ident) => { Router::new().route("/a", get($handler)) } }
            let mut app = one!(a).nest("/made", made::routes());
            add!(app, "/{id}", |Path(id): Path<u8>, Json(_): Json<bool>| async {});
            Router::new().nest("/v1", app)
        }
//- src/made.rs
pub fn routes() -> axum::Router { axum::Router::new().route("/b", axum::routing::get(crate::b)) }"#,
    );
    assert_eq!(
        routes(&source),
        [
            "a: GET /v1/a",
            "put_v1_id: PUT /v1/{id}",
            "b: GET /v1/made/b"
        ]
    );
}

#[test]
fn the_modules_that_one_macro_call_gives_stay_apart() {
    let source = r#"
        macro_rules! one { ($name:ident, $path:literal) => { mod $name { #[actix_web::get($path)] async fn show() {} } } }
        macro_rules! all { ($($name:ident $path:literal)*) => { $(one!($name, $path);)* } }
        all!(a "/a" b "/b");"#;
    assert_eq!(routes(source), ["a::show: GET ../a", "b::show: GET ../b"]);
}

#[test]
fn a_route_attribute_works_under_another_name() {
    let source = r#"use actix_web::post as create; #[create("/a")] async fn a() {}"#;
    assert_eq!(routes(source), ["a: POST ../a"]);
    let source =
        r#"mod web { pub use rocket::get as read; } #[web::read("/<id>")] fn a(id: u8) {}"#;
    assert_eq!(inputs(source), ["a(id: identifier Path)"]);
}

#[test]
fn each_variant_that_takes_other_input_is_an_operation() {
    let with = |twins: &str| {
        inputs(&axum(&format!(
            r#"{twins} fn app() -> Router {{ Router::new().route("/", post(pay)) }}"#
        )))
    };
    let both = ["pay(on: boolean Json)", "pay_variant_2(note: string Json)"];
    let (on, note) = (
        "pub struct Input { on: bool }",
        "pub struct Input { note: String }",
    );
    let pay = "pub async fn pay(Json(body): Json<Input>) {}";
    assert_eq!(
        with(&format!("#[cfg(not(pro))] {on} #[cfg(pro)] {note} {pay}")),
        both
    );
    assert_eq!(
        with(&format!(
            "mod x {{ {on} }} mod y {{ {note} }} #[cfg(pro)] use y::*; #[cfg(not(pro))] use x::*; {pay}"
        )),
        both
    );
    let function = |module| format!("async fn pay(Json(body): Json<{module}::Input>) {{}}");
    let modules = format!("mod x {{ {on} }} mod y {{ {note} }}");
    assert_eq!(
        with(&format!(
            "{modules} #[cfg(not(pro))] {} #[cfg(pro)] {}",
            function("x"),
            function("y")
        )),
        both
    );
    assert_eq!(
        with(&format!(
            "#[cfg(not(pro))] {on} #[cfg(pro)] {on} #[cfg(test)] {note} {pay}"
        )),
        both[..1]
    );

    let skipping = |derive| {
        with(&format!(
            "{derive} struct Input {{ #[cfg_attr(wire, serde(skip))] on: bool }} {pay}"
        ))
    };
    assert_eq!(skipping("#[derive(Deserialize)]"), both[..1]);
    assert_eq!(
        skipping("#[cfg_attr(wire, derive(Deserialize))]"),
        ["pay()"]
    );
}

#[test]
fn each_variant_of_a_router_is_nested() {
    let source = axum(
        r#"
        #[cfg(pro)] fn inner() -> Router { Router::new().route("/a", get(a)) }
        #[cfg(not(pro))] fn inner() -> Router { Router::new().route("/b", get(b)) }
        fn app() -> Router {
            let inner = inner();
            #[cfg(test)] let inner = inner.route("/c", get(c));
            Router::new().nest("/v1", inner)
        }"#,
    );
    assert_eq!(routes(&source), ["a: GET /v1/a", "b: GET /v1/b"]);
}

#[test]
fn each_use_of_a_generic_handler_has_its_own_inputs() {
    let with = |chain: &str| {
        inputs(&axum(&format!(
            r#"
        struct Tag {{ on: bool }} struct Note {{ text: String }}
        async fn create<T, D>(State(db): State<D>, Json(body): Json<T>) {{}}
        fn crud<T>() -> Router {{ Router::new().route("/", post(create::<T, Disk>)) }}
        fn app() -> Router {{ Router::new().nest("/tags", crud::<Tag>()){chain} }}"#
        )))
    };
    assert_eq!(
        with(r#".route("/memory", post(create::<Tag, Memory>))"#),
        ["create(on: boolean Json)"]
    );
    assert_eq!(
        with(r#".nest("/notes", crud::<Note>())"#),
        [
            "create_note(text: string Json)",
            "create_tag(on: boolean Json)"
        ]
    );
}

#[test]
fn so_has_each_use_of_a_generic_impl() {
    let source = axum(
        r#"
        struct Tag { on: bool } struct Note { text: String } struct Crud<T>(T);
        impl<T> Crud<T> {
            async fn create(Json(body): Json<T>) {}
            fn routes() -> Router { Router::new().route("/", post(Self::create)) }
        }
        fn app() -> Router { Router::new().nest("/tags", Crud::<Tag>::routes()).nest("/notes", Crud::<Note>::routes()) }"#,
    );
    assert_eq!(
        inputs(&source),
        [
            "create_note(text: string Json)",
            "create_tag(on: boolean Json)"
        ]
    );
}

#[test]
fn the_handlers_of_an_unknown_framework_are_blind_spots() {
    let source = r#"
        async fn a(request: tide::Request<State>) {} async fn b() {} fn c(state: gotham::State) {}
        #[ntex::web::put("/d/{id}")] async fn d(id: ntex::web::types::Path<u8>) {}
        fn main() {
            let mut app = tide::new();
            app.at("/a").get(a).delete(|request| async {});
            viz::Router::new().post("/b", b);
            gotham::build(|route| { route.get("/c").to(c); });
        }"#;
    let expected = [
        "a: GET ../a",
        "b: POST ../b",
        "c: GET ../c",
        "d: PUT ../d/{id}",
        "delete_a: DELETE ../a",
    ];
    assert_eq!(routes(source), expected);
    assert_eq!(inputs(source)[1], "b(-: unresolved Unknown)");
}
