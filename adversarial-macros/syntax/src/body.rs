//! What a marked function's own text says about whether, and how, it runs.

use proc_macro2::TokenTree;
use syn::punctuated::Punctuated;
use syn::{Block, Expr, FnArg, Macro, Signature, Stmt, Token, Type};

/// Why a test body checks nothing yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwritten {
    /// It does nothing, or nothing but return `Ok(())`.
    Empty,
    /// It always runs into `todo!()` or `unimplemented!()`.
    Todo,
}

/// Whether the body is still to be written.
pub fn unwritten(body: &Block) -> Option<Unwritten> {
    if body.stmts.iter().any(statement_is_todo) {
        return Some(Unwritten::Todo);
    }
    let mut reachable = body
        .stmts
        .iter()
        .take_while(|statement| !is_bare_return(statement));
    reachable
        .all(statement_does_nothing)
        .then_some(Unwritten::Empty)
}

/// Whether the function is a harness trial: its only argument is a `Case`.
///
/// An argument with an attribute belongs to another macro, such as rstest's `#[case]`.
pub fn takes_case(signature: &Signature) -> bool {
    let [FnArg::Typed(argument)] = signature.inputs.iter().collect::<Vec<_>>()[..] else {
        return false;
    };
    let Type::Path(ty) = &*argument.ty else {
        return false;
    };
    argument.attrs.is_empty()
        && ty
            .path
            .segments
            .last()
            .is_some_and(|last| last.ident == "Case")
}

fn statement_is_todo(statement: &Stmt) -> bool {
    match statement {
        Stmt::Macro(call) => macro_is_todo(&call.mac),
        Stmt::Expr(expr, _) => is_todo(expr),
        Stmt::Local(local) => local.init.as_ref().is_some_and(|init| is_todo(&init.expr)),
        Stmt::Item(_) => false,
    }
}

/// Closures are left out: a mock often answers with `unimplemented!()` where it is never called.
fn is_todo(expr: &Expr) -> bool {
    match expr {
        Expr::Macro(call) => macro_is_todo(&call.mac),
        Expr::Block(syn::ExprBlock { block, .. }) | Expr::Async(syn::ExprAsync { block, .. }) => {
            block.stmts.iter().any(statement_is_todo)
        }
        Expr::Await(syn::ExprAwait { base: expr, .. })
        | Expr::Try(syn::ExprTry { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Return(syn::ExprReturn {
            expr: Some(expr), ..
        }) => is_todo(expr),
        Expr::Call(call) => call.args.iter().any(is_todo),
        Expr::MethodCall(call) => is_todo(&call.receiver) || call.args.iter().any(is_todo),
        Expr::Match(choice) => {
            is_todo(&choice.expr)
                || !choice.arms.is_empty() && choice.arms.iter().all(|arm| is_todo(&arm.body))
        }
        _ => false,
    }
}

fn macro_is_todo(call: &Macro) -> bool {
    let name = call
        .path
        .segments
        .last()
        .map(|last| last.ident.to_string())
        .unwrap_or_default();
    let arguments = || call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
    matches!(&*name, "todo" | "unimplemented")
        || name.starts_with("assert")
            && call.tokens.clone().into_iter().any(
                |it| matches!(it, TokenTree::Ident(it) if it == "todo" || it == "unimplemented"),
            )
            && arguments().is_ok_and(|it| it.iter().any(is_todo))
}

fn is_bare_return(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Expr(Expr::Return(exit), _)
        if exit.expr.as_deref().is_none_or(does_nothing))
}

fn statement_does_nothing(statement: &Stmt) -> bool {
    match statement {
        Stmt::Item(_) => true,
        Stmt::Expr(expr, _) => does_nothing(expr),
        Stmt::Local(local) => local
            .init
            .as_ref()
            .is_none_or(|init| does_nothing(&init.expr)),
        Stmt::Macro(_) => false,
    }
}

fn does_nothing(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Reference(reference) => does_nothing(&reference.expr),
        Expr::Tuple(tuple) => tuple.elems.iter().all(does_nothing),
        Expr::Block(inner) => inner.block.stmts.iter().all(statement_does_nothing),
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(name) if name.path.is_ident("Ok"))
                && call.args.iter().all(does_nothing)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(body: &str) -> Option<Unwritten> {
        unwritten(&syn::parse_str(body).unwrap())
    }

    #[test]
    fn bodies_that_check_nothing_are_unwritten() {
        for body in [
            "{}",
            "{ Ok(()) }",
            "{ let _ = case; }",
            "{ return; check(); }",
        ] {
            assert_eq!(judge(body), Some(Unwritten::Empty), "{body}");
        }
        for body in [
            "{ setup(); todo!() }",
            "{ std::todo!(); Ok(()) }",
            "{ let x = todo!(); }",
        ] {
            assert_eq!(judge(body), Some(Unwritten::Todo), "{body}");
        }
    }

    #[test]
    fn a_todo_on_one_branch_leaves_the_test_written() {
        assert_eq!(judge("{ match x { A => check(), B => todo!() } }"), None);
    }
}
