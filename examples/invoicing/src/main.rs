//! Serves on loopback, at the port given as the argument.

use std::net::Ipv4Addr;

use invoicing::{Defect, app};

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let port = std::env::args()
        .nth(1)
        .map_or(3000, |port| port.parse().expect("expected a port"));
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    axum::serve(listener, app(Defect::from_env())).await
}
