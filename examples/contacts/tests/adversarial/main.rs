//! Runs each function that takes a `Case`, and lists the open cases.

#[path = "../common/mod.rs"]
mod common;

use adversarial_runtime::{Case, Harness, adversarial_case};
use common::Client;
use serde_json::Value;

/// One trial for each handler of this crate, also for those that are added later.
#[adversarial_case("contacts::*/-/anonymous")]
async fn needs_a_token(case: Case) {
    let mut client = Client::new();
    client.token = None;
    let route = format!("{} {}", case.method(), case.path(|_| 1));
    assert_eq!(client.send(&route, Value::Null).await.0, 401);
}

fn main() {
    Harness::new()
        .runtime(|trial| tokio::runtime::Runtime::new().unwrap().block_on(trial))
        .run();
}
