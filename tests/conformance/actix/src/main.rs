//! One handler for each thing that actix-web takes from a request, and each way to write a route.
#![expect(dead_code, reason = "a request conforms once it has been extracted")]

use actix_multipart::form::{self, MultipartForm, text::Text};
use actix_web::{App, HttpRequest, HttpResponse, HttpServer, get, guard, post, route, web};
use serde::Deserialize;

#[actix_web::main]
async fn main() -> std::io::Result<()> {
    let port = std::env::var("PORT").expect("PORT is set");
    let server = HttpServer::new(|| App::new().configure(routes).configure(extractors));
    server
        .workers(2)
        .bind(format!("127.0.0.1:{port}"))?
        .run()
        .await
}

fn routes(config: &mut web::ServiceConfig) {
    let not_get = web::route().guard(guard::Not(guard::Get()));
    let only_patch = web::resource("/resource").guard(guard::Patch());
    let with_header = web::get().guard(guard::Header("x-format", "brief"));
    config
        .route("/not-get", not_get.to(negated_guard))
        .route("/guarded", with_header.to(header_guard))
        .service(only_patch.route(web::route().to(resource_guard)))
        .service(web::resource(["/one", "/other"]).get(two_paths))
        .service(web::scope("/scope/").route("/inner", web::get().to(two_slashes)))
        .service(web::scope("/bare").route("", web::get().to(scope_itself)))
        .service((pattern, tail, within_segment, two_methods));
}

async fn negated_guard() -> &'static str {
    ""
}
async fn header_guard() -> &'static str {
    ""
}
async fn resource_guard() -> &'static str {
    ""
}
async fn two_paths() -> &'static str {
    ""
}
async fn two_slashes() -> &'static str {
    ""
}
async fn scope_itself() -> &'static str {
    ""
}

#[get(r"/pattern/{code:[A-Z]{2}\d{3}}")]
async fn pattern(_code: web::Path<String>) -> &'static str {
    ""
}

#[get("/tail/{rest:.*}")]
async fn tail(_rest: web::Path<String>) -> &'static str {
    ""
}

#[get("/tiles/{x}-{y}.png")]
async fn within_segment(_tile: web::Path<(u8, u8)>) -> &'static str {
    ""
}

#[route("/two-methods", method = "PUT", method = "PATCH")]
async fn two_methods() -> &'static str {
    ""
}

fn extractors(config: &mut web::ServiceConfig) {
    config
        .service((short_tuple, path_struct, query, optional_query, header))
        .service((
            urlencoded,
            json,
            optional_json,
            either,
            text,
            bytes,
            multipart,
        ));
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    word: String,
    count: u8,
    exact: Option<bool>,
}

#[get("/short/{year}/{word}")]
async fn short_tuple(_year: web::Path<(u16,)>) -> &'static str {
    ""
}

#[get("/struct/{count}/{word}")]
async fn path_struct(_search: web::Path<Search>) -> &'static str {
    ""
}

#[get("/query")]
async fn query(_search: web::Query<Search>) -> &'static str {
    ""
}

#[get("/optional-query")]
async fn optional_query(_search: Option<web::Query<Search>>) -> &'static str {
    ""
}

#[get("/header")]
async fn header(request: HttpRequest) -> HttpResponse {
    match request.headers().get("x-region") {
        Some(_) => HttpResponse::Ok().finish(),
        None => HttpResponse::BadRequest().finish(),
    }
}

#[post("/form")]
async fn urlencoded(_search: web::Form<Search>) -> &'static str {
    ""
}

#[post("/json")]
async fn json(_search: web::Json<Search>) -> &'static str {
    ""
}

#[post("/optional-json")]
async fn optional_json(_search: Option<web::Json<Search>>) -> &'static str {
    ""
}

#[post("/either")]
async fn either(_search: web::Either<web::Json<Search>, web::Form<Search>>) -> &'static str {
    ""
}

#[post("/text")]
async fn text(_text: String) -> &'static str {
    ""
}

#[post("/bytes")]
async fn bytes(_bytes: web::Bytes) -> &'static str {
    ""
}

#[derive(MultipartForm)]
#[multipart(deny_unknown_fields)]
struct Upload {
    #[multipart(rename = "caption")]
    text: Text<String>,
    count: Option<Text<u8>>,
    labels: Vec<Text<String>>,
    search: form::json::Json<Search>,
    picture: form::bytes::Bytes,
}

#[post("/multipart")]
async fn multipart(_upload: MultipartForm<Upload>) -> &'static str {
    ""
}
