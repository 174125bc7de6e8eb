//! What each sort of expression in router code stands for.

use super::interpreter::Interpreter;
use super::value::{Text, Value};
use adversarial_source::file::syntax::{self, Signature};
use adversarial_source::file::{self, attribute};
use adversarial_source::program::Resolved;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Token};

impl<'a> Interpreter<'_, 'a> {
    pub fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Value<'a>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn list<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Value<'a> {
        let values = self.all(exprs);
        let items = values.iter().map(|value| value.text.clone()).collect();
        values.into_iter().fold(
            Value {
                items,
                ..Value::default()
            },
            Value::with,
        )
    }

    /// The texts of these, one after the other.
    fn joined<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Value<'a> {
        let list = self.list(exprs);
        Value {
            text: list
                .items
                .iter()
                .cloned()
                .reduce(Text::then)
                .unwrap_or_default(),
            items: Vec::new(),
            ..list
        }
    }

    /// A macro of some other crate, such as `select!`, may have a router among its pieces.
    fn pieces(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string();
        for piece in attribute::split(&text)
            .flat_map(|piece| piece.split(" => "))
            .filter(|it| it.contains("route"))
        {
            let expr = file::parse::<Expr>(piece);
            expr.iter().for_each(|expr| drop(self.expr(expr)));
        }
    }

    pub fn expr(&mut self, expr: &Expr) -> Value<'a> {
        if !self.spend(1) {
            return Value::default();
        }
        match expr {
            Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Str(text),
                ..
            }) => Value::of_text(Text::whole(text.value())),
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
            Expr::Binary(binary) => self.joined([&*binary.left, &*binary.right]),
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
                        syntax::bindings(&arm.pat)
                            .into_iter()
                            .map(|name| (name, matched.clone())),
                    );
                    self.expr(&arm.body)
                };
                choice
                    .arms
                    .iter()
                    .map(arm)
                    .reduce(Value::or)
                    .unwrap_or_default()
            }
            Expr::Assign(assign) => {
                let names = self.variable_under(&assign.left).into_iter().collect();
                self.assign(names, &assign.right);
                Value::default()
            }
            Expr::Return(syn::ExprReturn {
                expr: Some(expr), ..
            }) => {
                let value = self.expr(expr);
                self.frame().returned = std::mem::take(&mut self.frame().returned).with(value);
                Value::default()
            }
            _ => Value::default(),
        }
    }

    /// Binds a pattern to some part of a value, so its text is not known.
    fn bind_parts(&mut self, pattern: &syn::Pat, expr: &Expr) -> Value<'a> {
        let part = Value {
            text: Text::default(),
            ..self.expr(expr)
        };
        self.frame().variables.extend(
            syntax::bindings(pattern)
                .into_iter()
                .map(|name| (name, part.clone())),
        );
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
        let own = on_self
            .then(|| self.resolve(&["Self".into(), syntax::name(&first.method)]))
            .flatten();
        let start = match own {
            Some(Resolved::Item(method)) if self.finder.handles_routers(method) => {
                calls.pop();
                self.enter(method, &first.args)
            }
            _ => self.expr(&first.receiver),
        };
        calls
            .into_iter()
            .rev()
            .fold(start, |receiver, call| self.method_call(receiver, call))
    }

    /// A closure may be a handler, may build a router, or may fill the one that it is given.
    fn closure(&mut self, closure: &syn::ExprClosure) -> Value<'a> {
        let names: Vec<_> = closure.inputs.iter().flat_map(syntax::bindings).collect();
        let outer: Vec<_> = names
            .iter()
            .map(|name| {
                self.frame()
                    .variables
                    .insert(name.clone(), Value::default())
            })
            .collect();
        let mut built = Value::of_entries(self.expr(&closure.body).entries);
        for (name, outer) in names.into_iter().zip(outer) {
            let filled = self.frame().variables.remove(&name).unwrap_or_default();
            built = built.with(Value::of_entries(filled.entries));
            self.frame()
                .variables
                .extend(outer.map(|value| (name, value)));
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

    pub fn macro_call(&mut self, call: &syn::Macro) -> Value<'a> {
        let name = syntax::segments(&call.path).pop().unwrap_or_default();
        let is_known =
            matches!(&*name, "vec" | "concat" | "format" | "uri") || name.contains("routes");
        let arguments = is_known.then(|| {
            call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
                .ok()
        });
        let Some(arguments) = arguments.flatten() else {
            self.pieces(call);
            return self.unseen(None, call.path.span());
        };
        match &*name {
            "format" => Value::of_text(self.format(&arguments)),
            "vec" => self.list(&arguments),
            "concat" | "uri" => self.joined(&arguments),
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
                Err(_) => values
                    .next()
                    .filter(|_| name.is_empty())
                    .unwrap_or_default(),
            };
            text = text
                .then(value.text)
                .then(literal(pieces.next().unwrap_or_default()));
        }
        text
    }
}
