//! What a handler does with a whole request, or with all its headers.

use std::sync::OnceLock;

use quote::ToTokens;
use rustc_hash::FxHashMap;
use syn::visit::{self, Visit};
use syn::{Expr, ExprCall, ExprMethodCall};

use super::caller::Caller;
use adversarial_model::vocabulary::Words;
use adversarial_source::file::syntax;
use adversarial_source::memo::Memo;
use adversarial_source::program::{Code, Constant, Def, Resolved};

/// How many helpers deep a request is followed.
const HELPER_DEPTH: usize = 8;

/// Members that reach into the query, the path or the body.
const PARSING: [&str; 15] = [
    "query",
    "query_string",
    "query_value",
    "match_info",
    "params",
    "param",
    "path_params",
    "raw_path_param",
    "body",
    "body_mut",
    "into_body",
    "take_body",
    "into_parts",
    "extract",
    "collect",
];

const LOOKUPS: [&str; 3] = ["get", "get_all", "contains_key"];

/// Words of calls out of sight that take a request apart.
const READING: [&str; 12] = [
    "parse",
    "query",
    "params",
    "extract",
    "deserialize",
    "decode",
    "read",
    "body",
    "bytes",
    "json",
    "from",
    "forward",
];

/// How much of the request an extractor gives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    Headers,
    Request,
}

#[derive(Clone, Default)]
pub struct Usage {
    pub hand_parsed: bool,
    /// The headers that are read by name, in lower case.
    pub headers: Vec<String>,
    pub callers: Vec<Caller>,
}

/// Follows requests through handlers and their helpers.
pub struct Requests<'c, 'a> {
    code: &'c Code<'a>,
    /// The methods that could take a request, by name. A receiver's type is not known.
    methods: OnceLock<FxHashMap<&'a str, Vec<Def<'a>>>>,
    /// Many handlers share a helper.
    known: Memo<Question<'a>, Usage>,
}

/// A function, the position of its argument, what that holds, and how many helpers deep this is.
type Question<'a> = (Def<'a>, usize, Extent, usize);

impl<'c, 'a> Requests<'c, 'a> {
    pub fn new(code: &'c Code<'a>) -> Self {
        Self {
            code,
            methods: OnceLock::new(),
            known: Memo::default(),
        }
    }

    /// What the function does with the argument at this position.
    pub fn usage(&self, def: Def<'a>, position: usize, extent: Extent) -> Usage {
        self.follow((def, position, extent, 0))
    }

    fn follow(&self, question: Question<'a>) -> Usage {
        self.known.get(question, || self.read(question))
    }

    fn read(&self, question: Question<'a>) -> Usage {
        let (def, position, extent, depth) = question;
        let def = self.code.implementation(def);
        let argument = def.signature().and_then(|it| it.arguments.get(position));
        let names = argument.map(|it| it.bindings.clone()).unwrap_or_default();
        let body = names
            .iter()
            .any(|name| name != "_" && def.body().contains(name))
            .then(|| def.block())
            .flatten();
        let mut uses = Uses {
            requests: self,
            def,
            names,
            extent,
            depth,
            usage: Usage::default(),
        };
        body.iter().for_each(|body| uses.visit_block(body));
        uses.usage.callers.sort();
        uses.usage.callers.dedup();

        uses.usage
    }

    /// The workspace's only method of this name that takes a request.
    fn method(&self, name: &str) -> Option<Def<'a>> {
        let methods = self.methods.get_or_init(|| {
            let mut methods = FxHashMap::<_, Vec<_>>::default();
            let modules = (0..self.code.modules.len())
                .filter(|&module| self.code.modules[module].in_production);
            let takes_one = |def: &Def| {
                ["Request", "Parts", "HeaderMap"]
                    .iter()
                    .any(|it| def.head().contains(it))
            };
            for def in modules
                .flat_map(|module| self.code.functions(module))
                .filter(|def| def.owner().is_some())
                .filter(takes_one)
            {
                methods.entry(def.name()).or_default().push(def);
            }
            methods
        });
        methods
            .get(name)
            .filter(|found| found.len() == 1)
            .map(|found| found[0])
    }
}

struct Uses<'r, 'c, 'a> {
    requests: &'r Requests<'c, 'a>,
    def: Def<'a>,
    /// The variables that hold the request.
    names: Vec<String>,
    extent: Extent,
    depth: usize,
    usage: Usage,
}

impl<'a> Uses<'_, '_, 'a> {
    /// The members on the way from the request to this expression, if it starts there.
    fn members(&self, expr: &Expr) -> Option<Vec<String>> {
        let (base, member) = match expr {
            Expr::Path(path) => {
                return self
                    .names
                    .iter()
                    .any(|name| path.path.is_ident(name))
                    .then(Vec::new);
            }
            Expr::Reference(reference) => return self.members(&reference.expr),
            Expr::Field(field) => (&field.base, field.member.to_token_stream().to_string()),
            Expr::MethodCall(call) => (&call.receiver, call.method.to_string()),
            _ => return None,
        };
        let mut members = self.members(base)?;
        members.extend((member != "clone").then_some(member));
        Some(members)
    }

    /// Visits code that may not run, so that a caller asked for there is optional.
    fn perhaps(&mut self, visit: impl FnOnce(&mut Self)) {
        let known = self.usage.callers.len();
        visit(self);
        self.usage.callers[known..]
            .iter_mut()
            .for_each(|caller| caller.optional = true);
    }

    fn read_header(&mut self, key: &Expr) {
        let name = match (self.requests.code.evaluate(key, self.def), key) {
            (Some(Constant::Text(name)), _) => name,
            (_, Expr::Path(path)) => syntax::segments(&path.path)
                .pop()
                .filter(|it| *it == it.to_uppercase())
                .unwrap_or_default()
                .replace('_', "-"),
            _ => return,
        };
        let (name, words) = (name.to_lowercase(), Words::of(&name));
        if words.is_about_authentication() || name == "cookie" {
            self.usage.callers.push(Caller::named(
                &words,
                format!("it reads the `{name}` header"),
            ));
        } else if !name.is_empty() && !self.usage.headers.contains(&name) {
            self.usage.headers.push(name);
        }
    }

    /// Notes where the request, or its headers, goes to a call that reads like this.
    fn passed<'e>(
        &mut self,
        callee: &str,
        helper: Option<Def<'a>>,
        arguments: impl Iterator<Item = &'e Expr>,
    ) {
        for (position, argument) in arguments.enumerate() {
            let extent = match self.members(argument).as_deref() {
                Some([]) => self.extent,
                Some([only]) if only == "headers" => Extent::Headers,
                Some([only]) if only == "uri" => {
                    self.usage.hand_parsed |= Words::of(callee).has(&READING);
                    continue;
                }
                _ => continue,
            };
            let words = Words::of(callee);
            let caller = Caller::named(&words, format!("it passes the request to `{callee}`"));

            if words.is_about_authentication() {
                self.usage.callers.push(caller);
            } else if let Some(helper) = helper.filter(|_| self.depth < HELPER_DEPTH) {
                let inner = self
                    .requests
                    .follow((helper, position, extent, self.depth + 1));
                self.usage.hand_parsed |= inner.hand_parsed;
                self.usage.callers.extend(inner.callers);
                // The headers that shared helpers read are the service's, and not this operation's.
                self.usage.headers.extend(
                    inner
                        .headers
                        .into_iter()
                        .filter(|it| it.contains("idempotency")),
                );
            } else if words.names_a_caller() {
                self.usage.callers.push(Caller {
                    optional: true,
                    ..caller
                });
            } else if extent == Extent::Request {
                // Only a request that is handed over can have its body read.
                let is_moved = matches!(argument, Expr::Path(_)) && self.depth == 0;
                self.usage.hand_parsed |= is_moved || words.has(&READING);
            }
        }
    }
}

/// The names in a chain of calls, without their arguments: `AuthCheck::default.check`.
fn spelling(expr: &Expr) -> String {
    match expr {
        Expr::Path(path) => syntax::segments(&path.path).join("::"),
        Expr::Call(call) => spelling(&call.func),
        Expr::MethodCall(call) => format!("{}.{}", spelling(&call.receiver), call.method),
        Expr::Field(field) => {
            format!(
                "{}.{}",
                spelling(&field.base),
                field.member.to_token_stream()
            )
        }
        _ => String::new(),
    }
}

impl<'ast> Visit<'ast> for Uses<'_, '_, '_> {
    fn visit_expr_if(&mut self, branch: &'ast syn::ExprIf) {
        self.visit_expr(&branch.cond);
        self.perhaps(|uses| uses.visit_block(&branch.then_branch));
        self.perhaps(|uses| {
            branch
                .else_branch
                .iter()
                .for_each(|(_, otherwise)| uses.visit_expr(otherwise))
        });
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        self.perhaps(|uses| visit::visit_arm(uses, arm));
    }

    fn visit_local(&mut self, local: &'ast syn::Local) {
        visit::visit_local(self, local);
        if local
            .init
            .as_ref()
            .is_some_and(|init| self.members(&init.expr).is_some_and(|it| it.is_empty()))
        {
            self.names.extend(syntax::bindings(&local.pat));
        }
    }

    fn visit_expr_call(&mut self, call: &'ast ExprCall) {
        if call
            .args
            .iter()
            .any(|argument| self.members(argument).is_some())
        {
            let helper = match &*call.func {
                Expr::Path(function) => self
                    .requests
                    .code
                    .resolve_value(self.def, &syntax::segments(&function.path)),
                _ => None,
            };
            self.passed(
                &spelling(&call.func),
                helper.and_then(Resolved::item),
                call.args.iter(),
            );
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_expr_method_call(&mut self, call: &'ast ExprMethodCall) {
        let method = call.method.to_string();
        if let Some(members) = self.members(&call.receiver) {
            let on_headers = match &members[..] {
                [] => {
                    method == "header"
                        || self.extent == Extent::Headers && LOOKUPS.contains(&&*method)
                }
                [only] => only == "headers" || only == "metadata",
                _ => false,
            };
            let asked_for = Words::of(&format!("{method} {}", call.turbofish.to_token_stream()));
            if let Some(key) = call.args.first().filter(|_| on_headers) {
                self.read_header(key);
            } else if asked_for.names_a_caller() && members.len() <= 1 {
                let caller =
                    Caller::named(&asked_for, "it takes the caller from the request".into());
                self.usage.callers.push(Caller {
                    optional: !asked_for.is_about_authentication(),
                    ..caller
                });
            } else if PARSING.contains(&&*method) && (members.is_empty() || members == ["uri"]) {
                self.usage.hand_parsed |= self.extent == Extent::Request;
            }
        }
        if call
            .args
            .iter()
            .any(|argument| self.members(argument).is_some())
        {
            self.passed(
                &format!("{}.{method}", spelling(&call.receiver)),
                self.requests.method(&method),
                call.args.iter(),
            );
        }
        visit::visit_expr_method_call(self, call);
    }
}
