//! `#[adversarial_operation]`.

use adversarial_syntax::OperationAttribute;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Expr, Result};

use crate::function::Function;
use crate::probe;

pub fn expand(facts: OperationAttribute, mut function: Function) -> Result<TokenStream> {
    let mentions = mentions(&facts);
    let probe = probe::entered(&function.signature);
    if let Some(body) = function.body() {
        body.prepend(quote!(#mentions #probe));
    } else if !mentions.is_empty() {
        // A trait allows no `const _`, and a provided method that nobody calls makes no code.
        let name = format_ident!("__adversarial_facts_{}", function.signature.ident);
        let (generics, _, _) = function.signature.generics.split_for_impl();
        return Ok(quote! {
            #function
            #[doc(hidden)]
            #[allow(dead_code)]
            fn #name #generics() where Self: ::core::marker::Sized { #mentions }
        });
    }
    Ok(quote!(#function))
}

/// Names the consts and types in the facts, so that rustc checks them and counts them as used.
fn mentions(facts: &OperationAttribute) -> TokenStream {
    let bounds = facts
        .params
        .iter()
        .flat_map(|param| [&param.min, &param.max])
        .flatten();
    let consts = bounds.filter(|bound| !is_literal(bound));
    let types = facts.params.iter().filter_map(|param| param.ty.as_ref());
    quote! {
        #(let _ = #consts;)*
        #(let _ = ::core::marker::PhantomData::<#types>;)*
    }
}

/// With nothing to infer a type from, rustc would refuse a literal that overflows `i32`.
fn is_literal(bound: &Expr) -> bool {
    match bound {
        Expr::Lit(_) => true,
        Expr::Binary(binary) => is_literal(&binary.left) && is_literal(&binary.right),
        Expr::Group(group) => is_literal(&group.expr),
        Expr::Paren(paren) => is_literal(&paren.expr),
        Expr::Unary(unary) => is_literal(&unary.expr),
        _ => false,
    }
}
