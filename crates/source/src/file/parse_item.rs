//! From an item's text to what the scan keeps of it.

use syn::parse::{Parse, ParseStream};

use super::outline::{Item, Sort};
use super::syntax::{self, Parsed};
use super::{Fault, members, parse, parse_at};

impl Item {
    /// Parses it, if it is of a sort that has something to keep. `text` is its whole file's.
    pub(crate) fn parse(&self, text: &str) -> Result<Option<Parsed>, Fault> {
        Ok(Some(match self.sort {
            Sort::Function => Parsed::Function(members::signature(text, self)?),
            Sort::Data => Parsed::Data(members::data(text, self)?),
            Sort::Alias => {
                let alias: syn::ItemType = parse_at(text, self.whole)?;
                Parsed::Alias(syntax::generics(&alias.generics), (&*alias.ty).into())
            }
            Sort::Impl => {
                let Ok(block) = parse::<syn::ItemImpl>(&format!("{} {{}}", self.head.of(text)))
                else {
                    return Ok(None);
                };
                let of_trait = block.trait_.map(|(path, _)| syntax::segments(&path));
                Parsed::Impl(
                    syntax::generics(&block.generics),
                    (&*block.self_ty).into(),
                    of_trait.unwrap_or_default(),
                )
            }
            _ => return Ok(None),
        }))
    }
}

/// A function from its visibility to its body.
pub(crate) struct Head(pub syn::Signature);

impl Parse for Head {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        input.parse::<syn::Visibility>()?;
        input.parse::<Option<syn::Token![default]>>()?;
        input.parse().map(Self)
    }
}
