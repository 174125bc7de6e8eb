//! From syn's expressions to ours.

use std::sync::Arc;

use quote::ToTokens;
use rustc_hash::FxHashMap;
use syn::Expr as Syn;

use super::{Arm, Body, Closure, Expr, Literal, Local, LocalId, Method, Origin, Path, Pattern};
use crate::file::syntax::{self, Signature, Written};

#[derive(Default)]
pub(super) struct Lowering {
    pub locals: Vec<Local>,
    /// What each name means now, innermost last.
    pub visible: FxHashMap<String, Vec<LocalId>>,
    /// The locals of the open scopes, in order.
    pub declared: Vec<LocalId>,
    pub imports: Vec<(String, Vec<String>)>,
}

impl Body {
    /// A block that a macro gives. Its first locals are these variables from around it.
    pub fn of_block(text: &str, variables: Vec<String>) -> Option<Self> {
        let mut lowering = Lowering::default();
        for name in variables {
            lowering.declare(name, Origin::Unknown);
        }
        Some(Self {
            value: lowering.block(&crate::file::parse(text).ok()?),
            parameters: Vec::new(),
            locals: lowering.locals,
            imports: lowering.imports,
        })
    }

    /// A constant has no signature. `in_full` parses it anew, which only patterns call for.
    pub fn new(
        signature: Option<&Signature>,
        in_full: impl FnOnce() -> Option<syn::Signature>,
        block: &syn::Block,
    ) -> Self {
        let mut lowering = Lowering::default();
        let parameters = match signature {
            Some(signature)
                if signature
                    .arguments
                    .iter()
                    .all(|argument| !argument.destructured) =>
            {
                Some(lowering.plain_parameters(signature))
            }
            Some(_) => in_full().map(|signature| lowering.parameters(&signature)),
            None => None,
        };
        Self {
            value: lowering.block(block),
            parameters: parameters.unwrap_or_default(),
            locals: lowering.locals,
            imports: lowering.imports,
        }
    }
}

impl Lowering {
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.declared.len();
        let lowered = lower(self);
        for local in self.declared.split_off(outer) {
            self.visible.get_mut(&self.locals[local].name).map(Vec::pop);
        }
        lowered
    }

    fn plain_parameters(&mut self, signature: &Signature) -> Vec<Pattern> {
        let receiver = signature
            .has_receiver
            .then(|| ("self".to_owned(), Origin::Receiver));
        let arguments = signature.arguments.iter().map(|argument| {
            let origin = argument.ty.clone().map(|ty| Origin::Typed(ty.into()));
            (
                argument.bindings.concat(),
                origin.unwrap_or(Origin::Unknown),
            )
        });
        let parameters = receiver.into_iter().chain(arguments);
        parameters
            .map(|(name, origin)| Pattern::Bind(self.declare(name, origin)))
            .collect()
    }

    pub(super) fn parameters(&mut self, signature: &syn::Signature) -> Vec<Pattern> {
        let parameter = |input: &syn::FnArg| match input {
            syn::FnArg::Receiver(_) => Pattern::Bind(self.declare("self".into(), Origin::Receiver)),
            syn::FnArg::Typed(typed) => self.pattern(&typed.pat, &Origin::of_type(&typed.ty), &[]),
        };
        signature.inputs.iter().map(parameter).collect()
    }

    fn boxed(&mut self, expr: &Syn) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    pub(super) fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Syn>) -> Vec<Expr> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// Chains of these can be thousands long, so they keep out of the large frame of the rest.
    pub fn expr(&mut self, expr: &Syn) -> Expr {
        match expr {
            Syn::MethodCall(call) => Expr::Method(Box::new(Method {
                receiver: self.expr(&call.receiver),
                name: syntax::name(&call.method),
                type_arguments: call.turbofish.iter().flat_map(syntax::types_in).collect(),
                arguments: self.all(&call.args),
            })),
            Syn::Binary(both) => Expr::Binary(
                self.boxed(&both.left),
                operator(both.op),
                self.boxed(&both.right),
            ),
            Syn::Field(field) => Expr::Field(self.boxed(&field.base), member(&field.member)),
            Syn::Index(index) => Expr::Index(self.boxed(&index.expr), self.boxed(&index.index)),
            Syn::Call(call) => Expr::Call(self.boxed(&call.func), self.all(&call.args)),
            Syn::Try(tried) => Expr::Try(self.boxed(&tried.expr)),
            Syn::Cast(cast) => Expr::Cast(self.boxed(&cast.expr), Written::from(&*cast.ty).into()),
            Syn::If(branch) => {
                let (condition, then) = self.branch(&branch.cond, &branch.then_branch);
                let otherwise = branch.else_branch.as_ref();
                Expr::If(
                    condition,
                    then,
                    otherwise.map(|(_, other)| self.boxed(other)),
                )
            }
            Syn::Await(syn::ExprAwait { base: expr, .. })
            | Syn::Paren(syn::ExprParen { expr, .. })
            | Syn::Group(syn::ExprGroup { expr, .. }) => self.expr(expr),
            Syn::Reference(reference) => match self.expr(&reference.expr) {
                Expr::Local { id, .. } => Expr::Local {
                    id,
                    is_borrowed: true,
                },
                other => other,
            },
            _ => self.unchained(expr),
        }
    }

    fn unchained(&mut self, expr: &Syn) -> Expr {
        match expr {
            Syn::Lit(literal) => Expr::Literal((&literal.lit).into()),
            // `<Page as Routed>::PATH` is read as `Page::PATH`.
            Syn::Path(syn::ExprPath {
                qself: Some(qself),
                path,
                ..
            }) if let syn::Type::Path(owner) = &*qself.ty => {
                let mut whole = owner.path.clone();
                whole
                    .segments
                    .extend(path.segments.iter().skip(qself.position).cloned());
                Expr::Path((&whole).into())
            }
            Syn::Path(named) => self.name(&named.path),
            Syn::Macro(call) => self.macro_call(&call.mac),
            Syn::Closure(closure) => self.closure(closure),
            Syn::Struct(literal) => {
                let field =
                    |field: &syn::FieldValue| (member(&field.member), self.expr(&field.expr));
                let mut fields: Vec<_> = literal.fields.iter().map(field).collect();
                fields.extend(
                    literal
                        .rest
                        .iter()
                        .map(|rest| ("..".into(), self.expr(rest))),
                );
                Expr::Struct((&literal.path).into(), fields)
            }
            Syn::Tuple(tuple) => Expr::Tuple(self.all(&tuple.elems)),
            Syn::Array(array) => Expr::Array(self.all(&array.elems)),
            Syn::Unary(unary) => match unary.op {
                syn::UnOp::Not(_) => Expr::Unary("!", self.boxed(&unary.expr)),
                syn::UnOp::Neg(_) => Expr::Unary("-", self.boxed(&unary.expr)),
                _ => self.expr(&unary.expr),
            },
            Syn::Range(range) => Expr::Range(
                range.start.as_ref().map(|start| self.boxed(start)),
                if matches!(range.limits, syn::RangeLimits::Closed(_)) {
                    "..="
                } else {
                    ".."
                },
                range.end.as_ref().map(|end| self.boxed(end)),
            ),
            Syn::Assign(assign) => {
                Expr::Assign(self.boxed(&assign.left), self.boxed(&assign.right))
            }
            Syn::Block(syn::ExprBlock { block, .. })
            | Syn::Async(syn::ExprAsync { block, .. })
            | Syn::Const(syn::ExprConst { block, .. })
            | Syn::TryBlock(syn::ExprTryBlock { block, .. })
            | Syn::Unsafe(syn::ExprUnsafe { block, .. }) => self.block(block),
            Syn::Let(test) => {
                let value = Arc::new(self.expr(&test.expr));
                Expr::Let(
                    self.pattern(&test.pat, &Origin::Value(value.clone()), &[]),
                    value,
                )
            }
            Syn::Match(choice) => {
                let value = Arc::new(self.expr(&choice.expr));
                let arm = |arm: &syn::Arm| self.arm(&value, &arm.pat, |this| this.expr(&arm.body));
                let arms = choice.arms.iter().map(arm).collect();
                Expr::Match(value, arms)
            }
            Syn::ForLoop(each) => {
                let items = Arc::new(self.expr(&each.expr));
                self.scoped(|this| {
                    let pattern = this.pattern(&each.pat, &Origin::Value(items.clone()), &[]);
                    Expr::For(pattern, items, this.block(&each.body).into())
                })
            }
            Syn::While(repeat) => {
                let (condition, then) = self.branch(&repeat.cond, &repeat.body);
                Expr::Loop(Expr::If(condition, then, Some(Expr::Jump.into())).into())
            }
            Syn::Loop(repeat) => Expr::Loop(self.block(&repeat.body).into()),
            Syn::Return(exit) => Expr::Return(exit.expr.as_ref().map(|value| self.boxed(value))),
            Syn::Break(_) | Syn::Continue(_) => Expr::Jump,
            _ => Expr::Other,
        }
    }

    fn branch(&mut self, condition: &Syn, then: &syn::Block) -> (Box<Expr>, Box<Expr>) {
        self.scoped(|this| (this.boxed(condition), this.block(then).into()))
    }

    pub fn name(&self, path: &syn::Path) -> Expr {
        let path = Path::from(path);
        let local = match &path.segments[..] {
            [only] => self.visible.get(only).and_then(|locals| locals.last()),
            _ => None,
        };
        local.map_or(Expr::Path(path), |&id| Expr::Local {
            id,
            is_borrowed: false,
        })
    }

    pub(super) fn arm(
        &mut self,
        value: &Arc<Expr>,
        pattern: &syn::Pat,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Arm {
        let (pattern, guard) = match pattern {
            syn::Pat::Guard(guarded) => (&*guarded.pat, Some(&guarded.guard)),
            _ => (pattern, None),
        };
        self.scoped(|this| Arm {
            pattern: this.pattern(pattern, &Origin::Value(value.clone()), &[]),
            guard: guard.map(|guard| this.expr(guard)),
            body: body(this),
        })
    }

    fn closure(&mut self, closure: &syn::ExprClosure) -> Expr {
        let closure = self.scoped(|this| Closure {
            is_function: false,
            signature: Signature {
                arguments: closure.inputs.iter().map(Into::into).collect(),
                ..Signature::default()
            },
            parameters: (closure.inputs.iter())
                .map(|input| this.pattern(input, &Origin::Unknown, &[]))
                .collect(),
            body: this.expr(&closure.body),
            line: line(closure.inputs_begin.span),
        });
        Expr::Closure(closure.into())
    }
}

impl From<&syn::Path> for Path {
    fn from(path: &syn::Path) -> Self {
        Self {
            segments: syntax::segments(path),
            type_arguments: path
                .segments
                .iter()
                .flat_map(syntax::type_arguments)
                .collect(),
            line: path
                .segments
                .first()
                .map_or(1, |first| line(first.ident.span())),
        }
    }
}

impl From<&syn::Lit> for Literal {
    fn from(literal: &syn::Lit) -> Self {
        match literal {
            syn::Lit::Str(text) => Self::Text(text.value()),
            syn::Lit::Int(number) => Self::Number(number.to_string()),
            syn::Lit::Float(number) => Self::Number(number.to_string()),
            syn::Lit::Bool(flag) => Self::Boolean(flag.value),
            _ => Self::Other,
        }
    }
}

pub(super) fn line(span: proc_macro2::Span) -> u32 {
    span.start().line as u32
}

pub(super) fn member(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => syntax::name(name),
        syn::Member::Unnamed(position) => position.index.to_string(),
    }
}

/// Those that no reader tells apart, such as `+=`, are `?`.
fn operator(operator: syn::BinOp) -> &'static str {
    const KNOWN: [&str; 13] = [
        "==", "!=", "<", "<=", ">", ">=", "&&", "||", "+", "-", "*", "/", "<<",
    ];
    let written = operator.to_token_stream().to_string();
    KNOWN
        .into_iter()
        .find(|known| *known == written)
        .unwrap_or("?")
}
