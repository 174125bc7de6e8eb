//! What the middleware around routes says of their callers.

use super::builder::Call;
use super::interpreter::Interpreter;
use super::value::{Target, Value};
use crate::caller::Caller;
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::callers::LOGINS;
use adversarial_source::file::syntax;
use syn::Expr;

impl<'a> Interpreter<'_, 'a> {
    /// `.layer(middleware)`. It covers the routes so far, and in some frameworks the later ones too.
    pub fn middleware(
        &mut self,
        receiver: &mut Value<'a>,
        call: &Call<'_, 'a>,
        covers_later: bool,
    ) {
        if let Some(layer) = call.arguments.first() {
            self.set_aside(layer);
        }
        let Some(guard) = call.written.first().and_then(guard_in) else {
            return;
        };
        // Middleware around a whole application has to let the login through.
        let guard = Caller {
            optional: guard.optional || receiver.is_app,
            ..guard
        };
        receiver
            .entries
            .iter()
            .for_each(|&index| self.run.entries[index].guards.push(guard.clone()));
        if covers_later || !receiver.targets.is_empty() {
            receiver.guards.push(guard);
        }
    }

    /// Notes functions that serve requests, and are no operations.
    pub fn set_aside(&mut self, value: &Value<'a>) {
        let registered = value
            .entries
            .iter()
            .map(|&index| &self.run.entries[index])
            .filter(|it| it.path.is_none());
        for target in value
            .targets
            .iter()
            .chain(registered.map(|entry| &entry.target))
        {
            if let Target::Item(def) = target {
                self.helpers.insert(*def);
            }
        }
    }
}

/// The caller that a piece of middleware asks for, by the names in it.
fn guard_in(layer: &Expr) -> Option<Caller> {
    let names: Vec<_> = match layer {
        Expr::Path(path) => syntax::segments(&path.path)
            .into_iter()
            .rev()
            .take(2)
            .collect(),
        Expr::Macro(call) => syntax::segments(&call.mac.path),
        Expr::Call(call) => {
            return [&*call.func]
                .into_iter()
                .chain(call.args.last())
                .find_map(guard_in);
        }
        // A `ServiceBuilder` holds several.
        Expr::MethodCall(call) => {
            return guard_in(&call.receiver).or_else(|| {
                call.args
                    .first()
                    .filter(|_| call.method == "layer")
                    .and_then(guard_in)
            });
        }
        _ => return None,
    };
    // The module counts only where the name says nothing, as in `auth::middleware`.
    let is_plain = |name: &String| {
        matches!(
            &**name,
            "new" | "default" | "middleware" | "layer" | "bearer"
        )
    };
    let name = names.iter().find(|name| !is_plain(name))?;
    let words = Words::of(name);
    let asks = words.is_about_authentication()
        || words.has(LOGINS)
        || words.has(&["anonymous", "admin", "permission"]);
    let caller = Caller::named(&words, format!("it is behind the middleware `{name}`"));
    let only_loads = words.has(&["manager", "session"]);
    (asks && !words.has(&["limit", "limiter", "cors", "state"])).then_some(Caller {
        optional: caller.optional || only_loads,
        ..caller
    })
}
