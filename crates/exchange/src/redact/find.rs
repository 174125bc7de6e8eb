//! Finds secrets by the names around them.
//!
//! Nothing here parses a whole document, so a truncated or malformed one hides nothing.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::names::{is_secret_name, is_user_name, may_name_a_key};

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

    pub fn encoded(text: &str, at: Range<usize>) -> Self {
        let spaced = text[at.clone()].replace('+', " ");
        Self {
            value: percent_decode_str(&spaced).decode_utf8_lossy().into(),
            at,
            bare: false,
        }
    }
}

/// The values that a text gives a secret name.
pub fn named(text: &str) -> Vec<Found> {
    let mut found = json_members(text, is_secret_name);
    found.extend(assignments(text, is_secret_name));
    found.extend(form_parts(text));
    found.extend(elements(text));
    let keys = json_members(text, may_name_a_key).into_iter();
    let keys = keys.chain(assignments(text, may_name_a_key));
    found.extend(keys.filter(|key| looks_random(&key.value)));
    found
}

/// The values that say who is signing in.
pub fn user_names(text: &str) -> impl Iterator<Item = String> {
    let members = json_members(text, is_user_name).into_iter();
    members
        .chain(assignments(text, is_user_name))
        .map(|name| name.value)
}

/// A long run of letters and digits, as no id with hyphens and no path has.
pub fn looks_random(value: &str) -> bool {
    value
        .split(|c: char| !c.is_ascii_alphanumeric())
        .any(|part| part.len() >= 20 && !is_word(part) && part.contains(char::is_alphabetic))
}

/// Whether it could be a word of a sentence, such as follows `invalid token:`.
pub fn is_word(value: &str) -> bool {
    let bare = value.trim_matches(|c: char| c.is_ascii_punctuation());
    let mut rest = bare.chars().skip(1);
    value.len() < 6 || bare.len() < 20 && rest.all(|c| c.is_lowercase() || "-_'".contains(c))
}

/// The secrets in paths such as `/reset-token/{token}`.
pub fn in_path(url: &str) -> Vec<Found> {
    const SHORTEST_TOKEN: usize = 16;
    let mut found = Vec::new();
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

/// The secrets of a header, if its name tells. Its scheme and the names of its cookies are none.
pub fn in_header(name: &str, value: &str) -> Option<Vec<Found>> {
    let cookies = match name {
        "cookie" => usize::MAX,
        "set-cookie" => 1,
        "www-authenticate" | "access-control-allow-credentials" => return Some(Vec::new()),
        _ if is_secret_name(name) => {
            let is_scheme = |word: &&str| word.chars().all(|c| c.is_ascii_alphabetic());
            let scheme = value
                .split_once(' ')
                .map(|(first, _)| first)
                .filter(is_scheme);
            let scheme = scheme.filter(|_| name.ends_with("authorization"));
            let start = scheme.map_or(0, |scheme| scheme.len() + 1);
            return Some(vec![Found::plain(value, start..value.len())]);
        }
        _ => return None,
    };
    let mut start = 0;
    let values = value.split(';').take(cookies).map(|cookie| {
        let at = start + cookie.find('=').map_or(0, |equals| equals + 1)..start + cookie.len();
        start = at.end + 1;
        Found::plain(value, at)
    });
    Some(values.collect())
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

/// Every string and number in or below a member with such a name.
fn json_members(text: &str, is_wanted: fn(&str) -> bool) -> Vec<Found> {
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
                    .is_some_and(|rest| rest.trim_start().starts_with(':'));
                if is_key && secret_depth.is_none() && is_wanted(&text[inside.clone()]) {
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
                    if json_members(&value, is_wanted)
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

/// `name=value` as in queries and forms, and `name = "value"` or `name: value` as in settings,
/// logs and what `Debug` prints.
fn assignments(text: &str, is_wanted: fn(&str) -> bool) -> Vec<Found> {
    let (mut found, mut done) = (Vec::new(), 0);
    for (at, sign) in text.match_indices(['=', ':']) {
        if at < done || !is_wanted(&name_before(text, at)) {
            continue;
        }
        let after = &text[at + 1..];
        let spaced = after.starts_with(' ');
        if sign == ":" && !spaced || after.starts_with('=') {
            continue;
        }
        let value = after.trim_start_matches(' ');
        let value = value.strip_prefix("Some(").unwrap_or(value);
        let start = text.len() - value.len();
        let secret = if let Some(inside) = quoted(text, start) {
            Found::plain(text, inside)
        } else if spaced {
            Found::plain(text, run(text, start, |c| !",\"\\<".contains(c) && c > ' '))
        } else {
            Found::encoded(text, run(text, start, |c| !"&\"\\<".contains(c) && c > ' '))
        };
        done = secret.at.end;
        if !(spaced && secret.at.start == start && is_word(&secret.value)) {
            found.push(secret);
        }
    }
    found
}

/// The inside of the quotes that open at `start`.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = &text[start..];
    if rest.starts_with('\'') {
        return Some(run(text, start + 1, |c| !"'\"\\\n".contains(c)));
    }
    // A message that was quoted as a whole has its own quotes escaped.
    if rest.starts_with("\\\"") {
        return Some(run(text, start + 2, |c| !"\"\\\n".contains(c)));
    }
    // In JSON, the quote after `"/login?token=` closes a string, and opens no value.
    let inside = rest.strip_prefix('"')?;
    (!inside.starts_with([',', '}', ']', ':', ' ', '\r', '\n']))
        .then(|| start + 1..string_end(text.as_bytes(), start + 1))
}

fn name_before(text: &str, end: usize) -> String {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "_-.[]%".contains(c);
    let named = text[..end].trim_end_matches([' ', '\'']);
    let before = named.trim_end_matches(in_name);
    // In a log, `app::auth: ...` names a module.
    let name = &named[before.len()..];
    let name = if before.ends_with("::") { "" } else { name };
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

/// From `start` for as long as the characters belong.
pub fn run(text: &str, start: usize, belongs: impl Fn(char) -> bool) -> Range<usize> {
    start
        ..text[start..]
            .find(|c| !belongs(c))
            .map_or(text.len(), |length| start + length)
}
