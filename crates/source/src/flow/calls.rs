//! The walk through calls: the standard library's, closures, and the workspace's functions.

use std::mem;

use super::walk::{Frame, STEP_LIMIT, Walk};
use super::{Call, Next, Reach, Reader, Value};
use crate::file::body::{Expr, Pattern};
use crate::program::{Def, SAME_TYPE};

/// How many functions deep a value is followed.
const DEPTH_LIMIT: usize = 8;

/// Beside [`SAME_TYPE`], methods that hand on the same value.
const SAME_VALUE: [&str; 6] = ["as_str", "into", "to_string", "to_str", "take", "transpose"];

/// Methods that give what their closure makes of the receiver.
#[rustfmt::skip]
const MAPPING: [&str; 11] = [
    "map", "and_then", "map_or", "map_or_else", "is_some_and", "is_ok_and", "any", "filter_map",
    "find_map", "flat_map", "for_each",
];

/// Methods that show the receiver to their closure, and give it back.
const SELECTING: [&str; 3] = ["filter", "find", "inspect"];

impl<'a, R: Reader<'a>> Walk<'_, 'a, R> {
    pub(super) fn call(&mut self, expr: &'a Expr) -> Value<'a, R::Held> {
        let (name, type_arguments, receiver, arguments) = match expr {
            Expr::Method(call) => (
                &*call.name,
                &call.type_arguments[..],
                Some(&call.receiver),
                &call.arguments[..],
            ),
            Expr::Index(base, key) => (
                "index",
                &[][..],
                Some(&**base),
                std::slice::from_ref(&**key),
            ),
            Expr::Call(callee, arguments) => match &**callee {
                Expr::Path(path) => (path.name(), &path.type_arguments[..], None, &arguments[..]),
                closure => {
                    let closure = self.expr(closure);
                    let arguments = arguments.iter().map(|one| self.expr(one)).collect();
                    return self.run(&closure, arguments);
                }
            },
            _ => return Value::Unknown,
        };
        let call = Call {
            expr,
            name,
            type_arguments,
            receiver: receiver.map(|receiver| self.expr(receiver)),
            arguments: arguments
                .iter()
                .map(|argument| self.expr(argument))
                .collect(),
        };
        if let Some(value) = self.built_in(&call) {
            return value;
        }
        let is_followed = call
            .receiver
            .iter()
            .chain(&call.arguments)
            .any(Value::is_followed);
        let value = match is_followed.then(|| self.reader.call(&self.site, &call)) {
            None => Value::Unknown,
            Some(Next::Gives(held)) => held.into(),
            Some(Next::Follow) => match self.adapted(&call) {
                Some(value) => return value,
                None => self.followed(&call),
            },
        };
        // `spawn_blocking(|| ..)` and its like give what their closure does.
        let results = call
            .arguments
            .iter()
            .map(|closure| self.run(closure, Vec::new()));
        results.fold(value, Value::or)
    }

    /// Calls that mean the same to every reader.
    fn built_in(&mut self, call: &Call<'a, R::Held>) -> Option<Value<'a, R::Held>> {
        Some(match (call.name, &call.receiver, &call.arguments[..]) {
            // `Some(..)`, `Json(..)`: what a pattern sees through.
            (name, None, [inner])
                if name.starts_with(char::is_uppercase)
                    && name != "Err"
                    && !matches!(inner, Value::Closure(..)) =>
            {
                inner.clone()
            }
            ("eq" | "eq_ignore_ascii_case", Some(left), [right]) => self.compare(left, "==", right),
            ("ne", Some(left), [right]) => self.compare(left, "!=", right),
            ("contains", Some(Value::Fixed(among)), [value @ Value::Held(_)]) => match among.expr {
                Expr::Range(start, dots, end) if among.within == self.site.within => {
                    let below = if *dots == ".." { "<" } else { "<=" };
                    let mut within = Value::Unknown;
                    for (operator, limit) in [(">=", start), (below, end)] {
                        let limit = limit.as_ref().map(|limit| self.expr(limit));
                        within =
                            within.and(self.compare(value, operator, &limit.unwrap_or_default()));
                    }
                    within
                }
                list => {
                    let named = || match list {
                        Expr::Path(path) => self
                            .code
                            .resolve_in_body(among.within, &path.segments)?
                            .item(),
                        _ => None,
                    };
                    let (within, list) = match named() {
                        Some(def) => (def, def.model()?.value.last()),
                        None => (among.within, list),
                    };
                    let Expr::Array(items) = list else {
                        return None;
                    };
                    let equals = |expr| {
                        let item = Value::Fixed(super::Fixed { expr, within });
                        self.compare(value, "==", &item).outcomes().0
                    };
                    Value::Test(items.iter().flat_map(equals).collect(), Vec::new())
                }
            },
            (name, Some(fixed @ Value::Fixed(_)), []) if keeps_value(name) => fixed.clone(),
            ("get", Some(Value::Fixed(_)), []) => self.fixed(call.expr),
            _ => return None,
        })
    }

    /// The methods of `Option`, `Result` and iterators.
    fn adapted(&mut self, call: &Call<'a, R::Held>) -> Option<Value<'a, R::Held>> {
        let receiver = call.receiver.clone().filter(Value::is_followed)?;
        let mut run = |arguments: Vec<_>| {
            let closure = call.arguments.last().unwrap_or(&Value::Unknown);
            self.under(Reach::IfPresent, Vec::new(), |walk| match closure {
                // `map(str::to_owned)`
                Value::Fixed(function) => match function.expr {
                    Expr::Path(path) if keeps_value(path.name()) || path.name() == "from" => {
                        receiver.clone()
                    }
                    _ => Value::Unknown,
                },
                _ => walk.run(closure, arguments),
            })
        };
        match call.name {
            name if MAPPING.contains(&name) => Some(run(vec![receiver.clone()])),
            name if SELECTING.contains(&name)
                && matches!(call.arguments[..], [Value::Closure(..)]) =>
            {
                run(vec![receiver.clone()]);
                Some(receiver)
            }
            name if keeps_value(name) || matches!(name, "or" | "or_else") => {
                run(Vec::new());
                Some(receiver)
            }
            "iter" | "into_iter" => Some(self.reader.item(receiver.held()?).into()),
            _ => None,
        }
    }

    fn followed(&mut self, call: &Call<'a, R::Held>) -> Value<'a, R::Held> {
        let only = || {
            let methods = self.code.methods_named(call.name).iter().copied();
            let mut possible = methods.filter(|&method| self.reader.could_be_called(method));
            let only = possible.next().filter(|_| possible.next().is_none())?;
            Some(self.code.implementation(only))
        };
        let callee = self.code.callee(call.expr, self.site.within);
        let callee = callee.or_else(|| call.receiver.as_ref().and_then(|_| only()));
        match callee.filter(|_| self.site.depth < DEPTH_LIMIT && self.steps < STEP_LIMIT) {
            Some(callee) if self.entered.contains(&callee) => Value::Unknown,
            Some(callee) => {
                let mut arguments = call.arguments.clone();
                let takes_self = callee
                    .signature()
                    .is_some_and(|signature| signature.has_receiver);
                // `Type::method(receiver, ..)`
                let first = || (takes_self && !arguments.is_empty()).then(|| arguments.remove(0));
                let receiver = call.receiver.clone().or_else(first);
                self.site.depth += 1;
                let value = self.enter(callee, receiver, arguments);
                self.site.depth -= 1;
                value
            }
            None => self.reader.lost(&self.site, call).into(),
        }
    }

    pub(super) fn enter(
        &mut self,
        function: Def<'a>,
        receiver: Option<Value<'a, R::Held>>,
        arguments: Vec<Value<'a, R::Held>>,
    ) -> Value<'a, R::Held> {
        let Some(signature) = function.signature() else {
            return Value::Unknown;
        };
        // A body that never names what is followed is spared the parse.
        let is_named = |name: &String| name != "_" && function.body().contains(name);
        let is_used = receiver.as_ref().is_some_and(Value::is_followed)
            || (signature.arguments.iter().zip(&arguments)).any(|(argument, value)| {
                value.is_followed() && argument.bindings.iter().any(is_named)
            });
        let Some(body) = is_used.then(|| function.model()).flatten() else {
            return Value::Unknown;
        };
        let receiver = signature.has_receiver.then(|| receiver.unwrap_or_default());
        let outer = (
            mem::replace(&mut self.site.within, function),
            mem::take(&mut self.frame),
        );
        let assigned_type = self.site.assigned_type.take();
        self.entered.push(function);
        let value = self.apply(
            &body.parameters,
            receiver.into_iter().chain(arguments),
            &body.value,
        );
        self.entered.pop();
        self.site.assigned_type = assigned_type;
        (self.site.within, self.frame) = outer;
        value
    }

    /// Runs a closure of the current function, whose variables it shares.
    pub(super) fn run(
        &mut self,
        closure: &Value<'a, R::Held>,
        arguments: Vec<Value<'a, R::Held>>,
    ) -> Value<'a, R::Held> {
        match *closure {
            Value::Closure(closure, within)
                if within == self.site.within && self.steps < 2 * STEP_LIMIT =>
            {
                let outer = self.frame.returned.take();
                let value = self.apply(&closure.parameters, arguments, &closure.body);
                self.frame.returned = outer;
                value
            }
            _ => Value::Unknown,
        }
    }

    fn apply(
        &mut self,
        parameters: &'a [Pattern],
        arguments: impl IntoIterator<Item = Value<'a, R::Held>>,
        body: &'a Expr,
    ) -> Value<'a, R::Held> {
        let mut arguments = arguments.into_iter();
        for parameter in parameters {
            self.bind(parameter, arguments.next().unwrap_or_default());
        }
        let value = self.expr(body);
        let Frame { returned, .. } = &mut self.frame;
        match returned.take() {
            Some(earlier) => value.or(earlier),
            None => value,
        }
    }
}

/// Whether a method of the standard library, or a common one, hands on its receiver's value.
pub fn keeps_value(method: &str) -> bool {
    SAME_TYPE.contains(&method) || SAME_VALUE.contains(&method)
}
