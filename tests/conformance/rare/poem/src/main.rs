//! One handler for each thing that poem and poem-openapi take from a request.
#![expect(dead_code, reason = "a request conforms once it has been extracted")]

mod api;

use poem::listener::TcpListener;
use poem::web::{Form, Json, Path, Query};
use poem::{Route, Server, get, handler, post};
use poem_openapi::OpenApiService;
use serde::Deserialize;

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let app = Route::new()
        .at("/tuple/:year/:word", get(path_tuple))
        .at(r"/pattern/:code<[A-Z]{2}\d+>", get(pattern))
        .at("/tail/*rest", get(tail))
        .at("/query", get(query))
        .at("/form", get(form_on_get).post(form))
        .at("/json", post(json))
        .nest("/api", OpenApiService::new(api::Api, "conformance", "1"));
    let port = std::env::var("PORT").expect("PORT is set");
    Server::new(TcpListener::bind(format!("127.0.0.1:{port}")))
        .run(app)
        .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    word: String,
    count: u8,
    exact: Option<bool>,
}

#[handler]
fn path_tuple(Path((_year, _word)): Path<(u16, String)>) {}

#[handler]
fn pattern(Path(_code): Path<String>) {}

#[handler]
fn tail(Path(_rest): Path<String>) {}

#[handler]
fn query(Query(_search): Query<Search>) {}

#[handler]
fn form_on_get(Form(_search): Form<Search>) {}

#[handler]
fn form(Form(_search): Form<Search>) {}

#[handler]
fn json(Json(_search): Json<Search>) {}
