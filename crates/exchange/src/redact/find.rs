//! Finds secrets by the names and shapes around them.
//!
//! Nothing here parses a whole document, so a truncated or malformed one hides nothing.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::is_secret_name;

/// A secret in a text.
pub struct Found {
    pub at: Range<usize>,
    /// Decoded, so that it is the same however it was written.
    pub value: String,
    /// It is a JSON number, whose placeholder needs quotes.
    pub bare: bool,
}

impl Found {
    pub fn plain(text: &str, at: Range<usize>) -> Self {
        Self {
            value: text[at.clone()].to_owned(),
            at,
            bare: false,
        }
    }

    fn encoded(text: &str, at: Range<usize>) -> Self {
        let spaced = text[at.clone()].replace('+', " ");
        Self {
            value: percent_decode_str(&spaced).decode_utf8_lossy().into(),
            at,
            bare: false,
        }
    }
}

/// The secrets of a body, or of any other text.
pub fn in_text(text: &str) -> Vec<Found> {
    let mut found = json_members(text);
    found.extend(assignments(text));
    found.extend(form_parts(text));
    found.extend(elements(text));
    found.extend(url_passwords(text));
    found.extend(web_tokens(text));
    found
}

/// The secrets of a URL, which also has them in paths such as `/reset-token/{token}`.
pub fn in_url(url: &str) -> Vec<Found> {
    const SHORTEST_TOKEN: usize = 16;
    let mut found = in_text(url);
    let (mut start, mut after_secret_name) = (0, false);
    for segment in url.split('?').next().unwrap_or_default().split('/') {
        let is_words = segment
            .chars()
            .all(|c| c.is_ascii_lowercase() || "-_".contains(c));
        if after_secret_name && segment.len() >= SHORTEST_TOKEN && !is_words {
            found.push(Found::encoded(url, start..start + segment.len()));
        }
        after_secret_name = is_secret_name(segment);
        start += segment.len() + 1;
    }
    found
}

/// The secrets of a header. Its scheme and the names of its cookies are none.
pub fn in_header(name: &str, value: &str) -> Vec<Found> {
    let cookies = match name {
        "cookie" => usize::MAX,
        "set-cookie" => 1,
        "www-authenticate" | "access-control-allow-credentials" => return Vec::new(),
        _ if is_secret_name(name) => {
            let is_scheme = |word: &&str| word.chars().all(|c| c.is_ascii_alphabetic());
            let scheme = value
                .split_once(' ')
                .map(|(first, _)| first)
                .filter(is_scheme);
            let scheme = scheme.filter(|_| name.ends_with("authorization"));
            return vec![Found::plain(
                value,
                scheme.map_or(0, |it| it.len() + 1)..value.len(),
            )];
        }
        _ => return in_url(value),
    };
    let mut start = 0;
    let values = value.split(';').take(cookies).map(|cookie| {
        let at = start + cookie.find('=').map_or(0, |equals| equals + 1)..start + cookie.len();
        start = at.end + 1;
        Found::plain(value, at)
    });
    values.collect()
}

/// Where a known secret stands. Digits within a longer JSON number are another value.
pub fn echoes(text: &str, spelling: &str, secret: &str) -> Vec<Found> {
    let is_number = spelling.bytes().all(|byte| byte.is_ascii_digit());
    let is_json = text.starts_with(['{', '[']);
    let (mut found, mut counted, mut quotes) = (Vec::new(), 0, 0);
    for (start, _) in text.match_indices(spelling) {
        let at = start..start + spelling.len();
        let continues = |c: char| c.is_ascii_digit() || c == '.';
        if is_number {
            let passed = text[counted..start].replace("\\\\", "");
            quotes += passed.matches('"').count() - passed.matches("\\\"").count();
            counted = start;
        }
        let bare = is_number && is_json && quotes % 2 == 0;
        if !(bare
            && (text[..start].ends_with(|c| continues(c) || c == '-')
                || text[at.end..].starts_with(continues)))
        {
            found.push(Found {
                at,
                value: secret.to_owned(),
                bare,
            });
        }
    }
    found
}

/// Every string and number in or below a member with a secret name.
fn json_members(text: &str) -> Vec<Found> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let (mut at, mut depth) = (0, 0_isize);
    // The depth of the secret member whose value is being read.
    let mut secret_depth = None;
    while at < bytes.len() {
        match bytes[at] {
            b'"' => {
                let inside = at + 1..string_end(bytes, at + 1);
                at = inside.end;
                let is_key = text
                    .get(at + 1..)
                    .is_some_and(|it| it.trim_start().starts_with(':'));
                if is_key && secret_depth.is_none() && is_secret_name(&text[inside.clone()]) {
                    secret_depth = Some(depth);
                } else if !is_key && secret_depth.is_some() {
                    found.push(Found {
                        value: unescape(text, &inside),
                        at: inside,
                        bare: false,
                    });
                } else if !is_key && text[inside.clone()].contains("\\\"") {
                    // JSON within a string cannot be cut up, so all of it goes.
                    let value = unescape(text, &inside);
                    if json_members(&value)
                        .iter()
                        .any(|inner| !inner.value.is_empty())
                    {
                        found.push(Found {
                            value,
                            at: inside,
                            bare: false,
                        });
                    }
                }
            }
            b'-' | b'0'..=b'9' if secret_depth.is_some() => {
                let number = run(text, at, |c| c.is_ascii_digit() || "+-.eE".contains(c));
                at = number.end - 1;
                found.push(Found {
                    bare: true,
                    ..Found::plain(text, number)
                });
            }
            b'{' | b'[' => depth += 1,
            end @ (b'}' | b']' | b',') => {
                secret_depth = secret_depth.filter(|&secret| secret < depth);
                depth -= isize::from(end != b',');
            }
            _ => {}
        }
        at += 1;
    }
    found
}

fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

fn unescape(text: &str, inside: &Range<usize>) -> String {
    let written = &text[inside.clone()];
    serde_json::from_str(&format!("\"{written}\"")).unwrap_or_else(|_| written.to_owned())
}

/// `name=value` as in queries and forms, `name="value"`, and `name: "value"` as `Debug` prints it.
fn assignments(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    for sign in ["=", ": \""] {
        let mut done = 0;
        for (at, _) in text.match_indices(sign) {
            if at < done || !is_secret_name(&name_before(text, at)) {
                continue;
            }
            let start = at + sign.len();
            // In JSON, the quote after `"/login?token=` closes a string, and opens no value.
            let opens_quote = (text[start..].strip_prefix('"'))
                .is_some_and(|rest| !rest.starts_with([',', '}', ']', ':', ' ', '\r', '\n']));
            let secret = if sign != "=" || opens_quote {
                let quoted = start + usize::from(sign == "=");
                Found::plain(text, quoted..string_end(text.as_bytes(), quoted))
            } else {
                Found::encoded(text, run(text, start, |c| !"&\"\\<".contains(c) && c > ' '))
            };
            done = secret.at.end;
            found.push(secret);
        }
    }
    found
}

fn name_before(text: &str, end: usize) -> String {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "_-.[]%".contains(c);
    let name = &text[text[..end].trim_end_matches(in_name).len()..end];
    percent_decode_str(name).decode_utf8_lossy().into()
}

/// The parts of a multipart form that have a secret name.
fn form_parts(text: &str) -> Vec<Found> {
    const NAME: &str = "; name=\"";
    let mut found = Vec::new();
    let mut start = 0;
    for part in text.split("\r\n--") {
        if let Some((head, value)) = part.split_once("\r\n\r\n")
            && let Some((_, named)) = head.split_once(NAME)
            && is_secret_name(named.split('"').next().unwrap_or_default())
        {
            found.push(Found::plain(
                text,
                start + part.len() - value.len()..start + part.len(),
            ));
        }
        start += part.len() + "\r\n--".len();
    }
    found
}

/// `<password>value</password>`.
fn elements(text: &str) -> impl Iterator<Item = Found> {
    text.match_indices('<').filter_map(|(open, _)| {
        let name = run(text, open + 1, |c| {
            c.is_ascii_alphanumeric() || "_-:".contains(c)
        });
        let is_secret = text[name.end..].starts_with('>') && is_secret_name(&text[name.clone()]);
        is_secret.then(|| Found::plain(text, run(text, name.end + 1, |c| c != '<')))
    })
}

/// `scheme://user:password@host`.
fn url_passwords(text: &str) -> impl Iterator<Item = Found> {
    text.match_indices("://").filter_map(|(at, mark)| {
        let authority = run(text, at + mark.len(), |c| !"/?#\"".contains(c) && c > ' ');
        let (user_info, _) = text[authority.clone()].rsplit_once('@')?;
        let password = user_info.find(':').map_or(0, |colon| colon + 1);
        Some(Found::encoded(
            text,
            authority.start + password..authority.start + user_info.len(),
        ))
    })
}

/// JSON web tokens, whose header always begins `{"` in base64.
fn web_tokens(text: &str) -> impl Iterator<Item = Found> {
    let mut done = 0;
    text.match_indices("eyJ").filter_map(move |(start, _)| {
        let in_token = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let token = (start >= done).then(|| run(text, start, in_token))?;
        done = token.end;
        (text[token.clone()].matches('.').count() >= 2).then(|| Found::plain(text, token))
    })
}

/// From `start` for as long as the characters belong.
fn run(text: &str, start: usize, belongs: impl Fn(char) -> bool) -> Range<usize> {
    start
        ..text[start..]
            .find(|c| !belongs(c))
            .map_or(text.len(), |length| start + length)
}
