//! From an item's text to what the scan keeps of it.

use syn::parse::{Parse, ParseStream};

use super::body::Body;
use super::lexer::Span;
use super::outline::{Item, Sort};
use super::syntax::{self, Parsed, Signature};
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

    /// The model of a function's body, if it has one.
    pub(crate) fn parse_body(
        &self,
        text: &str,
        signature: Option<&Signature>,
    ) -> Result<Option<Body>, Fault> {
        let in_full = || self.syn_signature(text);
        Ok(self
            .block(text)?
            .map(|block| Body::new(signature, in_full, &block)))
    }

    pub(crate) fn syn_signature(&self, text: &str) -> Option<syn::Signature> {
        parse::<Head>(self.head.of(text)).ok().map(|head| head.0)
    }

    /// A function's body, or the value of a `const` or a `static`.
    pub(crate) fn code(&self, text: &str) -> Span {
        match self.sort {
            Sort::Const => {
                let sign = self.head.of(text).find('=');
                let start = sign.map_or(self.head.end, |at| self.head.start + at as u32 + 1);
                Span { start, ..self.head }
            }
            _ => self.body,
        }
    }

    pub(crate) fn block(&self, text: &str) -> Result<Option<syn::Block>, Fault> {
        let code = self.code(text);
        Ok(match self.sort {
            Sort::Const => Some(syn::Block {
                brace_token: Default::default(),
                stmts: vec![syn::Stmt::Expr(parse_at(text, code)?, None)],
            }),
            _ if code.range().is_empty() => None,
            _ => Some(parse_at::<Braces>(text, code)?.0),
        })
    }
}

/// A function from its visibility to its body.
struct Head(syn::Signature);

impl Parse for Head {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        input.parse::<syn::Visibility>()?;
        input.parse::<Option<syn::Token![default]>>()?;
        input.parse().map(Self)
    }
}

/// A function's body, which unlike a block may open with attributes.
struct Braces(syn::Block);

impl Parse for Braces {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let inside;
        let brace_token = syn::braced!(inside in input);
        syn::Attribute::parse_inner(&inside)?;
        Ok(Self(syn::Block {
            brace_token,
            stmts: syn::Block::parse_within(&inside)?,
        }))
    }
}
