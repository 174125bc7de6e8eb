//! One handler for each thing that Rocket takes from a request, and each way to write a route.
#![expect(dead_code, reason = "a request conforms once it has been extracted")]

use std::path::PathBuf;

use rocket::form::{Form, Strict};
use rocket::fs::TempFile;
use rocket::http::{CookieJar, Status};
use rocket::serde::json::Json;
use rocket::{Config, FromForm, FromFormField, get, launch, post, routes};
use serde::Deserialize;

#[launch]
fn service() -> _ {
    let port = std::env::var("PORT").expect("PORT is set");
    let port: u16 = port.parse().expect("PORT is a port");
    rocket::custom(Config::figment().merge(("port", port)))
        .mount("/", routes![segments, tail, ignored, fixed_query, cookie])
        .mount("/query", routes![lenient, spread, nested, choice])
        .mount("/form", routes![defaults, strict, validated, take_upload])
        .mount("/data", routes![json, text, bytes])
}

#[get("/segments/<year>/<word>")]
fn segments(year: u16, word: &str) -> String {
    format!("{year} {word}")
}

#[get("/tail/<rest..>")]
fn tail(rest: PathBuf) -> String {
    rest.display().to_string()
}

#[get("/ignored/<_>")]
fn ignored() {}

#[get("/fixed?view=table&wide&<rows>")]
fn fixed_query(rows: u8) -> String {
    rows.to_string()
}

#[get("/cookie")]
fn cookie(jar: &CookieJar<'_>) -> Result<(), Status> {
    jar.get("theme").ok_or(Status::BadRequest)?;
    Ok(())
}

#[get("/lenient?<count>&<exact>&<sizes>")]
fn lenient(count: Option<u8>, exact: bool, sizes: Vec<u8>) -> String {
    format!("{count:?} {exact} {sizes:?}")
}

/// Each derive reads only its own attributes.
#[derive(FromForm, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Search {
    whole_word: String,
    #[field(name = "n")]
    count: u8,
}

#[get("/spread?<search..>")]
fn spread(search: Search) -> String {
    search.whole_word
}

#[get("/nested?<search>")]
fn nested(search: Search) -> String {
    search.whole_word
}

#[derive(Debug, FromFormField)]
enum Order {
    #[field(value = "up")]
    Ascending,
    Descending,
}

#[get("/choice?<order>")]
fn choice(order: Order) -> String {
    format!("{order:?}")
}

#[derive(FromForm)]
struct Defaults {
    #[field(default = 7)]
    count: u8,
    #[field(default = None)]
    confirmed: bool,
    exact: bool,
}

#[post("/defaults", data = "<_form>")]
fn defaults(_form: Form<Defaults>) {}

#[derive(FromForm)]
struct Flags {
    exact: bool,
    word: String,
}

#[post("/strict", data = "<_form>")]
fn strict(_form: Form<Strict<Flags>>) {}

#[derive(FromForm)]
struct Validated {
    #[field(validate = range(3..10))]
    count: u8,
    #[field(validate = len(2..=5))]
    word: String,
}

#[post("/validated", data = "<_form>")]
fn validated(_form: Form<Validated>) {}

#[derive(FromForm)]
struct Upload<'r> {
    caption: &'r str,
    picture: TempFile<'r>,
}

#[post("/upload", format = "multipart/form-data", data = "<_form>")]
fn take_upload(_form: Form<Upload<'_>>) {}

#[post("/json", format = "json", data = "<_search>")]
fn json(_search: Json<Search>) {}

#[post("/text", format = "text/csv", data = "<_text>")]
fn text(_text: &str) {}

#[post("/bytes", data = "<_bytes>")]
fn bytes(_bytes: Vec<u8>) {}
