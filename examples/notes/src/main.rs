//! Users sign up, and keep notes in notebooks. `cargo adversarial run` finds three faults here.

mod error;
mod notebooks;
mod notes;
mod users;

use std::env;
use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::Router;
use axum::routing::{get, post};
use rusqlite::Connection;
use tokio::net::TcpListener;
use tokio::sync::Mutex;

type Database = Arc<Mutex<Connection>>;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let port = env::var("PORT").map_or(Ok(3000), |port| port.parse())?;
    let connection = Connection::open(env::var("DATABASE").unwrap_or("notes.db".into()))?;
    connection.execute_batch(include_str!("schema.sql"))?;

    let app = Router::new()
        .route("/users", post(users::sign_up))
        .route("/sessions", post(users::sign_in))
        .route(
            "/notebooks",
            get(notebooks::list_notebooks).post(notebooks::create_notebook),
        )
        .route(
            "/notebooks/{notebook_id}",
            get(notebooks::get_notebook).delete(notebooks::delete_notebook),
        )
        .route(
            "/notebooks/{notebook_id}/notes",
            get(notes::list_notes).post(notes::create_note),
        )
        .route(
            "/notes/{note_id}",
            get(notes::get_note)
                .put(notes::update_note)
                .delete(notes::delete_note),
        )
        .with_state(Arc::new(Mutex::new(connection)));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!("listening on {}", listener.local_addr()?);
    Ok(axum::serve(listener, app).await?)
}
