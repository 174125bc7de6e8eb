//! Other values that one field of a refused request may take.

use adversarial_model::operation::{Param, ParamKind, Source};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::values::NOVELTIES;
use adversarial_plan::{Field, Valid, account, account_key};
use serde_json::{Value, json};

use super::Learner;
use super::attempt::Attempt;
use super::guess::sample;

/// Texts of the forms that a service parses out of a plain string.
pub const FORMS: [&str; 4] = [
    "2040-01-01T12:00:00Z",
    "00000000-0000-4000-8000-000000000001",
    "https://example.invalid/1",
    "1",
];

/// How likely a change is to help, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    /// The answer points at it.
    Named,
    /// The source or a name suggests it.
    Likely,
    /// Nothing speaks for it.
    Blind,
}

pub fn literal(value: &Value) -> Valid {
    Valid::OneOf(vec![value.to_string()])
}

impl Learner<'_, '_> {
    /// `is_named` is whether the refusal names the field.
    pub fn other_values(
        &self,
        name: &str,
        field: &Field,
        attempt: &Attempt,
        is_named: bool,
    ) -> Vec<(Move, Valid)> {
        let (unlearned, param) = (self.unlearned(name, field), self.param(name, field));
        let compared = param
            .filter(|param| param.kind != ParamKind::Bytes)
            .map_or(&[][..], |param| &param.compared_with);
        // Such a segment may lead to another operation, even one that must never be called.
        let is_a_route = |value: &&Value| {
            field.source == Source::Path
                && value
                    .as_str()
                    .is_some_and(|text| self.segments.contains(text))
        };
        let mut values = Vec::from_iter(
            compared
                .iter()
                .filter(|value| !is_a_route(value))
                .take(8)
                .map(|value| (Move::Likely, literal(value))),
        );
        let objects = self.named_objects(name, &self.sendable[name].routes[0], unlearned);
        values.extend(
            objects
                .into_iter()
                .take(4)
                .map(|object| (Move::Likely, object)),
        );
        // Outside an account, `name` is that of an object.
        let is_of_account = field.fields.is_empty()
            && (field.name() != "name" || matches!(field.valid, Valid::Own(_)));
        if let Some(key) = account_key(field.name()).filter(|_| is_of_account) {
            values.extend(self.account_value(key, None).map(|own| (Move::Likely, own)));
            // Many a `username` takes the address.
            if key == account::NAME {
                values.push((Move::Likely, Valid::Own(account::EMAIL.into())));
            }
            let is_new = Words::of(field.name()).has(NOVELTIES);
            values.push((
                if is_new { Move::Likely } else { Move::Blind },
                sample(self.sendable[name].operation, field),
            ));
        }
        if unlearned.kind().is_some() {
            values.push((Move::Blind, sample(self.sendable[name].operation, field)));
            values.extend(
                self.unnamed_objects(name, unlearned)
                    .into_iter()
                    .map(|object| (Move::Blind, object)),
            );
        }
        let mut guesses = match param.map(|param| &param.kind) {
            _ if matches!(field.valid, Valid::Own(_)) => Vec::new(),
            Some(ParamKind::Enum { units }) => {
                units.iter().take(8).map(|unit| json!(unit)).collect()
            }
            Some(ParamKind::Boolean) => vec![json!(true)],
            Some(ParamKind::Number(_)) => {
                // A number that stands for an enum most likely has this value too.
                values.push((Move::Likely, literal(&json!(0))));
                vec![json!(2), json!(3), json!(100)]
            }
            Some(ParamKind::Any | ParamKind::Unresolved(_)) => {
                vec![json!("sample"), json!([]), json!(1)]
            }
            Some(ParamKind::String(_) | ParamKind::Identifier(_))
                if is_named || field.source == Source::Path =>
            {
                FORMS.map(Value::from).into()
            }
            _ => Vec::new(),
        };
        if is_named {
            guesses.splice(0..0, mentioned(&attempt.complaint, param));
        }
        values.extend(guesses.iter().map(|guess| (Move::Blind, literal(guess))));
        match &field.valid {
            Valid::List(count) => values.push((Move::Blind, Valid::List(usize::from(*count == 0)))),
            // The samples' dates lie far ahead, so that a plan never grows old.
            Valid::OneOf(samples) => {
                values.extend(soon(&samples[0]).map(|soon| (Move::Likely, soon)))
            }
            Valid::Text(text) if is_named => {
                values.push((Move::Blind, Valid::Text(format!("samplesample{text}"))))
            }
            _ => {}
        }
        values
    }
}

/// The numbers or quoted words in a complaint, such as a minimum or what was expected.
fn mentioned(complaint: &str, param: Option<&Param>) -> Vec<Value> {
    if param.is_some_and(|param| matches!(param.kind, ParamKind::Number(_))) {
        let numbers = complaint
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|digits| digits.parse::<u32>().ok());
        return numbers.take(3).map(Value::from).collect();
    }
    let quoted = complaint.split(['`', '\'']).skip(1).step_by(2);
    let is_word = |word: &&str| {
        (1..30).contains(&word.len()) && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
    };
    quoted.filter(is_word).take(4).map(Value::from).collect()
}

/// A time like this sample, on the day after the run.
fn soon(sample: &str) -> Option<Valid> {
    let time = sample.strip_prefix("\"2040-01-01")?.strip_suffix('"')?;
    Some(Valid::Tomorrow(time.to_owned()))
}
