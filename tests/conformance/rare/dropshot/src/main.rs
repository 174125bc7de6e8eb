//! One handler for each thing that dropshot takes from a request.
#![expect(dead_code, reason = "a request conforms once it has been extracted")]

use dropshot::{
    ApiDescription, ConfigDropshot, ConfigLogging, ConfigLoggingLevel, Header, HttpError,
    HttpResponseOk, Path, Query, RequestContext, ServerBuilder, TypedBody, UntypedBody, endpoint,
};
use schemars::JsonSchema;
use serde::Deserialize;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut api = ApiDescription::new();
    api.register(path)?;
    api.register(tail)?;
    api.register(query)?;
    api.register(header)?;
    api.register(json)?;
    api.register(form)?;
    api.register(bytes)?;
    let config = ConfigDropshot {
        bind_address: format!("127.0.0.1:{}", std::env::var("PORT")?).parse()?,
        ..ConfigDropshot::default()
    };
    let level = ConfigLoggingLevel::Error;
    let log = ConfigLogging::StderrTerminal { level }.to_logger("conformance")?;
    Ok(ServerBuilder::new(api, (), log)
        .config(config)
        .start()?
        .await?)
}

#[derive(Deserialize, JsonSchema)]
struct Segments {
    count: u8,
    word: String,
}

#[derive(Deserialize, JsonSchema)]
struct Tail {
    rest: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Region {
    #[serde(rename = "x-region")]
    region: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    word: String,
    count: u8,
    exact: Option<bool>,
}

#[endpoint { method = GET, path = "/path/{count}/{word}" }]
async fn path(
    _context: RequestContext<()>,
    _path: Path<Segments>,
) -> Result<HttpResponseOk<()>, HttpError> {
    Ok(HttpResponseOk(()))
}

#[endpoint { method = GET, path = "/tail/{rest:.*}", unpublished = true }]
async fn tail(
    _context: RequestContext<()>,
    _path: Path<Tail>,
) -> Result<HttpResponseOk<()>, HttpError> {
    Ok(HttpResponseOk(()))
}

#[endpoint { method = GET, path = "/query" }]
async fn query(
    _context: RequestContext<()>,
    _search: Query<Search>,
) -> Result<HttpResponseOk<()>, HttpError> {
    Ok(HttpResponseOk(()))
}

#[endpoint { method = GET, path = "/header" }]
async fn header(
    _context: RequestContext<()>,
    _region: Header<Region>,
) -> Result<HttpResponseOk<()>, HttpError> {
    Ok(HttpResponseOk(()))
}

#[endpoint { method = POST, path = "/json" }]
async fn json(
    _context: RequestContext<()>,
    _search: TypedBody<Search>,
) -> Result<HttpResponseOk<()>, HttpError> {
    Ok(HttpResponseOk(()))
}

#[endpoint { method = POST, path = "/form", content_type = "application/x-www-form-urlencoded" }]
async fn form(
    _context: RequestContext<()>,
    _search: TypedBody<Search>,
) -> Result<HttpResponseOk<()>, HttpError> {
    Ok(HttpResponseOk(()))
}

#[endpoint { method = PUT, path = "/bytes" }]
async fn bytes(
    _context: RequestContext<()>,
    _bytes: UntypedBody,
) -> Result<HttpResponseOk<()>, HttpError> {
    Ok(HttpResponseOk(()))
}
