//! The rules of validator.

use std::sync::LazyLock;

use axum::routing::post;
use axum::{Json, Router};
use axum_valid::Valid;
use regex::Regex;
use serde::Deserialize;
use validator::{Validate, ValidationError};

pub fn router() -> Router {
    Router::new()
        .route("/lengths", post(lengths))
        .route("/ranges", post(ranges))
        .route("/formats", post(formats))
        .route("/pattern", post(pattern))
        .route("/matching", post(matching))
        .route("/required", post(required))
        .route("/nested", post(nested))
        .route("/custom", post(custom))
}

#[derive(Deserialize, Validate)]
struct Lengths {
    #[validate(length(min = 2, max = 5))]
    word: String,
    #[validate(length(equal = 3))]
    code: String,
    #[validate(length(min = 1, max = 3))]
    sizes: Vec<u8>,
}

async fn lengths(_body: Valid<Json<Lengths>>) {}

#[derive(Deserialize, Validate)]
struct Ranges {
    #[validate(range(min = 3, max = 9))]
    count: u8,
    #[validate(range(exclusive_min = 0.0, exclusive_max = 1.0))]
    ratio: f64,
}

async fn ranges(_body: Valid<Json<Ranges>>) {}

#[derive(Deserialize, Validate)]
struct Formats {
    #[validate(email, length(max = 200))]
    email: String,
    #[validate(url)]
    homepage: String,
    #[validate(contains(pattern = "::"))]
    scoped: String,
}

async fn formats(_body: Valid<Json<Formats>>) {}

static POSTCODE: LazyLock<Regex> = LazyLock::new(|| Regex::new("^[A-Z]{2}[0-9]+$").unwrap());

#[derive(Deserialize, Validate)]
struct Pattern {
    #[validate(regex(path = *POSTCODE), length(max = 6))]
    postcode: String,
}

async fn pattern(_body: Valid<Json<Pattern>>) {}

#[derive(Deserialize, Validate)]
struct Matching {
    #[validate(length(min = 2, max = 9), must_match(other = "again"))]
    word: String,
    again: String,
}

async fn matching(_body: Valid<Json<Matching>>) {}

#[derive(Deserialize, Validate)]
struct Required {
    #[validate(required)]
    word: Option<String>,
}

async fn required(_body: Valid<Json<Required>>) {}

#[derive(Deserialize, Validate)]
struct Nested {
    #[validate(nested)]
    checked: Vec<Ranges>,
    unchecked: Ranges,
}

async fn nested(_body: Valid<Json<Nested>>) {}

fn short(word: &str) -> Result<(), ValidationError> {
    (word.len() < 20)
        .then_some(())
        .ok_or(ValidationError::new("long"))
}

#[derive(Deserialize, Validate)]
struct Custom {
    #[validate(length(max = 50), custom(function = "short"))]
    word: String,
}

async fn custom(_body: Valid<Json<Custom>>) {}
