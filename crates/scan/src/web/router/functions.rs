//! Function calls in router code: those of the workspace are entered, and the frameworks read their own.

use super::call::{Call, speaks_of_routes};
use super::control::variable_under;
use super::entry::Target;
use super::frame::Generics;
use super::interpreter::Interpreter;
use super::names::Meaning;
use super::text::Texts;
use super::value::{UnseenSource, Value};
use adversarial_model::vocabulary::Words;
use adversarial_source::file::body::{Expr, Path};
use adversarial_source::program::{Def, Type};

/// Names of viewers of an API's documentation, which serve none of its operations.
const VIEWERS: [&str; 5] = ["swagger", "redoc", "rapi", "rapidoc", "scalar"];

impl<'a> Interpreter<'_, 'a> {
    pub(super) fn function_call(&mut self, callee: &Expr, written: &[Expr]) -> Value<'a> {
        let arguments = self.all(written);
        let path = match callee {
            Expr::Path(path) => path,
            Expr::Local { id, .. } => return self.variable_call(*id, written, arguments),
            Expr::Closure(closure) => return self.apply(closure, &arguments),
            _ => {
                let callee = self.expr(callee);
                return self.unseen_call(callee, &arguments);
            }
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
        let defs: Vec<_> = callee.targets.iter().filter_map(Target::item).collect();
        match defs.iter().any(|&def| self.finder.handles_routers(def)) {
            true => self.enter(
                &defs,
                Generics::default(),
                &[],
                &Vec::from_iter(written),
                &arguments,
            ),
            false => self.unseen_call(callee, &arguments),
        }
    }

    /// A function value that is out of sight may add routes to a router that it is given.
    fn unseen_call(&mut self, mut callee: Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        if arguments.iter().any(Value::is_router) {
            let added = self.blind_spots(&callee);
            callee.entries.extend(added);
        }
        passed_on(callee, arguments)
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
                &Vec::from_iter(written),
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
    pub(super) fn enter(
        &mut self,
        defs: &[Def<'a>],
        generics: Generics<'a>,
        types: &[Type<'a>],
        written: &[&Expr],
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        self.branches_if_several(defs, |this, def| {
            let signature = def.signature();
            let mut generics = generics.clone();
            generics.bound = this.bound(def, types);
            let (returned, left) = this.call(def, arguments, generics);
            // A method's receiver comes first, and is given back where it changed.
            let declared = signature
                .into_iter()
                .flat_map(|signature| signature.arguments.iter().rev());
            let is_borrowed = declared.map(|declared| declared.by_reference).chain([true]);
            for ((expr, (value, before)), is_borrowed) in written
                .iter()
                .rev()
                .zip(left.into_iter().zip(arguments).rev())
                .zip(is_borrowed)
            {
                if let Some(local) =
                    variable_under(expr).filter(|_| is_borrowed && value.entries != before.entries)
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
            UnseenSource::OtherPackage(call.package.into())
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
