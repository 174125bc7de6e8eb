//! The ways to write a route.

use axum::Router;
use axum::extract::Path;
use axum::routing::{MethodFilter, any, get, on, post};
use axum_extra::routing::{Resource, RouterExt, TypedPath};
use serde::Deserialize;

const ABOUT: &str = "/about";

trait Mounted {
    const PATH: &str;
}

struct Status;

impl Mounted for Status {
    const PATH: &str = "/status";
}

pub fn router() -> Router {
    let shelves = Resource::named("shelves").index(resource_index);
    Router::new()
        .without_v07_checks()
        .route(ABOUT, get(path_from_constant))
        .route(Status::PATH, get(path_from_trait))
        .route("/tasks/:purge", post(literal_colon))
        .route("/slash/", get(trailing_slash))
        .route("/tail/{*rest}", get(tail))
        .route("/any", any(any_method))
        .route("/filter", on(MethodFilter::PUT, method_filter))
        .nest("/store", shelves.show(resource_show).into())
        .nest("/nested/{year}", Router::new().route("/", get(in_prefix)))
        .typed_get(typed)
}

async fn path_from_constant() {}
async fn path_from_trait() {}
async fn literal_colon() {}
async fn trailing_slash() {}
async fn tail(Path(_rest): Path<String>) {}
async fn any_method() {}
async fn method_filter() {}
async fn resource_index() {}
async fn resource_show(Path(_number): Path<u32>) {}
async fn in_prefix(Path(_year): Path<u16>) {}

#[derive(Deserialize, TypedPath)]
#[typed_path("/typed/{month}")]
struct Month {
    month: u8,
}

async fn typed(_month: Month) {}
