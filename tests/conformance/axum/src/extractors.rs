//! Each place of a request, and each encoding.

use axum::body::Bytes;
use axum::extract::{Multipart, Path, Query};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use axum_extra::extract::CookieJar;
use serde::Deserialize;

pub fn router() -> Router {
    Router::new()
        .route("/tuple/{year}/{word}", get(path_tuple))
        .route("/struct/{count}/{word}", get(path_struct))
        .route("/query", get(query))
        .route("/query-list", get(query_list))
        .route("/form", get(form_on_get).post(form))
        .route("/form-list", post(form_list))
        .route("/optional-json", post(optional_json))
        .route("/text", post(text))
        .route("/bytes", post(bytes))
        .route("/multipart", post(multipart))
        .route("/header", get(header))
        .route("/cookie", get(cookie))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    word: String,
    count: u8,
    exact: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sizes {
    sizes: Vec<u8>,
}

async fn path_tuple(Path((_year, _word)): Path<(u16, String)>) {}
async fn path_struct(Path(_search): Path<Search>) {}
async fn query(Query(_search): Query<Search>) {}
async fn query_list(_sizes: axum_extra::extract::Query<Sizes>) {}
async fn form_on_get(Form(_search): Form<Search>) {}
async fn form(Form(_search): Form<Search>) {}
async fn form_list(_sizes: axum_extra::extract::Form<Sizes>) {}
async fn optional_json(_search: Option<Json<Search>>) {}
async fn text(_text: String) {}
async fn bytes(_bytes: Bytes) {}

async fn multipart(mut parts: Multipart) -> StatusCode {
    while let Ok(Some(part)) = parts.next_field().await {
        if part.name() == Some("picture") && part.file_name().is_some() {
            return StatusCode::OK;
        }
    }
    StatusCode::BAD_REQUEST
}

async fn header(headers: HeaderMap) -> Result<(), StatusCode> {
    headers.get("x-region").ok_or(StatusCode::BAD_REQUEST)?;
    Ok(())
}

async fn cookie(jar: CookieJar) -> Result<(), StatusCode> {
    jar.get("theme").ok_or(StatusCode::BAD_REQUEST)?;
    Ok(())
}
