//! Each framework's fixture against its `expected.txt`. `BLESS=1` writes that file anew.

use adversarial_tests::{Project, repository};

use super::{library, summary};

fn scans_as_expected(fixture: &str) -> Project {
    let project = Project::fixture(fixture);
    let report = project.report();
    assert_eq!(report.codes(), [""; 0]);
    let path = repository()
        .join("tests/fixtures")
        .join(fixture)
        .join("expected.txt");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, summary(&report)).unwrap();
    }
    assert_eq!(summary(&report), std::fs::read_to_string(path).unwrap());
    project
}

fn compiled_fixture_has_one_claim(fixture: &str, id: &str) {
    assert_eq!(scans_as_expected(fixture).report().with_status("met"), [id]);
}

#[test]
fn axum() {
    compiled_fixture_has_one_claim("axum", "create/-/anonymous");
}

#[test]
fn actix_web() {
    compiled_fixture_has_one_claim("actix", "upload/-/anonymous");
}

#[test]
fn rocket() {
    compiled_fixture_has_one_claim("rocket", "close_org/-/anonymous");
}

#[test]
fn the_crates_around_axum() {
    let report = scans_as_expected("axum-family").report();
    assert!(report.operation("made_by_a_macro")["function"].is_null());
    assert_eq!(
        report.case("made_by_a_macro/-/unresolved")["severity"],
        "high"
    );
}

#[test]
fn poem() {
    scans_as_expected("poem");
}

#[test]
fn dropshot() {
    scans_as_expected("dropshot");
}

#[test]
fn tonic() {
    scans_as_expected("tonic");
}

#[test]
fn without_discovery_only_annotated_operations_are_left_and_keep_their_routes() {
    let project = Project::fixture("axum");
    let report = project
        .write("adversarial.toml", "discover = false")
        .report();
    assert_eq!(report.operations(), ["create"]);
    assert_eq!(
        report.operation("create")["routes"][0]["path"],
        "/api/v1/teams/{team_id}/notes"
    );
}

#[test]
fn routes_are_followed_across_crates_and_renamed_imports() {
    let project = Project::empty();
    let package = |name: &str, more: &str| {
        format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\nactix-web = '4'\n{more}"
        )
    };
    project
        .write("Cargo.toml", "[workspace]\nmembers = ['server', 'users']")
        .write(
            "server/Cargo.toml",
            package(
                "server",
                "people = { package = 'user-api', path = '../users' }",
            ),
        )
        .write("users/Cargo.toml", package("user-api", ""))
        .write(
            "server/src/main.rs",
            "use actix_web::{App, web::*};
             fn main() {
                 use people::ban as ban_user;
                 App::new().service(scope(\"/users\").configure(|it| people::routes(it, \"/v2\"))
                     .route(\"/ban\", post().to(ban_user)));
             }",
        )
        .write(
            "users/src/lib.rs",
            "use actix_web::web;
             pub fn routes(config: &mut web::ServiceConfig, version: &str) {
                 config.service(web::scope(version).route(\"\", web::get().to(list)));
             }
             pub fn never_mounted(config: &mut web::ServiceConfig) {
                 config.route(\"/lost\", web::get().to(lost));
             }
             async fn list() {}
             async fn lost() {}
             pub async fn ban() {}
             #[cfg(test)] mod tests { #[actix_web::get(\"/fake\")] async fn fake() {} }",
        );
    let routes: Vec<_> = summary(&project.report())
        .lines()
        .filter(|it| it.contains("route"))
        .map(|it| it.trim().to_owned())
        .collect();
    assert_eq!(
        routes,
        [
            "route POST /users/ban",
            "route GET /users/v2",
            "route GET ../lost"
        ]
    );
}

#[test]
fn a_router_that_may_be_nested_out_of_sight_has_an_unknown_prefix() {
    let report = library(
        "use axum::{Router, routing::get};
         fn app(plugins: Vec<Plugin>) -> Router {
             let mut app = Router::new().route(\"/health\", get(health));
             for plugin in plugins { app = app.nest(plugin.prefix(), plugin.router()); }
             app
         }
         impl Plugin { fn router(&self) -> Router { Router::new().route(\"/list\", get(list)) } }
         async fn health() {}
         async fn list() {}",
    )
    .report();
    assert_eq!(
        summary(&report),
        "health mutates=false\n    route GET /health\nlist mutates=false\n    route GET ../list\n"
    );
}

fn routes_in(framework: &str, source: &str) -> Vec<String> {
    let project = Project::with_manifest("app", &format!("[dependencies]\n{framework} = '*'"));
    let summary = summary(&project.write("src/lib.rs", source).report());
    summary
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("route ")?.to_owned()))
        .collect()
}

#[test]
fn the_rarer_ways_to_register_a_handler() {
    let axum = "use axum::{Router, routing::*};
        static LATE: LazyLock<Router> = LazyLock::new(|| Router::new().route(\"/a\", MethodRouter::new().post(a)));
        async fn main() { tokio::select! { _ = serve(Router::new().route_service(\"/b\", put(b))) => {} } }
        async fn a() {} async fn b() {}";
    assert_eq!(routes_in("axum", axum), ["POST /a", "PUT /b"]);

    let actix = "use actix_web::{App, guard, web};
        fn main() {
            App::new().service(web::resource([\"/a\", \"/b\"]).route(web::get().guard(guard::Header(\"x-delete\", \"1\")).to(a)))
                .service(inner::c);
        }
        async fn a() {}
        #[actix_web::scope(\"/inner\")] mod inner { #[get(\"/c\")] async fn c() {} }";
    assert_eq!(
        routes_in("actix-web", actix),
        ["GET /a", "GET /b", "GET /inner/c"]
    );
}

#[test]
fn a_grpc_service_may_share_its_traits_name_and_rename_its_request() {
    let project = Project::with_manifest("app", "[dependencies]\ntonic = '*'");
    project.write("src/lib.rs", "use tonic::Request as Call; impl made::Notes for Notes { async fn ping(&self, _: Call<()>) {} }");
    assert_eq!(project.report().operations(), ["ping"]);
}
