//! Multipart forms.

use std::collections::BTreeMap;

use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Style, as_bytes, as_text, from_bytes, pairs};

/// No name of a form's field ends so.
const FILE_NAME_SUFFIX: &str = ";filename";

/// What one member of a multipart form is sent as.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PartKind {
    /// A part with no media type. A list repeats it.
    #[default]
    Text,
    /// One part of `application/json`.
    Json,
    /// A part of `application/json` for each item of a list.
    JsonItems,
    /// One part of bytes, with no file name.
    Bytes,
    /// A part with a file name, which the member [`file_name_key`] may give. A list repeats it.
    File,
    /// The same, under this media type.
    FileOf(String),
}

/// The member of a multipart form's value that holds the file name of this part.
pub fn file_name_key(part: &str) -> String {
    format!("{part}{FILE_NAME_SUFFIX}")
}

/// Whether [`file_name_key`] made this key.
pub fn is_file_name_key(key: &str) -> bool {
    key.ends_with(FILE_NAME_SUFFIX)
}

/// The boundary, and the body. A value that is no object is the content of the first part listed.
pub fn write(form: &Value, kinds: &BTreeMap<String, PartKind>) -> (String, Vec<u8>) {
    if let Some(only) = kinds.keys().next().filter(|_| !form.is_object()) {
        return write(&json!({ only: form }), kinds);
    }
    let members = form.as_object().into_iter().flatten();
    let mut parts = Vec::new();
    for (name, value) in members.filter(|(name, _)| !is_file_name_key(name)) {
        let file_name = &form[file_name_key(name)];
        let unlisted = if file_name.is_null() {
            &PartKind::Text
        } else {
            &PartKind::File
        };
        let kind = kinds
            .get(name)
            .filter(|kind| **kind != PartKind::Text)
            .unwrap_or(unlisted);
        add_parts(name, value, kind, file_name, &mut parts);
    }
    let is_unused = |boundary: &String| {
        let mut contents = parts.iter();
        contents.all(|part| memmem::find(part, boundary.as_bytes()).is_none())
    };
    let boundary = (0..)
        .map(|serial| match serial {
            0 => "adversarial-boundary".to_owned(),
            _ => format!("adversarial-{serial}-boundary"),
        })
        .find(is_unused)
        .unwrap_or_default();
    let mut body = Vec::new();
    for part in parts {
        body.extend(format!("--{boundary}\r\n").bytes());
        body.extend(part);
        body.extend(b"\r\n");
    }
    body.extend(format!("--{boundary}--\r\n").bytes());
    (boundary, body)
}

fn add_parts(
    name: &str,
    value: &Value,
    kind: &PartKind,
    file_name: &Value,
    parts: &mut Vec<Vec<u8>>,
) {
    let mut add = |name: &str, rest_of_head: &str, content: &[u8]| {
        let name = quoted(name);
        let head = format!("Content-Disposition: form-data; name={name}{rest_of_head}\r\n\r\n");
        parts.push([head.as_bytes(), content].concat());
    };
    let items = match (kind, value) {
        (PartKind::JsonItems, Value::Array(items)) => &items[..],
        (PartKind::File | PartKind::FileOf(_), Value::Array(items))
            if !items.iter().any(Value::is_number) =>
        {
            items
        }
        (PartKind::File | PartKind::FileOf(_), Value::Null) => &[],
        _ => std::slice::from_ref(value),
    };
    for item in items {
        match kind {
            PartKind::Text => {
                let mut fields = Vec::new();
                pairs::add(name, item, Style::Dots, &mut fields);
                for (name, text) in fields {
                    add(&name, "", text.as_bytes());
                }
            }
            PartKind::Json | PartKind::JsonItems => {
                let head = "\r\nContent-Type: application/json";
                add(name, head, item.to_string().as_bytes());
            }
            PartKind::Bytes => add(name, "", &as_bytes(item)),
            PartKind::File | PartKind::FileOf(_) => {
                let content = as_bytes(item);
                let (media_type, ending) = file_type(&content);
                let media_type = match kind {
                    PartKind::FileOf(stated) => stated,
                    _ => media_type,
                };
                let file_name = match file_name {
                    Value::Null => quoted(&format!("sample.{ending}")),
                    given => quoted(&as_text(given)),
                };
                let head = format!("; filename={file_name}\r\nContent-Type: {media_type}");
                add(name, &head, &content);
            }
        }
    }
}

fn file_type(content: &[u8]) -> (&'static str, &'static str) {
    match content {
        [0x89, b'P', b'N', b'G', ..] => ("image/png", "png"),
        _ if str::from_utf8(content).is_ok() => ("text/plain", "txt"),
        _ => ("application/octet-stream", "bin"),
    }
}

/// As browsers escape a name.
fn quoted(name: &str) -> String {
    let name = name.replace('"', "%22").replace('\r', "%0D");
    format!("\"{}\"", name.replace('\n', "%0A"))
}

/// Nothing where the body does not reach its last boundary.
pub fn read(content_type: &str, body: &[u8], kinds: &BTreeMap<String, PartKind>) -> Option<Value> {
    let delimiter = format!("\r\n--{}", parameter(content_type, "boundary")?);
    let body = [b"\r\n", body].concat();
    let starts: Vec<_> = memmem::find_iter(&body, &delimiter).collect();
    let after = |start: usize| start + delimiter.len();
    if !body[after(*starts.last()?)..].starts_with(b"--") {
        return None;
    }
    let mut fields = Vec::new();
    for bounds in starts.windows(2) {
        let part = &body[after(bounds[0])..bounds[1]];
        let blank_line = memmem::find(part, b"\r\n\r\n")?;
        let head = String::from_utf8_lossy(&part[..blank_line]);
        let content = &part[blank_line + 4..];
        let disposition = head.lines().find_map(|line| {
            let (name, value) = line.split_once(':')?;
            name.eq_ignore_ascii_case("content-disposition")
                .then_some(value)
        })?;
        let name = parameter(disposition, "name")?;
        if let Some(file_name) = parameter(disposition, "filename") {
            fields.push((file_name_key(name), file_name.into()));
        }
        let value = match kinds.get(name) {
            Some(PartKind::Json | PartKind::JsonItems) => serde_json::from_slice(content).ok()?,
            _ => from_bytes(content),
        };
        fields.push((name.to_owned(), value));
    }
    Some(pairs::gather(fields.into_iter(), &Style::Dots.into()))
}

/// The value of `; name=value` or `; name="value"` in a header.
fn parameter<'a>(header: &'a str, wanted: &str) -> Option<&'a str> {
    let mut rest = header;
    loop {
        let (name, after) = rest.split_once(';')?.1.split_once('=')?;
        let value;
        (value, rest) = match after.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => after.split_at(after.find(';').unwrap_or(after.len())),
        };
        if name.trim().eq_ignore_ascii_case(wanted) {
            return Some(value);
        }
    }
}
