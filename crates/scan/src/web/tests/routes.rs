//! Whole routes, from the code that puts routers together.

use super::{actix, axum, inputs, operations, routes};

#[test]
fn routes_are_followed_across_crates_and_renamed_imports() {
    let source = r#"
//- server/Cargo.toml
package.name = "server"
dependencies = { actix-web = "4", people = { package = "user-api", path = "../users" } }
//- server/src/main.rs
use actix_web::{App, web::*};
fn main() {
    use people::ban as ban_user;
    App::new().service(scope("/users").configure(|config| people::routes(config, "/v2")).route("/ban", post().to(ban_user)));
}
//- users/Cargo.toml
package.name = "user-api"
dependencies.actix-web = "4"
//- users/src/lib.rs
use actix_web::web;
pub fn routes(config: &mut web::ServiceConfig, version: &str) {
    config.service(web::scope(version).route("", web::get().to(list)));
}
pub fn never_mounted(config: &mut web::ServiceConfig) { config.route("/lost", web::get().to(lost)); }
async fn list() {}
async fn lost() {}
pub async fn ban() {}
#[cfg(test)] mod tests { #[actix_web::get("/fake")] async fn fake() {} }"#;
    assert_eq!(
        routes(source),
        [
            "ban: POST /users/ban",
            "list: GET /users/v2",
            "lost: GET ../lost"
        ]
    );
}

#[test]
fn paths_come_from_constants_traits_and_small_functions() {
    let source = axum(
        r#"
        const ROOT: &str = concat!("/v", 1);
        trait Page { const PATH: &'static str; fn path() -> String { format!("{ROOT}{}", Self::PATH) } }
        struct Home; impl Page for Home { const PATH: &'static str = "/home"; }
        enum Tab { Left, Right }
        impl Tab { fn path(&self) -> &str { match self { Self::Left => "/left", Self::Right => "/right" } } }
        fn page<P: Page>(router: Router) -> Router { router.route(&P::path(), get(a)) }
        fn app() -> Router {
            page::<Home>(Router::new()).route(<Home as Page>::PATH, get(b)).route(Tab::Right.path(), get(c))
        }"#,
    );
    assert_eq!(
        routes(&source),
        ["a: GET /v1/home", "b: GET /home", "c: GET /right"]
    );
}

#[test]
fn an_optional_prefix_leaves_the_routes_whole() {
    for app in [
        "if base.is_empty() { inner } else { Router::new().nest(base, inner) }",
        "if base.is_empty() { return inner; } Router::new().nest(base, inner)",
        "let mut app = inner; if !base.is_empty() { app = Router::new().nest(base, app); } app",
        "match setting { Some(base) => Router::new().nest(base, inner), None => inner }",
        "Router::new().nest(setting.unwrap_or_default(), inner)",
    ] {
        let source = axum(&format!(
            r#"fn app(base: &str, setting: Option<&str>) -> Router {{ let inner = Router::new().route("/a", get(a)); {app} }}"#
        ));
        assert_eq!(routes(&source), ["a: GET /a"], "{app}");
    }
}

#[test]
fn a_setting_stands_for_its_default() {
    let source = axum(
        r#"
        struct Settings { #[arg(long, default_value = "/a")] a: String, web: Web, plain: String }
        struct Web { #[serde(default = "usual")] b: String, c: String }
        fn usual() -> String { ["", "b"].join("/") }
        impl Default for Web { fn default() -> Self { Self { b: usual(), c: String::new() } } }
        fn app(settings: &Settings) -> Router {
            Router::new().route(&settings.a, get(a)).route(&settings.web.b, get(b))
                .route(&format!("{base}/c", base = settings.web.c), get(c)).route(&settings.plain, put(|| async {}))
        }"#,
    );
    assert_eq!(
        routes(&source),
        ["a: GET /a", "put: PUT ..", "b: GET /b", "c: GET /c"]
    );
}

#[test]
fn a_builder_of_the_project_keeps_its_router_in_a_field() {
    let source = axum(
        r#"
        struct Api { router: Router }
        impl Api {
            fn with(mut self, path: &str, to: MethodRouter) -> Self { self.router = self.router.route(path, to); self }
            fn add_b(&mut self) { self.router = self.router.clone().route("/b", get(b)); }
            fn build(self) -> Router { self.router }
        }
        fn main() {
            let mut api = Api { router: Router::new() }.with("/a", get(a));
            api.add_b();
            Router::new().nest("/v1", api.build());
        }"#,
    );
    assert_eq!(routes(&source), ["a: GET /v1/a", "b: GET /v1/b"]);
}

#[test]
fn each_prefix_that_the_source_allows_gives_a_route() {
    let source = axum(
        r#"
        fn main() { serve(app("/given")); }
        fn app(given: &str) -> Router {
            let version = if old() { "/v1" } else { "/v2" };
            let mut app = Router::new().nest(version, Router::new().route("/a", get(a)));
            for (path, handler) in [("/b", get(b)), ("/c", put(c))] { app = app.route(&format!("{given}{path}"), handler); }
            app
        }"#,
    );
    assert_eq!(
        routes(&source),
        [
            "a: GET /v1/a, GET /v2/a",
            "b: GET /given/b",
            "c: PUT /given/c"
        ]
    );
}

#[test]
fn a_setting_is_taken_as_empty_only_before_all_of_several_mounts() {
    let app = |second: &str| {
        routes(&format!(
            r#"
        #[rocket::get("/")] fn a() {{}} #[rocket::get("/")] fn b() {{}}
        fn main() {{
            let base = &SETTINGS.base();
            rocket::build().mount([base, "/a"].concat(), routes![a]).mount({second}, routes![b]);
        }}"#
        ))
    };
    assert_eq!(app(r#"format!("{base}/b")"#), ["a: GET /a", "b: GET /b"]);
    assert_eq!(app(r#""/b""#), ["a: GET ../a", "b: GET /b"]);
    assert_eq!(
        app(r#"format!("/{base}/b")"#),
        ["a: GET ../a", "b: GET ../b"]
    );
}

#[test]
fn a_router_that_may_be_nested_out_of_sight_has_an_unknown_prefix() {
    let source = axum(
        r#"
        fn app(plugin: &dyn Plugin) -> Router { Router::new().route("/a", get(a)).nest("/more", plugin.router()) }
        impl Plugin for B { fn router(&self) -> Router { Router::new().route("/b", get(b)) } }
        impl Plugin for C { fn router(&self) -> Router { Router::new().route("/c", get(c)) } }"#,
    );
    assert_eq!(
        routes(&source),
        ["a: GET /a", "router: * /more", "b: GET ../b", "c: GET ../c"]
    );
}

#[test]
fn methods_closures_and_nested_functions_are_entered() {
    let source = axum(
        r#"
        struct Shop; impl Shop { fn new() -> Self { Self } fn router(&self) -> Router { Router::new().route("/a", get(a)) } }
        struct Blog; impl Blog { fn router(&self) -> Router { Router::new().route("/b", get(b)) } }
        fn app(blog: Blog) -> Router {
            fn under(path: &str, inner: Router) -> Router { Router::new().nest(path, inner) }
            let add = |router: Router, path, handler| router.route(path, handler);
            add(under("/shop", Shop::new().router()).nest("/blog", blog.router()), "/c", get(c))
        }"#,
    );
    assert_eq!(
        routes(&source),
        ["a: GET /shop/a", "b: GET /blog/b", "c: GET /c"]
    );
}

#[test]
fn the_rarer_ways_of_axum() {
    let source = axum(
        r#"
        static LATE: LazyLock<Router> = LazyLock::new(|| Router::new().route("/a", MethodRouter::new().post(a)));
        async fn main() { tokio::select! { _ = serve(Router::new().route_service("/b", put(b))) => {} } }
        fn jobs() -> Router { Router::new().without_v07_checks().route("/:batch/{id}", post(c)) }"#,
    );
    assert_eq!(
        routes(&source),
        ["a: POST /a", "b: PUT /b", "c: POST /:batch/{id}"]
    );

    let source = axum(
        r#"
        #[typed_path("/pets/{id}")] struct PetPath { id: u8 }
        async fn pet(path: PetPath) {}
        fn app() -> Router {
            let toys = axum_extra::routing::Resource::named("toys").create(a).edit(b).update(c);
            Router::new().merge(toys).typed_put_with(pet, |docs| docs)
        }"#,
    );
    let expected = [
        "a: POST /toys",
        "b: GET /toys/{toys_id}/edit",
        "c: PATCH /toys/{toys_id}, PUT /toys/{toys_id}",
        "pet: PUT /pets/{id}",
    ];
    assert_eq!(routes(&source), expected);
}

#[test]
fn actix_web_has_guards_and_keeps_slashes() {
    let source = actix(
        r#"
        use actix_web::delete;
        #[delete("/d")] async fn delete() {}
        #[actix_web::scope("/inner")] mod inner { #[get("/e")] async fn e() {} }
        fn main() {
            App::new()
                .service(web::resource(["/a", "/:b"]).route(web::route().to(a)).guard(guard::Patch()))
                .service(web::scope("/v1/").route("/b", web::route().guard(guard::Not(guard::Post())).to(b)))
                .route("/c", web::get().guard(guard::Header("X-Api-Version", "2")).to(c))
                .service((delete, inner::e));
        }"#,
    );
    let expected = [
        "a: PATCH /:b, PATCH /a",
        "b: PUT /v1//b",
        "c: GET /c",
        "delete: DELETE /d",
        "e: GET /inner/e",
    ];
    assert_eq!(routes(&source), expected);
    assert_eq!(inputs(&source)[2], "c(api_version: enum Header)");
    assert!(operations(&source).is_sorted_by_key(|operation| operation.rank.unwrap()));
}

#[test]
fn the_pattern_of_a_placeholder_binds_its_param() {
    let source = r#"#[actix_web::get(r"/{year:\d{4}}/{code:[a-z]+}")] async fn a(path: actix_web::web::Path<(u16, String)>) {}"#;
    let [year, code] = &operations(source)[0].params[..] else {
        panic!()
    };
    let bounds =
        [&year.min, &year.max].map(|bound| bound.as_ref().unwrap().value.value.to_string());
    assert_eq!(bounds, ["1000", "9999"]);
    assert_eq!(code.reading.patterns, ["^(?:[a-z]+)$".into()]);
}

#[test]
fn rocket_keeps_the_fixed_part_of_a_query() {
    let source = r#"#[rocket::get("/?all&<page>&as=csv")] fn a(page: u8) {} fn main() { rocket::build().mount("/a", routes![a]); }"#;
    assert_eq!(routes(source), ["a: GET /a?all&as=csv"]);
}

#[test]
fn a_fallback_is_an_operation_if_it_takes_input() {
    let source = axum(
        r#"
        async fn missing(uri: Uri) {} async fn hook(Json(event): Json<u8>) {}
        fn app() -> Router { Router::new().fallback(missing).nest("/hooks", Router::new().fallback(hook)) }"#,
    );
    assert_eq!(routes(&source), ["hook: * /hooks/{*_}"]);
}

#[test]
fn a_layer_on_one_branch_makes_the_caller_optional() {
    let source = axum(
        r#"
        trait Guarded { fn guarded(self) -> Self; }
        impl Guarded for Router { fn guarded(self) -> Self { self.layer(RequireAuth { strict: true }) } }
        fn app(on: bool) -> Router {
            let mut app = Router::new().route("/a", get(a));
            if on { app = app.layer(RequireAuth).merge(Router::new().route("/b", get(b)).layer(RequireAuth)); }
            app.merge(Router::new().route("/c", get(c)).guarded())
        }"#,
    );
    assert_eq!(
        inputs(&source),
        ["a() Optional", "b() Required", "c() Required"]
    );
}

#[test]
fn an_attribute_of_the_project_mounts_what_it_lists() {
    let source = actix(
        r#"
        #[wiring::routes("/a" => get(a), "/more" => within(More))] struct Api;
        #[wiring::routes("" => [post(b), put(b)], "/{id}" => delete(c))] struct More;
        fn main() { App::new().service(web::scope("/v1").configure(Api::configure)); }"#,
    );
    assert_eq!(
        routes(&source),
        [
            "a: GET /v1/a",
            "b: POST /v1/more, PUT /v1/more",
            "c: DELETE /v1/more/{id}"
        ]
    );
}

#[test]
fn routers_that_double_at_each_step_are_refused() {
    let level = |at: usize| {
        format!(
            r#"fn r{}() -> Router {{ Router::new().nest("/a", r{at}()).nest("/b", r{at}()) }}"#,
            at + 1
        )
    };
    let levels: String = (0..30).map(level).collect();
    let scan = crate::tests::scan_text(&axum(&format!(
        r#"fn r0() -> Router {{ Router::new().route("/", get(a)) }} {levels}"#
    )));
    assert!(
        scan.diagnostics[0].message.contains("steps"),
        "{:?}",
        scan.diagnostics
    );
}

#[test]
fn a_guard_that_a_setting_turns_off_is_optional() {
    let source = r#"
        use axum::{Router, extract::*, middleware::*, routing::get};
        async fn auth_if_set(State(app): State<App>, request: Request, next: Next) -> Response {
            if !app.settings.is_private { return next.run(request).await; }
            refuse()
        }
        async fn auth(State(app): State<App>, request: Request, next: Next) -> Response {
            if app.accepts(&request) { return next.run(request).await; }
            refuse()
        }
        #[utoipa::path(get, security(("token" = [])))] async fn a() {}
        async fn b() {}
        fn app() -> Router {
            let open = Router::new().route("/a", get(a)).layer(from_fn_with_state(app, auth_if_set));
            open.merge(Router::new().route("/b", get(b)).layer(from_fn_with_state(app, auth)))
        }"#;
    assert_eq!(inputs(source), ["a() Optional", "b() Required"]);
}
