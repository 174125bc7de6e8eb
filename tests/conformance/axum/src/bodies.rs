//! serde's attributes and forms, in JSON bodies.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::num::NonZeroU8;

use axum::routing::post;
use axum::{Json, Router};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_repr::Deserialize_repr;

pub fn router() -> Router {
    Router::new()
        .route("/renamed", post(renamed))
        .route("/aliased", post(aliased))
        .route("/defaulted", post(defaulted))
        .route("/flattened", post(flattened))
        .route("/transparent", post(transparent))
        .route("/unit-variants", post(unit_variants))
        .route("/other-variant", post(other_variant))
        .route("/numbered", post(numbered))
        .route("/externally-tagged", post(externally_tagged))
        .route("/internally-tagged", post(internally_tagged))
        .route("/adjacently-tagged", post(adjacently_tagged))
        .route("/untagged", post(untagged))
        .route("/custom-deserializer", post(custom_deserializer))
        .route("/required-option", post(required_option))
        .route("/collections", post(collections))
        .route("/scalars", post(scalars))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[expect(non_snake_case, reason = "serde keeps these capitals")]
struct Renamed {
    raw_HTML: String,
    line_2: u8,
    #[serde(rename(deserialize = "in", serialize = "out"))]
    way: u8,
    r#type: bool,
}

async fn renamed(Json(_body): Json<Renamed>) {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Aliased {
    #[serde(alias = "colour")]
    color: String,
}

async fn aliased(Json(_body): Json<Aliased>) {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Defaulted {
    word: String,
    #[serde(default)]
    count: u8,
    #[serde(skip)]
    cached: u8,
}

async fn defaulted(Json(_body): Json<Defaulted>) {}

#[derive(Deserialize)]
struct Point {
    x: i8,
    y: i8,
}

#[derive(Deserialize)]
struct Flattened {
    word: String,
    #[serde(flatten)]
    point: Point,
}

async fn flattened(Json(_body): Json<Flattened>) {}

#[derive(Deserialize)]
#[serde(transparent)]
struct Metres {
    value: u16,
}

#[derive(Deserialize)]
struct Grams(u16);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Transparent {
    length: Metres,
    weight: Grams,
}

async fn transparent(Json(_body): Json<Transparent>) {}

#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE")]
enum Protocol {
    HTTPOnly,
    PlainText,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UnitVariants {
    protocol: Protocol,
}

async fn unit_variants(Json(_body): Json<UnitVariants>) {}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Fruit {
    Apple,
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OtherVariant {
    fruit: Fruit,
}

async fn other_variant(Json(_body): Json<OtherVariant>) {}

#[derive(Deserialize_repr)]
#[repr(u8)]
enum Level {
    Low = 10,
    High = 20,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Numbered {
    level: Level,
}

async fn numbered(Json(_body): Json<Numbered>) {}

#[derive(Deserialize)]
enum ExternallyTagged {
    Circle { radius: u8 },
    Square(u8),
}

async fn externally_tagged(Json(_body): Json<ExternallyTagged>) {}

#[derive(Deserialize)]
#[serde(
    tag = "shape",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
enum InternallyTagged {
    RoundedBox { corner_radius: u8 },
    Dot,
}

async fn internally_tagged(Json(_body): Json<InternallyTagged>) {}

#[derive(Deserialize)]
#[serde(tag = "shape", content = "size")]
enum AdjacentlyTagged {
    Circle { radius: u8 },
    Square(u8),
}

async fn adjacently_tagged(Json(_body): Json<AdjacentlyTagged>) {}

#[derive(Deserialize)]
#[serde(untagged)]
enum Width {
    Pixels(u16),
    Keyword(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Untagged {
    width: Width,
}

async fn untagged(Json(_body): Json<Untagged>) {}

fn even<'de, D: Deserializer<'de>>(input: D) -> Result<u8, D::Error> {
    let number = u8::deserialize(input)?;
    (number % 2 == 0)
        .then_some(number)
        .ok_or_else(|| D::Error::custom("odd"))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CustomDeserializer {
    word: String,
    #[serde(default, deserialize_with = "even")]
    sides: u8,
}

async fn custom_deserializer(Json(_body): Json<CustomDeserializer>) {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RequiredOption {
    word: String,
    #[serde(deserialize_with = "Option::deserialize")]
    count: Option<u8>,
}

async fn required_option(Json(_body): Json<RequiredOption>) {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Collections {
    pair: (u8, String),
    triple: [u8; 3],
    rows: Vec<Vec<u8>>,
    counts: BTreeMap<String, u8>,
    by_number: BTreeMap<u8, bool>,
}

async fn collections(Json(_body): Json<Collections>) {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scalars {
    letter: char,
    ratio: f32,
    wide: i128,
    positive: NonZeroU8,
    address: IpAddr,
    unique: uuid::Uuid,
}

async fn scalars(Json(_body): Json<Scalars>) {}
