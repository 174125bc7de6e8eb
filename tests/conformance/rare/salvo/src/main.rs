//! One handler for each thing that salvo takes from a request, and each way to write a route.
#![expect(dead_code, reason = "a request conforms once it has been extracted")]

use salvo::oapi::extract::{FormBody, HeaderParam, JsonBody, PathParam, QueryParam};
use salvo::prelude::*;
use serde::Deserialize;

#[tokio::main]
async fn main() {
    let bodies = Router::with_path("bodies")
        .push(Router::with_path("json").post(json))
        .push(Router::with_path("form").put(form))
        .push(Router::with_path("parsed").post(parsed_json));
    let router = Router::new()
        .push(Router::with_path("params/{year}").get(params))
        .push(Router::with_path("read/{year:num}").get(read_from_request))
        .push(Router::new().path("tail/{**rest}").get(tail))
        .push(Router::with_path("sources/{year}").post(extractible))
        .push(bodies);
    let port = std::env::var("PORT").expect("PORT is set");
    let listener = TcpListener::new(format!("127.0.0.1:{port}"));
    Server::new(listener.bind().await).serve(router).await;
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    word: String,
    count: u8,
    exact: Option<bool>,
}

#[handler]
async fn params(
    year: PathParam<u16>,
    count: QueryParam<u8, true>,
    exact: QueryParam<bool, false>,
    region: HeaderParam<String, true>,
) -> String {
    format!("{year} {count} {exact:?} {region}")
}

#[handler]
async fn read_from_request(request: &mut Request) -> Result<&'static str, StatusError> {
    request
        .param::<u16>("year")
        .ok_or_else(StatusError::bad_request)?;
    request
        .query::<u8>("count")
        .ok_or_else(StatusError::bad_request)?;
    Ok("")
}

#[handler]
async fn tail() -> &'static str {
    ""
}

#[handler]
async fn json(_search: JsonBody<Search>) -> &'static str {
    ""
}

#[handler]
async fn form(_search: FormBody<Search>) -> &'static str {
    ""
}

#[handler]
async fn parsed_json(request: &mut Request) -> Result<&'static str, StatusError> {
    request
        .parse_json::<Search>()
        .await
        .map_err(|_| StatusError::bad_request())?;
    Ok("")
}

#[derive(Deserialize, Extractible)]
#[salvo(extract(default_source(from = "body")))]
struct Sources {
    #[salvo(extract(source(from = "param")))]
    year: u16,
    #[salvo(extract(source(from = "query")))]
    count: u8,
    word: String,
}

#[handler]
async fn extractible(_sources: Sources) -> &'static str {
    ""
}
