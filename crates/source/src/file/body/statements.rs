//! From syn's blocks to ours: their statements, and the items within them.

use std::sync::Arc;

use quote::ToTokens;
use syn::{Expr as Syn, Stmt};

use super::lower::{Lowering, line};
use super::{Closure, Expr, Origin, Pattern, Statement, StatementKind};
use crate::file::{syntax, uses};

impl Lowering {
    pub(super) fn block(&mut self, block: &syn::Block) -> Expr {
        self.scoped(|this| {
            let mut statements = Vec::new();
            for statement in &block.stmts {
                if let Stmt::Item(item) = statement {
                    statements.extend(this.item(item));
                }
            }
            statements.extend(block.stmts.iter().filter_map(|one| this.statement(one)));
            Expr::Block(statements)
        })
    }

    fn item(&mut self, item: &syn::Item) -> Option<Statement> {
        let (name, value, attributes) = match item {
            syn::Item::Use(import) => {
                for import in uses::imports(&import.to_token_stream().to_string()) {
                    let path = import.path.into_iter().map(String::from).collect();
                    self.imports.push((import.name.into(), path));
                }
                return None;
            }
            syn::Item::Const(item) => (&item.ident, self.expr(&item.expr), &item.attrs),
            syn::Item::Static(item) => (&item.ident, self.expr(&item.expr), &item.attrs),
            syn::Item::Fn(item) => {
                let function = self.scoped(|this| Closure {
                    is_function: true,
                    signature: (&item.sig).into(),
                    parameters: this.parameters(&item.sig),
                    body: this.block(&item.block),
                    line: line(item.sig.ident.span()),
                });
                (&item.sig.ident, Expr::Closure(function.into()), &item.attrs)
            }
            _ => return None,
        };
        let value = Arc::new(value);
        let local = self.declare(syntax::name(name), Origin::Value(value.clone()));
        Some(Statement {
            kind: StatementKind::Let(Pattern::Bind(local), value, None),
            conditions: conditions(attributes),
        })
    }

    fn statement(&mut self, statement: &Stmt) -> Option<Statement> {
        let ended = |expr, semicolon: &Option<_>| match semicolon {
            Some(_) => StatementKind::Effect(expr),
            None => StatementKind::Value(expr),
        };
        let (kind, attributes) = match statement {
            Stmt::Item(_) => return None,
            Stmt::Expr(expr, end) => (ended(self.expr(expr), end), attributes(expr)),
            Stmt::Macro(call) => (
                ended(self.macro_call(&call.mac), &call.semi_token),
                &call.attrs[..],
            ),
            Stmt::Local(local) => {
                let init = local.init.as_ref();
                let value = Arc::new(init.map_or(Expr::Other, |init| self.expr(&init.expr)));
                let otherwise = init.and_then(|init| Some(self.expr(&init.diverge.as_ref()?.1)));
                let pattern = self.pattern(&local.pat, &Origin::Value(value.clone()), &[]);
                (
                    StatementKind::Let(pattern, value, otherwise),
                    &local.attrs[..],
                )
            }
        };
        let conditions = conditions(attributes);
        Some(Statement { kind, conditions })
    }
}

/// The attributes of an expression that stands as a statement.
fn attributes(expr: &Syn) -> &[syn::Attribute] {
    match expr {
        Syn::Assign(syn::ExprAssign { left, .. }) => attributes(left),
        Syn::Await(syn::ExprAwait { attrs, .. })
        | Syn::Block(syn::ExprBlock { attrs, .. })
        | Syn::Call(syn::ExprCall { attrs, .. })
        | Syn::ForLoop(syn::ExprForLoop { attrs, .. })
        | Syn::If(syn::ExprIf { attrs, .. })
        | Syn::Macro(syn::ExprMacro { attrs, .. })
        | Syn::Match(syn::ExprMatch { attrs, .. })
        | Syn::MethodCall(syn::ExprMethodCall { attrs, .. })
        | Syn::Paren(syn::ExprParen { attrs, .. })
        | Syn::Path(syn::ExprPath { attrs, .. })
        | Syn::Return(syn::ExprReturn { attrs, .. })
        | Syn::Try(syn::ExprTry { attrs, .. })
        | Syn::Unsafe(syn::ExprUnsafe { attrs, .. }) => attrs,
        _ => &[],
    }
}

fn conditions(attributes: &[syn::Attribute]) -> Vec<String> {
    let lists = attributes
        .iter()
        .filter_map(|attribute| attribute.meta.require_list().ok());
    lists
        .filter(|list| list.path.is_ident("cfg"))
        .map(|list| list.tokens.to_string())
        .collect()
}
