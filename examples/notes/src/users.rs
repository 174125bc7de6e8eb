//! Signing up, signing in, and knowing who calls.

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::{StatusCode, header, request::Parts};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use crate::Database;
use crate::error::{Error, Result};

#[derive(Deserialize)]
pub struct Credentials {
    username: String,
    password: String,
}

#[derive(Serialize)]
pub struct Session {
    token: String,
}

pub async fn sign_up(
    State(database): State<Database>,
    Json(user): Json<Credentials>,
) -> Result<StatusCode> {
    if user.username.trim().is_empty() || user.password.len() < 8 {
        return Err(Error::Invalid("give a username, and a longer password"));
    }
    let hash = password_auth::generate_hash(&user.password);
    let added = database.lock().await.execute(
        "INSERT OR IGNORE INTO users (username, password_hash) VALUES (?, ?)",
        [user.username, hash],
    )?;
    match added {
        0 => Err(Error::Taken),
        _ => Ok(StatusCode::CREATED),
    }
}

pub async fn sign_in(
    State(database): State<Database>,
    Json(user): Json<Credentials>,
) -> Result<Json<Session>> {
    let found = database.lock().await.query_row(
        "SELECT id, password_hash FROM users WHERE username = ?",
        [user.username],
        |row| <(i64, String)>::try_from(row),
    );
    let (id, hash) = found.optional()?.ok_or(Error::Unauthorized)?;
    password_auth::verify_password(user.password, &hash).map_err(|_| Error::Unauthorized)?;
    let token = database.lock().await.query_row(
        "INSERT INTO sessions (user_id) VALUES (?) RETURNING token",
        [id],
        |row| row.get(0),
    )?;
    Ok(Json(Session { token }))
}

/// The user whose token came with the request.
pub struct CurrentUser {
    pub id: i64,
}

impl FromRequestParts<Database> for CurrentUser {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, database: &Database) -> Result<Self> {
        let token = (parts.headers.get(header::AUTHORIZATION))
            .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
            .ok_or(Error::Unauthorized)?;
        let found = database.lock().await.query_row(
            "SELECT user_id FROM sessions WHERE token = ?",
            [token],
            |row| row.get(0),
        );
        let id = found.optional()?.ok_or(Error::Unauthorized)?;
        Ok(Self { id })
    }
}
