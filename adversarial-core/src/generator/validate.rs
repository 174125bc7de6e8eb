//! What makes one generator invalid.

use rustc_hash::FxHashSet;

use super::bind::{Binding, fan_out, slug};
use super::clue::Clue;
use super::file::{Generator, INVALID};
use super::format::{CaseEntry, Definition, Variable, VariableType};
use super::limits;
use super::placeholder::{self, Piece};
use super::render::quoted;
use crate::diagnostic::Diagnostic;
use crate::input::Scope;
use crate::text::nearest;
use adversarial_model::labels::Strategy;
use adversarial_model::sort::Order;

/// The most faults that are reported for one file.
const FAULT_LIMIT: usize = 50;

/// Whether `id` matches `^GEN-[A-Z0-9-]{1,24}-[0-9]{3}$`.
fn is_generator_id(id: &str) -> bool {
    let parts = id
        .strip_prefix("GEN-")
        .and_then(|rest| rest.rsplit_once('-'));
    parts.is_some_and(|(topic, number)| {
        (1..=24).contains(&topic.len())
            && topic
                .bytes()
                .all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'-'))
            && number.len() == 3
            && number.bytes().all(|byte| byte.is_ascii_digit())
    })
}

impl Generator {
    /// Everything that is wrong with it on its own. Each of its examples is tried.
    pub fn faults(&self) -> Vec<Diagnostic> {
        let mut check = Check {
            generator: self,
            definition: &self.definition,
            faults: Vec::new(),
        };
        if let Some((key, message)) = limits::excess(&self.definition) {
            check.fault(key, message, "shorten it, or split it into several");
            return check.faults;
        }
        check.heading();
        check.template();
        check.variables();
        self.definition
            .visit_patterns(|key, text| check.pattern(key, text));
        for (at, entry) in self.definition.cases.iter().enumerate() {
            check.entry(&format!("cases/{at}"), entry);
        }
        check.applicability();
        // These would only repeat the faults above in other words.
        if check.faults.is_empty() {
            check.fan();
            check.examples();
        }
        check.faults.order();
        check.faults.dedup();
        check.faults
    }
}

struct Check<'a> {
    generator: &'a Generator,
    definition: &'a Definition,
    faults: Vec<Diagnostic>,
}

impl Check<'_> {
    fn fault(&mut self, path: &str, message: impl Into<String>, help: impl Into<String>) {
        self.fault_in(path, "", message, help);
    }

    fn fault_in(
        &mut self,
        path: &str,
        excerpt: &str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        if self.faults.len() < FAULT_LIMIT {
            let location = self.generator.location_of_text(path, excerpt);
            self.faults
                .push(Diagnostic::error(INVALID, message).at(location).help(help));
        }
    }

    fn heading(&mut self) {
        let Definition {
            id,
            name,
            strategy,
            related,
            ..
        } = self.definition;
        let ids = related
            .iter()
            .enumerate()
            .map(|(at, id)| (format!("related/{at}"), id));
        for (path, id) in ids
            .chain([("id".into(), id)])
            .filter(|(_, id)| !is_generator_id(id))
        {
            let message = match id.as_str() {
                "" => "the generator has no `id`".into(),
                _ => format!("`{id}` is not a generator id"),
            };
            let help = "write `GEN-`, up to 24 capitals, digits or dashes, a dash and three \
                        digits, as in `GEN-IDOR-001`";
            self.fault(&path, message, help);
        }
        if name.trim().is_empty() {
            self.fault(
                "name",
                "the generator has no `name`",
                "say in one line what it tests",
            );
        }
        if strategy.is_none() {
            let help = format!("choose one of {}", quoted(Strategy::ALL));
            self.fault("strategy", "the generator has no `strategy`", help);
        }
    }

    fn template(&mut self) {
        let template = &self.definition.template;
        let parts = [
            (
                "title_pattern",
                template.title_pattern.trim().is_empty(),
                "name the scenario",
            ),
            (
                "hypothesis_pattern",
                template.hypothesis_pattern.trim().is_empty(),
                "say what should hold",
            ),
            (
                "setup",
                template.setup.is_none(),
                "list what is arranged first, or give an empty list",
            ),
            (
                "steps",
                template.steps.is_empty(),
                "list at least one step, with an `action`",
            ),
        ];
        for (key, _, help) in parts.into_iter().filter(|(_, is_missing, _)| *is_missing) {
            self.fault(
                &format!("template/{key}"),
                format!("the template has no `{key}`"),
                help,
            );
        }
        for (path, _) in template
            .placed_steps()
            .filter(|(_, step)| step.action.trim().is_empty())
        {
            self.fault(
                &path,
                "this step has no `action`",
                "add `action`, saying what is done",
            );
        }
    }

    fn variables(&mut self) {
        if self.definition.variables.is_empty() {
            let help = "define at least one, with `name`, `type` and `description`";
            self.fault("variables", "the generator has no variables", help);
        }
        let mut seen = FxHashSet::default();
        for (at, variable) in self.definition.variables.iter().enumerate() {
            let path = format!("variables/{at}");
            if !seen.insert(&variable.name) {
                let message = format!("the variable `{}` is defined twice", variable.name);
                self.fault(&path, message, "remove or rename one");
            }
            self.variable(&path, variable);
        }
    }

    fn variable(&mut self, path: &str, variable: &Variable) {
        let name = &variable.name;
        if !placeholder::is_name(name) {
            let help = "give it a `name` of letters, digits, `_` and `-`";
            self.fault(
                path,
                format!("`{name}` cannot be the name of a variable"),
                help,
            );
        }
        if variable.type_.is_none() {
            let help = "add `type`: `string` holds any text";
            self.fault(path, format!("the variable `{name}` has no `type`"), help);
        }
        if variable.description.trim().is_empty() {
            let help = "add `description`, saying what it stands for";
            self.fault(
                path,
                format!("the variable `{name}` has no `description`"),
                help,
            );
        }
        if !variable.values.is_empty() && variable.type_ != Some(VariableType::Enum) {
            let help = "make its type `enum`, or call them `examples`";
            self.fault(
                path,
                format!("the variable `{name}` has `values`, and is no enum"),
                help,
            );
        }
        if let Some(Err(error)) = variable
            .default
            .as_ref()
            .map(|value| variable.admit(&value.0))
        {
            self.fault(
                &format!("{path}/default"),
                error.to_string(),
                "correct the default",
            );
        }
    }

    fn pattern(&mut self, key: &str, pattern: &str) {
        let names = || {
            self.definition
                .variables
                .iter()
                .map(|variable| variable.name.as_str())
        };
        for piece in placeholder::pieces(pattern) {
            match piece {
                _ if self.faults.len() >= FAULT_LIMIT => return,
                Piece::Placeholder { name, written }
                    if self.definition.variable(name).is_none() =>
                {
                    let help = match nearest(name, names()) {
                        Some(nearest) => {
                            format!("define it under `variables`; the nearest is `{nearest}`")
                        }
                        None => "define it under `variables`".into(),
                    };
                    self.fault_in(key, written, format!("`{written}` names no variable"), help);
                }
                Piece::Placeholder { .. } => {}
                Piece::Malformed(written) => {
                    let start: String = written
                        .chars()
                        .take_while(|&c| c != '\n')
                        .take(30)
                        .collect();
                    let help = "write `{{name}}`; for double braces as text, put them in a \
                                variable's `default`";
                    self.fault_in(key, &start, format!("`{start}` is not a placeholder"), help);
                }
                Piece::Text(text) => {
                    for (name, written) in
                        names().filter_map(|name| Some((name, misspelt(text, name)?)))
                    {
                        let message = format!("`{written}` would be left as it is");
                        self.fault_in(key, &written, message, format!("write `{{{{{name}}}}}`"));
                    }
                }
            }
        }
    }

    fn entry(&mut self, path: &str, entry: &CaseEntry) {
        if entry.kind.is_empty() || slug(&entry.kind) != entry.kind {
            let help = "write lower-case words with dashes between, as in `currency-mismatch`";
            self.fault(
                path,
                format!("`{}` cannot be the name of a kind", entry.kind),
                help,
            );
        }
        let variables = self.definition.used_variables();
        let is_about_param = self.definition.applicable_to.selects_params()
            || entry.clues().iter().any(Clue::is_about_param)
            || variables
                .iter()
                .filter_map(|it| Binding::of(it))
                .any(Binding::is_about_param);
        if entry.input.scope() == Scope::Operation && is_about_param {
            let message = "this input is about a whole request, and the generator about one param";
            let help = "drop the keys, clues and variables that are about a param; `has_params` \
                        selects operations by their params";
            self.fault(&format!("{path}/input"), message, help);
        }
        for name in entry
            .literal()
            .into_iter()
            .flat_map(|text| placeholder::names(text))
        {
            if self
                .definition
                .variable(name)
                .is_some_and(|variable| !variable.is_constant())
            {
                let message = format!("a literal cannot hold `{name}`, which has no fixed value");
                self.fault(
                    &format!("{path}/input"),
                    message,
                    "use an enum, or a variable with a `default`",
                );
            }
        }
    }

    fn applicability(&mut self) {
        for clue in self
            .definition
            .applicable_to
            .param_kinds
            .iter()
            .filter(|it| !it.is_param_kind())
        {
            let message = format!("`{}` is not a kind of param", clue.name());
            self.fault("applicable_to/param_kinds", message, "list it under `when`");
        }
    }

    fn fan(&mut self) {
        let (variables, entries) = (self.definition.used_variables(), self.definition.entries());
        let sizes = variables.iter().map(|variable| variable.fan().len().max(1));
        if sizes.fold(entries.len(), usize::saturating_mul) > limits::KINDS {
            let message = format!(
                "its cases and enums multiply to more than {} kinds",
                limits::KINDS
            );
            return self.fault("variables", message, "give the enums fewer values");
        }
        let mut seen = FxHashSet::default();
        let names = fan_out(&variables)
            .into_iter()
            .map(|choices| entries[0].name(&choices));
        for name in names.filter(|name| !seen.insert(name.clone())) {
            let message = format!("two values of an enum both give the kind `{name}`");
            self.fault(
                "variables",
                message,
                "make them differ in their letters or digits",
            );
        }
    }

    fn examples(&mut self) {
        for (at, example) in self.definition.examples.iter().enumerate() {
            let values = example
                .variables
                .iter()
                .map(|(name, value)| (&**name, &*value.0));
            if let Err(error) = self.definition.render(&values.collect()) {
                let message = format!("the example `{}` does not render: {error}", example.name);
                self.fault(
                    &format!("examples/{at}"),
                    message,
                    "correct its `variables`",
                );
            }
        }
    }
}

/// `{name}` or `$name`, if `text` holds one.
fn misspelt(text: &str, name: &str) -> Option<String> {
    let (braced, sigil) = (format!("{{{name}}}"), format!("${name}"));
    let goes_on = |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    let has_sigil = text.split(&sigil).skip(1).any(|rest| !goes_on(rest));
    text.contains(&braced)
        .then_some(braced)
        .or(has_sigil.then_some(sigil))
}
