//! What an error looks like, apart from the ids, times and names in it.

use std::collections::BTreeSet;

use adversarial_plan::{Fault, TrialRecord};

/// The server errors that have been repeated with nothing else running.
#[derive(Default)]
pub struct Repeated {
    /// By the kind of input, and the symptom.
    kinds: BTreeSet<(String, String)>,
    /// By the operation and its param, and the symptom.
    params: BTreeSet<(String, String)>,
}

impl Repeated {
    /// Notes a failure that came again.
    pub fn note(&mut self, record: &TrialRecord) {
        if let Some((_, kind, symptom)) = server_error(record) {
            self.kinds.insert((kind, symptom));
        }
    }

    /// Whether this failure only adds a case to a finding that has been repeated. A param's second
    /// failure makes a finding of its own.
    pub fn covers(&mut self, record: &TrialRecord) -> bool {
        server_error(record).is_some_and(|(param, kind, symptom)| {
            self.params.insert((param, symptom.clone())) && self.kinds.contains(&(kind, symptom))
        })
    }
}

/// The case's operation and param, its kind, and the symptom.
fn server_error(record: &TrialRecord) -> Option<(String, String, String)> {
    let step = record.worst_step()?;
    let (param, kind) = record.case.rsplit_once('/')?;
    let symptom = format!("{} {}", step.reason, error_words(record));
    (step.fault == Some(Fault::ServerError)).then(|| (param.into(), kind.into(), symptom))
}

/// Whether a line of a log tells of an error.
pub fn is_error(line: &str) -> bool {
    let line = line.to_lowercase();
    ["error", "panic", "fatal"]
        .iter()
        .any(|word| line.contains(word))
}

/// The plain words of the failed step's answer, and of the logged error.
pub fn error_words(record: &TrialRecord) -> String {
    let step = record.worst_step().map_or("", |verdict| &verdict.step);
    let mut answers = record
        .exchanges_of(step)
        .filter_map(|sent| sent.response.as_ref());
    let body = answers
        .find(|answer| answer.is_server_error())
        .map(|answer| String::from_utf8_lossy(&answer.body.bytes))
        .unwrap_or_default();
    let logged = record.log.iter().find(|line| is_error(line));
    let words = body
        .split_whitespace()
        .take(30)
        .chain(logged.into_iter().flat_map(|line| line.split_whitespace()));
    plain(words)
}

/// The plain words with which the case's own input was refused, if it was, and with any.
pub fn refusal_words(record: &TrialRecord) -> Option<String> {
    let answer = record
        .exchanges_of(&record.case)
        .next()?
        .response
        .as_ref()?;
    let body = answer.body.text().filter(|_| answer.status >= 400)?;
    Some(plain(body.split([' ', '"']).take(30))).filter(|words| !words.is_empty())
}

fn plain<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let is_plain =
        |word: &&str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    Vec::from_iter(words.filter(is_plain).take(40)).join(" ")
}
