//! The days on which waivers end.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::value::Datetime;

/// A day, written `2030-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(toml::value::Date);

/// Text that is no [`Date`].
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("expected a date, such as 2030-01-31")]
pub struct DateError;

impl Date {
    /// Today, in UTC.
    pub fn today() -> Self {
        Self::at(SystemTime::now())
    }

    /// The day of this time, in UTC.
    pub fn at(time: SystemTime) -> Self {
        let text = humantime::format_rfc3339_seconds(time).to_string();
        text.parse().expect("TOML's times are those of RFC 3339")
    }
}

impl FromStr for Date {
    type Err = DateError;

    fn from_str(text: &str) -> Result<Self, DateError> {
        let time = text.parse::<Datetime>().ok();
        time.and_then(|time| time.date).map(Self).ok_or(DateError)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// TOML has dates of its own, and people also put them in quotes.
impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let date = match toml::Value::deserialize(from)? {
            toml::Value::String(text) => text.parse(),
            toml::Value::Datetime(time) => time.date.map(Self).ok_or(DateError),
            _ => Err(DateError),
        };
        date.map_err(Error::custom)
    }
}
