//! What a handler can fail with, and the answer that each failure gets.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

pub type Result<T> = std::result::Result<T, Error>;

pub enum Error {
    Invalid(&'static str),
    Unauthorized,
    NotFound,
    Taken,
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error {
            rusqlite::Error::QueryReturnedNoRows => Self::NotFound,
            other => Self::Database(other),
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        match self {
            Self::Invalid(reason) => (StatusCode::UNPROCESSABLE_ENTITY, reason),
            Self::Unauthorized => (StatusCode::UNAUTHORIZED, "sign in first"),
            Self::NotFound => (StatusCode::NOT_FOUND, "not found"),
            Self::Taken => (StatusCode::CONFLICT, "that username is taken"),
            Self::Database(error) => {
                eprintln!("database error: {error}");
                (StatusCode::INTERNAL_SERVER_ERROR, "something went wrong")
            }
        }
        .into_response()
    }
}
