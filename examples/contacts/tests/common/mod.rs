//! A client for the service, in process.

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::Request;
use contacts::{Store, app};
use serde_json::Value;
use tower::ServiceExt;

/// A user of organisation 1, on a service of its own.
pub struct Client {
    app: Router,
    pub token: Option<&'static str>,
}

impl Client {
    /// Organisation 1 has the contacts 1 to 500, and organisation 2 has contact 501.
    pub fn new() -> Self {
        let store = Store::default();
        store.add_user("first-token", 1);
        for number in 1..=500 {
            store.add_contact(1, &format!("Contact {number}"));
        }
        store.add_contact(2, "Someone else's contact");
        Self {
            app: app(store),
            token: Some("first-token"),
        }
    }

    /// Sends a request such as `GET /path`, and gives the status and the body of the answer.
    pub async fn send(&self, route: &str, body: Value) -> (u16, Value) {
        let (method, path) = route.split_once(' ').unwrap();
        let mut request = Request::builder().method(method).uri(path);
        if let Some(token) = self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request = request
            .header("content-type", "application/json")
            .body(Body::from(body.to_string()));
        let response = self.app.clone().oneshot(request.unwrap()).await.unwrap();
        let status = response.status().as_u16();
        let body = to_bytes(response.into_body(), usize::MAX).await.unwrap();
        (status, serde_json::from_slice(&body).unwrap_or_default())
    }
}
