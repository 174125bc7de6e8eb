//! One handler for each thing that the libraries beside a framework change about a request.
#![expect(dead_code, reason = "a request conforms once it has been extracted")]

mod with_garde;
mod with_validator;

use std::time::Duration;

use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_qs::axum::{QsForm, QsQuery};
use serde_with::base64::Base64;
use serde_with::formats::CommaSeparator;
use serde_with::hex::Hex;
use serde_with::{DefaultOnError, DisplayFromStr, DurationSeconds, StringWithSeparator, serde_as};
use tokio::net::TcpListener;

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let app = Router::new()
        .nest("/garde", with_garde::router())
        .nest("/validator", with_validator::router())
        .route("/brackets", get(bracket_query).post(bracket_form))
        .route("/adapted", post(adapted));
    let port = std::env::var("PORT").expect("PORT is set");
    axum::serve(TcpListener::bind(format!("127.0.0.1:{port}")).await?, app).await
}

#[derive(Deserialize)]
struct Point {
    x: i8,
    y: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shape {
    sizes: Vec<u8>,
    centre: Point,
    corners: Vec<Point>,
}

async fn bracket_query(_shape: QsQuery<Shape>) {}
async fn bracket_form(_shape: QsForm<Shape>) {}

#[serde_as]
#[derive(Deserialize)]
struct Adapted {
    #[serde_as(as = "DisplayFromStr")]
    count: u8,
    #[serde_as(as = "Option<DisplayFromStr>")]
    exact: Option<bool>,
    #[serde_as(as = "StringWithSeparator<CommaSeparator, u8>")]
    sizes: Vec<u8>,
    #[serde_as(as = "DurationSeconds<u64>")]
    wait: Duration,
    #[serde_as(as = "Base64")]
    picture: Vec<u8>,
    #[serde_as(as = "Hex")]
    digest: Vec<u8>,
    #[serde_as(as = "DefaultOnError")]
    forgiving: u8,
}

async fn adapted(Json(_body): Json<Adapted>) {}
