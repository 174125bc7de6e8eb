//! The arguments of `#[adversarial_case(..)]`.

use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, LitStr, Result, Token};

use crate::IdPattern;

/// One or more case ids.
pub struct Marker {
    /// Each id, with the literal that spells it.
    pub ids: Vec<(IdPattern, LitStr)>,
}

impl Parse for Marker {
    fn parse(input: ParseStream) -> Result<Self> {
        if !input.peek(LitStr) {
            return Err(input.error("expected a case id, such as \"list_contacts/ids/empty\""));
        }
        let parsed = |literal: LitStr| match literal.value().parse() {
            Ok(id) => Ok((id, literal)),
            Err(error) => Err(Error::new(literal.span(), error)),
        };
        let literals = Punctuated::<LitStr, Token![,]>::parse_terminated(input)?;
        Ok(Self {
            ids: literals.into_iter().map(parsed).collect::<Result<_>>()?,
        })
    }
}
