//! The signs of a caller outside the signature: in attributes, in calls and in a field for a token.

use crate::caller::Caller;
use adversarial_model::operation::{Auth, Operation, ParamKind, Presence, holds};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::callers::{DEMANDS, LOGINS, RIGHTS, SIGN_UPS, TOKEN_FIELDS};
use adversarial_source::file::attribute::Meta;
use adversarial_source::file::body::Expr;
use adversarial_source::file::lexer::Lexer;
use adversarial_source::program::Def;

pub fn infer(def: Def, guards: &[Caller], operation: &mut Operation) {
    // An OpenAPI attribute only describes a guard, as it is when it is turned on.
    let has_switch = guards.iter().any(|guard| guard.has_switch);
    for attribute in def
        .attributes()
        .filter(|attribute| !has_switch || attribute.meta.name != "path")
    {
        if let Some(caller) = from_attribute(attribute.meta) {
            caller.note(operation);
        }
    }
    let words = Words::of(def.name());
    if words.may_issue_credentials() && operation.auth.is_none() {
        return;
    }
    // A login takes the session in order to fill it.
    let logs_in = (LOGINS.contains(&words.last()) || SIGN_UPS.contains(&words.last()))
        && operation.role.is_none();
    if let Some(auth) = operation
        .auth
        .as_mut()
        .filter(|_| logs_in && holds(&operation.ambient_credentials))
    {
        auth.value = Auth::Optional;
        return;
    }
    for caller in from_calls(def) {
        caller.note(operation);
    }
    let token = operation.params.iter().find(|param| {
        TOKEN_FIELDS.contains(&&*param.name) && matches!(param.kind, ParamKind::String(_))
    });
    if let Some(token) = token {
        let reason = format!("it takes a token in `{}`", token.name);
        Caller {
            optional: token.presence != Presence::Required,
            has_switch: false,
            ambient: false,
            role: None,
            reason,
        }
        .note(operation);
    }
}

fn from_attribute(meta: Meta) -> Option<Caller> {
    if meta.name == "path" {
        let security = meta
            .get("security")
            .filter(|security| !security.list.trim().is_empty())?;
        let optional = security
            .arguments()
            .any(|scheme| scheme.list.trim().is_empty());
        let caller = Caller::named(
            &Words::of(security.list),
            "its OpenAPI attribute lists `security`".into(),
        );
        return Some(Caller {
            optional,
            role: None,
            ..caller
        });
    }
    let words = Words::of(meta.name);
    let guards = words.has(&["protect"]) || words.has(RIGHTS) || words.is_about_authentication();
    let role = || meta.arguments().find_map(|argument| argument.string());
    guards.then(|| Caller {
        role: role(),
        ..Caller::named(&words, format!("it has `#[{}]`", meta.name))
    })
}

/// Calls that refuse a caller, such as `require_auth(..)?` or `ensure_admin(..)?`.
fn from_calls(def: Def) -> Vec<Caller> {
    let may_call = Lexer::new(def.body()).any(|token| is_guard(token.text));
    let body = may_call.then(|| def.model()).flatten();
    let always = body
        .into_iter()
        .flat_map(|body| body.value.always_evaluated());
    let tried = always.filter_map(|expr| match expr {
        Expr::Try(call) => call.callee().filter(|name| is_guard(name)),
        _ => None,
    });
    let caller = |name| {
        let words = Words::of(name);
        let caller = Caller::named(&words, format!("its body calls `{name}`"));
        // `is_mod_or_admin` names no single role.
        let role = caller.role.filter(|_| !words.has(&["or"]));
        Caller { role, ..caller }
    };
    tried.map(caller).collect()
}

fn is_guard(function: &str) -> bool {
    DEMANDS.iter().any(|demand| function.starts_with(demand)) && {
        let words = Words::of(function);
        words.is_about_authentication() || words.has(&["admin", "role", "permission"])
    }
}
