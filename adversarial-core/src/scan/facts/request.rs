//! What a handler does with a whole request, or with all its headers.

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, ExprCall, ExprMethodCall};

use super::caller::Caller;
use crate::scan::program::{Code, Constant, Def, Resolved};
use crate::scan::source::syntax;
use crate::scan::words::Words;

/// How many helpers deep a request is followed.
const HELPER_DEPTH: usize = 2;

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

/// Words of calls that take a request only to answer it or to note it.
const ANSWERING: [&str; 12] = [
    "response", "respond", "render", "url", "ip", "log", "trace", "upgrade", "ws", "start",
    "handle", "redirect",
];

/// How much of the request an extractor gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Headers,
    Request,
}

#[derive(Default)]
pub struct Usage {
    pub hand_parsed: bool,
    /// The headers that are read by name, in lower case.
    pub headers: Vec<String>,
    pub callers: Vec<Caller>,
}

pub fn usage<'a>(code: &Code<'a>, def: Def<'a>, binding: &str, extent: Extent) -> Usage {
    let mut usage = Usage::default();
    follow(code, def, binding, extent, 0, &mut usage);
    usage
}

fn follow<'a>(
    code: &Code<'a>,
    def: Def<'a>,
    binding: &str,
    extent: Extent,
    depth: usize,
    usage: &mut Usage,
) {
    if let Some(body) =
        def.body().contains(binding).then(|| def.parse::<syn::Block>(def.body())).flatten()
    {
        Uses { code, def, names: vec![binding.to_owned()], extent, depth, usage }
            .visit_block(&body);
    }
}

struct Uses<'c, 'a> {
    code: &'c Code<'a>,
    def: Def<'a>,
    /// The variables that hold the request.
    names: Vec<String>,
    extent: Extent,
    depth: usize,
    usage: &'c mut Usage,
}

impl Uses<'_, '_> {
    /// The members on the way from the request to this expression, if it starts there.
    fn members(&self, expr: &Expr) -> Option<Vec<String>> {
        let (base, member) = match expr {
            Expr::Path(path) => {
                return self.names.iter().any(|name| path.path.is_ident(name)).then(Vec::new);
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

    fn read_header(&mut self, key: &Expr) {
        let name = match (self.code.evaluate(key, self.def), key) {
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
            self.usage.callers.push(Caller::named(&words, format!("it reads the `{name}` header")));
        } else if !name.is_empty() && !self.usage.headers.contains(&name) {
            self.usage.headers.push(name);
        }
    }

    /// Notes that the request, or its headers, goes to a call that reads like this.
    fn passed<'e>(
        &mut self,
        callee: &str,
        function: Option<&syn::Path>,
        arguments: impl Iterator<Item = &'e Expr>,
    ) {
        for (position, members) in
            arguments.map(|argument| self.members(argument)).enumerate().collect::<Vec<_>>()
        {
            let extent = match members.as_deref() {
                Some([]) => self.extent,
                Some([only]) if only == "headers" => Extent::Headers,
                _ => continue,
            };
            let words = Words::of(callee);
            let helper = function
                .and_then(|path| self.code.resolve_value(self.def, &syntax::segments(path)));
            if words.is_about_authentication() {
                self.usage
                    .callers
                    .push(Caller::named(&words, format!("it passes the request to `{callee}`")));
            } else if let Some(Resolved::Item(helper)) =
                helper.filter(|_| self.depth < HELPER_DEPTH)
            {
                let argument =
                    helper.signature().and_then(|it| it.arguments.get(position)?.bindings.first());
                argument.into_iter().for_each(|it| {
                    follow(self.code, helper, it, extent, self.depth + 1, self.usage)
                });
            } else if words.names_a_caller() {
                let caller = Caller::named(&words, format!("it passes the request to `{callee}`"));
                self.usage.callers.push(Caller { optional: true, ..caller });
            } else if extent == Extent::Request && !words.has(&ANSWERING) {
                self.usage.hand_parsed = true;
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
            format!("{}.{}", spelling(&field.base), field.member.to_token_stream())
        }
        _ => String::new(),
    }
}

impl<'ast> Visit<'ast> for Uses<'_, '_> {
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
        let function =
            if let Expr::Path(function) = &*call.func { Some(&function.path) } else { None };
        self.passed(&spelling(&call.func), function, call.args.iter());
        visit::visit_expr_call(self, call);
    }

    fn visit_expr_method_call(&mut self, call: &'ast ExprMethodCall) {
        let method = call.method.to_string();
        if let Some(members) = self.members(&call.receiver) {
            let on_headers = match &members[..] {
                [] => self.extent == Extent::Headers || method == "header",
                [only] => only == "headers",
                _ => false,
            };
            let asked_for = Words::of(&format!("{method} {}", call.turbofish.to_token_stream()));
            if let Some(key) = call.args.first().filter(|_| on_headers) {
                self.read_header(key);
            } else if asked_for.names_a_caller() && members.len() <= 1 {
                let caller =
                    Caller::named(&asked_for, "it takes the caller from the request".into());
                self.usage
                    .callers
                    .push(Caller { optional: !asked_for.is_about_authentication(), ..caller });
            } else if PARSING.contains(&&*method) && (members.is_empty() || members == ["uri"]) {
                self.usage.hand_parsed |= self.extent == Extent::Request;
            }
        }
        if call.args.iter().any(|argument| self.members(argument).is_some()) {
            self.passed(&format!("{}.{method}", spelling(&call.receiver)), None, call.args.iter());
        }
        visit::visit_expr_method_call(self, call);
    }
}
