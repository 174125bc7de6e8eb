//! Which of an account's values a field takes.

use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::values::{holds_password, is_email, is_token, is_user_name};

use crate::format::account;

/// The value of an account that a field of this name would take.
pub fn account_key(name: &str) -> Option<&'static str> {
    let words = Words::of(name.rsplit('.').next().unwrap_or(name));
    match &Vec::from_iter(words.iter())[..] {
        words if holds_password(words) => Some(account::PASSWORD),
        words if is_email(words) => Some(account::EMAIL),
        words if is_user_name(words) => Some(account::NAME),
        words if is_token(words) => Some(account::TOKEN),
        _ => None,
    }
}
