//! One handler for each thing that axum, axum-extra and serde take from a request.
#![expect(dead_code, reason = "a request conforms once it has been extracted")]

mod bodies;
mod extractors;
mod routes;
mod times;

use axum::Router;
use tokio::net::TcpListener;

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let app = Router::new()
        .without_v07_checks()
        .merge(routes::router())
        .nest("/extractors", extractors::router())
        .nest("/bodies", bodies::router())
        .nest("/times", times::router());
    let port = std::env::var("PORT").expect("PORT is set");
    axum::serve(TcpListener::bind(format!("127.0.0.1:{port}")).await?, app).await
}
