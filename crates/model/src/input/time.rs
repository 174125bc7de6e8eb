//! Dates, times and durations, in each spelling.

use serde_json::{Value, json};

use crate::operation::{Spelling, TimeForm};

/// A time, by the parts that the spellings need.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    year: u16,
    is_last_day: bool,
    day: u64,
    clock: [u64; 3],
    offset_hours: u8,
    unix_seconds: u64,
    /// What it stands for as a duration, in seconds.
    length: u64,
}

impl Moment {
    /// The last second that four digits of a year can hold.
    pub const EXTREME: Self = Self {
        year: 9999,
        is_last_day: true,
        day: 31,
        clock: [23, 59, 59],
        offset_hours: 0,
        unix_seconds: 253_402_300_799,
        length: u64::MAX,
    };

    /// An instant that lies in another year in UTC.
    pub const NON_UTC: Self = Self {
        clock: [0, 30, 0],
        offset_hours: 14,
        ..Self::nth(0)
    };

    /// Noon on a day in January 2040.
    pub const fn nth(nth: usize) -> Self {
        const FIRST_NOON: u64 = 2_209_032_000;
        let days = (nth % 28) as u64;
        Self {
            year: 2040,
            is_last_day: false,
            day: days + 1,
            clock: [12, 0, 0],
            offset_hours: 0,
            unix_seconds: FIRST_NOON + days * 86_400,
            length: nth as u64 + 1,
        }
    }

    pub fn written(self, form: TimeForm, spelling: Spelling) -> Value {
        let Self {
            year,
            day,
            offset_hours: offset,
            clock: [hour, minute, second],
            ..
        } = self;
        let (month, month_name, ordinal) = match self.is_last_day {
            true => (12, "Dec", 365),
            false => (1, "Jan", day),
        };
        let date = format!("{year}-{month:02}-{day:02}");
        let clock = format!("{hour:02}:{minute:02}:{second:02}");
        match (form, spelling) {
            (TimeForm::Duration, _) => self.as_duration(spelling),
            (_, Spelling::Count(per_second)) => count(self.unix_seconds, per_second),
            (_, Spelling::SystemTime) => {
                json!({ "secs_since_epoch": self.unix_seconds, "nanos_since_epoch": 0 })
            }
            (TimeForm::Date, Spelling::Tuple) => json!([year, ordinal]),
            (TimeForm::Date, _) => date.into(),
            (TimeForm::Clock, Spelling::Tuple) => json!([hour, minute, second, 0]),
            (TimeForm::Clock, _) if self.is_last_day => format!("{clock}.999999999").into(),
            (TimeForm::Clock, Spelling::Spaced) => format!("{hour}:{day:02}:00.0").into(),
            (TimeForm::Clock, _) => format!("{hour}:{day:02}:00").into(),
            (TimeForm::Local, Spelling::Tuple) => json!([year, ordinal, hour, minute, second, 0]),
            (TimeForm::Local, Spelling::Spaced) => format!("{date} {clock}.0").into(),
            (TimeForm::Local, _) => format!("{date}T{clock}").into(),
            (_, Spelling::Tuple) => json!([year, ordinal, hour, minute, second, 0, offset, 0, 0]),
            (_, Spelling::Spaced) => format!("{date} {clock}.0 +{offset:02}:00:00").into(),
            (_, Spelling::Rfc2822) => {
                format!("{day:02} {month_name} {year} {clock} +{offset:02}00").into()
            }
            (_, Spelling::Zoned) if offset == 0 => format!("{date}T{clock}+00:00[UTC]").into(),
            (_, Spelling::Zoned) => format!("{date}T{clock}+{offset}:00[+{offset}:00]").into(),
            _ if offset == 0 => format!("{date}T{clock}Z").into(),
            _ => format!("{date}T{clock}+{offset}:00").into(),
        }
    }

    fn as_duration(self, spelling: Spelling) -> Value {
        let signed = self.length.min(i64::MAX as u64);
        match spelling {
            Spelling::Count(per_second) => count(self.length, per_second),
            Spelling::Spaced => format!("{signed}.000000000").into(),
            Spelling::Tuple => json!([signed, 0]),
            Spelling::Iso8601 => format!("PT{signed}S").into(),
            Spelling::WithUnit => format!("{signed}s").into(),
            _ => json!({ "secs": self.length, "nanos": 0 }),
        }
    }
}

fn count(seconds: u64, per_second: u32) -> Value {
    let count = seconds.saturating_mul(per_second.into());
    count.min(i64::MAX as u64).into()
}
