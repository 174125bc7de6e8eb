//! What to tell the user of an operation that was not reached.

use adversarial_exchange::Redactor;
use adversarial_model::operation::{ParamKind, Source};
use adversarial_model::text::clip;
use adversarial_model::vocabulary::Words;
use adversarial_plan::{Endpoint, Field, Obstacle, Valid};

use super::Learner;
use super::attempt::Attempt;

impl Learner<'_, '_> {
    /// Its last answer, and the line under `[plan]` that would most likely help.
    pub fn advise(&self, name: &str, recipe: &Endpoint, attempt: &Attempt) -> (String, String) {
        (
            self.describe(attempt),
            self.helpful_line(name, recipe, attempt),
        )
    }

    fn describe(&self, attempt: &Attempt) -> String {
        let mut redactor = Redactor::default();
        // Only for the redactor to learn their secrets.
        for user in self.roster.stated.users.values() {
            let _ = user.actor.redacted(&mut redactor);
        }
        self.given.redacted(&mut redactor);
        let complaint = redactor.redacted(&attempt.complaint);
        // Of a page, only what stands before its markup says anything.
        let words = complaint
            .split("<!DOCTYPE")
            .next()
            .unwrap_or_default()
            .split_whitespace();
        let status = attempt.status().map(|status| status.to_string());
        clip(
            &Vec::from_iter(status.as_deref().into_iter().chain(words)).join(" "),
            160,
        )
        .into_owned()
    }

    fn helpful_line(&self, name: &str, recipe: &Endpoint, attempt: &Attempt) -> String {
        let operation = self.sendable[name].operation;
        let sent = recipe.sent_fields();
        let value =
            |field: &Field, what: &str| format!("values.\"{name}/{}\" = {what}", field.param);
        let is_file = |field: &&&Field| {
            operation
                .find_param(&field.param)
                .is_some_and(|param| param.kind == ParamKind::Bytes)
        };
        let complaint = Words::of(&attempt.complaint);
        let is_named = |field: &&&Field| {
            field.fields.is_empty() && complaint.has(&[Words::of(field.name()).last()])
        };
        let is_guess = |field: &&&Field| {
            matches!(field.valid, Valid::Text(_) | Valid::OneOf(_))
                && operation.find_param(&field.param).is_some()
        };
        let lacking = sent
            .iter()
            .filter(|field| field.kind().is_none())
            .find_map(|field| self.unlearned(name, field).kind());
        if attempt.obstacle() == Obstacle::CallsOut {
            format!("never = [{name:?}]   # it needs another service")
        } else if attempt.obstacle() == Obstacle::Unserved {
            format!("never = [{name:?}]   # unless a feature or a setting turns it on")
        } else if attempt.is_turned_away()
            && lacking.is_none()
            && !Words::of(name).names_a_sign_in()
        {
            let user = if self.known().users == 0 {
                self.owner()
            } else {
                "admin".into()
            };
            format!("users.{user} = {{ token = \"..\" }}")
        } else if let Some(kind) = lacking {
            format!("objects.{kind} = {{ from = \"OPERATION\", at = \"/id\" }}")
        } else if let Some(file) = sent.iter().find(is_file) {
            value(file, "{ file = \"..\" }")
        } else if let Some(field) = sent
            .iter()
            .filter(is_guess)
            .min_by_key(|field| (!is_named(field), field.source == Source::Header))
        {
            value(field, "\"..\"")
        } else {
            format!("never = [{name:?}]")
        }
    }
}
