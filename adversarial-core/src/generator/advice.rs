//! Common mistakes that leave a generator valid, and less useful than it could be.

use super::file::Generator;
use super::format::{Applicability, Status, VariableType};
use super::placeholder::{self, Piece};
use super::render::quoted;
use crate::diagnostic::{Diagnostic, Location};
use adversarial_model::labels::Strategy;

const ADVICE: &str = "generator-advice";

impl Generator {
    /// The warning that it can give no case, because nothing fills some of its variables.
    pub(super) fn idleness(&self) -> Option<Diagnostic> {
        let unbound = self.definition.unbound_variables();
        let first = self
            .definition
            .variables
            .iter()
            .position(|it| unbound.contains(&&*it.name))?;
        let message = format!(
            "{} gives no cases: an operation has no value for {}",
            self.definition.id,
            quoted(&unbound)
        );
        let warning = Diagnostic::warning("idle-generator", message)
            .at(self.location(&format!("variables/{first}")))
            .help(
                "give each a `default`, or make it an `enum`; until then it can only be rendered",
            );
        (self.definition.status != Status::Archived).then_some(warning)
    }

    /// Warnings for `generators check`. `others` are all the generators that are known.
    pub fn advice(&self, others: &[&Generator]) -> Vec<Diagnostic> {
        let definition = &self.definition;
        let mut warnings = Vec::new();
        let mut warn = |at: Location, message: String, help: &str| {
            warnings.push(Diagnostic::warning(ADVICE, message).at(at).help(help));
        };

        let used = definition.used_variables();
        if used.is_empty() {
            let message = "the template has no placeholder, so every scenario reads the same";
            warn(
                self.location("template"),
                message.into(),
                "write `{{name}}` for what varies",
            );
        }
        for (at, variable) in definition.variables.iter().enumerate() {
            let name = &variable.name;
            if !used.iter().any(|used| used.name == *name) {
                let at = self.location(&format!("variables/{at}"));
                warn(
                    at,
                    format!("the variable `{name}` is never used"),
                    "use it, or remove it",
                );
            }
        }
        if let Some((value, name)) = self.hard_coded_value() {
            let message = format!("the template spells out `{value}`, an example of `{name}`");
            warn(
                self.location_of_text("template", value),
                message,
                "use the variable there",
            );
        }
        let has_clues = definition
            .cases
            .iter()
            .any(|it| !(it.when | it.unless).is_empty());
        if definition.applicable_to == Applicability::default() && !has_clues {
            let message = "nothing limits where the generator applies".into();
            warn(self.location("id"), message, "add `applicable_to`");
        }
        let is_vague =
            |action: &str| action.split_whitespace().count() < 3 && !action.contains("{{");
        for (path, step) in definition
            .template
            .placed_steps()
            .filter(|(_, it)| is_vague(&it.action))
            .take(10)
        {
            let message = format!("`{}` is too vague to act on", step.action.trim());
            warn(
                self.location(&path),
                message,
                "say who does what, and with which values",
            );
        }
        if definition.examples.is_empty() {
            let help = "add `examples`: each is also run as a test of the template";
            warn(
                self.location("id"),
                "the generator has no example".into(),
                help,
            );
        }
        if let Some((path, message)) = self.mixed_strategies(others) {
            warn(
                self.location(path),
                message,
                "keep to one strategy per generator",
            );
        }
        let is_known = |id: &&String| others.iter().any(|other| other.definition.id == **id);
        let unknown: Vec<_> = definition
            .related
            .iter()
            .filter(|id| !is_known(id))
            .collect();
        if !unknown.is_empty() {
            let message = format!("no generator here has the id {}", quoted(unknown));
            warn(
                self.location("related"),
                message,
                "correct `related`, or add that generator",
            );
        }

        warnings.extend(self.idleness());
        warnings.sort();
        warnings
    }

    /// An example of a resource, operation or invariant that stands in the template itself.
    fn hard_coded_value(&self) -> Option<(&str, &str)> {
        use VariableType::{ConceptId, InteractionId, InvariantId};
        let mut words = rustc_hash::FxHashSet::default();
        self.definition.template.visit(|pattern| {
            for piece in placeholder::pieces(pattern) {
                let Piece::Text(text) = piece else { continue };
                words.extend(
                    text.split(|c| !placeholder::is_name_character(c))
                        .map(String::from),
                );
            }
        });
        let variables = self.definition.variables.iter();
        let mut ids = variables
            .filter(|it| matches!(it.type_, Some(ConceptId | InteractionId | InvariantId)));
        ids.find_map(|variable| {
            let value = variable
                .examples
                .iter()
                .find(|it| !it.0.is_empty() && words.contains(&it.0))?;
            Some((value.0.as_str(), variable.name.as_str()))
        })
    }

    fn mixed_strategies(&self, others: &[&Generator]) -> Option<(&'static str, String)> {
        let own = self.definition.strategy?;
        let topic = self.definition.id.strip_prefix("GEN-")?.rsplit_once('-')?.0;
        let named = topic
            .to_lowercase()
            .replace('-', "_")
            .parse::<Strategy>()
            .ok();
        if let Some(named) = named.filter(|&named| named != own) {
            return Some((
                "strategy",
                format!("the id says `{named}`, and the strategy is `{own}`"),
            ));
        }

        let built_in = || {
            others
                .iter()
                .filter(|it| it.is_built_in)
                .map(|it| &it.definition)
        };
        let mut strategies: Vec<_> = (self.definition.cases.iter())
            .filter_map(|entry| {
                built_in().find(|it| it.cases.iter().any(|it| it.input == entry.input))
            })
            .filter_map(|definition| definition.strategy)
            .collect();
        strategies.sort();
        strategies.dedup();
        let message = format!(
            "its inputs belong to the strategies {}",
            quoted(&strategies)
        );
        (strategies.len() > 1).then_some(("cases", message))
    }
}
