//! Suggestions from outside, which can only raise the scores of choices that the planner has.

use std::path::Path;

use serde::Deserialize;

use crate::format::{Choice, Template};
use crate::scope::Scope;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::{IdPattern, text};

const SIZE_LIMIT: u64 = 1 << 20;

/// A file of suggestions.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    suggestions: Vec<Suggestion>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Suggestion {
    template: Template,
    operation: String,
    /// For whoever reviews the file. It never reaches the plan.
    #[serde(default, rename = "reason")]
    _reason: String,
}

impl Proposal {
    /// Reads a proposal. Unknown fields and templates are errors.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let text = text::read(path, SIZE_LIMIT).map_err(|error| error.to_string());
        let proposal =
            text.and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string()));
        proposal.map_err(|error| {
            Diagnostic::fatal(
                "proposal",
                format!("`{}` is refused: {error}", path.display()),
            )
            .help(
                r#"expected {"suggestions": [{"template": "ownership", "operation": "get_note"}]}"#,
            )
        })
    }

    /// Its choices within each scope. Each suggestion must name exactly one operation.
    pub fn choices(&self, scopes: &[Scope<'_>]) -> Result<Vec<Vec<Choice>>, Diagnostic> {
        let mut choices = vec![Vec::new(); scopes.len()];
        for Suggestion {
            template,
            operation: name,
            ..
        } in &self.suggestions
        {
            let (param, kind) = Default::default();
            let id = IdPattern {
                operation: name.clone(),
                param,
                kind,
            };
            let mut paths = Vec::new();
            for (scope, choices) in scopes.iter().zip(&mut choices) {
                for (operation, named) in scope.operations().filter(|(_, it)| id.names(&it.path)) {
                    choices.push(Choice {
                        operation: operation.to_owned(),
                        template: *template,
                    });
                    paths.push(&*named.path);
                }
            }
            paths.sort_unstable();
            paths.dedup();
            let refused =
                |why| Diagnostic::fatal("proposal", format!("the proposal names `{name}`, {why}"));
            match paths.len() {
                0 => return Err(refused("which is no HTTP operation of the plan".to_owned())),
                1 => {}
                _ => {
                    return Err(refused(format!(
                        "which could be `{}`",
                        paths.join("` or `")
                    )));
                }
            }
        }
        Ok(choices)
    }
}
