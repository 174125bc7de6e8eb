//! poem-openapi, whose derives read `oai` attributes and none of serde's.
#![allow(
    unused_variables,
    reason = "an argument's name is its name on the wire"
)]

use poem_openapi::param::{Header, Path, Query};
use poem_openapi::payload::{Binary, Json, PlainText};
use poem_openapi::types::multipart::Upload;
use poem_openapi::{Enum, Multipart, Object, OpenApi, Union};
use serde::Deserialize;

#[derive(Enum, Deserialize)]
#[oai(rename_all = "kebab-case")]
enum Order {
    NewestFirst,
    OldestFirst,
}

#[derive(Object, Deserialize)]
#[oai(rename_all = "camelCase", deny_unknown_fields)]
#[serde(rename_all = "UPPERCASE")]
struct Filter {
    #[oai(validator(min_length = 2, max_length = 5, pattern = "^[x-z]+$"))]
    whole_word: String,
    #[oai(validator(minimum(value = "3"), maximum(value = "9", exclusive)))]
    count: u8,
    #[oai(default, validator(max_items = 2))]
    sizes: Vec<u8>,
    order: Order,
}

#[derive(Object)]
struct Circle {
    radius: u8,
}

#[derive(Union)]
#[oai(discriminator_name = "shape")]
enum Shape {
    Circle(Circle),
}

#[derive(Multipart)]
struct Parts {
    caption: String,
    picture: Upload,
}

pub struct Api;

#[OpenApi(prefix_path = "/v1")]
impl Api {
    #[oai(path = "/params/:year", method = "get")]
    async fn params(
        &self,
        year: Path<u16>,
        #[oai(name = "n", validator(maximum(value = "9")))] count: Query<u8>,
        #[oai(name = "X-Region")] region: Header<String>,
    ) {
    }

    /// poem-openapi panics if a list with commas is left out and has no default.
    #[oai(path = "/lists", method = "get")]
    async fn lists(
        &self,
        sizes: Query<Vec<u8>>,
        #[oai(explode = false, default)] rows: Query<Vec<u8>>,
    ) {
    }

    #[oai(path = "/object", method = "post")]
    async fn object(&self, filter: Json<Filter>) {}

    #[oai(path = "/union", method = "post")]
    async fn union(&self, shape: Json<Shape>) {}

    #[oai(path = "/text", method = "post")]
    async fn text(&self, text: PlainText<String>) {}

    #[oai(path = "/binary", method = "post")]
    async fn binary(&self, bytes: Binary<Vec<u8>>) {}

    #[oai(path = "/multipart", method = "post")]
    async fn multipart(&self, parts: Parts) {}
}
