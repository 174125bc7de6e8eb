//! Calls in router code: those of the workspace are entered, and the frameworks read their own.

use super::builder::{Builder, Call, speaks_of_routes};
use super::control::variable_under;
use super::interpreter::{Generics, Interpreter};
use super::macros::joined;
use super::names::Meaning;
use super::text::Texts;
use super::value::{UnseenSource, Value};
use adversarial_model::vocabulary::Words;
use adversarial_source::file::body::{Expr, Method, Path};
use adversarial_source::program::{Def, Type};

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

/// Names of viewers of an API's documentation, which serve none of its operations.
const VIEWERS: [&str; 5] = ["swagger", "redoc", "rapi", "rapidoc", "scalar"];

impl<'a> Interpreter<'_, 'a> {
    pub(super) fn function_call(&mut self, callee: &Expr, written: &[Expr]) -> Value<'a> {
        let arguments = self.all(written);
        let path = match callee {
            Expr::Path(path) => path,
            Expr::Local { id, .. } => return self.variable_call(*id, written, arguments),
            Expr::Closure(closure) => return self.apply(closure, &arguments),
            _ => return passed_on(self.expr(callee), &arguments),
        };
        let types = path
            .type_arguments
            .iter()
            .map(|written| self.type_of(written))
            .collect();
        let (full, package) = match self.resolve(&path.segments) {
            Meaning::Items(defs, of_self) => {
                return self.own_call(path, &defs, of_self, types, written, &arguments);
            }
            Meaning::Outside(full) => (full.clone(), full[0].clone()),
            Meaning::Unknown => (path.segments.clone(), String::new()),
        };
        let mut names = full.iter().rev().map(String::as_str);
        let (name, owner) = (
            names.next().unwrap_or_default(),
            names.next().unwrap_or_default(),
        );
        let call = Call {
            package: &package,
            owner,
            name,
            types,
            arguments,
            written,
        };
        self.framework_call(&call)
            .unwrap_or_else(|| self.other_call(path, &call))
    }

    fn variable_call(
        &mut self,
        local: usize,
        written: &[Expr],
        arguments: Vec<Value<'a>>,
    ) -> Value<'a> {
        let callee = self.frame().variables[local].value.clone();
        if let Some(Expr::Closure(closure)) = callee.function.as_deref() {
            let result = self.apply(closure, &arguments);
            self.fill_borrowed(written, &arguments, &result.entries);
            return result;
        }
        let defs: Vec<_> = callee
            .targets
            .iter()
            .filter_map(|target| target.item())
            .collect();
        match defs.iter().any(|&def| self.finder.handles_routers(def)) {
            true => self.enter(&defs, Generics::default(), &[], written, &arguments),
            false => passed_on(callee, &arguments),
        }
    }

    fn own_call(
        &mut self,
        path: &Path,
        defs: &[Def<'a>],
        of_self: Option<Def<'a>>,
        types: Vec<Type<'a>>,
        written: &[Expr],
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        let is_given_routes = arguments
            .iter()
            .any(|argument| !argument.entries.is_empty());
        let is_worth_entering = |&def: &Def| {
            self.finder.is_worth_entering(def) || is_given_routes && !def.body().is_empty()
        };
        let mut value = Value::default();
        if defs.iter().any(is_worth_entering) {
            value = self.enter(
                defs,
                Generics {
                    of_self,
                    ..Generics::default()
                },
                &types,
                written,
                arguments,
            );
        }
        if !value.is_router()
            && value.parts.is_empty()
            && value.targets.is_empty()
            && !defs.iter().any(|&def| self.finder.handles_routers(def))
        {
            let unseen = self.unseen(
                path.segments.clone(),
                path.line,
                true,
                UnseenSource::Workspace,
            );
            value = Value {
                text: value.text,
                ..passed_on(unseen, arguments)
            };
        }
        if let Some(data) = of_self.filter(|_| !value.is_router() && value.data.is_none()) {
            self.note_data(&mut value, data);
        }
        value
    }

    /// Calls each variant of a function, and keeps what it did to the arguments that it borrows.
    fn enter(
        &mut self,
        defs: &[Def<'a>],
        generics: Generics<'a>,
        types: &[Type<'a>],
        written: &[Expr],
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        self.branches_if_several(defs, |this, def| {
            let signature = def.signature();
            let mut generics = generics.clone();
            generics.bound.extend(
                signature
                    .into_iter()
                    .flat_map(|signature| this.code.bind(&signature.generics, types, def)),
            );
            let (returned, left) = this.call(def, arguments, generics);
            let declared = signature
                .into_iter()
                .flat_map(|signature| signature.arguments.iter().rev());
            for ((expr, value), declared) in written
                .iter()
                .rev()
                .zip(left.into_iter().rev())
                .zip(declared)
            {
                if let Some(local) = variable_under(expr)
                    .filter(|_| declared.by_reference && !value.entries.is_empty())
                {
                    this.assign(local, value);
                }
            }
            returned
        })
    }

    fn branches_if_several(
        &mut self,
        defs: &[Def<'a>],
        mut read: impl FnMut(&mut Self, Def<'a>) -> Value<'a>,
    ) -> Value<'a> {
        match defs {
            [only] => read(self, *only),
            _ => self.branches(defs.len(), |this, side| read(this, defs[side])),
        }
    }

    fn framework_call(&mut self, call: &Call<'_, 'a>) -> Option<Value<'a>> {
        for builder in self.builders_for(&Value::default(), call) {
            if !call.package.is_empty()
                && !builder.packages.is_empty()
                && !builder.owns(call.package)
            {
                continue;
            }
            self.builder = builder;
            let is_constructor = builder.routers.contains(&call.owner)
                && call.name != "from"
                && call
                    .arguments
                    .iter()
                    .all(|argument| argument.entries.is_empty());
            if let Some(mut value) =
                (builder.function)(self, call).or_else(|| is_constructor.then(Value::default))
            {
                value.router.framework = Some(builder.framework);
                return Some(value);
            }
        }
        None
    }

    /// A function of another package, or one that cannot be found.
    fn other_call(&mut self, path: &Path, call: &Call<'_, 'a>) -> Value<'a> {
        if call.package == "std"
            || matches!(call.name, "Some" | "Ok" | "Err")
            || call.owner == "Default"
        {
            return match (call.owner, &call.arguments[..]) {
                (_, [only]) if call.name != "var" && call.name != "Err" => only.clone(),
                ("String", _) => Value::of_text(Texts::whole("")),
                _ => Value::default(),
            };
        }
        if path
            .segments
            .iter()
            .any(|name| Words::of(name).has(&VIEWERS))
        {
            return Value::default();
        }
        let source = if call.package.is_empty() {
            UnseenSource::Workspace
        } else {
            UnseenSource::OtherPackage
        };
        let mut unseen = self.unseen(path.segments.clone(), path.line, true, source);
        let is_filling = call
            .arguments
            .iter()
            .any(|argument| argument.router.is_borrowed);
        if is_filling || speaks_of_routes(call.name) && call.arguments.iter().any(Value::is_router)
        {
            unseen = Value::of_entries(self.blind_spots(&unseen));
            self.fill_borrowed(call.written, &call.arguments, &unseen.entries);
        }
        let mut value = passed_on(unseen, &call.arguments);
        // A tuple struct, or a constructor that a macro derives.
        if let Some(data) = self
            .data(&path.segments)
            .or_else(|| self.data(path.segments.split_last()?.1))
        {
            self.note_data(&mut value, data);
        }
        value
    }

    /// Adds entries to the routers among the arguments that are lent to be filled.
    fn fill_borrowed(&mut self, written: &[Expr], arguments: &[Value<'a>], entries: &[usize]) {
        for (expr, argument) in written
            .iter()
            .zip(arguments)
            .filter(|(_, argument)| argument.router.is_borrowed)
        {
            if let Some(local) = variable_under(expr) {
                let mut filled = argument.clone();
                filled.hold(&Value::of_entries(entries.to_vec()));
                self.assign(local, filled);
            }
        }
    }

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
            self.finder.handles_routers(def) && !self.finder.is_registering(call.name)
                || self.finder.gives_text(def)
        }) {
            return self.enter_method(def, receiver, &call);
        }
        for builder in self.builders_for(&receiver, &call) {
            self.builder = builder;
            if (builder.method)(self, &mut receiver, &call).is_some() {
                return receiver;
            }
        }
        match self.method_named(&receiver, &call) {
            Some(def) => self.enter_method(def, receiver, &call),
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
        let is_foreign = receiver
            .unseen
            .iter()
            .any(|unseen| unseen.source == UnseenSource::OtherPackage);
        let fits = |def: &Def| {
            let extends_a_router = def
                .owner()
                .is_some_and(|owner| self.finder.extends_routers(owner));
            (if receiver.is_router() {
                extends_a_router || receiver.router.framework.is_none()
            } else {
                !is_foreign && !extends_a_router
            }) && self.finder.handles_routers(*def)
                && def.signature().is_some_and(|signature| {
                    signature.has_receiver && signature.arguments.len() == call.arguments.len()
                })
        };
        let is_common = SAME_TEXT.contains(&call.name) || VISITING.contains(&call.name);
        let named = if is_common {
            &[]
        } else {
            self.code.methods_named(call.name)
        };
        let mut fitting = named.iter().copied().filter(fits);
        fitting.next().filter(|_| fitting.next().is_none())
    }

    fn enter_method(
        &mut self,
        def: Def<'a>,
        receiver: Value<'a>,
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
        self.enter(&[def], generics, &call.types, call.written, &arguments)
    }

    /// A method of the standard library, or of some other package.
    fn other_method(&mut self, mut receiver: Value<'a>, call: &Call<'_, 'a>) -> Value<'a> {
        let text = std::mem::take(&mut receiver.text);
        match (call.name, &call.arguments[..]) {
            ("concat", []) => receiver.text = joined(receiver.items()),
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
        let mut builders = self.finder.builders.iter().copied();
        builders.find(|builder| value.router.framework == Some(builder.framework))
    }

    /// Frameworks share words, so the one that made a value in the call is asked first.
    fn builders_for(&self, receiver: &Value, call: &Call) -> Vec<&'static Builder> {
        let mut builders = self.finder.builders.to_vec();
        let values = || [receiver].into_iter().chain(&call.arguments);
        builders.sort_by_key(|builder| {
            values()
                .position(|value| value.router.framework == Some(builder.framework))
                .unwrap_or(usize::MAX)
        });
        builders
    }
}

/// What a call gives that cannot be entered: it wraps the routes or the handler that it is given.
fn passed_on<'a>(mut result: Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
    for argument in arguments
        .iter()
        .filter(|argument| !argument.entries.is_empty())
    {
        result.hold(&Value::of_entries(argument.entries.clone()));
        result.router.framework = argument.router.framework;
        result.unseen.clear();
    }
    // In `wrap(handler, |error| ..)` the function is the handler, and in `wrap(|..| ..)` the closure.
    let has_item = |argument: &&Value| {
        argument
            .targets
            .iter()
            .any(|target| target.item().is_some())
    };
    let wrapped = arguments.iter().find(has_item).or_else(|| {
        arguments
            .iter()
            .find(|argument| !argument.targets.is_empty())
    });
    if let Some(wrapped) = wrapped {
        result.targets.clone_from(&wrapped.targets);
        result.router.guards.clone_from(&wrapped.router.guards);
    }
    result
}
