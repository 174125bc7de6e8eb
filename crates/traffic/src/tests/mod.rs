//! Traffic to a small service, written as one line for each exchange.

mod adoption;
mod shown;

use std::sync::LazyLock;

use adversarial_core::assessment::Assessment;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::{config::Config, workspace::Workspace};
use adversarial_exchange::{Exchange, Request, Response};

const SERVICE: &str = r#"
use axum::{Form, Json, Router, extract::{Path, Query}, routing::{get, post}};
use vendor::CurrentUser;

fn app() -> Router {
    Router::new()
        .route("/notes", get(list_notes).post(create_note))
        .route("/notes/{id}", get(get_note).delete(delete_note))
        .route("/payments", post(pay))
        .route("/login", post(login))
}

struct Page { limit: Option<i64> }
#[serde(rename_all = "camelCase")]
struct NewNote {
    #[serde(alias = "heading")] #[validate(length(max = 40))] title: String,
    tags: Vec<String>,
    is_pinned: Option<bool>,
    #[serde(alias = "refs")] links: Option<Vec<Link>>,
}
struct Link { weight: i32 }
struct Payment { amount: i64, idempotency_key: String }
struct Login { name: String, password: String }

async fn list_notes(_: CurrentUser, Query(page): Query<Page>) {}
async fn create_note(_: CurrentUser, Json(note): Json<NewNote>) {}
async fn get_note(_: CurrentUser, Path(id): Path<u64>) {}
async fn delete_note(_: CurrentUser, Path(id): Path<u64>) {}
async fn pay(_: CurrentUser, Json(payment): Json<Payment>) {}
async fn login(Form(login): Form<Login>) {}
"#;

static NOTES: LazyLock<Assessment> = LazyLock::new(|| assessed(SERVICE));

pub fn assessed(source: &str) -> Assessment {
    Analysis::of(
        Workspace::from_text(source),
        Config::default(),
        Options::default(),
    )
    .assessment
}

/// Reads `STATUS[>LOCATION] CALLER METHOD URL [BODY]`, where the caller `-` has no credentials.
fn exchange(line: &str) -> Exchange {
    let mut words = line.splitn(5, ' ');
    let [answer, caller, method, url, body] = [(); 5].map(|()| words.next().unwrap_or_default());
    let media_type = if body.starts_with('{') {
        "json"
    } else {
        "x-www-form-urlencoded"
    };
    let mut request = Request::new(method, url).with_body(body);
    request
        .headers
        .append("content-type", format!("application/{media_type}"));
    if caller != "-" {
        request.headers.append("authorization", caller);
    }
    let (status, location) = answer.split_once('>').unwrap_or((answer, ""));
    let mut response = Response::new(status.parse().unwrap());
    response.headers.append("location", location);
    Exchange {
        request,
        response: Some(response),
    }
}
