//! The forms of the time types.

use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;

pub fn router() -> Router {
    Router::new()
        .route("/of-std", post(of_std))
        .route("/of-chrono", post(of_chrono))
        .route("/chrono-as-numbers", post(chrono_as_numbers))
        .route("/of-time", post(of_time))
        .route("/time-as-standards", post(time_as_standards))
        .route("/of-jiff", post(of_jiff))
}

#[derive(Deserialize)]
struct OfStd {
    wait: std::time::Duration,
    at: std::time::SystemTime,
}

async fn of_std(Json(_body): Json<OfStd>) {}

#[derive(Deserialize)]
struct OfChrono {
    at: chrono::DateTime<chrono::Utc>,
    local: chrono::NaiveDateTime,
    day: chrono::NaiveDate,
    hour: chrono::NaiveTime,
}

async fn of_chrono(Json(_body): Json<OfChrono>) {}

#[derive(Deserialize)]
struct ChronoAsNumbers {
    #[serde(with = "chrono::serde::ts_seconds")]
    from: chrono::DateTime<chrono::Utc>,
    #[serde(with = "chrono::serde::ts_milliseconds_option")]
    until: Option<chrono::DateTime<chrono::Utc>>,
}

async fn chrono_as_numbers(Json(_body): Json<ChronoAsNumbers>) {}

#[derive(Deserialize)]
struct OfTime {
    at: time::OffsetDateTime,
    local: time::PrimitiveDateTime,
    day: time::Date,
    hour: time::Time,
}

async fn of_time(Json(_body): Json<OfTime>) {}

#[derive(Deserialize)]
struct TimeAsStandards {
    #[serde(with = "time::serde::rfc3339")]
    from: time::OffsetDateTime,
    #[serde(with = "time::serde::rfc3339::option")]
    until: Option<time::OffsetDateTime>,
    #[serde(with = "time::serde::timestamp")]
    seen: time::OffsetDateTime,
}

async fn time_as_standards(Json(_body): Json<TimeAsStandards>) {}

#[derive(Deserialize)]
struct OfJiff {
    at: jiff::Timestamp,
    zoned: jiff::ZonedDateTime,
    day: jiff::civil::Date,
    span: jiff::Span,
    wait: jiff::SignedDuration,
}

async fn of_jiff(Json(_body): Json<OfJiff>) {}
