//! Calls in router code: those of the workspace are entered, and the frameworks read their own.

use syn::spanned::Spanned;
use syn::{Expr, ExprCall, ExprMethodCall};

use super::builder::{Builder, Call};
use super::interpreter::Interpreter;
use super::value::{Text, Value};
use adversarial_source::file::syntax;
use adversarial_source::program::Resolved;

/// Methods that hand on the text that they are called on.
const SAME_TEXT: [&str; 7] = [
    "as_str",
    "as_ref",
    "to_string",
    "to_owned",
    "into",
    "clone",
    "borrow",
];

/// Methods of lists and options whose result also holds the routes in their arguments.
const GATHERING: [&str; 12] = [
    "append",
    "push",
    "extend",
    "extend_from_slice",
    "chain",
    "map",
    "map_or",
    "fold",
    "then",
    "then_some",
    "unwrap_or",
    "unwrap_or_else",
];

impl<'a> Interpreter<'_, 'a> {
    pub(super) fn function_call(&mut self, call: &ExprCall) -> Value<'a> {
        let Expr::Path(function) = &*call.func else {
            return self
                .all(&call.args)
                .into_iter()
                .fold(Value::default(), Value::with);
        };
        let mut path = syntax::segments(&function.path);
        let resolved = self.resolve(&path);
        if let Some(Resolved::Item(def)) = resolved
            && self.finder.handles_routers(def)
        {
            return self.enter(def, &call.args);
        }
        if let Some(Resolved::Outside(outside)) = &resolved {
            path.clone_from(outside);
        }
        let name = path.pop().unwrap_or_default();
        let call = Call {
            owner: path.last().map_or("", String::as_str),
            name: &name,
            arguments: self.all(&call.args),
            written: &call.args,
        };
        let is_ours = matches!(resolved, Some(Resolved::Item(_)));
        for builder in self
            .builders_for(&Value::default(), &call)
            .into_iter()
            .filter(|_| !is_ours)
        {
            if let Some(value) = (builder.function)(self, &call) {
                return Value {
                    builder: Some(builder),
                    ..value
                };
            }
        }
        if let ("String", "from", [text]) = (call.owner, call.name, &call.arguments[..]) {
            return text.clone();
        }
        let passed = call
            .arguments
            .into_iter()
            .fold(self.mounted_type(&path), Value::with);
        if is_ours && passed.targets.is_empty() && passed.entries.is_empty() {
            return self.unseen(None, function.span());
        }
        Value {
            is_foreign: matches!(resolved, Some(Resolved::Outside(_))),
            ..passed
        }
    }

    pub(super) fn method_call(
        &mut self,
        mut receiver: Value<'a>,
        call: &ExprMethodCall,
    ) -> Value<'a> {
        let call = Call {
            owner: "",
            name: &syntax::name(&call.method),
            arguments: self.all(&call.args),
            written: &call.args,
        };
        for builder in self.builders_for(&receiver, &call) {
            if (builder.method)(self, &mut receiver, &call).is_some() {
                return receiver;
            }
        }
        if call.name == "concat" {
            let joined = receiver.items.into_iter().reduce(Text::then);
            return Value::of_text(joined.unwrap_or_default());
        }
        if !SAME_TEXT.contains(&call.name) {
            receiver.text = Text::default();
        }
        let gathered = call
            .arguments
            .into_iter()
            .filter(|_| GATHERING.contains(&call.name));
        receiver.with(Value::of_entries(
            gathered.flat_map(|value| value.entries).collect(),
        ))
    }

    /// Frameworks share words, so the one that made a value in the call is asked first.
    fn builders_for(&self, receiver: &Value, call: &Call) -> Vec<&'static Builder> {
        let values = call.arguments.iter().chain([receiver]);
        let makers = values.rev().filter_map(|value| value.builder);
        makers.chain(self.builders.iter().copied()).collect()
    }
}
