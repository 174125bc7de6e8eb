//! Generators: the files that say which cases an operation implies.
//!
//! A file is parsed into a [`Definition`] and validated into a [`Library`]. Its entries become
//! [`Kind`]s, which apply to a target where their [`Clue`]s hold. The built-in kinds take the same
//! way as a project's own.

mod advice;
mod bind;
mod case;
mod clue;
mod derive;
#[cfg(feature = "report")]
mod draft;
mod file;
mod format;
mod inspect;
mod kind;
mod library;
mod limits;
mod naming;
mod placeholder;
#[cfg(feature = "report")]
mod reference;
mod render;
mod scenario;
mod select;
mod setting;
#[cfg(test)]
mod tests;
mod traits;
mod validate;
mod wording;
#[cfg(feature = "yaml")]
mod yaml;

use std::path::Path;
use std::sync::Arc;

pub use self::case::Case;
pub use self::clue::{Clue, Clues};
#[cfg(feature = "report")]
pub use self::draft::Draft;
pub use self::file::{Generator, Syntax};
pub use self::format::*;
pub use self::kind::Kind;
pub use self::library::{FOLDER, Library};
pub use self::render::RenderError;
pub use self::scenario::{Scenario, Section, Step, Template};

use crate::config::{Config, KindSetting};
use crate::diagnostic::{Diagnostic, Level};
use crate::operation::Operation;
use crate::text::nearest;
use adversarial_model::sort::Order;
use adversarial_source::parallel;

/// The kinds in force.
///
/// ```
/// use adversarial_core::case::Severity;
/// use adversarial_core::generator::Generators;
/// use adversarial_core::operation::{Operation, Param};
///
/// let operations = [Operation::new("list_contacts").param(Param::collection("ids").max(400))];
/// let cases = Generators::built_in().cases(&operations);
///
/// let worst = cases.iter().max_by_key(|case| case.severity).unwrap();
/// assert_eq!(worst.id(&operations[0]), "list_contacts/ids/over-max");
/// assert_eq!(worst.severity, Severity::High);
/// ```
#[derive(Clone, Debug)]
pub struct Generators {
    kinds: Vec<Arc<Kind>>,
    reads_yaml: bool,
}

impl Generators {
    /// The built-in ones alone.
    pub fn built_in() -> Self {
        Self::new(&Library::built_in(Path::new("")), &Config::default()).0
    }

    /// Starts to read the built-in ones in the background, for a caller with something to wait for.
    pub fn prepare() {
        parallel::spawn(|| drop(Library::built_in(Path::new(""))));
    }

    /// The built-in ones and the project's own. A file that is invalid is left out, and reported.
    pub fn load(root: &Path, config: &Config) -> (Self, Vec<Diagnostic>) {
        Self::new(&Library::load(root, config), config)
    }

    /// The kinds of these generators, as the configuration has them.
    pub fn new(library: &Library, config: &Config) -> (Self, Vec<Diagnostic>) {
        // Without one of its generators, a report is incomplete.
        let fatal = |fault: &Diagnostic| Diagnostic {
            level: Level::Fatal,
            ..fault.clone()
        };
        let mut diagnostics: Vec<_> = library.diagnostics.iter().map(fatal).collect();

        let (mut kinds, mut known) = (Vec::new(), Vec::new());
        for generator in &library.generators {
            let idleness = if generator.is_built_in {
                None
            } else {
                generator.idleness()
            };
            let own = Kind::all_of(generator, &config.invariants);
            known.extend(
                own.iter()
                    .flat_map(|kind| [kind.name.to_string(), kind.entry.kind.clone()]),
            );
            let is_retired = generator.definition.status == Status::Archived
                || library.replacement(generator).is_some();
            if idleness.is_none() && !is_retired {
                kinds.extend(own.into_iter().filter_map(|kind| configured(kind, config)));
            }
            diagnostics.extend(idleness);
        }
        // Where two kinds send one size, the first keeps the case, and a bound knows the outcome.
        kinds.order_by_key(|kind| (!kind.source.is_built_in, !kind.input.is_from_bound()));

        for name in config.kinds.keys().filter(|name| !known.contains(name)) {
            let nearest = nearest(name, &known).cloned().unwrap_or_default();
            let error = Diagnostic::fatal("config", format!("there is no kind `{name}`"));
            diagnostics.push(
                error
                    .at(config.location(&["kinds", name]))
                    .help(format!("the nearest is `{nearest}`")),
            );
        }
        let reads_yaml = library.reads_yaml;
        (Self { kinds, reads_yaml }, diagnostics)
    }

    /// The cases of these operations, ordered by operation. No two have the same id.
    pub fn cases(&self, operations: &[Operation]) -> Vec<Case> {
        derive::cases(&self.kinds, operations)
    }

    /// Every kind. One name comes several times where it differs by what it applies to.
    pub fn kinds(&self) -> &[Arc<Kind>] {
        &self.kinds
    }

    /// Whether the project has generators of its own in YAML, in force or not.
    pub(crate) fn reads_yaml(&self) -> bool {
        self.reads_yaml
    }
}

/// The kind with its configured severity, unless it is turned off.
fn configured(kind: Kind, config: &Config) -> Option<Arc<Kind>> {
    let setting = config
        .kinds
        .get(&*kind.name)
        .or_else(|| config.kinds.get(&kind.entry.kind));
    let configured = setting.and_then(|setting| setting.severity());
    (setting != Some(&KindSetting::Off)).then(|| Arc::new(Kind { configured, ..kind }))
}
