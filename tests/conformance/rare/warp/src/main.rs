//! One handler for each thing that warp's filters take from a request.
#![expect(dead_code, reason = "a request conforms once it has been extracted")]

use std::net::SocketAddr;

use serde::Deserialize;
use warp::path::Tail;
use warp::{Filter, Rejection, Reply};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address: SocketAddr = format!("127.0.0.1:{}", std::env::var("PORT")?).parse()?;
    warp::serve(reads().or(warp::path("bodies").and(writes())))
        .run(address)
        .await;
    Ok(())
}

fn reads() -> impl Filter<Extract = (impl Reply,), Error = Rejection> + Clone {
    let by_macro = warp::path!("macro" / u16 / String)
        .and(warp::get())
        .then(path_macro);
    let by_filters = warp::path("filters")
        .and(warp::path::param::<u8>())
        .and(warp::path::end())
        .and(warp::get())
        .then(path_filters);
    let with_tail = warp::path("tail")
        .and(warp::path::tail())
        .and(warp::get())
        .then(tail);
    let with_query = warp::path!("query")
        .and(warp::get())
        .and(warp::query::<Search>())
        .and_then(query);
    let with_headers = warp::path!("headers")
        .and(warp::get())
        .and(warp::header::<u8>("x-count"))
        .and(warp::header::optional::<String>("x-region"))
        .and(warp::header::exact("x-format", "brief"))
        .then(headers);
    let with_cookie = warp::path!("cookie")
        .and(warp::get())
        .and(warp::cookie::<String>("theme"))
        .then(cookie);
    by_macro
        .or(by_filters)
        .or(with_tail)
        .or(with_query)
        .or(with_headers)
        .or(with_cookie)
}

fn writes() -> impl Filter<Extract = (impl Reply,), Error = Rejection> + Clone {
    let with_json = warp::path!("json")
        .and(warp::post())
        .and(warp::body::content_length_limit(16 << 10))
        .and(warp::body::json())
        .then(json);
    let with_form = warp::path!("form")
        .and(warp::put())
        .and(warp::body::form())
        .then(form);
    with_json.or(with_form)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    word: String,
    count: u8,
    exact: Option<bool>,
}

async fn path_macro(_year: u16, _word: String) -> &'static str {
    ""
}
async fn path_filters(_count: u8) -> &'static str {
    ""
}
async fn tail(_rest: Tail) -> &'static str {
    ""
}
async fn query(_search: Search) -> Result<&'static str, Rejection> {
    Ok("")
}
async fn headers(_count: u8, _region: Option<String>) -> &'static str {
    ""
}
async fn cookie(_theme: String) -> &'static str {
    ""
}
async fn json(_search: Search) -> &'static str {
    ""
}
async fn form(_search: Search) -> &'static str {
    ""
}
