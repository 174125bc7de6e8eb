//! The ways in which a request is refused.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

pub type Result<T> = std::result::Result<T, Error>;

pub enum Error {
    Unauthorized,
    Forbidden,
    NotFound,
    Conflict(&'static str),
    Invalid(&'static str),
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        match self {
            Self::Unauthorized => (StatusCode::UNAUTHORIZED, "who are you?"),
            Self::Forbidden => (StatusCode::FORBIDDEN, "not for you"),
            Self::NotFound => (StatusCode::NOT_FOUND, "not found"),
            Self::Conflict(why) => (StatusCode::CONFLICT, why),
            Self::Invalid(why) => (StatusCode::UNPROCESSABLE_ENTITY, why),
        }
        .into_response()
    }
}
