//! Limits that an operation's own body plainly compares a param with, or clamps it to.
//!
//! Only statements that always run are read, and a comparison counts only if it alone refuses.

use quote::ToTokens;
use rustc_hash::FxHashMap;
use syn::{BinOp, Block, Expr, Stmt};

use crate::shape::rules::{self, End};
use adversarial_model::operation::{Bound, Param, ParamKind};
use adversarial_model::vocabulary::Words;
use adversarial_source::file::lexer::{Kind, Lexer};
use adversarial_source::file::{self, attribute, syntax};
use adversarial_source::program::{Code, Def, Resolved};

/// Methods that hand on the same value.
const SAME_VALUE: [&str; 14] = [
    "unwrap_or",
    "unwrap_or_default",
    "unwrap_or_else",
    "into_inner",
    "clone",
    "as_ref",
    "as_deref",
    "as_str",
    "get",
    "into",
    "to_owned",
    "copied",
    "iter",
    "get_ref",
];

/// `bindings` gives, for each variable of the signature, the param that it holds. A variable
/// that holds a whole struct of params has the empty name.
pub fn infer<'a>(
    code: &Code<'a>,
    def: Def<'a>,
    bindings: Vec<(String, String)>,
    params: &mut [Param],
) {
    if !params.is_empty()
        && (code.is_exhaustive || could_hold_a_limit(def.body()))
        && let Some(body) = def.block()
    {
        let variables = bindings
            .into_iter()
            .map(|(variable, name)| {
                (
                    variable,
                    Held {
                        name,
                        measure: Measure::Value,
                    },
                )
            })
            .collect();
        Limits {
            code,
            def,
            variables,
            params,
        }
        .block(&body);
    }
}

/// Most bodies neither clamp nor compare with a constant, and are spared the parse.
fn could_hold_a_limit(body: &str) -> bool {
    let (mut in_condition, mut compares, mut has_constant) = (false, false, false);
    Lexer::new(body).any(|token| {
        match token.text {
            "min" | "max" | "clamp" | "ensure" => return true,
            "if" | "{" => {
                (in_condition, compares, has_constant) = (token.text == "if", false, false)
            }
            "<" | ">" | "contains" => compares = true,
            word if in_condition && token.kind == Kind::Word => {
                has_constant |= word.starts_with(|c: char| c.is_ascii_digit())
                    || !word.contains(char::is_lowercase)
            }
            _ => {}
        }
        in_condition && compares && has_constant
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Value,
    /// `len()`: items, or a string's bytes.
    Length,
    Characters,
}

#[derive(Clone)]
struct Held {
    name: String,
    measure: Measure,
}

impl Held {
    fn field(self, field: &syn::Member) -> Self {
        let syn::Member::Named(field) = field else {
            return self;
        };
        let dot = if self.name.is_empty() { "" } else { "." };
        Self {
            name: format!("{}{dot}{}", self.name, syntax::name(field)),
            ..self
        }
    }
}

struct Limits<'c, 'a> {
    code: &'c Code<'a>,
    def: Def<'a>,
    variables: FxHashMap<String, Held>,
    params: &'c mut [Param],
}

impl Limits<'_, '_> {
    fn block(&mut self, block: &Block) {
        for statement in &block.stmts {
            match statement {
                Stmt::Local(local) => {
                    let held = local.init.as_ref().and_then(|init| self.held(&init.expr));
                    self.bind(&local.pat, held);
                }
                Stmt::Expr(Expr::If(branch), _) => self.branch(branch),
                Stmt::Expr(expr, _) => drop(self.held(expr)),
                Stmt::Macro(call)
                    if call
                        .mac
                        .path
                        .segments
                        .last()
                        .is_some_and(|it| it.ident == "ensure") =>
                {
                    let arguments = call.mac.tokens.to_string();
                    let condition = attribute::split(&arguments)
                        .next()
                        .and_then(|it| file::parse(it).ok());
                    condition
                        .iter()
                        .for_each(|condition| self.condition(condition, false));
                }
                _ => {}
            }
        }
    }

    fn bind(&mut self, pattern: &syn::Pat, held: Option<Held>) {
        match (pattern, syntax::bindings(pattern).as_slice(), held) {
            (syn::Pat::Struct(fields), _, Some(held)) => {
                fields
                    .fields
                    .iter()
                    .for_each(|it| self.bind(&it.pat, Some(held.clone().field(&it.member))));
            }
            (_, [only], Some(held)) => drop(self.variables.insert(only.clone(), held)),
            (_, names, _) => names
                .iter()
                .for_each(|name| drop(self.variables.remove(name))),
        }
    }

    fn branch(&mut self, branch: &syn::ExprIf) {
        match &*branch.cond {
            Expr::Let(binding) => {
                let Some(held) = self.held(&binding.expr) else {
                    return;
                };
                let outside = self.variables.clone();
                self.bind(&binding.pat, Some(held));
                self.block(&branch.then_branch);
                self.variables = outside;
            }
            condition if refuses(&branch.then_branch) => {
                self.condition(condition, true);
                if let Some((_, otherwise)) = &branch.else_branch
                    && let Expr::If(next) = &**otherwise
                {
                    self.branch(next);
                }
            }
            _ => {}
        }
    }

    /// Reads a condition under which, or unless which, the input is refused.
    fn condition(&mut self, condition: &Expr, refuses_if: bool) {
        match condition {
            Expr::Paren(inner) => self.condition(&inner.expr, refuses_if),
            Expr::Unary(not) if matches!(not.op, syn::UnOp::Not(_)) => {
                self.condition(&not.expr, !refuses_if)
            }
            Expr::MethodCall(call) if call.method == "contains" && !refuses_if => {
                let Expr::Paren(range) = &*call.receiver else {
                    return;
                };
                let (Expr::Range(range), Some(held)) =
                    (&*range.expr, call.args.first().and_then(|it| self.held(it)))
                else {
                    return;
                };
                let half_open = matches!(range.limits, syn::RangeLimits::HalfOpen(_));
                range
                    .start
                    .iter()
                    .for_each(|start| self.limit(&held, End::Min, start, false, false));
                range
                    .end
                    .iter()
                    .for_each(|end| self.limit(&held, End::Max, end, half_open, false));
            }
            Expr::Binary(binary) => {
                let (greater, strict) = match (binary.op, refuses_if) {
                    (BinOp::Or(_), true) | (BinOp::And(_), false) => {
                        return [&binary.left, &binary.right]
                            .into_iter()
                            .for_each(|side| self.condition(side, refuses_if));
                    }
                    (BinOp::Gt(_), _) => (true, true),
                    (BinOp::Ge(_), _) => (true, false),
                    (BinOp::Lt(_), _) => (false, true),
                    (BinOp::Le(_), _) => (false, false),
                    _ => return,
                };
                for (value, limit, greater) in [
                    (&binary.left, &binary.right, greater),
                    (&binary.right, &binary.left, !greater),
                ] {
                    let end = if greater == refuses_if {
                        End::Max
                    } else {
                        End::Min
                    };
                    self.held(value)
                        .iter()
                        .for_each(|held| self.limit(held, end, limit, strict != refuses_if, false));
                }
            }
            _ => {}
        }
    }

    /// The param that an expression hands on. Clamps along the way are noted.
    fn held(&mut self, expr: &Expr) -> Option<Held> {
        match expr {
            Expr::Path(path) => self
                .variables
                .get(&syntax::name(path.path.get_ident()?))
                .cloned(),
            Expr::Field(field) => Some(self.held(&field.base)?.field(&field.member)),
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Unary(syn::ExprUnary {
                expr,
                op: syn::UnOp::Deref(_),
                ..
            }) => self.held(expr),
            Expr::MethodCall(call) => self.method(call),
            Expr::Tuple(tuple) => self.note_clamps(&tuple.elems),
            Expr::Struct(literal) => {
                self.note_clamps(literal.fields.iter().map(|field| &field.expr))
            }
            Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. }) => self.held(expr).and(None),
            Expr::Call(call) => {
                let held: Vec<_> = call
                    .args
                    .iter()
                    .map(|argument| self.held(argument))
                    .collect();
                let Expr::Path(function) = &*call.func else {
                    return None;
                };
                let Resolved::Outside(path) = self
                    .code
                    .resolve_value(self.def, &syntax::segments(&function.path))?
                else {
                    return None;
                };
                let position = held
                    .iter()
                    .position(Option::is_some)
                    .filter(|_| held.len() == 2 && path[0] == "std")?;
                self.clamp(
                    held[position].clone()?,
                    path.last()?,
                    &[&call.args[1 - position]],
                )
            }
            _ => None,
        }
    }

    /// Looks into the parts of an expression that hands on no param itself.
    fn note_clamps<'e>(&mut self, parts: impl IntoIterator<Item = &'e Expr>) -> Option<Held> {
        parts.into_iter().for_each(|part| drop(self.held(part)));
        None
    }

    fn method(&mut self, call: &syn::ExprMethodCall) -> Option<Held> {
        let arguments: Vec<_> = call.args.iter().collect();
        let Some(held) = self.held(&call.receiver) else {
            return self.note_clamps(arguments);
        };
        match call.method.to_string().as_str() {
            "len" => Some(Held {
                measure: Measure::Length,
                ..held
            }),
            "chars" => Some(Held {
                measure: Measure::Characters,
                ..held
            }),
            "count" if held.measure == Measure::Characters => Some(held),
            method if SAME_VALUE.contains(&method) && (method != "get" || arguments.is_empty()) => {
                Some(held)
            }
            method => self.clamp(held, method, &arguments),
        }
    }

    fn clamp(&mut self, held: Held, method: &str, arguments: &[&Expr]) -> Option<Held> {
        let ends: &[End] = match method {
            _ if held.measure != Measure::Value => return None,
            "min" => &[End::Max],
            "max" => &[End::Min],
            "clamp" => &[End::Min, End::Max],
            _ => return None,
        };
        ends.iter()
            .zip(arguments)
            .for_each(|(&end, limit)| self.limit(&held, end, limit, false, true));
        Some(held)
    }

    fn limit(&mut self, held: &Held, end: End, limit: &Expr, exclusive: bool, clamps: bool) {
        let Some(value) = self.code.number(limit, self.def) else {
            return;
        };
        let Some(param) = self.params.iter_mut().find(|param| param.name == held.name) else {
            return;
        };
        let counts_bytes = match (&param.kind, held.measure) {
            (ParamKind::Number(_), Measure::Value)
            | (ParamKind::Collection(_), Measure::Length) => false,
            (ParamKind::String(_) | ParamKind::Bytes, measure) if measure != Measure::Value => {
                measure == Measure::Length
            }
            _ => return,
        };
        let (verb, limit) = (
            if clamps {
                "clamps it to"
            } else {
                "compares it with"
            },
            limit.to_token_stream(),
        );
        let bound = Bound {
            exclusive,
            clamps,
            counts_bytes,
            ..value.into()
        };
        rules::tighten(param, end, bound, format!("the body {verb} `{limit}`"));
    }
}

/// Whether the block ends the call with an error.
fn refuses(block: &Block) -> bool {
    const ERRORS: [&str; 9] = [
        "err",
        "error",
        "bail",
        "bad",
        "invalid",
        "unprocessable",
        "reject",
        "large",
        "panic",
    ];
    block.stmts.last().is_some_and(|last| {
        let leaves = matches!(
            last,
            Stmt::Macro(_)
                | Stmt::Expr(Expr::Return(_) | Expr::Try(_) | Expr::Macro(_), _)
                | Stmt::Expr(_, None)
        );
        let words = Words::of(&last.to_token_stream().to_string());
        // `error!` only logs.
        leaves
            && words.has(&ERRORS)
            && !matches!(
                words.iter().next(),
                Some("error" | "warn" | "log" | "tracing")
            )
    })
}
