//! Walks router code: variables, blocks, branches, closures and calls.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Block, Expr, Stmt, Token};

use super::value::{Entry, Target, Text, Value};
use crate::diagnostic::{Diagnostic, Location};
use crate::scan::program::{Code, Constant, Def, Namespace, Resolved};
use crate::scan::source::outline::Sort;
use crate::scan::source::syntax::{self, Signature};
use crate::scan::source::uses;
use crate::scan::web::{Handler, Inline};

/// How many functions deep routers are followed.
const CALL_DEPTH: usize = 32;

/// How many expressions and entries one run may take. Functions that call each other twice
/// over would otherwise take for ever.
const STEP_LIMIT: usize = 500_000;

pub struct Interpreter<'c, 'a> {
    pub code: &'c Code<'a>,
    /// The handlers that have a route attribute, by the item that a router names them with.
    pub declared: FxHashMap<Def<'a>, Vec<&'c Handler<'a>>>,
    /// The functions that another one calls, and that are therefore no starting point.
    pub entered: FxHashSet<Def<'a>>,
    pub helpers: FxHashSet<Def<'a>>,
    pub run: Run<'a>,
    bodies: FxHashMap<Def<'a>, Option<Rc<Block>>>,
    frames: Vec<Frame<'a>>,
}

#[derive(Default)]
pub struct Run<'a> {
    pub entries: Vec<Entry<'a>>,
    /// It nests a router that could not be followed.
    pub nests_the_unseen: bool,
    pub steps: usize,
}

struct Frame<'a> {
    def: Def<'a>,
    variables: FxHashMap<String, Value<'a>>,
    /// The `use` items within the body: the name, or `*`, and the path.
    imports: Vec<(String, Vec<String>)>,
    returned: Value<'a>,
}

impl<'c, 'a> Interpreter<'c, 'a> {
    pub fn new(code: &'c Code<'a>, declared: FxHashMap<Def<'a>, Vec<&'c Handler<'a>>>) -> Self {
        let (entered, helpers, run, bodies, frames) = Default::default();
        Self { code, declared, entered, helpers, run, bodies, frames }
    }

    pub fn run(&mut self, start: Def<'a>) -> Run<'a> {
        self.call(start, Vec::new());
        if self.run.steps > STEP_LIMIT {
            let message = format!(
                "following the routes of `{}` takes more than {STEP_LIMIT} steps",
                start.name()
            );
            self.code.report.add(Diagnostic::fatal("limit", message).at(start.location()));
            self.run.entries.clear();
        }
        std::mem::take(&mut self.run)
    }

    /// Counts work, and says whether to go on.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.run.steps += steps;
        self.run.steps <= STEP_LIMIT
    }

    fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("expressions are only walked within a function")
    }

    /// Gives what the function returns, and what its arguments hold at its end.
    pub fn call(&mut self, def: Def<'a>, arguments: Vec<Value<'a>>) -> (Value<'a>, Vec<Value<'a>>) {
        if self.frames.len() == CALL_DEPTH || self.frames.iter().any(|frame| frame.def == def) {
            return Default::default();
        }
        self.entered.extend(self.frames.first().map(|_| def));
        let body = self.bodies.entry(def).or_insert_with(|| def.block().map(Rc::new)).clone();
        let (Some(body), Some(signature)) = (body, def.signature()) else {
            return Default::default();
        };
        let names: Vec<_> = signature
            .arguments
            .iter()
            .map(|it| it.bindings.first().cloned().unwrap_or_default())
            .collect();
        let values = arguments.into_iter().chain(std::iter::repeat_with(Value::default));
        let variables = names.iter().cloned().zip(values).collect();
        self.frames.push(Frame { def, variables, imports: Vec::new(), returned: Value::default() });
        let last = self.block(&body);
        let Some(mut frame) = self.frames.pop() else { return Default::default() };
        let arguments =
            names.iter().map(|name| frame.variables.remove(name).unwrap_or_default()).collect();
        (last.with(frame.returned), arguments)
    }

    fn block(&mut self, block: &Block) -> Value<'a> {
        for statement in &block.stmts {
            if let Stmt::Item(item) = statement {
                self.item(item);
            }
        }
        let mut last = Value::default();
        for statement in &block.stmts {
            last = Value::default();
            match statement {
                Stmt::Local(syn::Local { pat, init: Some(init), .. }) => {
                    {
                        let mut names = syntax::bindings(pat);
                        // utoipa gives the router, and then its documentation.
                        if matches!(&*init.expr, Expr::MethodCall(call) if call.method == "split_for_parts")
                        {
                            names.truncate(1);
                        }
                        self.assign(names, &init.expr);
                    }
                }
                // `config.service(..);` and `routes.append(..);` change their variable.
                Stmt::Expr(expr @ Expr::MethodCall(_), Some(_)) => {
                    self.assign(self.variable_under(expr).into_iter().collect(), expr)
                }
                Stmt::Expr(expr, Some(_)) => drop(self.expr(expr)),
                Stmt::Expr(expr, None) => last = self.expr(expr),
                Stmt::Macro(call) => last = self.macro_call(&call.mac),
                _ => {}
            }
        }
        last
    }

    fn item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Use(import) => {
                let text = quote::ToTokens::to_token_stream(import).to_string();
                let owned = |it: uses::Import| {
                    (it.name.into(), it.path.into_iter().map(String::from).collect())
                };
                self.frame().imports.extend(uses::imports(&text).into_iter().map(owned));
            }
            syn::Item::Fn(function) => {
                let name = syntax::name(&function.sig.ident);
                let mut inline = self.inline(
                    Some(name.clone()),
                    function.sig.ident.span(),
                    Some((&function.sig).into()),
                );
                inline.is_function = true;
                let value = Value::of_target(self.target(inline));
                self.frame().variables.insert(name, value);
            }
            syn::Item::Const(constant) => {
                self.assign(vec![syntax::name(&constant.ident)], &constant.expr)
            }
            _ => {}
        }
    }

    fn assign(&mut self, names: Vec<String>, expr: &Expr) {
        let value = self.expr(expr);
        for name in names {
            self.frame().variables.insert(name, value.clone());
        }
    }

    /// The variable that a chain of calls starts from.
    fn variable_under(&self, mut expr: &Expr) -> Option<String> {
        loop {
            expr = match expr {
                Expr::MethodCall(call) => &call.receiver,
                Expr::Reference(reference) => &reference.expr,
                Expr::Path(path) => {
                    let name = syntax::name(path.path.get_ident()?);
                    return self.frames.last()?.variables.contains_key(&name).then_some(name);
                }
                _ => return None,
            }
        }
    }

    pub fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Value<'a>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// The items of a list, and their texts one after the other.
    fn list<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Value<'a> {
        let join = |list: Value<'a>, item: Value<'a>| {
            Value { text: list.text.clone().then(item.text.clone()), ..list }.with(item)
        };
        self.all(exprs).into_iter().fold(Value::of_text(Text::whole(String::new())), join)
    }

    pub fn expr(&mut self, expr: &Expr) -> Value<'a> {
        if !self.spend(1) {
            return Value::default();
        }
        match expr {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => {
                Value::of_text(Text::whole(text.value()))
            }
            Expr::Path(path) => self.path(&path.path),
            Expr::Struct(literal) => {
                let fields = self.list(literal.fields.iter().map(|field| &field.expr));
                self.mounted_type(&syntax::segments(&literal.path))
                    .with(Value::of_entries(fields.entries))
            }
            Expr::Call(call) => self.function_call(call),
            Expr::MethodCall(call) => self.chain(call),
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. }) => self.list(elems),
            Expr::Binary(binary) => self.list([&*binary.left, &*binary.right]),
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. }) => self.expr(expr),
            Expr::Field(field) => Value::of_entries(self.expr(&field.base).entries),
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Async(syn::ExprAsync { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. })
            | Expr::Loop(syn::ExprLoop { body: block, .. })
            | Expr::While(syn::ExprWhile { body: block, .. }) => self.block(block),
            Expr::ForLoop(each) => {
                self.bind_parts(&each.pat, &each.expr);
                self.block(&each.body)
            }
            Expr::Let(binding) => self.bind_parts(&binding.pat, &binding.expr),
            Expr::If(branch) => {
                self.expr(&branch.cond);
                let then = self.block(&branch.then_branch);
                branch
                    .else_branch
                    .iter()
                    .fold(then, |then, (_, otherwise)| then.or(self.expr(otherwise)))
            }
            Expr::Match(choice) => {
                let mut matched = self.expr(&choice.expr);
                matched.text = Text::default();
                let arm = |arm: &syn::Arm| {
                    self.frame().variables.extend(
                        syntax::bindings(&arm.pat).into_iter().map(|name| (name, matched.clone())),
                    );
                    self.expr(&arm.body)
                };
                choice.arms.iter().map(arm).reduce(Value::or).unwrap_or_default()
            }
            Expr::Assign(assign) => {
                let names = self.variable_under(&assign.left).into_iter().collect();
                self.assign(names, &assign.right);
                Value::default()
            }
            Expr::Return(syn::ExprReturn { expr: Some(expr), .. }) => {
                let value = self.expr(expr);
                self.frame().returned = std::mem::take(&mut self.frame().returned).with(value);
                Value::default()
            }
            _ => Value::default(),
        }
    }

    /// Binds a pattern to some part of a value, so its text is not known.
    fn bind_parts(&mut self, pattern: &syn::Pat, expr: &Expr) -> Value<'a> {
        let part = Value { text: Text::default(), ..self.expr(expr) };
        self.frame()
            .variables
            .extend(syntax::bindings(pattern).into_iter().map(|name| (name, part.clone())));
        Value::default()
    }

    /// A loop, since a router's chain can be thousands of calls long.
    fn chain(&mut self, last: &syn::ExprMethodCall) -> Value<'a> {
        let mut calls = vec![last];
        while let Expr::MethodCall(earlier) = &*calls[calls.len() - 1].receiver {
            calls.push(earlier);
        }
        let first = calls[calls.len() - 1];
        let on_self = matches!(&*first.receiver, Expr::Path(path) if path.path.is_ident("self"));
        let own =
            on_self.then(|| self.resolve(&["Self".into(), syntax::name(&first.method)])).flatten();
        let start = match own {
            Some(Resolved::Item(method)) if super::handles_routers(method) => {
                calls.pop();
                self.enter(method, &first.args)
            }
            _ => self.expr(&first.receiver),
        };
        calls.into_iter().rev().fold(start, |receiver, call| self.method_call(receiver, call))
    }

    /// Calls a function of the workspace, and keeps what it did to its arguments.
    pub fn enter(&mut self, def: Def<'a>, arguments: &Punctuated<Expr, Token![,]>) -> Value<'a> {
        let values = self.all(arguments);
        let (returned, changed) = self.call(def, values);
        let borrowed = def
            .signature()
            .iter()
            .flat_map(|it| &it.arguments)
            .map(|it| it.by_reference)
            .collect::<Vec<_>>();
        for ((argument, value), _) in
            arguments.iter().zip(changed).zip(borrowed).filter(|(_, borrowed)| *borrowed)
        {
            if let Some(name) = self.variable_under(argument).filter(|_| !value.entries.is_empty())
            {
                self.frame().variables.insert(name, value);
            }
        }
        returned
    }

    /// A closure may be a handler, may build a router, or may fill the one that it is given.
    fn closure(&mut self, closure: &syn::ExprClosure) -> Value<'a> {
        let names: Vec<_> = closure.inputs.iter().flat_map(syntax::bindings).collect();
        let outer: Vec<_> = names
            .iter()
            .map(|name| self.frame().variables.insert(name.clone(), Value::default()))
            .collect();
        let mut built = Value::of_entries(self.expr(&closure.body).entries);
        for (name, outer) in names.into_iter().zip(outer) {
            let filled = self.frame().variables.remove(&name).unwrap_or_default();
            built = built.with(Value::of_entries(filled.entries));
            self.frame().variables.extend(outer.map(|value| (name, value)));
        }
        if !built.entries.is_empty() {
            return built;
        }
        let signature = Signature {
            arguments: closure.inputs.iter().map(Into::into).collect(),
            ..Signature::default()
        };
        let inline = self.inline(None, closure.inputs_begin.span, Some(signature));
        Value::of_target(self.target(inline))
    }

    fn path(&mut self, path: &syn::Path) -> Value<'a> {
        let names = syntax::segments(path);
        if let [name] = &names[..]
            && let Some(value) = self.frame().variables.get(name).cloned()
        {
            self.spend(value.entries.len() / 64);
            return value;
        }
        match self.resolve(&names) {
            Some(Resolved::Item(def)) if def.sort() == Sort::Function => {
                Value::of_target(Target::Item(def))
            }
            Some(Resolved::Item(def)) => {
                match self.code.constant(def.head().split_once('=').map_or("", |it| it.1), def) {
                    Some(Constant::Text(text)) => Value::of_text(Text::whole(text)),
                    _ => Value::default(),
                }
            }
            Some(_) => Value { is_foreign: true, ..Value::default() },
            None => match names
                .last()
                .filter(|name| name.starts_with(char::is_lowercase) && *name != "self")
            {
                Some(name) => self.unseen(Some(name.clone()), path.span()),
                None => self.mounted_type(&names),
            },
        }
    }

    /// The type that a path names, if its methods are handlers.
    pub fn mounted_type(&mut self, path: &[String]) -> Value<'a> {
        match self.code.resolve(self.frame().def.module, path, Namespace::Type) {
            Some(Resolved::Item(def)) if self.declared.contains_key(&def) => {
                Value::of_target(Target::Item(def))
            }
            _ => Value::default(),
        }
    }

    /// What a path means, the body's own `use` items included.
    pub fn resolve(&mut self, path: &[String]) -> Option<Resolved<'a>> {
        let (code, frame) = (self.code, self.frame());
        let through = |(name, start): &(String, Vec<String>)| {
            let rest =
                if name == "*" { path } else { path.strip_prefix(std::slice::from_ref(name))? };
            code.resolve_value(frame.def, &[&start[..], rest].concat())
                .filter(|it| name != "*" || matches!(it, Resolved::Item(_)))
        };
        frame.imports.iter().find_map(through).or_else(|| code.resolve_value(frame.def, path))
    }

    fn macro_call(&mut self, call: &syn::Macro) -> Value<'a> {
        let name = syntax::segments(&call.path).pop().unwrap_or_default();
        let is_known =
            matches!(&*name, "vec" | "concat" | "format" | "uri") || name.contains("routes");
        let arguments = is_known
            .then(|| call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok());
        let Some(arguments) = arguments.flatten() else {
            return self.unseen(None, call.path.span());
        };
        match &*name {
            "format" => Value::of_text(self.format(&arguments)),
            "vec" | "concat" | "uri" => self.list(&arguments),
            _ => {
                let listed = self.list(&arguments);
                Value::of_entries(self.with_own_routes(listed))
            }
        }
    }

    fn format(&mut self, arguments: &Punctuated<Expr, Token![,]>) -> Text {
        let mut values = self.all(arguments).into_iter();
        // The braces of a placeholder stand aside while those of the format are read.
        let template = values
            .next()
            .unwrap_or_default()
            .text
            .end
            .replace("{{", "\u{1}")
            .replace("}}", "\u{2}");
        let literal = |piece: &str| Text::whole(piece.replace('\u{1}', "{").replace('\u{2}', "}"));
        let mut pieces = template.split(['{', '}']);
        let mut text = literal(pieces.next().unwrap_or_default());
        while let Some(name) = pieces.next() {
            let value = match syn::parse_str::<syn::Ident>(name) {
                Ok(name) => self.path(&name.into()),
                Err(_) => values.next().filter(|_| name.is_empty()).unwrap_or_default(),
            };
            text = text.then(value.text).then(literal(pieces.next().unwrap_or_default()));
        }
        text
    }

    /// Something that, if it is used as a handler, is a blind spot.
    pub fn unseen(&mut self, name: Option<String>, span: proc_macro2::Span) -> Value<'a> {
        let inline = self.inline(name, span, None);
        Value::of_target(self.target(inline))
    }

    fn target(&mut self, inline: Inline) -> Target<'a> {
        Target::Inline(self.frame().def, inline.into())
    }

    fn inline(
        &mut self,
        name: Option<String>,
        span: proc_macro2::Span,
        signature: Option<Signature>,
    ) -> Inline {
        let def = self.frame().def;
        let body = def.file().location(def.item().body.start);
        let location =
            Location { line: body.line + (span.start().line as u32).saturating_sub(1), ..body };
        Inline { name, is_function: false, location, signature }
    }
}
