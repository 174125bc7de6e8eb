//! Valid text of a given length: in the param's format, and matching its patterns.

use super::pattern::Pattern;
use crate::operation::{Fact, IdForm, Param, ParamKind, TextFormat};
use crate::vocabulary::Words;
use crate::vocabulary::values::{holds_password, is_email, is_host, is_link};

/// What a text has to look like, by its type or else by its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextForm {
    Plain,
    Id,
    Email,
    Url,
    Host,
    Password,
}

impl TextForm {
    pub fn of(param: &Param) -> Self {
        let usual = match &param.kind {
            ParamKind::String(Some(TextFormat::Email)) => return Self::Email,
            ParamKind::String(Some(TextFormat::Secret)) => return Self::Password,
            ParamKind::Url => return Self::Url,
            ParamKind::String(None | Some(TextFormat::Parsed)) => Self::Plain,
            ParamKind::Identifier(Fact {
                value: IdForm::Text | IdForm::Opaque,
                ..
            }) => Self::Id,
            _ => return Self::Plain,
        };
        let by_name = [param.field_name(), &param.type_name].map(|name| {
            let name = Words::of(name);
            match &Vec::from_iter(name.iter()) {
                words if holds_password(words) => Some(Self::Password),
                words if is_email(words) => Some(Self::Email),
                words if is_link(words) => Some(Self::Url),
                words if is_host(words) => Some(Self::Host),
                _ => None,
            }
        });
        by_name.into_iter().flatten().next().unwrap_or(usual)
    }

    /// No host lies outside `.invalid`, so a service that calls one reaches nobody.
    pub fn sample(self, serial: usize) -> String {
        match self {
            Self::Plain => format!("sample{serial}"),
            Self::Id => format!("id{serial}"),
            Self::Email => format!("user{serial}@example.invalid"),
            Self::Url => format!("https://example.invalid/{serial}"),
            Self::Host => format!("sample{serial}.invalid"),
            // Even its last six characters are of every class.
            Self::Password => format!("kestrel-Harbour-w7#Qv{serial}"),
        }
    }

    /// ASCII `text` at another length, with the end that makes it distinct and its format kept.
    pub fn resized(self, text: &str, length: usize) -> String {
        const LONGEST_ADDRESS: usize = 254;
        const LONGEST_USER: usize = 64;
        match (self, text.split_once('@')) {
            (Self::Email, Some((user, host))) if length <= LONGEST_ADDRESS => {
                let host = if length > host.len() + 2 {
                    host
                } else {
                    "a.invalid"
                };
                let Some(room) = length.checked_sub(host.len() + 1) else {
                    return "a".repeat(length);
                };
                let user = Self::Plain.resized(user, room.min(LONGEST_USER));
                let host = Self::Host.resized(host, length - user.len() - 1);
                format!("{user}@{host}")
            }
            _ if length <= text.len() && self == Self::Url => {
                let short = format!("http://a.invalid/{}", "a".repeat(length));
                let is_whole = length == text.len();
                if is_whole { text } else { &short[..length] }.to_owned()
            }
            _ if length <= text.len() => text[text.len() - length..].to_owned(),
            (Self::Url, _) => text.to_owned() + &"a".repeat(length - text.len()),
            (Self::Host, _) if length <= LONGEST_ADDRESS => {
                // A label has at most 63 characters.
                let padding = (0..length - text.len()).rev();
                let is_dot = |to_go: usize| to_go % 40 == 39 && to_go + 1 < length - text.len();
                let padding = padding.map(|to_go| if is_dot(to_go) { '.' } else { 'a' });
                padding.chain(text.chars()).collect()
            }
            _ => "a".repeat(length - text.len()) + text,
        }
    }
}

/// Whether the text matches each of the param's patterns. Unknown where one cannot be read.
pub fn matches_patterns(param: &Param, text: &str) -> Option<bool> {
    let mut patterns = param.reading.patterns.iter();
    patterns.try_fold(true, |so_far, pattern| {
        Some(Pattern::parse(pattern)?.matches(text) && so_far)
    })
}

/// `usual`, unless the param's patterns refuse it and a text is found that they take.
pub(super) fn obeying_patterns(
    param: &Param,
    usual: String,
    nth: usize,
    allows_length: impl Fn(usize) -> bool,
) -> String {
    if matches_patterns(param, &usual) != Some(false) {
        return usual;
    }
    let written = param.reading.patterns.iter();
    let patterns = Vec::from_iter(written.filter_map(|text| Some((text, Pattern::parse(text)?))));
    // A pattern that is not anchored at both ends leaves room for the usual text, and for others.
    let (mut start, mut end) = (String::new(), String::new());
    for (text, pattern) in &patterns {
        let shortest = pattern.example(0, nth).unwrap_or_default();
        match (text.starts_with('^'), text.ends_with('$')) {
            (true, true) => {}
            (true, false) => start.insert_str(0, &shortest),
            (false, false) => start += &shortest,
            (false, true) => end += &shortest,
        }
    }
    let kept = &usual[usual.len().min(start.len() + end.len())..];
    let around = [&*usual, kept].map(|middle| [&start, middle, &end].concat());
    let examples = patterns
        .iter()
        .filter_map(|(_, pattern)| pattern.example(usual.len(), nth));
    let mut candidates = around.into_iter().chain(examples);
    let is_valid =
        |text: &String| allows_length(text.len()) && matches_patterns(param, text) == Some(true);
    candidates.find(is_valid).unwrap_or(usual.clone())
}

/// Whether this sample of the param stays valid when its last `1` counts up, and the digits take
/// the place of what stands before it.
pub fn is_countable(param: &Param, sample: &str) -> bool {
    let Some((start, end)) = sample.rsplit_once('1') else {
        return param.reading.patterns.is_empty();
    };
    ["9", "90", "9876"].iter().all(|digits| {
        let kept = start.floor_char_boundary(start.len().saturating_sub(digits.len() - 1));
        matches_patterns(param, &[&start[..kept], digits, end].concat()) != Some(false)
    })
}
