//! What a name in router code stands for: a variable, a handler, a constant or a blind spot.

use super::interpreter::Interpreter;
use super::value::{Target, Text, Value};
use crate::web::handler::Inline;
use adversarial_model::diagnostic::Location;
use adversarial_source::file::outline::Sort;
use adversarial_source::file::syntax::{self, Signature};
use adversarial_source::program::{Constant, Namespace, Resolved};
use syn::spanned::Spanned;

impl<'a> Interpreter<'_, 'a> {
    pub fn path(&mut self, path: &syn::Path) -> Value<'a> {
        let names = syntax::segments(path);
        if let [name] = &names[..]
            && let Some(value) = self.frame().variables.get(name).cloned()
        {
            self.spend(value.entries.len() / 64);
            return value;
        }
        match self.resolve(&names) {
            Some(Resolved::Item(def)) if def.sort() == Sort::Function => {
                Value::of_target(Target::Item(def))
            }
            Some(Resolved::Item(def)) => match self.code.constant(def.code(), def) {
                Some(Constant::Text(text)) => Value::of_text(Text::whole(text)),
                _ => Value::default(),
            },
            Some(_) => Value {
                is_foreign: true,
                ..Value::default()
            },
            None => match names
                .last()
                .filter(|name| name.starts_with(char::is_lowercase) && *name != "self")
            {
                Some(name) => self.unseen(Some(name.clone()), path.span()),
                None => self.mounted_type(&names),
            },
        }
    }

    /// The type that a path names, if its methods are handlers.
    pub fn mounted_type(&mut self, path: &[String]) -> Value<'a> {
        match self
            .code
            .resolve(self.frame().def.module, path, Namespace::Type)
        {
            Some(Resolved::Item(def)) if self.declared.contains_key(&def) => {
                Value::of_target(Target::Item(def))
            }
            _ => Value::default(),
        }
    }

    /// What a path means, the body's own `use` items included.
    pub fn resolve(&mut self, path: &[String]) -> Option<Resolved<'a>> {
        let (code, frame) = (self.code, self.frame());
        let through = |(name, start): &(String, Vec<String>)| {
            let rest = if name == "*" {
                path
            } else {
                path.strip_prefix(std::slice::from_ref(name))?
            };
            code.resolve_value(frame.def, &[&start[..], rest].concat())
                .filter(|it| name != "*" || matches!(it, Resolved::Item(_)))
        };
        frame
            .imports
            .iter()
            .find_map(through)
            .or_else(|| code.resolve_value(frame.def, path))
    }

    /// Something that, if it is used as a handler, is a blind spot.
    pub fn unseen(&mut self, name: Option<String>, span: proc_macro2::Span) -> Value<'a> {
        let inline = self.inline(name, span, None);
        Value::of_target(self.target(inline))
    }

    pub fn target(&mut self, inline: Inline) -> Target<'a> {
        Target::Inline(self.frame().def, inline.into())
    }

    pub fn inline(
        &mut self,
        name: Option<String>,
        span: proc_macro2::Span,
        signature: Option<Signature>,
    ) -> Inline {
        let def = self.frame().def;
        let body = def.file().location(def.file().offset_of(def.code()));
        let location = Location::new(
            body.file,
            body.line + (span.start().line as u32).saturating_sub(1),
        );
        Inline {
            name,
            is_function: false,
            location,
            signature,
        }
    }
}
