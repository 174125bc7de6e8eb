//! Whether an extractor of the caller turns a stranger away.

use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::callers::STRANGERS;
use adversarial_source::file::body::{Body, Expr, Pattern, StatementKind};
use adversarial_source::program::Def;

/// Calls that only hand on the outcome within them.
const WRAPPERS: [&str; 7] = [
    "pin",
    "new",
    "ready",
    "boxed",
    "boxed_local",
    "into",
    "poll_fn",
];

/// Whether the impl of an extractor's trait plainly gives a value to a request with no credentials.
pub fn admits_strangers(block: Def) -> bool {
    let function = block
        .children()
        .find(|member| member.name().starts_with("from_request") || member.name() == "extract");
    let Some(body) = function.and_then(Def::model) else {
        return false;
    };
    let returned = body.value.descendants().filter_map(|expr| match expr {
        Expr::Return(value) => value.as_deref(),
        _ => None,
    });
    let exits: Vec<_> = returned.chain([&body.value]).flat_map(outcomes).collect();
    // What it takes from the request's extensions, middleware may well have demanded.
    let may_stop = |expr: &Expr| {
        matches!(expr, Expr::Try(_) | Expr::Macro(_))
            && expr
                .callee()
                .is_none_or(|name| !matches!(name, "debug" | "trace" | "format"))
            || matches!(
                expr.callee(),
                Some("expect" | "unwrap" | "extensions" | "extensions_mut")
            )
            || matches!(expr, Expr::Field(_, name) if name == "extensions")
    };
    let never_fails =
        exits.iter().all(|exit| success(exit).is_some()) && !body.value.descendants().any(may_stop);
    never_fails
        || exits
            .iter()
            .filter_map(|exit| success(exit))
            .any(|value| is_stranger(body, value))
        || body.value.descendants().any(passes_without_credentials)
}

/// The expressions that may be the value of this one. A `return` is counted by itself.
fn outcomes(expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Block(statements) if !statements.is_empty() => outcomes(expr.last()),
        Expr::If(_, then, otherwise) => [then]
            .into_iter()
            .chain(otherwise)
            .flat_map(|branch| outcomes(branch))
            .collect(),
        Expr::Match(_, arms) => arms.iter().flat_map(|arm| outcomes(&arm.body)).collect(),
        Expr::Return(_) => Vec::new(),
        Expr::Call(..) | Expr::Method(_)
            if expr.callee().is_some_and(|name| WRAPPERS.contains(&name)) =>
        {
            expr.children().pop().map(outcomes).unwrap_or_default()
        }
        _ => vec![expr],
    }
}

fn success(outcome: &Expr) -> Option<&Expr> {
    match (outcome, outcome.callee()) {
        (Expr::Call(_, arguments), Some("Ok" | "ok" | "Success")) => arguments.first(),
        _ => None,
    }
}

/// `Self::Anonymous`, `Self(None)`, `Self { user: None }`
fn is_stranger(body: &Body, value: &Expr) -> bool {
    let is_none = |expr: &Expr| matches!(expr, Expr::Path(path) if path.name() == "None");
    match value {
        Expr::Call(_, fields) if !fields.is_empty() => fields.iter().all(is_none),
        Expr::Struct(_, fields) => {
            !fields.is_empty() && fields.iter().all(|(_, field)| is_none(field))
        }
        Expr::Path(_) | Expr::Call(..) => {
            STRANGERS.contains(&Words::of(&body.spelling(value)).last())
        }
        _ => false,
    }
}

/// Whether this looks for the `Authorization` header, and succeeds at once where there is none.
fn passes_without_credentials(expr: &Expr) -> bool {
    let looks = |value: &Expr| {
        let key = |part: &Expr| {
            matches!(part, Expr::Path(_) | Expr::Literal(_))
                && part.to_string().to_lowercase().contains("authorization")
        };
        value.descendants().any(key)
    };
    let succeeds = |branch: &Expr| {
        let outcome = match branch.last() {
            Expr::Return(Some(value)) => value,
            value => value,
        };
        let value = outcomes(outcome).pop().and_then(success);
        let checks = |part: &Expr| matches!(part, Expr::Try(_) | Expr::If(..) | Expr::Match(..));
        value.is_some() && !branch.descendants().any(checks)
    };
    match expr {
        Expr::Block(statements) => statements.iter().any(|statement| {
            matches!(&statement.kind, StatementKind::Let(_, value, Some(otherwise)) if looks(value) && succeeds(otherwise))
        }),
        Expr::Match(value, arms) => arms.iter().any(|arm| {
            matches!(&arm.pattern, Pattern::Equals(none) if none.to_string() == "None") && arm.guard.is_none() && looks(value) && succeeds(&arm.body)
        }),
        _ => false,
    }
}
