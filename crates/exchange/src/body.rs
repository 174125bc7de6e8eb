//! The body of a request or response, and its form in JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

/// A body, or the start of one. In JSON a whole text body is a plain string.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Body {
    /// What was kept.
    pub bytes: Vec<u8>,
    /// Whether there was more.
    pub truncated: bool,
}

impl Body {
    /// Decodes a body from standard base64.
    pub fn from_base64(encoded: &str) -> Result<Self, String> {
        let decoded = BASE64_STANDARD.decode(encoded);
        decoded
            .map(Self::from)
            .map_err(|error| format!("a body is not base64: {error}"))
    }

    /// The bytes in standard base64.
    pub fn to_base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }

    /// Whether nothing at all was sent.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty() && !self.truncated
    }

    /// The body, if it is UTF-8.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.bytes).ok()
    }

    /// The body, if it is whole and is JSON.
    pub fn json(&self) -> Option<serde_json::Value> {
        serde_json::from_slice(&self.bytes)
            .ok()
            .filter(|_| !self.truncated)
    }

    /// Keeps at most `limit` bytes. Text is cut between characters, so that it stays text.
    pub fn truncate(&mut self, limit: usize) {
        if self.bytes.len() <= limit {
            return;
        }
        let whole = match str::from_utf8(&self.bytes[..limit]) {
            Err(cut) if cut.error_len().is_none() => cut.valid_up_to(),
            _ => limit,
        };
        self.bytes.truncate(whole);
        self.truncated = true;
    }
}

impl From<Vec<u8>> for Body {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            truncated: false,
        }
    }
}

impl From<String> for Body {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<&str> for Body {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a body: a string, or an object with `text` or `base64`"
)]
enum Stored {
    Whole(String),
    Text { text: String, truncated: bool },
    Binary { base64: String, truncated: bool },
}

impl From<Body> for Stored {
    fn from(body: Body) -> Self {
        match (body.text(), body.truncated) {
            (Some(text), false) => Self::Whole(text.to_owned()),
            (Some(text), truncated) => Self::Text {
                text: text.to_owned(),
                truncated,
            },
            (None, truncated) => Self::Binary {
                base64: body.to_base64(),
                truncated,
            },
        }
    }
}

impl TryFrom<Stored> for Body {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        Ok(match stored {
            Stored::Whole(text) => text.into(),
            Stored::Text { text, truncated } => Self {
                truncated,
                ..text.into()
            },
            Stored::Binary { base64, truncated } => Self {
                truncated,
                ..Self::from_base64(&base64)?
            },
        })
    }
}
