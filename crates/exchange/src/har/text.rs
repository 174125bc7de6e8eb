//! Strings as HAR writers put them into JSON.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};
use serde_json::value::RawValue;

/// The bytes of a string. Any other JSON value stands for its own text, and null for none.
#[derive(Default)]
pub struct Text(pub Vec<u8>);

impl Text {
    pub fn into_string(self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = <&RawValue>::deserialize(deserializer)?.get();
        match written {
            "null" => Ok(Self::default()),
            // serde_json refuses half a surrogate pair in a string, and lets it pass in bytes.
            _ if written.starts_with('"') => serde_json::Deserializer::from_str(written)
                .deserialize_bytes(Surrogates)
                .map_err(de::Error::custom),
            _ => Ok(Self(written.into())),
        }
    }
}

/// Python writes a byte that is not UTF-8 as a surrogate from U+DC80 to U+DCFF.
struct Surrogates;

impl Visitor<'_> for Surrogates {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, mut rest: &[u8]) -> Result<Text, E> {
        let mut bytes = Vec::with_capacity(rest.len());
        loop {
            let byte;
            (byte, rest) = match rest {
                [0xed, high @ (0xb2 | 0xb3), low, rest @ ..] => (high << 6 | low & 0x3f, rest),
                [byte, rest @ ..] => (*byte, rest),
                [] => return Ok(Text(bytes)),
            };
            bytes.push(byte);
        }
    }
}
