//! The function under an attribute: free, a method, or a trait's method with no body.

use proc_macro2::TokenStream;
use quote::{ToTokens, TokenStreamExt, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Block, Error, Result, Signature, Stmt, Token, Visibility, braced, token};

pub struct Function {
    pub attributes: Vec<Attribute>,
    visibility: Visibility,
    defaultness: Option<Token![default]>,
    pub signature: Signature,
    end: End,
}

enum End {
    Body(Body),
    Semicolon(Token![;]),
}

/// The statements stay tokens, so that syntax newer than our parser passes through.
pub struct Body {
    braces: token::Brace,
    /// Inner attributes and items, which rustc and clippy want ahead of any statement.
    opening: TokenStream,
    statements: TokenStream,
}

impl Function {
    pub fn body(&mut self) -> Option<&mut Body> {
        match &mut self.end {
            End::Body(body) => Some(body),
            End::Semicolon(_) => None,
        }
    }

    /// The first attribute below ours whose path ends in one of these names.
    pub fn attribute(&self, names: &[&str]) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| {
            let last = attribute.path().segments.last();
            last.is_some_and(|last| names.iter().any(|name| last.ident == name))
        })
    }
}

impl Body {
    pub fn prepend(&mut self, statements: TokenStream) {
        let rest = &self.statements;
        self.statements = quote!(#statements #rest);
    }

    pub fn block(&self) -> Option<Block> {
        let statements = &self.statements;
        syn::parse2(quote!({ #statements })).ok()
    }
}

impl Parse for Function {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let (visibility, defaultness) = (input.parse()?, input.parse()?);
        let start = input.span();
        let signature = input
            .parse()
            .map_err(|_| Error::new(start, "this attribute goes on a function"))?;
        let end = match input.parse()? {
            Some(semicolon) => End::Semicolon(semicolon),
            None => End::Body(input.parse()?),
        };
        Ok(Self {
            attributes,
            visibility,
            defaultness,
            signature,
            end,
        })
    }
}

impl Parse for Body {
    fn parse(input: ParseStream) -> Result<Self> {
        let content;
        let braces = braced!(content in input);
        let mut opening = TokenStream::new();
        opening.append_all(content.call(Attribute::parse_inner)?);
        while matches!(content.fork().parse(), Ok(Stmt::Item(_))) {
            content.parse::<Stmt>()?.to_tokens(&mut opening);
        }
        Ok(Self {
            braces,
            opening,
            statements: content.parse()?,
        })
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attributes,
            visibility,
            defaultness,
            signature,
            end,
        } = self;
        tokens.extend(quote!(#(#attributes)* #visibility #defaultness #signature));
        match end {
            End::Semicolon(semicolon) => semicolon.to_tokens(tokens),
            End::Body(Body {
                braces,
                opening,
                statements,
            }) => {
                braces.surround(tokens, |body| body.extend(quote!(#opening #statements)));
            }
        }
    }
}
