//! Who is calling.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};

use crate::store::Store;

/// The holder of a bearer token.
pub struct CurrentUser {
    org_id: u64,
}

impl CurrentUser {
    /// Another organisation is answered like one that does not exist.
    pub fn belongs_to(&self, org_id: u64) -> Result<(), StatusCode> {
        if self.org_id == org_id {
            Ok(())
        } else {
            Err(StatusCode::NOT_FOUND)
        }
    }
}

impl FromRequestParts<Store> for CurrentUser {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, store: &Store) -> Result<Self, StatusCode> {
        let credentials = parts.headers.get(header::AUTHORIZATION);
        let token = credentials.and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        let org_id = token.and_then(|token| store.org_of(token));
        org_id
            .map(|org_id| Self { org_id })
            .ok_or(StatusCode::UNAUTHORIZED)
    }
}
