//! Makes values from other values: distinct ones from a sample, and false ones from real ones.

use std::fmt;

use adversarial_exchange::{Request, as_text, escape};
use percent_encoding::percent_decode_str;
use serde_json::Value;

/// How many letters of a text may spell a serial.
const STAMP: usize = 4;

/// How many serials [`stamped`] can tell apart.
pub const SERIALS: usize = 26_usize.pow(STAMP as u32);

/// A sample with its last `1` raised by `by`, at the same length as far as it has room.
pub fn counted_up(text: &str, by: usize) -> String {
    let Some((mut start, end)) = text.rsplit_once('1') else {
        return text.to_owned();
    };
    let number = (by + 1).to_string();
    for _ in 1..number.len() {
        start = start
            .strip_suffix(|c: char| c.is_ascii_alphanumeric())
            .unwrap_or(start);
    }
    [start, &number, end].concat()
}

/// A sample of the same length and form that holds a serial, since trials that share a service
/// must not send each other's names.
pub fn stamped(text: &str, serial: usize) -> String {
    let digits = format!("{:06}", serial % SERIALS);
    let is_hex = text
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    match text.get(digits.len()..) {
        Some(rest) if is_hex && serial > 0 && !text[..digits.len()].contains('-') => digits + rest,
        _ if is_hex => text.to_owned(),
        _ => spelled(text, serial),
    }
}

/// A text with a serial spelled in its first run of small letters, or that of a URL's host.
pub fn spelled(text: &str, serial: usize) -> String {
    let after_scheme = text
        .get(..16)
        .unwrap_or(text)
        .find("://")
        .map_or(0, |at| at + 3);
    let start = text[after_scheme..].find(|c: char| c.is_ascii_lowercase());
    let Some(start) = start
        .filter(|_| serial > 0)
        .map(|start| start + after_scheme)
    else {
        return text.to_owned();
    };
    let room = text[start..]
        .bytes()
        .take(STAMP)
        .take_while(u8::is_ascii_lowercase)
        .count();
    let letter = |place: usize| char::from(b'a' + (serial / 26_usize.pow(place as u32) % 26) as u8);
    let letters = String::from_iter((0..room).map(letter));
    [&text[..start], &letters, &text[start + room..]].concat()
}

/// How many characters at the end of a real value are changed to make a false one.
const CHANGED: usize = 8;

/// Each of the last letters and digits becomes the next, and hex stays hex.
fn with_other_end(text: &str) -> String {
    let (kept, end) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(CHANGED)));
    let next = |c| match c {
        '9' => '0',
        'f' | 'z' => 'a',
        'F' | 'Z' => 'A',
        _ if char::is_ascii_alphanumeric(&c) => char::from(c as u8 + 1),
        _ => c,
    };
    kept.chars().chain(end.chars().map(next)).collect()
}

/// An id of the same form that names nothing.
pub fn unused_like(id: &Value) -> Value {
    /// Within the range of a database's 32-bit key.
    const NUMBER: u32 = 2_000_000_000;
    match id {
        Value::String(text) if text.parse::<u64>().is_ok() => NUMBER.to_string().into(),
        // The domain of an address and the ending of a file are part of its form.
        Value::String(text) => {
            let (name, rest) =
                text.split_at(text.find('@').or(text.rfind('.')).unwrap_or(text.len()));
            (with_other_end(name) + rest).into()
        }
        _ => NUMBER.into(),
    }
}

/// Credentials of the same form that were never issued. Only their ends differ, so that a token
/// keeps its header and loses its signature.
pub fn forge(credentials: &[(String, String)]) -> Vec<(String, String)> {
    let forge_one = |whole: &str| {
        let secret = whole
            .trim_end_matches('=')
            .rsplit([' ', '='])
            .next()
            .unwrap_or_default();
        // The neighbour of a short id may well be another user's.
        match secret.len() < CHANGED {
            true => format!("{whole}{}", "0".repeat(CHANGED)),
            false => with_other_end(whole),
        }
    };
    let forge_all = |value: &str| Vec::from_iter(value.split("; ").map(forge_one)).join("; ");
    credentials
        .iter()
        .map(|(name, value)| (name.clone(), forge_all(value)))
        .collect()
}

/// The id at the end of a URL.
pub fn last_segment(url: &str) -> Option<Value> {
    let request = Request::new("GET", url);
    let segment = request
        .path()
        .rsplit('/')
        .find(|segment| !segment.is_empty())?;
    let segment = percent_decode_str(segment).decode_utf8_lossy();
    Some(
        segment
            .parse::<u64>()
            .map_or_else(|_| segment.into(), Value::from),
    )
}

/// An id or another value. `{}` writes it for a URL or a form, and `{:#}` as JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Given(pub Value);

impl Given {
    /// The value itself.
    pub fn json(&self) -> Value {
        self.0.clone()
    }

    /// The id at the end of this URL.
    pub fn last_segment(&self) -> Self {
        Self(last_segment(&as_text(&self.0)).unwrap_or_default())
    }

    /// An id of the same form that names nothing.
    pub fn unused(&self) -> Self {
        Self(unused_like(&self.0))
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if f.alternate() {
            self.0.to_string()
        } else {
            escape(&self.0)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;

    #[test]
    fn stamps_differ_and_keep_length_and_form() {
        let stamps =
            BTreeSet::from_iter((0..3000).map(|serial| stamped("user1@example.invalid", serial)));
        assert_eq!(stamps.len(), 3000);
        assert!(
            stamps
                .iter()
                .all(|stamp| stamp.len() == 21 && stamp.ends_with("1@example.invalid"))
        );
        assert_eq!(
            stamped("https://example.invalid/1", 27),
            "https://bbaaple.invalid/1"
        );
        assert_eq!(
            [stamped("é1", 5), stamped("00000000-01", 5), spelled("a", 5)],
            ["é1", "00000500-01", "f"]
        );
    }

    #[test]
    fn an_unused_id_has_the_form_of_the_real_one() {
        let unused = [
            json!(7),
            json!("7"),
            json!("cat.txt"),
            json!("0123abcd-09ff"),
        ]
        .map(|id| unused_like(&id));
        assert_eq!(
            unused,
            [
                json!(2_000_000_000),
                json!("2000000000"),
                json!("dbu.txt"),
                json!("0123acde-10aa")
            ]
        );
    }
}
