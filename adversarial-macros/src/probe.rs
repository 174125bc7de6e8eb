//! The receipts that `cargo adversarial verify` reads. No other build holds any of this code.

use adversarial_syntax::Marker;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Signature;

/// `verify` sets this, and keeps its build apart from others. A feature would not do: cargo
/// unifies features, so it would leak into other builds.
const ENABLED: bool = option_env!("ADVERSARIAL_PROBES").is_some();

/// A statement that reports that the operation was entered, by the place of its name.
pub fn entered(signature: &Signature) -> Option<TokenStream> {
    receipt(signature, || {
        let name = signature.ident.span().unwrap();
        let file = name.local_file().unwrap_or_else(|| name.file().into());
        format!("entered {} {}\n", name.line(), file.display())
    })
}

/// A statement that reports that a test with this marker has started.
pub fn started(signature: &Signature, marker: &Marker) -> Option<TokenStream> {
    receipt(signature, || {
        marker
            .ids
            .iter()
            .map(|(id, _)| format!("started {id}\n"))
            .collect()
    })
}

/// The file is named by the environment, which other threads and child processes share.
fn receipt(signature: &Signature, lines: impl FnOnce() -> String) -> Option<TokenStream> {
    let lines = (ENABLED && signature.constness.is_none()).then(lines)?;
    Some(quote! {
        {
            // The crate may be `no_std`, though its tests are not.
            extern crate std as __std;
            static __RECEIPT: __std::sync::Once = __std::sync::Once::new();
            __RECEIPT.call_once(|| {
                let _ = __std::env::var_os("ADVERSARIAL_RECEIPTS").map(|__path| {
                    __std::fs::File::options().create(true).append(true).open(__path).and_then(
                        |mut __file| __std::io::Write::write_all(&mut __file, #lines.as_bytes()),
                    )
                });
            });
        };
    })
}
