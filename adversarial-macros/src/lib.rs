//! The two attributes of cargo adversarial.
//!
//! The tool reads them from the source, so they have little to do here: they check their own
//! arguments, and hand trials to the harness.

mod case;
mod function;
mod operation;
mod probe;

use proc_macro::TokenStream;

/// Declares a function to be an operation, or adds facts to a discovered handler.
///
/// It changes nothing in a normal build, and also works inside `cfg_attr`.
///
/// ```
/// use adversarial_macros::adversarial_operation;
///
/// const MAX_IDS: usize = 400;
///
/// #[adversarial_operation(mutates, params(ids(max = MAX_IDS), org_id(tenant_scoped)))]
/// pub fn archive_contacts(ids: Vec<u64>, org_id: u64) {}
/// ```
#[proc_macro_attribute]
pub fn adversarial_operation(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand(operation::expand, arguments, item)
}

/// Says which cases a test covers. Put it above the test's other attributes.
///
/// ```no_run
/// use adversarial_macros::adversarial_case;
///
/// #[adversarial_case("archive_contacts/ids/empty")]
/// #[test]
/// fn archiving_nothing_changes_nothing() {
///     assert_eq!(archive_contacts(vec![], 1), 0);
/// }
/// ```
///
/// A function that takes an `adversarial_runtime::Case` needs no `#[test]`. The harness runs it
/// once for each matching case, so its ids may hold `*`.
///
/// A test whose body still runs into `todo!()` is ignored until it is written.
#[proc_macro_attribute]
pub fn adversarial_case(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand(case::expand, arguments, item)
}

/// Keeps the item beside an error, since its users would otherwise each report one of their own.
fn expand<A: syn::parse::Parse>(
    expander: fn(A, function::Function) -> syn::Result<proc_macro2::TokenStream>,
    arguments: TokenStream,
    item: TokenStream,
) -> TokenStream {
    let expanded = || expander(syn::parse(arguments)?, syn::parse(item.clone())?);
    match expanded() {
        Ok(tokens) => tokens.into(),
        Err(error) => TokenStream::from_iter([item, error.into_compile_error().into()]),
    }
}
