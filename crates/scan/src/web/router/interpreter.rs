//! Walks the functions and statements of router code, keeping their variables.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use syn::punctuated::Punctuated;
use syn::{Block, Expr, Stmt, Token};

use super::builder::Builder;
use super::finder::Finder;
use super::value::{Entry, Value};
use crate::web::handler::Handler;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_source::file::syntax::{self};
use adversarial_source::file::uses;
use adversarial_source::program::{Code, Def};

/// How many functions deep routers are followed.
const CALL_DEPTH: usize = 32;

/// How many expressions and entries one run may take. Functions that call each other twice
/// over would otherwise take for ever.
const STEP_LIMIT: usize = 500_000;

pub struct Interpreter<'c, 'a> {
    pub code: &'c Code<'a>,
    pub builders: &'c [&'static Builder],
    pub finder: &'c Finder,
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

pub struct Frame<'a> {
    pub def: Def<'a>,
    pub variables: FxHashMap<String, Value<'a>>,
    /// The `use` items within the body: the name, or `*`, and the path.
    pub imports: Vec<(String, Vec<String>)>,
    pub returned: Value<'a>,
}

impl<'c, 'a> Interpreter<'c, 'a> {
    pub fn new(
        code: &'c Code<'a>,
        builders: &'c [&'static Builder],
        finder: &'c Finder,
        declared: FxHashMap<Def<'a>, Vec<&'c Handler<'a>>>,
    ) -> Self {
        Self {
            code,
            builders,
            finder,
            declared,
            entered: FxHashSet::default(),
            helpers: FxHashSet::default(),
            run: Run::default(),
            bodies: FxHashMap::default(),
            frames: Vec::new(),
        }
    }

    pub fn run(&mut self, start: Def<'a>) -> Run<'a> {
        self.call(start, Vec::new());
        if self.run.steps > STEP_LIMIT {
            let message = format!(
                "following the routes of `{}` takes more than {STEP_LIMIT} steps",
                start.name()
            );
            self.code
                .report
                .add(Diagnostic::fatal("limit", message).at(start.location()));
            self.run.entries.clear();
        }
        std::mem::take(&mut self.run)
    }

    /// Counts work, and says whether to go on.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.run.steps += steps;
        self.run.steps <= STEP_LIMIT
    }

    pub fn frame(&mut self) -> &mut Frame<'a> {
        self.frames
            .last_mut()
            .expect("expressions are only walked within a function")
    }

    /// Gives what the function returns, and what its arguments hold at its end.
    pub fn call(&mut self, def: Def<'a>, arguments: Vec<Value<'a>>) -> (Value<'a>, Vec<Value<'a>>) {
        if self.frames.len() == CALL_DEPTH || self.frames.iter().any(|frame| frame.def == def) {
            return Default::default();
        }
        self.entered.extend(self.frames.first().map(|_| def));
        let body = self
            .bodies
            .entry(def)
            .or_insert_with(|| def.block().map(Rc::new))
            .clone();
        let Some(body) = body else {
            return Default::default();
        };
        let names: Vec<_> = (def.signature().iter().flat_map(|it| &it.arguments))
            .map(|it| it.bindings.first().cloned().unwrap_or_default())
            .collect();
        let values = arguments
            .into_iter()
            .chain(std::iter::repeat_with(Value::default));
        let variables = names.iter().cloned().zip(values).collect();
        self.frames.push(Frame {
            def,
            variables,
            imports: Vec::new(),
            returned: Value::default(),
        });
        let last = self.block(&body);
        let Some(mut frame) = self.frames.pop() else {
            return Default::default();
        };
        let arguments = names
            .iter()
            .map(|name| frame.variables.remove(name).unwrap_or_default())
            .collect();
        (last.with(frame.returned), arguments)
    }

    pub fn block(&mut self, block: &Block) -> Value<'a> {
        for statement in &block.stmts {
            if let Stmt::Item(item) = statement {
                self.item(item);
            }
        }
        let mut last = Value::default();
        for statement in &block.stmts {
            last = Value::default();
            match statement {
                Stmt::Local(syn::Local {
                    pat,
                    init: Some(init),
                    ..
                }) => {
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
                    (
                        it.name.into(),
                        it.path.into_iter().map(String::from).collect(),
                    )
                };
                self.frame()
                    .imports
                    .extend(uses::imports(&text).into_iter().map(owned));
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

    pub fn assign(&mut self, names: Vec<String>, expr: &Expr) {
        let value = self.expr(expr);
        for name in names {
            self.frame().variables.insert(name, value.clone());
        }
    }

    /// The variable that a chain of calls starts from.
    pub fn variable_under(&self, mut expr: &Expr) -> Option<String> {
        loop {
            expr = match expr {
                Expr::MethodCall(call) => &call.receiver,
                Expr::Reference(reference) => &reference.expr,
                Expr::Path(path) => {
                    let name = syntax::name(path.path.get_ident()?);
                    return self
                        .frames
                        .last()?
                        .variables
                        .contains_key(&name)
                        .then_some(name);
                }
                _ => return None,
            }
        }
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
        for ((argument, value), _) in arguments
            .iter()
            .zip(changed)
            .zip(borrowed)
            .filter(|(_, borrowed)| *borrowed)
        {
            if let Some(name) = self
                .variable_under(argument)
                .filter(|_| !value.entries.is_empty())
            {
                self.frame().variables.insert(name, value);
            }
        }
        returned
    }
}
