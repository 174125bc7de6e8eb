//! `#[adversarial_case]`.

use adversarial_syntax::{Marker, Unwritten, takes_case, unwritten};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Result, parse_quote};

use crate::function::Function;
use crate::probe;

/// These supply a test's arguments, so a `Case` beside them is a type of the user's own.
const PARAMETERISED: [&str; 6] = [
    "rstest",
    "test_case",
    "test_matrix",
    "parameterized",
    "proptest",
    "quickcheck",
];

pub fn expand(marker: Marker, mut function: Function) -> Result<TokenStream> {
    let is_trial = takes_case(&function.signature) && function.attribute(&PARAMETERISED).is_none();
    if is_trial {
        validate_trial(&function)?;
    } else {
        validate_test(&marker)?;
    }

    let receipt = probe::started(&function.signature, &marker);
    let name = function.signature.ident.span();
    let body = function
        .body()
        .ok_or_else(|| Error::new(name, "a test needs a body"))?;
    let unwritten = body.block().as_ref().and_then(unwritten);
    body.prepend(quote!(#receipt));

    let ignored = function.attribute(&["ignore"]).is_some();
    if is_trial {
        let registration = registration(&marker, &function, ignored || unwritten.is_some());
        return Ok(quote!(#function #registration));
    }
    if unwritten == Some(Unwritten::Todo) && !ignored {
        function
            .attributes
            .push(parse_quote!(#[ignore = "still a stub"]));
    }
    Ok(quote!(#function))
}

fn validate_test(marker: &Marker) -> Result<()> {
    match marker.ids.iter().find(|(id, _)| id.has_wildcard()) {
        Some((_, literal)) => Err(Error::new(
            literal.span(),
            "a wildcard on an ordinary test would claim cases that are added later; \
             list the ids, or take a `Case` to run once for each",
        )),
        None => Ok(()),
    }
}

fn validate_trial(function: &Function) -> Result<()> {
    let refusals = [
        (
            "test",
            "the harness runs a function that takes a `Case`; remove this attribute",
        ),
        (
            "should_panic",
            "a function that takes a `Case` fails when it panics; assert the outcome",
        ),
    ];
    for (name, message) in refusals {
        if let Some(attribute) = function.attribute(&[name]) {
            return Err(Error::new_spanned(attribute, message));
        }
    }
    Ok(())
}

/// Hands the function to the harness, with what rustc saw, to be checked against the scan.
fn registration(marker: &Marker, function: &Function, ignored: bool) -> TokenStream {
    let private = quote!(::adversarial_runtime::__private);
    let ident = &function.signature.ident;
    let name = ident.unraw().to_string();
    let ids = marker.ids.iter().map(|(_, literal)| literal);
    // A return type that is no outcome is then reported where it is written.
    let judge = quote_spanned! {function.signature.output.span()=>
        ::adversarial_runtime::__private::Outcome::judge
    };
    let body = if function.signature.asyncness.is_some() {
        quote!(Async(|__case| #private::Box::pin(async move { #judge(#ident(__case).await) })))
    } else {
        quote!(Sync(|__case| #judge(#ident(__case))))
    };
    quote! {
        #private::submit! {
            #private::Registration {
                module: ::core::module_path!(),
                name: #name,
                ids: &[#(#ids),*],
                ignored: #ignored,
                body: #private::Body::#body,
            }
        }
    }
}
