//! A new generator's first text.

use super::bind::slug;
use super::file::Syntax;
use super::library::Library;
use super::placeholder;
use crate::diagnostic::Diagnostic;
use adversarial_model::labels::Strategy;

/// A valid generator, for its author to edit.
#[derive(Clone, Debug)]
pub struct Draft {
    /// An id that no generator has.
    pub id: String,
    /// The kind that it gives.
    pub kind: String,
    /// The file's text.
    pub text: String,
}

impl Library {
    /// A draft of a generator that gives the kind `name`.
    pub fn draft(
        &self,
        name: &str,
        strategy: Strategy,
        syntax: Syntax,
    ) -> Result<Draft, Diagnostic> {
        let refusal = |message: String, help| Diagnostic::fatal("usage", message).help(help);
        let kind = slug(name);
        if kind.is_empty() || kind.len() > 60 {
            let help = "give up to 60 letters, digits and dashes, as in `currency-mismatch`";
            return Err(refusal(
                format!("`{name}` cannot be the name of a kind"),
                help,
            ));
        }
        if let Some(owner) = self.owner(&kind) {
            let message = format!("{} already gives the kind `{kind}`", owner.definition.id);
            return Err(refusal(message, "choose another name"));
        }
        let topic = strategy.name().to_uppercase().replace('_', "-");
        let mut ids = (1..1000).map(|number| format!("GEN-{topic}-{number:03}"));
        let id = ids.find(|id| self.find(id).is_none()).ok_or_else(|| {
            refusal(
                format!("every id from `GEN-{topic}-001` on is taken"),
                "choose another strategy",
            )
        })?;

        let pattern = match syntax {
            Syntax::Yaml => include_str!("draft.yaml"),
            Syntax::Toml => include_str!("draft.toml"),
        };
        // The draft's own placeholders get no value, and so stay.
        let text = placeholder::fill(pattern, |name| match name {
            "ID" => Some(id.as_str().into()),
            "KIND" => Some(kind.as_str().into()),
            "NAME" => Some(kind.replace('-', " ").into()),
            "STRATEGY" => Some(strategy.name().into()),
            _ => None,
        });
        Ok(Draft { id, kind, text })
    }
}
