//! From syn's patterns to ours, and the locals that they declare.

use std::sync::Arc;

use syn::Pat;

use super::lower::{Lowering, member};
use super::{Expr, Local, LocalId, Origin, Path, Pattern};
use crate::file::syntax::{self, Written};

impl Origin {
    pub(super) fn of_type(ty: &syn::Type) -> Self {
        Self::Typed(Arc::new(Written::from(ty)))
    }
}

impl Lowering {
    pub fn declare(&mut self, name: String, origin: Origin) -> LocalId {
        let local = self.locals.len();
        self.visible.entry(name.clone()).or_default().push(local);
        self.declared.push(local);
        self.locals.push(Local {
            name,
            is_mutable: false,
            origin,
            fields: Vec::new(),
        });
        local
    }

    /// `fields` lead from the origin to this part of the pattern.
    pub fn pattern(&mut self, pattern: &Pat, origin: &Origin, fields: &[String]) -> Pattern {
        match pattern {
            Pat::Ident(binding) => {
                let name = syntax::name(&binding.ident);
                if name.starts_with(char::is_uppercase) {
                    return Pattern::Equals(self.name(&binding.ident.clone().into()).into());
                }
                let local = self.declare(name, origin.clone());
                self.locals[local].is_mutable = binding.mutability.is_some();
                self.locals[local].fields = fields.to_vec();
                match &binding.subpat {
                    Some((_, inner)) => Pattern::Either(vec![
                        self.pattern(inner, origin, fields),
                        Pattern::Bind(local),
                    ]),
                    None => Pattern::Bind(local),
                }
            }
            Pat::Lit(literal) => Pattern::Equals(Expr::Literal((&literal.lit).into()).into()),
            Pat::Path(named) => Pattern::Equals(self.name(&named.path).into()),
            Pat::Type(typed) => self.pattern(&typed.pat, &Origin::of_type(&typed.ty), &[]),
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. }) => self.pattern(pat, origin, fields),
            Pat::Or(either) => {
                let cases = either.cases.iter();
                Pattern::Either(
                    cases
                        .map(|case| self.pattern(case, origin, fields))
                        .collect(),
                )
            }
            Pat::TupleStruct(wrapper) if wrapper.elems.len() == 1 => Pattern::Wrapped(
                Path::from(&wrapper.path).name().to_owned(),
                self.pattern(&wrapper.elems[0], origin, fields).into(),
            ),
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::Slice(syn::PatSlice { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
                let positions = (0..).map(|position: u32| position.to_string());
                self.parts(positions.zip(elems), origin, fields)
            }
            Pat::Struct(whole) => {
                let parts = whole
                    .fields
                    .iter()
                    .map(|field| (member(&field.member), &*field.pat));
                self.parts(parts, origin, fields)
            }
            _ => Pattern::Any,
        }
    }

    fn parts<'p>(
        &mut self,
        parts: impl Iterator<Item = (String, &'p Pat)>,
        origin: &Origin,
        fields: &[String],
    ) -> Pattern {
        let part = |(name, pattern): (String, _)| {
            let fields = [fields, std::slice::from_ref(&name)].concat();
            (name, self.pattern(pattern, origin, &fields))
        };
        Pattern::Parts(parts.map(part).collect())
    }
}
