//! Replaces credentials and secret-looking values with numbered placeholders.

mod find;
mod names;
mod shapes;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use self::find::Found;
pub use self::names::is_secret_name;
use crate::{Body, Exchange, Headers};

const PLACEHOLDER: &str = "REDACTED-";

/// Redacts exchanges and free text. Equal secrets get equal placeholders, and different ones different.
///
/// A placeholder is a serial number, since a digest would give a weak password away. An empty
/// value is no secret and stays. A binary body cannot be searched, so all of it is replaced.
#[derive(Default)]
pub struct Redactor {
    numbers: HashMap<Vec<u8>, usize>,
    /// Secrets to look for under any name, in each spelling, with the secret that it spells.
    wanted: Vec<(String, String)>,
    /// Values that are only redacted where a secret name stands on them.
    readable: HashSet<String>,
}

impl Redactor {
    /// A redactor for the output of a process that was given these environment variables.
    ///
    /// ```
    /// use adversarial_exchange::Redactor;
    ///
    /// let mut redactor = Redactor::for_environment([("DB", "postgres://app:tr0ub4dor@db/app")]);
    /// assert_eq!(redactor.redacted("tr0ub4dor was refused"), "REDACTED-1 was refused");
    /// ```
    pub fn for_environment(
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> Self {
        let mut redactor = Self::default();
        redactor.learn_environment(variables);
        redactor
    }

    /// Redacts the secrets among these variables from now on.
    pub fn learn_environment(
        &mut self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) {
        for (name, value) in variables {
            let name = name.as_ref().to_string_lossy();
            let value = value.as_ref().to_string_lossy();
            let is_key = names::may_name_a_key(&name) && find::looks_random(&value);
            // The shell's `PWD` is no password.
            if is_key || is_secret_name(&name) && name != "PWD" {
                self.learn(&[Found::plain(&value, 0..value.len())]);
            }
            self.learn(&in_text(&value));
        }
    }

    /// Leaves a user's name readable, even if a password equals it. To hide it wherever it stands
    /// would give that password away.
    pub fn keep_readable(&mut self, name: &str) {
        self.readable.insert(name.to_owned());
    }

    /// Redacts `secret` from now on wherever it stands, if it has at least four bytes.
    pub fn hide(&mut self, secret: &str) {
        const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
            .remove(b'-')
            .remove(b'.')
            .remove(b'_')
            .remove(b'~');
        if secret.len() < 4 || is_redacted(secret) || matches!(secret, "true" | "false" | "null") {
            return;
        }
        if self.wanted.iter().any(|(_, known)| known == secret) {
            return;
        }
        let json = serde_json::Value::from(secret).to_string();
        let spellings = [
            secret.to_owned(),
            json[1..json.len() - 1].to_owned(),
            form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
            utf8_percent_encode(secret, RESERVED).to_string(),
        ];
        for spelling in spellings {
            if !self.wanted.iter().any(|(known, _)| *known == spelling) {
                self.wanted.push((spelling, secret.to_owned()));
            }
        }
    }

    /// Redacts exchanges together: a secret named in one is also found where another echoes it.
    ///
    /// Each secret is looked for in every later call, so use one redactor for one test.
    pub fn redact<'a>(&mut self, exchanges: impl IntoIterator<Item = &'a mut Exchange>) {
        let (mut texts, mut bodies) = (Vec::new(), Vec::new());
        for Exchange { request, response } in exchanges {
            self.note_user_names(&request.url);
            self.note_user_names(request.body.text().unwrap_or_default());
            texts.push((in_url(&request.url), &mut request.url));
            let sent = (&mut request.headers, &mut request.body);
            let answer = (response.as_mut()).map(|answer| (&mut answer.headers, &mut answer.body));
            for (headers, body) in [sent].into_iter().chain(answer) {
                bodies.push((self.take_text(headers, body), body));
                for (name, value) in &mut headers.0 {
                    texts.push((in_header(name, value), value));
                }
            }
        }
        texts.extend(bodies.iter_mut().map(|(text, _)| (in_text(text), text)));
        for (found, _) in &texts {
            self.learn(found);
        }
        for (found, text) in texts {
            self.replace(text, found);
        }
        for (text, body) in bodies {
            body.bytes = text.into_bytes();
        }
    }

    /// How many spellings of secrets it looks for. It grows with each secret that is learnt.
    pub fn known(&self) -> usize {
        self.wanted.len()
    }

    /// Redacts any text, such as the message of a panic.
    pub fn redact_text(&mut self, text: &mut String) {
        let found = in_text(text);
        self.learn(&found);
        self.replace(text, found);
    }

    /// What a program printed, without secrets and without the colours that could split one from
    /// its name. Cut it short only afterwards: half a secret is not recognised.
    pub fn redacted(&mut self, output: &str) -> String {
        let mut pieces = output.split("\x1b[");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        text.extend(pieces.map(|piece| {
            let end = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
            end.strip_prefix('m').unwrap_or(piece)
        }));
        self.redact_text(&mut text);
        text
    }

    /// Redacts the value of a header that is known to hold a credential, whatever its name.
    pub fn redact_credential(&mut self, name: &str, value: &mut String) {
        let name = if is_secret_name(name) { name } else { "token" };
        let found = in_header(&name.to_ascii_lowercase(), value);
        for secret in &found {
            self.hide(&secret.value);
        }
        self.learn(&found);
        self.replace(value, found);
    }

    fn note_user_names(&mut self, sent: &str) {
        let names: HashSet<_> = find::user_names(sent).collect();
        if !names.is_empty() {
            let secrets = find::named(sent).into_iter().map(|secret| secret.value);
            self.readable
                .extend(secrets.filter(|secret| names.contains(secret)));
        }
    }

    fn take_text(&mut self, headers: &Headers, body: &mut Body) -> String {
        let is_form = headers
            .get("content-type")
            .is_some_and(|media| media.starts_with("multipart/"));
        match String::from_utf8(std::mem::take(&mut body.bytes)) {
            Ok(text) if is_form || !is_binary(&text) => text,
            Ok(binary) => self.placeholder(binary.as_bytes()),
            Err(mixed) if is_form => String::from_utf8_lossy(mixed.as_bytes()).into(),
            Err(binary) => self.placeholder(binary.as_bytes()),
        }
    }

    fn learn(&mut self, found: &[Found]) {
        /// Past this many, secrets are still redacted where they are named.
        const MOST_WANTED: usize = 512;
        for Found { value, .. } in found {
            // To look for the password `admin` everywhere would also take out `/admin/users`.
            let is_word = value.len() < 12 && value.chars().all(|c| c.is_ascii_lowercase());
            if value.len() >= 6 && !is_word && self.wanted.len() < MOST_WANTED {
                self.hide(value);
                if let Some(password) = basic_password(value) {
                    self.hide(&password);
                }
            }
        }
    }

    fn replace(&mut self, text: &mut String, mut found: Vec<Found>) {
        for (spelling, secret) in &self.wanted {
            if text.contains(spelling) && !self.readable.contains(secret) {
                found.extend(find::echoes(text, spelling, secret));
            }
        }
        found.retain(|secret| !secret.value.trim().is_empty());
        if found.is_empty() {
            return;
        }
        found.sort_by_key(|secret| (secret.at.start, Reverse(secret.at.end)));
        let (mut redacted, mut done) = (String::new(), 0);
        for Found { at, value, bare } in found {
            if at.start >= done {
                redacted += &text[done..at.start];
                let quote = if bare { "\"" } else { "" };
                redacted += &format!("{quote}{}{quote}", self.placeholder(value.as_bytes()));
            }
            done = done.max(at.end);
        }
        *text = redacted + &text[done..];
    }

    /// The placeholder of a secret, which is not looked for anywhere else.
    pub fn placeholder(&mut self, secret: &[u8]) -> String {
        if let Some(placeholder) = str::from_utf8(secret).ok().filter(|text| is_redacted(text)) {
            return placeholder.to_owned();
        }
        let next = self.numbers.len() + 1;
        format!(
            "{PLACEHOLDER}{}",
            self.numbers.entry(secret.to_vec()).or_insert(next)
        )
    }
}

fn in_text(text: &str) -> Vec<Found> {
    let mut found = find::named(text);
    found.extend(shapes::in_text(text));
    found
}

fn in_url(url: &str) -> Vec<Found> {
    let mut found = in_text(url);
    found.extend(find::in_path(url));
    found
}

fn in_header(name: &str, value: &str) -> Vec<Found> {
    find::in_header(name, value).unwrap_or_else(|| in_url(value))
}

/// Protobuf and its like are often valid UTF-8, but begin with a control byte.
fn is_binary(text: &str) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    text.as_bytes().iter().take(8).any(is_control)
}

fn basic_password(credentials: &str) -> Option<String> {
    let decoded = String::from_utf8(BASE64_STANDARD.decode(credentials).ok()?).ok()?;
    Some(decoded.split_once(':')?.1.to_owned()).filter(|password| password.len() >= 8)
}

/// Whether a value is a placeholder, so that what was really sent is not known.
pub fn is_redacted(value: &str) -> bool {
    value
        .strip_prefix(PLACEHOLDER)
        .is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Whether any part of a text was redacted.
pub fn holds_placeholder(text: &str) -> bool {
    text.contains(PLACEHOLDER)
}

/// Whether `redacted` is `original` with placeholders for some of its parts.
pub fn could_redact_to(original: &str, redacted: &str) -> bool {
    let mut kept = redacted.split(PLACEHOLDER);
    let first = kept.next().unwrap_or_default();
    let mut kept: Vec<_> = kept
        .map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()))
        .collect();
    let Some(last) = kept.pop() else {
        return original == redacted;
    };
    // A redacted number gained its quotes.
    let loose = |piece| str::trim_matches(piece, '"');
    let between = original.strip_prefix(first.trim_end_matches('"'));
    let between = between.and_then(|rest| rest.strip_suffix(last.trim_start_matches('"')));
    let after = |rest, piece| str::split_once(rest, loose(piece)).map(|(_, after)| after);
    between
        .and_then(|rest| kept.into_iter().try_fold(rest, after))
        .is_some()
}
