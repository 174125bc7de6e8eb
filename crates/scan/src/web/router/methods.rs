//! Method calls in router code: a framework's, the workspace's, and those of lists and strings.

use super::call::{Call, speaks_of_routes};
use super::frame::Generics;
use super::interpreter::{Builder, Interpreter};
use super::macros::joined;
use super::text::Texts;
use super::value::Value;
use adversarial_model::sort::Order;
use adversarial_source::file::body::{Expr, Method};
use adversarial_source::program::Def;

/// Methods that hand on the text that they are called on.
const SAME_TEXT: [&str; 12] = [
    "as_str",
    "as_ref",
    "as_deref",
    "to_string",
    "to_owned",
    "into",
    "into_owned",
    "clone",
    "borrow",
    "unwrap",
    "expect",
    "leak",
];

/// Methods of lists and options that call a closure with each item.
const VISITING: [&str; 9] = [
    "map",
    "map_or",
    "map_or_else",
    "flat_map",
    "filter_map",
    "for_each",
    "and_then",
    "fold",
    "then",
];

impl<'a> Interpreter<'_, 'a> {
    /// A loop, since a router's chain can be thousands of calls long.
    pub(super) fn chain(&mut self, last: &Method) -> Value<'a> {
        let mut calls = vec![last];
        while let Expr::Method(earlier) = &calls[calls.len() - 1].receiver {
            calls.push(earlier);
        }
        let start = self.expr(&calls[calls.len() - 1].receiver);
        calls
            .into_iter()
            .rev()
            .fold(start, |receiver, call| self.method_call(receiver, call))
    }

    fn method_call(&mut self, mut receiver: Value<'a>, method: &Method) -> Value<'a> {
        if let Some(result) = self.visit(&receiver, method) {
            return result;
        }
        let lends = self
            .maker_of(&receiver)
            .is_some_and(|builder| builder.lending.contains(&&*method.name));
        let argument = |expr: &Expr| match expr {
            // `.configure(|config| ..)` lends a router of the receiver's kind.
            Expr::Closure(closure) if lends => {
                let mut lent = Value::default();
                (lent.router.framework, lent.router.is_borrowed) =
                    (receiver.router.framework, true);
                self.closure(closure, None, &[lent])
            }
            _ => self.expr(expr),
        };
        let arguments = method.arguments.iter().map(argument).collect();
        let types = method
            .type_arguments
            .iter()
            .map(|written| self.type_of(written))
            .collect();
        let call = Call {
            package: "",
            owner: "",
            name: &method.name,
            types,
            arguments,
            written: &method.arguments,
        };
        let typed = receiver
            .data
            .and_then(|data| self.code.find_member(data, call.name));
        if let Some(def) = typed.filter(|&def| {
            self.finder.handles_routers(def)
                && !self
                    .builders()
                    .iter()
                    .any(|builder| builder.registering.contains(&call.name))
                || self.finder.gives_text(def)
        }) {
            return self.enter_method(def, receiver, &method.receiver, &call);
        }
        for builder in self.builders_for(&receiver, &call) {
            self.builder = builder;
            if (builder.method)(self, &mut receiver, &call).is_some() {
                return receiver;
            }
        }
        match self.method_named(&receiver, &call) {
            Some(def) => self.enter_method(def, receiver, &method.receiver, &call),
            None => self.other_method(receiver, &call),
        }
    }

    /// `.map(|item| ..)` and `.fold(router, |router, item| ..)`
    fn visit(&mut self, receiver: &Value<'a>, method: &Method) -> Option<Value<'a>> {
        let (Expr::Closure(closure), first) = method.arguments.split_last()? else {
            return None;
        };
        if self
            .maker_of(receiver)
            .is_some_and(|builder| builder.shared.contains(&&*method.name))
            || !VISITING.contains(&&*method.name)
        {
            return None;
        }
        let mut results = self.all(first);
        for element in self.elements(receiver) {
            let mut arguments = Vec::from_iter(results.pop_if(|_| method.name == "fold"));
            arguments.push(element);
            results.push(self.apply(closure, &arguments));
        }
        Some(match receiver.parts.is_empty() || method.name == "fold" {
            true => self.join(results),
            false => Value::of_items(results),
        })
    }

    /// The workspace's one method of this name that handles routers, where no type shows which.
    fn method_named(&self, receiver: &Value<'a>, call: &Call) -> Option<Def<'a>> {
        let is_foreign = receiver.unseen.iter().any(|unseen| unseen.is_foreign());
        let fits = |def: &Def| {
            let extends_a_router = def
                .owner()
                .is_some_and(|owner| self.finder.extends_routers(owner));
            (if receiver.is_router() {
                extends_a_router || receiver.router.framework.is_none()
            } else {
                !is_foreign && !extends_a_router
            }) && def.signature().is_some_and(|signature| {
                signature.has_receiver && signature.arguments.len() == call.arguments.len()
            })
        };
        if SAME_TEXT.contains(&call.name) || VISITING.contains(&call.name) {
            return None;
        }
        let named = self.router_methods.get(call.name.into(), || {
            let named = self.code.methods_named(call.name).iter().copied();
            named
                .filter(|&def| self.finder.handles_routers(def))
                .collect()
        });
        let mut fitting = named.into_iter().filter(fits);
        fitting.next().filter(|_| fitting.next().is_none())
    }

    fn enter_method(
        &mut self,
        def: Def<'a>,
        receiver: Value<'a>,
        written: &Expr,
        call: &Call<'_, 'a>,
    ) -> Value<'a> {
        let generics = Generics {
            of_self: receiver.data,
            ..Generics::default()
        };
        let arguments: Vec<_> = [receiver]
            .into_iter()
            .chain(call.arguments.iter().cloned())
            .collect();
        let variable = matches!(written, Expr::Local { .. }).then_some(written);
        let written = Vec::from_iter(variable.into_iter().chain(call.written));
        self.enter(&[def], generics, &call.types, &written, &arguments)
    }

    /// A method of the standard library, or of some other package.
    fn other_method(&mut self, mut receiver: Value<'a>, call: &Call<'_, 'a>) -> Value<'a> {
        let text = std::mem::take(&mut receiver.text);
        match (call.name, &call.arguments[..]) {
            ("concat", []) => receiver.text = joined(receiver.items()),
            ("join", [separator]) => {
                let texts = receiver.items().map(|item| item.text.clone());
                receiver.text = texts
                    .reduce(|text, next| text.then(&separator.text).then(&next))
                    .unwrap_or_default();
            }
            ("push_str", [more]) => receiver.text = text.then(&more.text),
            ("unwrap_or_default", []) => receiver.text = text.or(Texts::whole("")),
            ("unwrap_or" | "unwrap_or_else" | "or" | "or_else", [other]) => {
                return Value { text, ..receiver }.or(other.clone());
            }
            ("then_some", [value]) => return value.clone(),
            ("push" | "insert", [.., item]) => {
                if receiver.unseen.is_empty() && receiver.entries.is_empty()
                    || !receiver.parts.is_empty()
                {
                    std::rc::Rc::make_mut(&mut receiver.parts).push((String::new(), item.clone()));
                }
                self.spend(receiver.parts.len() / 8);
                receiver.hold(item);
            }
            ("append" | "extend" | "extend_from_slice" | "chain", [more]) => {
                receiver.parts = Default::default();
                receiver.hold(more);
            }
            (name, []) if SAME_TEXT.contains(&name) => receiver.text = text,
            ("trim_end_matches" | "trim_matches" | "expect", [_]) => receiver.text = text,
            // An extension trait of another package.
            (name, [_, ..]) if receiver.router.framework.is_some() && speaks_of_routes(name) => {
                let unseen = self.other_package(&[name]);
                let added = self.blind_spots(&unseen);
                self.builder = self.builders_for(&receiver, call)[0];
                self.add(&mut receiver, added);
            }
            _ => {}
        }
        self.derived(receiver, call.name)
    }

    fn maker_of(&self, value: &Value) -> Option<&'static Builder> {
        let mut builders = self.builders().iter().copied();
        builders.find(|builder| value.router.framework == Some(builder.framework))
    }

    /// Frameworks share words, so the one that made a value in the call is asked first.
    pub(super) fn builders_for(&self, receiver: &Value, call: &Call) -> Vec<&'static Builder> {
        let mut builders = self.builders().to_vec();
        let values = || [receiver].into_iter().chain(&call.arguments);
        builders.order_by_key(|builder| {
            values()
                .position(|value| value.router.framework == Some(builder.framework))
                .unwrap_or(usize::MAX)
        });
        builders
    }
}
