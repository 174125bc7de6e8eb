//! What a name suggests about a param or an operation. It only ever changes a rank or adds a case.

use adversarial_model::vocabulary::actions::{LINKING, ONCE_ONLY, REACTIONS, is_social};
use adversarial_model::vocabulary::callers::{BACK_OFFICE, is_entrance, is_self_service};
use adversarial_model::vocabulary::objects::{is_communal, is_date, is_user, is_user_type};
use adversarial_model::vocabulary::values::{
    is_amount, is_email, is_file_name, is_limit, is_link, is_offset, is_page_number, is_password,
    is_token, is_unique,
};

use super::clue::{Clue, Clues};
use crate::operation::{IdForm, Operation, Param, ParamKind, TextFormat};

/// The clues that the name of a param gives.
pub(super) fn clues(param: &Param, words: &[&str]) -> Clues {
    let mut clues = Clues::default();
    if matches!(param.kind, ParamKind::String(_)) {
        clues.add(Clue::Email, is_email(words));
        clues.add(Clue::Unique, is_unique(words));
    }
    match &param.kind {
        ParamKind::Number(_) => {
            let is_limit = is_limit(words);
            clues.add(Clue::Limit, is_limit);
            clues.add(Clue::PageNumber, is_page_number(words));
            clues.add(Clue::Offset, is_offset(words));
            clues.add(Clue::Amount, is_amount(words) && !is_limit);
        }
        ParamKind::String(None | Some(TextFormat::Secret)) => {
            clues.add(Clue::Password, is_password(words));
            clues.add(Clue::Token, is_token(words));
            clues.add(Clue::FileName, is_file_name(words));
            clues.add(Clue::Link, is_link(words));
        }
        ParamKind::Identifier(form) => {
            let is_named_id = matches!(words, [.., "id" | "uuid" | "uid"]);
            let is_text = matches!(form.value, IdForm::Text | IdForm::Opaque);
            clues.add(
                Clue::ByName,
                is_text && !is_named_id && !param.type_name.ends_with("Id"),
            );
            clues.add(Clue::Token, is_token(words));
            clues.add(Clue::FileName, is_file_name(words));
            clues.add(Clue::Communal, is_communal(words) || is_date(words));
            clues.add(
                Clue::UserId,
                is_user(words) || is_user_type(&param.type_name),
            );
        }
        ParamKind::Collection(_) => clues.add(Clue::Communal, is_communal(words)),
        ParamKind::Url => clues.add(Clue::Link, true),
        _ => {}
    }
    clues
}

/// The clues that the name and the routes of an operation give.
pub(super) fn of_operation(operation: &Operation) -> Clues {
    let name = operation.path.rsplit("::").next().unwrap_or_default();
    let last_segments = operation
        .routes
        .iter()
        .filter_map(|route| route.path.rsplit('/').next())
        .filter(|segment| !segment.starts_with('{'));
    let mut clues = Clues::default();
    for name in std::iter::once(name).chain(last_segments) {
        let words: Vec<_> = name.split(['_', '-']).collect();
        clues.add(Clue::Entrance, is_entrance(&words));
        let has = |list: &[&str]| {
            let is_listed =
                |word: &str| list.contains(&word) || list.contains(&word.trim_end_matches('s'));
            words
                .iter()
                .any(|word| is_listed(word) || word.strip_prefix("un").is_some_and(is_listed))
        };
        clues.add(Clue::SignUp, is_self_service(&words));
        clues.add(Clue::OnceOnly, has(ONCE_ONLY));
        clues.add(Clue::Reacts, has(REACTIONS));
        clues.add(Clue::Links, has(LINKING));
        clues.add(Clue::Social, words.iter().any(|word| is_social(word)));
    }
    for route in &operation.routes {
        let mut before_any_id = route
            .path
            .split('/')
            .take_while(|segment| !segment.starts_with('{'));
        clues.add(
            Clue::BackOffice,
            before_any_id.any(|segment| BACK_OFFICE.contains(&segment)),
        );
    }
    clues
}

/// Whether an id with these words, such as `note_id`, names what `create_note` makes.
pub(super) fn is_of_what_it_creates(operation: &Operation, words: &[&str]) -> bool {
    let name = operation.path.rsplit("::").next().unwrap_or_default();
    match (words, name.split_once('_')) {
        ([subject, "id"], Some(("create" | "add" | "new" | "insert", made))) => {
            *subject == made && !is_user(words)
        }
        _ => false,
    }
}
