//! Signs that a test meant to send an input: how odd the input is, and what the test is called.

use heck::ToSnakeCase;

use adversarial_core::assessment::Entry;
use adversarial_model::input::Input;
use adversarial_model::operation::{Operation, Param, ParamKind, Presence};
use adversarial_model::vocabulary::testing::{LINKS, is_form_of};

/// How likely a test is to send a value without meaning to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Oddity {
    /// Ordinary requests are full of it: a flag, or an optional field left out.
    Everyday,
    /// A helper may send it as filler, but it would explain a refusal.
    Suspect,
    /// Nobody sends it by accident.
    Deliberate,
}

impl Oddity {
    pub fn of(entry: Entry<'_>) -> Self {
        use Input::*;
        /// A list or a text that is just this long is no accident. A number may be.
        const LONG: f64 = 32.0;
        let Some(param) = entry.param() else {
            return Self::Everyday;
        };
        let is_long = || {
            let is_number = matches!(param.kind, ParamKind::Number(_) | ParamKind::Identifier(_));
            !is_number
                && AtMax
                    .measure(param)
                    .is_some_and(|length| length.as_f64() >= LONG)
        };
        match entry.case.input() {
            OverMax | Huge | Nul | Injection | Traversal | NonFinite | UrlScheme => {
                Self::Deliberate
            }
            AtMax if is_long() => Self::Deliberate,
            UnderMin | Empty | Blank | Zero | Negative | Duplicates | Extreme => Self::Suspect,
            WrongType | UnknownVariant | Malformed | InternalUrl => Self::Suspect,
            Absent | Null if param.presence == Presence::Required => Self::Suspect,
            _ => Self::Everyday,
        }
    }
}

/// The words of a test's own name.
pub struct Name(Vec<String>);

impl Name {
    pub fn of(path: &str) -> Self {
        Self(words(path.rsplit("::").next().unwrap_or(path)))
    }

    /// Whether it has the word that the operation's name begins with, which is mostly its verb.
    pub fn has_operation(&self, operation: &Operation) -> bool {
        let verb = Self::of(&operation.name).0.into_iter().next();
        verb.is_some_and(|verb| self.0.iter().any(|word| is_form_of(word, &verb)))
    }

    /// Whether it has a word for the input directly beside the param's name.
    pub fn has_input_of(&self, input: &Input, param: &Param) -> bool {
        let own = words(param.field_name());
        let said = Vec::from_iter(
            self.0
                .iter()
                .filter(|word| !LINKS.contains(&word.as_str()) || own.contains(word)),
        );
        let is_input = |word: &str| words_for(input).any(|known| is_form_of(word, known));
        let is_param = |run: &[&String]| {
            run.iter()
                .zip(&own)
                .all(|(word, own)| is_form_of(word, own))
        };
        let mut runs = said.windows(own.len() + 1).filter(|_| !own.is_empty());
        runs.any(|run| {
            is_input(run[0]) && is_param(&run[1..]) || is_param(run) && is_input(run[own.len()])
        })
    }

    pub fn has_input(&self, input: &Input) -> bool {
        words_for(input).any(|known| self.0.iter().any(|word| is_form_of(word, known)))
    }
}

fn words(name: &str) -> Vec<String> {
    name.to_snake_case()
        .split_terminator('_')
        .map(String::from)
        .collect()
}

/// What people call an input when they name a test after it.
fn words_for(input: &Input) -> impl Iterator<Item = &'static str> {
    use Input::*;
    let words = match input {
        AtMin => "min minimum smallest shortest",
        AtMax => "max maximum largest longest",
        UnderMin => "short small below under zero empty",
        Empty => "empty no blank",
        Single => "single one",
        Duplicates => "duplicate repeat dedup",
        Zero => "zero 0",
        Negative => "negative",
        Blank => "blank whitespace",
        Unicode => "unicode utf8 multibyte emoji",
        True => "true",
        False => "false",
        Absent => "absent missing without no omit omitted default",
        Null => "null",
        WrongType | UnknownVariant | Malformed => "invalid malformed unknown bad",
        InternalUrl => "ssrf internal private loopback",
        NonUtc => "offset timezone",
        Extreme => "extreme",
        AllAbsent => "empty noop",
        CrossSite => "csrf origin cross",
        ConcurrentSubmit => "concurrent parallel race simultaneous",
        DoubleSubmit | ReplaySame => "twice double idempotent idempotency replay resubmit repeat",
        ReplayChanged | ReplayOtherCaller => "idempotent idempotency replay reuse",
        _ => "",
    };
    words.split_whitespace()
}
