//! Kinds described for people: `explain KIND`, and the reference page.

use std::sync::Arc;

use super::Generators;
use super::clue::{Clue, Clues};
use super::file::Generator;
use super::format::Applicability;
use super::kind::Kind;
use super::render::quoted;
use super::scenario::one_line;
use crate::operation::Operation;
use adversarial_model::labels::Strategy;

const INTRODUCTION: &str = "\
# Kinds of case

<!-- Generated from adversarial-core/kinds. To refresh it, run the tests with UPDATE_DOCS=1. -->

The last part of a case's id is its kind. Each is one file in the format of
[generators.md](generators.md), which also tells how to turn a kind off, give it another severity,
or replace it. `cargo adversarial explain KIND` prints the same facts.

A kind applies where its input means something for the type, so there is no `negative` for a `u32`,
and where its [clues](#clues) hold. Of several rows, the first that applies is used. Where two kinds
send the same size, as `under-min` and `zero` do when the minimum is 1, there is one case, and either
id claims it. Every kind is low where `unmounted`, `unimplemented` or `unused` holds.
";

impl Generators {
    /// Why a generator that gives the operation no case does not.
    pub fn objection(&self, generator: &Generator, operation: &Operation) -> String {
        let Some(kind) = self.kinds.iter().find(|kind| kind.comes_from(generator)) else {
            return match generator.idleness() {
                Some(_) => format!(
                    "nothing gives a value to {}",
                    quoted(generator.definition.unbound_variables())
                ),
                None => "it is archived, replaced or turned off".into(),
            };
        };
        match kind.objection(operation) {
            Some("invariant_tags") => {
                "no declared invariant with its tags covers the operation".into()
            }
            Some(key) => format!("the operation does not match its `{key}`"),
            None if (kind.when | kind.unless).is_empty() => "no param matches it".into(),
            None => format!(
                "nothing matches it: it applies {}",
                condition(kind.when, kind.unless)
            ),
        }
    }

    /// A text for `explain KIND`: what it is for, where it applies and how it ranks.
    pub fn explain(&self, kind: &str) -> Option<String> {
        let mut entries: Vec<_> = self.named(kind).collect();
        let first = *entries.first()?;
        entries.retain(|entry| entry.choices == first.choices);

        let Kind {
            generator,
            strategy,
            source,
            ..
        } = &**first;
        let origin = if source.is_built_in {
            "built in"
        } else {
            &source.file
        };
        let mut lines = vec![
            format!("{kind}: {}", first.title()),
            format!(
                "{generator} ({origin}), {strategy}, {}",
                source.definition.status
            ),
        ];
        if !first.description().is_empty() {
            lines.push(format!("\n{}", one_line(first.description())));
        }
        let selection = selection(&source.definition.applicable_to);
        if !selection.is_empty() {
            lines.push(format!("\nOnly for: {}", selection.join("\n          ")));
        }
        for entry in entries {
            lines.push(format!(
                "\nApplies:  {}",
                condition(entry.when, entry.unless)
            ));
            lines.push(format!("Class:    {}", entry.class));
            lines.push(format!("Expects:  {}", expectation(entry)));
            lines.push(format!(
                "Severity: {}",
                severities(entry).join("\n          ")
            ));
        }
        let clues = self.named(kind).fold(Clues::default(), |all, it| {
            all | it.when | it.unless | it.entry.clues()
        });
        if !clues.is_empty() {
            lines.push("\nClues:".into());
            lines.extend(
                clues
                    .iter()
                    .map(|clue| format!("  {}: {}", clue.name(), clue.phrase())),
            );
        }
        Some(lines.join("\n") + "\n")
    }

    /// The reference page of all kinds, in Markdown.
    pub fn reference(&self) -> String {
        let mut lines = vec![
            INTRODUCTION.to_owned(),
            "| Strategy | Kinds |\n|---|---|".into(),
        ];
        for &strategy in Strategy::ALL {
            let links = self
                .firsts(strategy)
                .map(|kind| format!("[`{0}`](#{0})", kind.name));
            lines.push(format!(
                "| {strategy} | {} |",
                links.collect::<Vec<_>>().join(", ")
            ));
        }
        for kind in Strategy::ALL
            .iter()
            .flat_map(|&strategy| self.firsts(strategy))
        {
            lines.push(format!(
                "\n## {}\n\n{} (`{}`).",
                kind.name,
                kind.title(),
                kind.generator
            ));
            lines.push(format!("{}\n", one_line(kind.description())));
            lines.push(
                "| Applies | Class | Oracle | Expectation | Severity |\n|---|---|---|---|---|"
                    .into(),
            );
            lines.extend(self.named(&kind.name).map(|entry| {
                let Kind {
                    class,
                    oracle,
                    when,
                    unless,
                    ..
                } = &**entry;
                let (applies, expects) = (condition(*when, *unless), expectation(entry));
                let severity = severities(entry).join("<br>");
                format!("| {applies} | {class} | `{oracle}` | {expects} | {severity} |")
            }));
        }
        lines.push("\n## Clues\n\n| Clue | Holds where |\n|---|---|".into());
        lines.extend(
            Clue::ALL
                .iter()
                .map(|clue| format!("| `{}` | {} |", clue.name(), clue.phrase())),
        );
        lines.join("\n") + "\n"
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Arc<Kind>> {
        self.kinds
            .iter()
            .filter(move |kind| *kind.name == *name || kind.entry.kind == name)
    }

    /// The first entry of each kind that has this strategy.
    fn firsts(&self, strategy: Strategy) -> impl Iterator<Item = &Arc<Kind>> {
        let entries = self.kinds.chunk_by(|left, right| left.name == right.name);
        entries
            .map(|entries| &entries[0])
            .filter(move |kind| kind.strategy == strategy)
    }
}

fn condition(when: Clues, unless: Clues) -> String {
    let listed = |clues: Clues| quoted(clues.iter().map(Clue::name));
    match (when.is_empty(), unless.is_empty()) {
        (true, true) => "wherever its input fits".into(),
        (false, true) => format!("when {}", listed(when)),
        (true, false) => format!("unless {}", listed(unless)),
        (false, false) => format!("when {}, unless {}", listed(when), listed(unless)),
    }
}

/// The keys of `applicable_to` that select by name, one line each.
fn selection(wanted: &Applicability) -> Vec<String> {
    let param_kinds = wanted
        .param_kinds
        .iter()
        .map(|clue| clue.name().to_owned())
        .collect();
    let keys = [
        ("interactions", &wanted.interactions),
        ("concepts", &wanted.concepts),
        ("invariant_tags", &wanted.invariant_tags),
        ("tags", &wanted.tags),
        ("methods", &wanted.methods),
        ("has_params", &wanted.has_params),
        ("param_kinds", &param_kinds),
        ("param_names", &wanted.param_names),
        ("param_types", &wanted.param_types),
    ];
    let given = keys.into_iter().filter(|(_, names)| !names.is_empty());
    given
        .map(|(key, names)| format!("{key} {}", quoted(names)))
        .collect()
}

fn expectation(kind: &Kind) -> String {
    one_line(
        kind.entry
            .expectation
            .as_deref()
            .unwrap_or(kind.oracle.expectation()),
    )
}

fn severities(kind: &Kind) -> Vec<String> {
    if let Some(severity) = kind.configured {
        return vec![format!("{severity}, as configured")];
    }
    let ranks = kind.entry.ranks.iter();
    let ranks =
        ranks.map(|rank| format!("{} {}", rank.severity, condition(rank.when, rank.unless)));
    let otherwise = if kind.entry.ranks.is_empty() {
        ""
    } else {
        "else "
    };
    ranks
        .chain([format!("{otherwise}{}", kind.entry.severity)])
        .collect()
}
