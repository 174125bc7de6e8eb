//! Macro calls: their arguments, and the two that are conditions in disguise.

use std::sync::Arc;

use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr as Syn, Token};

use super::lower::Lowering;
use super::{Arm, Expr, Literal, Macro, Path, Pattern};
use crate::file::lexer::Span;

impl Lowering {
    pub(super) fn macro_call(&mut self, call: &syn::Macro) -> Expr {
        let mut path = Path::from(&call.path);
        if path.name() == "matches"
            && let Ok((value, pattern, guard)) = call.parse_body_with(input_of_matches)
        {
            let value = Arc::new(self.expr(&value));
            let answer = |answer| Expr::Literal(Literal::Boolean(answer));
            let yes = self.arm(&value, &pattern, |this| {
                guard.map_or(answer(true), |guard| this.expr(&guard))
            });
            let no = Arm {
                pattern: Pattern::Any,
                guard: None,
                body: answer(false),
            };
            return Expr::Match(value, vec![yes, no]);
        }
        let arguments = call.parse_body_with(Punctuated::<Syn, Token![,]>::parse_terminated);
        let mut arguments = self.all(&arguments.unwrap_or_default());
        let demand = (path.name() == "ensure" && !arguments.is_empty()).then(|| {
            path.segments = vec!["bail".into()];
            Expr::Unary("!", arguments.remove(0).into())
        });
        let bytes = call.delimiter.span().join().byte_range();
        let input = Span::new(bytes.start + 1, bytes.end - 1);
        let call = Expr::Macro(Box::new(Macro {
            path,
            arguments,
            input,
        }));
        match demand {
            Some(fails) => Expr::If(fails.into(), call.into(), None),
            None => call,
        }
    }
}

fn input_of_matches(input: ParseStream) -> syn::Result<(Syn, syn::Pat, Option<Syn>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    let guard = input
        .parse::<Option<Token![if]>>()?
        .map(|_| input.parse())
        .transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}
