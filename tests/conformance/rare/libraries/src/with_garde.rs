//! The rules of garde.

use axum::routing::post;
use axum::{Json, Router};
use axum_valid::Garde;
use garde::Validate;
use serde::Deserialize;

pub fn router() -> Router {
    Router::new()
        .route("/length-modes", post(length_modes))
        .route("/bounds", post(bounds))
        .route("/alphabets", post(alphabets))
        .route("/address", post(address))
        .route("/inner", post(inner))
        .route("/repeated", post(repeated))
        .route("/dive", post(dive))
}

#[derive(Deserialize, Validate)]
struct LengthModes {
    #[garde(length(min = 2, max = 5))]
    bytes: String,
    #[garde(length(chars, max = 5))]
    letters: String,
}

async fn length_modes(_body: Garde<Json<LengthModes>>) {}

#[derive(Deserialize, Validate)]
struct Bounds {
    #[garde(range(min = -4, max = 4))]
    count: i8,
    #[garde(range(equal = 2))]
    version: u8,
}

async fn bounds(_body: Garde<Json<Bounds>>) {}

#[derive(Deserialize, Validate)]
struct Alphabets {
    #[garde(ascii, length(max = 9))]
    plain: String,
    #[garde(alphanumeric)]
    word: String,
    #[garde(prefix("v"), suffix("!"))]
    label: String,
    #[garde(pattern("^[0-7]+$"), length(max = 4))]
    mode: String,
}

async fn alphabets(_body: Garde<Json<Alphabets>>) {}

#[derive(Deserialize, Validate)]
struct Address {
    #[garde(email, length(max = 200))]
    email: String,
}

async fn address(_body: Garde<Json<Address>>) {}

#[derive(Deserialize, Validate)]
struct Inner {
    #[garde(inner(length(max = 2), inner(length(max = 7))))]
    words: Option<Vec<String>>,
}

async fn inner(_body: Garde<Json<Inner>>) {}

#[derive(Deserialize, Validate)]
struct Repeated {
    #[garde(length(max = 9))]
    word: String,
    #[garde(matches(word))]
    again: String,
}

async fn repeated(_body: Garde<Json<Repeated>>) {}

#[derive(Deserialize, Validate)]
struct Dive {
    #[garde(dive)]
    checked: Bounds,
    #[garde(skip)]
    unchecked: Bounds,
}

async fn dive(_body: Garde<Json<Dive>>) {}
