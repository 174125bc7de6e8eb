//! Mounting any new handler, in a way that the scan knows or does not know, fails both gates.

use adversarial_tests::Project;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// `@` stands for a number that no other mount has. The handler is `h@`, with the input `INPUT`.
/// Each is the items that it needs, and an expression that adds it to `app`.
const WAYS: [(&str, &str); 30] = [
    ("HANDLER", r#"app.route("/@", post(h@))"#),
    ("", r#"app.route("/@", post(|INPUT| async {}))"#),
    ("", r#"app.route("/@", post(vendor::handler))"#),
    ("", r#"app.route("/@", post(vendor::make(@)))"#),
    ("", r#"app.nest("/@", vendor::routes())"#),
    ("", r#"app.nest_service("/@", vendor::Service::new())"#),
    ("", "app.merge(vendor::routes())"),
    ("", "app.merge(vendor::routes!(@))"),
    ("", "app.merge(plugins[@].router())"),
    (
        "",
        "app.merge(if @ > 1 { Router::new() } else { state.admin })",
    ),
    ("", r#"vendor::add!(app, "/@", |INPUT| async {})"#),
    ("", "vendor::with_routes(app, @)"),
    ("", "(plugins[@].mount)(app)"),
    ("", "{ axum::serve(listener, vendor::app(@)); app }"),
    ("HANDLER", r#"app.vendor_route("/@", h@)"#),
    (
        "HANDLER",
        r#"app.merge(axum_extra::routing::Resource::named("@").destroy(h@))"#,
    ),
    ("HANDLER", r#"app.nest("/@", Router::new().fallback(h@))"#),
    (
        "HANDLER",
        r#"[("/@", post(h@))].into_iter().fold(app, |app, (path, to)| app.route(path, to))"#,
    ),
    (
        "HANDLER",
        r#"{ let mut other = tide::new(); other.at("/@").post(h@); app }"#,
    ),
    (
        "HANDLER",
        r#"{ warp::serve(warp::path("@").and(vendor::input()).and(warp::path::param::<u64>()).and(warp::header("authorization")).then(h@)); app }"#,
    ),
    (
        "",
        r#"{ async fn inner(INPUT) {} app.route("/@", post(inner)) }"#,
    ),
    ("", r#"add!(app, "/@", |INPUT| async {})"#),
    ("", r#"add(app, "/@", |INPUT| async {})"#),
    ("", r#"app.nest("/@", outside::routes@())"#),
    ("module!(made@);", "app.merge(made@::routes())"),
    ("vendor::module!(hidden@);", "app.merge(hidden@::routes())"),
    (r#"#[create("/@")] HANDLER"#, "app"),
    (
        "struct Body@ { org_id: u64 }",
        r#"app.route("/@", post(generic::<Body@>))"#,
    ),
    (
        "#[cfg(not(pro))] async fn h@() {} #[cfg(pro)] HANDLER",
        r#"app.route("/@", post(h@))"#,
    ),
    (
        "#[cfg(not(pro))] struct Body@ {} #[cfg(pro)] struct Body@ { org_id: u64 } async fn h@(_: CurrentUser, Json(_): Json<Body@>) {}",
        r#"app.route("/@", post(h@))"#,
    ),
];

/// Where the expression `MOUNT` stands.
const PLACES: [&str; 6] = [
    "app = MOUNT;",
    "if state.on { app = MOUNT; }",
    "#[cfg(pro)] { app = MOUNT; }",
    "app = match state.mode { 0 => app, _ => MOUNT };",
    "let step = |app: Router| MOUNT; app = step(app);",
    r#"app = app.nest("/in@", { let app = Router::new(); MOUNT });"#,
];

const IMPORTS: &str =
    "use axum::{Json, Router, extract::Path, routing::post}; use vendor::CurrentUser;\n";

const SHARED: &str = "
use actix_web::post as create;
macro_rules! add { ($app:expr, $path:expr, $to:expr) => { $app.route($path, post($to)) } }
macro_rules! module { ($name:ident) => { mod $name; } }
fn add<H>(app: Router, path: &str, to: H) -> Router { app.route(path, post(to)) }
async fn generic<T>(_: CurrentUser, Json(_): Json<T>) {}
";

fn filled(text: &str, number: usize) -> String {
    text.replace("HANDLER", "pub async fn h@(INPUT) {}")
        .replace("INPUT", "_: CurrentUser, Path(org_id): Path<u64>")
        .replace('@', &number.to_string())
}

fn service() -> Project {
    let project = Project::empty();
    let dependencies = ["axum", "axum-extra", "actix-web", "warp", "tide", "vendor"]
        .map(|name| format!("{name} = '*'\n"));
    let manifest = |name| {
        format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{}",
            dependencies.concat()
        )
    };
    project
        .write(
            "Cargo.toml",
            manifest("service") + "outside.path = 'outside'",
        )
        .write("outside/Cargo.toml", manifest("outside"))
        .write("outside/src/lib.rs", IMPORTS)
        .write("src/lib.rs", "#[adversarial_operation] fn first(n: u8) {}")
        .commit("Start");
    project.run(&["init"]).success();
    project
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Some ways come twice, and so meet an accepted gap of their own kind.
    #[test]
    fn a_new_mount_fails_both_gates(
        ways in Just(WAYS.to_vec()).prop_shuffle(),
        again in prop::collection::vec(select(&WAYS[..]), 10),
        places in prop::collection::vec(select(&PLACES[..]), WAYS.len() + 10),
    ) {
        let project = service();
        let (mut items, mut statements) = (String::new(), String::new());
        for (number, ((needs, mount), place)) in ways.into_iter().chain(again).zip(places).enumerate() {
            let router = r#"HANDLER pub fn routes() -> Router { Router::new().route("/@", post(h@)) }"#;
            let statement = filled(&place.replace("MOUNT", mount), number);
            items += &filled(needs, number);
            statements += &format!("{statement}\n");
            project
                .write(&format!("src/made{number}.rs"), IMPORTS.to_owned() + &filled(router, number))
                .append("outside/src/lib.rs", &filled(&router.replace("routes", "routes@"), number))
                .write("src/lib.rs", format!(
                    "#[adversarial_operation] fn first(n: u8) {{}} {IMPORTS}{SHARED}{items}
                     pub fn app(state: State, plugins: Plugins) -> Router {{ let mut app = Router::new();\n{statements} app }}"
                ));
            for gate in [&["check"][..], &["check", "--since", "main"]] {
                let run = project.run(gate);
                prop_assert_eq!(run.code, Some(1), "{}\n{}", statement, run);
            }
            project.run(&["baseline", "--accept"]).success();
            project.commit("Accept");
        }
        project.run(&["check"]).success();
    }
}
