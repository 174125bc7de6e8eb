//! Who is calling.

use axum::extract::FromRequestParts;
use axum::http::{header, request::Parts};

use crate::error::{Error, Result};
use crate::{App, Defect};

pub type User = &'static str;

pub struct AuthUser(pub User);

impl FromRequestParts<App> for AuthUser {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        match parts
            .headers
            .get(header::AUTHORIZATION)
            .map(|value| value.as_bytes())
        {
            Some(b"Bearer alice-token") => Ok(Self("alice")),
            Some(b"Bearer bob-token") => Ok(Self("bob")),
            Some(b"Bearer admin-token") => Ok(Self("admin")),
            Some(_) if app.has(Defect::AnyToken) => Ok(Self("alice")),
            _ => Err(Error::Unauthorized),
        }
    }
}

pub struct AdminUser;

impl FromRequestParts<App> for AdminUser {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let AuthUser(user) = AuthUser::from_request_parts(parts, app).await?;
        if user != "admin" && !app.has(Defect::RevenueForAnyone) {
            return Err(Error::Forbidden);
        }
        Ok(Self)
    }
}
