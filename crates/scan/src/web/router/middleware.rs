//! What the middleware around routes says of their callers.

use super::call::Call;
use super::entry::Target;
use super::interpreter::Interpreter;
use super::value::Value;
use crate::caller::Caller;
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::callers::LOGINS;
use adversarial_source::file::body::{Expr, Origin};
use adversarial_source::file::syntax::Written;
use adversarial_source::program::Def;

/// Calls that apply middleware only where a setting says so.
const SWITCHES: [&str; 5] = [
    "option_layer",
    "with_if",
    "hoop_when",
    "with_hoop_when",
    "Condition",
];

impl<'a> Interpreter<'_, 'a> {
    /// `.layer(middleware)`. It covers the routes so far, and in some frameworks the later ones too.
    pub fn middleware(
        &mut self,
        receiver: &mut Value<'a>,
        call: &Call<'_, 'a>,
        covers_later: bool,
    ) {
        // `layer.layer(router)` has them the other way round.
        if let [router] = &call.arguments[..]
            && !receiver.is_router()
            && !router.entries.is_empty()
        {
            self.set_aside(receiver);
            return *receiver = router.clone();
        }
        for layer in &call.arguments {
            self.set_aside(layer);
        }
        let Some(mut guard) = call.written.iter().find_map(|layer| self.guard_in(layer)) else {
            return;
        };
        // Middleware around a whole application has to let the login through.
        guard.optional |= receiver.router.is_app;
        guard.has_switch |= SWITCHES.contains(&call.name);
        // Routes that were there before this branch are served without it on the other.
        let first_of_branch = self.branches.last().copied().unwrap_or(0);
        self.spend(receiver.entries.len());
        for &index in &receiver.entries {
            let guard = Caller {
                optional: guard.optional || index < first_of_branch,
                ..guard.clone()
            };
            let guards = &mut self.run.entries[index].guards;
            if !guards.contains(&guard) {
                guards.push(guard);
            }
        }
        if covers_later || !receiver.targets.is_empty() {
            receiver.router.guards.push(guard);
        }
    }

    /// Notes functions that serve requests, and are no operations.
    pub fn set_aside(&mut self, value: &Value<'a>) {
        let handlers = self.handlers(value);
        self.helpers
            .extend(handlers.iter().filter_map(Target::item));
    }

    /// The caller that a piece of middleware asks for, by the names in it.
    pub fn guard_in(&self, layer: &Expr) -> Option<Caller> {
        let names = match layer {
            Expr::Path(path) | Expr::Struct(path, _) => {
                &path.segments[path.segments.len().saturating_sub(2)..]
            }
            Expr::Local { id, .. } => std::slice::from_ref(&self.frame().variables[*id].name),
            Expr::Macro(call) => &call.path.segments[..],
            Expr::Call(callee, arguments) => {
                let is_switch = matches!(&**callee, Expr::Path(path) if path.segments.iter().any(|name| SWITCHES.contains(&name.as_str())));
                let guard = [&**callee]
                    .into_iter()
                    .chain(arguments.last())
                    .find_map(|part| self.guard_in(part))?;
                return Some(Caller {
                    has_switch: guard.has_switch || is_switch,
                    ..guard
                });
            }
            // A `ServiceBuilder` holds several.
            Expr::Method(call) => {
                let added = call.arguments.first().filter(|_| call.name == "layer");
                return self
                    .guard_in(&call.receiver)
                    .or_else(|| self.guard_in(added?));
            }
            _ => return None,
        };
        // The module counts only where the name says nothing, as in `auth::middleware`.
        let is_plain = |name: &&String| {
            matches!(
                name.as_str(),
                "new" | "default" | "middleware" | "layer" | "bearer"
            )
        };
        let name = names.iter().rev().find(|name| !is_plain(name))?;
        let words = Words::of(name);
        let asks = words.is_about_authentication()
            || words.has(LOGINS)
            || words.has(&["anonymous", "admin", "permission"]);
        let caller = Caller::named(&words, format!("it is behind the middleware `{name}`"));
        let only_loads = words.has(&["manager", "session"]);
        let function = || match layer {
            Expr::Path(path) => self
                .code
                .resolve_in_body(self.frame().def, &path.segments)?
                .item(),
            _ => None,
        };
        (asks && !words.has(&["limit", "limiter", "cors", "state"])).then(|| Caller {
            optional: caller.optional || only_loads,
            has_switch: function().is_some_and(has_a_switch),
            ..caller
        })
    }
}

/// Whether a middleware's function passes every request on where a setting says so.
fn has_a_switch(function: Def) -> bool {
    let Some(body) = function.model() else {
        return false;
    };
    let is_state = |ty: &Written| matches!(ty, Written::Path(path, _) if path.last().is_some_and(|name| name == "State" || name == "Data"));
    let is_of_settings = |part: &Expr| match part {
        Expr::Local { id, .. } => {
            matches!(&body.locals[*id].origin, Origin::Typed(ty) if is_state(ty))
        }
        _ => true,
    };
    let passes_on = |part: &Expr| matches!(part.callee(), Some("run" | "call"));
    body.value.always_evaluated().any(|expr| match expr {
        Expr::If(condition, then, _) => {
            condition.descendants().all(is_of_settings)
                && then
                    .exit()
                    .is_some_and(|exit| exit.descendants().any(passes_on))
        }
        _ => false,
    })
}
