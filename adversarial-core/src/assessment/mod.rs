//! Which cases are covered, which are set aside, and which nobody has checked.
//!
//! An assessment needs no scan. Describe operations by hand, and say what your tests cover:
//!
//! ```
//! use adversarial_core::assessment::{Assessment, Status};
//! use adversarial_core::case::Severity;
//! use adversarial_core::operation::{Operation, Param};
//!
//! let list_contacts = Operation::new("crm::list_contacts")
//!     .at("src/api.rs", 7)
//!     .param(Param::collection("ids").max(400))
//!     .param(Param::identifier("org_id").tenant_scoped());
//! let mut assessment = Assessment::of(vec![list_contacts]);
//! assessment.cover(["list_contacts/ids/empty"])?;
//!
//! assert_eq!(assessment.get("list_contacts/ids/empty").unwrap().status(), Status::Met);
//! let gap = assessment.get("list_contacts/org_id/wrong-tenant").unwrap();
//! assert_eq!((gap.status(), gap.case.severity), (Status::NotAssessed, Severity::Critical));
//!
//! let text = assessment.to_string();
//! assert!(text.contains("NOT ASSESSED") && text.contains("src/api.rs:7"));
//! # Ok::<(), adversarial_core::IdError>(())
//! ```

mod baseline;
mod claims;
mod entry;
#[cfg(feature = "report")]
pub mod facts;
#[cfg(feature = "report")]
mod filter;
mod findings;
mod gate;
mod identity;
#[cfg(feature = "report")]
pub mod json;
mod lookup;
mod moves;
#[cfg(feature = "report")]
mod order;
mod record;
#[cfg(feature = "report")]
mod remarks;
#[cfg(feature = "report")]
mod shared;
#[cfg(feature = "report")]
mod since;
mod standing;
mod summary;
#[cfg(feature = "report")]
mod view;
mod waivers;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::baseline::{Baseline, Drift, Stale};
pub use self::claims::STUB;
pub use self::entry::Entry;
#[cfg(feature = "report")]
pub use self::filter::Filter;
pub use self::findings::{Finding, Question, RunResults, RunTotals, Shown, Unreached};
pub use self::gate::Gate;
use self::identity::Mention;
use self::lookup::Lookup;
#[cfg(feature = "report")]
pub use self::order::{Task, Urgency};
pub use self::record::{Grounds, PLAN_FILE, PLAN_SIZE_LIMIT, Record, Recorded, interface_digest};
#[cfg(feature = "report")]
pub use self::shared::Shared;
#[cfg(feature = "report")]
pub use self::since::Change;
use self::standing::Standing;
pub use self::standing::{Breach, Claim, Evidence, RunVerdict, Status, Verdict, Waived};
pub use self::summary::Summary;
#[cfg(feature = "report")]
pub use self::view::View;
use crate::IdPattern;
use crate::case::Case;
use crate::diagnostic::{Diagnostic, Level};
use crate::generator::Generators;
use crate::operation::{Operation, shorten_names};
use crate::text::Printable;
use adversarial_model::sort::Order;

/// Operations, the cases that they imply, and how each case stands.
#[derive(Clone, Debug, Default)]
pub struct Assessment {
    operations: Vec<Operation>,
    /// For each operation, whether `narrow` left it in.
    selected: Vec<bool>,
    narrowed: bool,
    /// By operation.
    cases: Vec<Case>,
    standings: Vec<Standing>,
    /// How the baseline differs from the cases, if there is one.
    drift: Option<Drift>,
    gate: Option<Gate>,
    /// Whether the gate was narrowed to what a change did.
    #[cfg(feature = "report")]
    compared: bool,
    /// What the run found, in the report of a run.
    pub run: Option<RunResults>,
    /// What could not be read, and the markers, waivers and baseline entries that are wrong.
    pub diagnostics: Vec<Diagnostic>,
    /// The operation that a marker's diagnostic is about, where that is clear.
    subjects: BTreeMap<Diagnostic, usize>,
    /// Why a marker's id names no case.
    refusals: BTreeMap<IdPattern, Diagnostic>,
    mentions: Vec<Mention>,
}

impl Assessment {
    /// The built-in cases of operations that were described by hand, with nothing covered yet.
    pub fn of(mut operations: Vec<Operation>) -> Self {
        shorten_names(&mut operations);
        let cases = Generators::built_in().cases(&operations);
        Self::new(operations, cases)
    }

    /// These cases of these operations, with nothing covered yet.
    pub fn new(operations: Vec<Operation>, mut cases: Vec<Case>) -> Self {
        cases.order_by_key(|case| case.operation);
        let standing = |case: &Case| {
            let operation = &operations[case.operation];
            let waived = case.skip_reason(operation).map(|reason| {
                let location = operation.location.clone();
                Arc::new(Waived {
                    reason: reason.into(),
                    until: None,
                    location,
                })
            });
            Standing {
                waived,
                ..Standing::default()
            }
        };
        let standings = cases.iter().map(standing).collect();
        let selected = vec![true; operations.len()];
        Self {
            operations,
            selected,
            cases,
            standings,
            ..Self::default()
        }
    }

    /// Leaves the other operations out of the entries, the diagnostics and the gate. From then on,
    /// a baseline entry whose operation is gone is left alone: it may have been one of those.
    pub fn narrow(&mut self, keep: impl Fn(&Operation) -> bool) {
        for (selected, operation) in self.selected.iter_mut().zip(&self.operations) {
            *selected &= keep(operation);
        }
        self.diagnostics.retain(|diagnostic| {
            self.subjects
                .get(diagnostic)
                .is_none_or(|&index| self.selected[index])
        });
        self.narrowed = true;
    }

    /// Every operation, narrowed or not, as [`Case::operation`] counts them.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// Every case, narrowed or not, as [`Entry::index`] counts them.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The operations that [`narrow`](Self::narrow) left in, with their indices.
    pub fn selected(&self) -> impl Iterator<Item = (usize, &Operation)> {
        self.operations
            .iter()
            .enumerate()
            .filter(|(index, _)| self.selected[*index])
    }

    /// The cases of the selected operations.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.every_entry()
            .filter(|entry| self.selected[entry.case.operation])
    }

    /// The cases of the operation with this index.
    pub fn entries_of(&self, operation: usize) -> impl Iterator<Item = Entry<'_>> {
        self.range_of(operation).map(|index| self.entry(index))
    }

    /// The case with this index.
    pub fn entry(&self, index: usize) -> Entry<'_> {
        let case = &self.cases[index];
        let operation = &self.operations[case.operation];
        Entry {
            index,
            case,
            operation,
            standing: &self.standings[index],
        }
    }

    /// The case with this id, if it names exactly one. This searches: for many ids, go through
    /// [`entries`](Self::entries).
    pub fn get(&self, id: &str) -> Option<Entry<'_>> {
        match Lookup::new(self).find(&id.parse().ok()?).ok()?[..] {
            [only] => Some(self.entry(only)),
            _ => None,
        }
    }

    /// What the writer of an id that names nothing most likely meant.
    pub fn nearest_id(&self, id: &str) -> Option<String> {
        Lookup::new(self).suggest(&id.parse().ok()?)
    }

    /// The indices of the operations that this suffix of a path could mean.
    pub fn operations_named(&self, name: &str) -> Vec<usize> {
        Lookup::new(self).operations_named(name).to_vec()
    }

    /// Whether everything that was needed could be read.
    pub fn is_complete(&self) -> bool {
        self.diagnostics
            .iter()
            .all(|diagnostic| diagnostic.level != Level::Fatal)
    }

    /// The claims on the case with this index, for a run to change their verdicts.
    pub fn claims_mut(&mut self, index: usize) -> &mut [Claim] {
        &mut self.standings[index].claims
    }

    fn every_entry(&self) -> impl Iterator<Item = Entry<'_>> {
        (0..self.cases.len()).map(|index| self.entry(index))
    }

    fn by_path(&self) -> FxHashMap<&str, usize> {
        self.operations
            .iter()
            .enumerate()
            .map(|(index, operation)| (operation.path.as_str(), index))
            .collect()
    }

    /// Each case by its operation's index, its param, and any of its kinds.
    fn by_id(&self) -> FxHashMap<(usize, &str, &str), Entry<'_>> {
        let mut cases = FxHashMap::with_capacity_and_hasher(self.cases.len(), FxBuildHasher);
        for entry in self.every_entry() {
            for kind in entry.case.kind_names() {
                cases.insert((entry.case.operation, entry.param_name(), kind), entry);
            }
        }
        cases
    }

    fn range_of(&self, operation: usize) -> Range<usize> {
        let start = |operation| {
            self.cases
                .partition_point(|case| case.operation < operation)
        };
        start(operation)..start(operation + 1)
    }
}

/// The diagnostics, the totals, and a line for each case.
impl fmt::Display for Assessment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for diagnostic in &self.diagnostics {
            writeln!(f, "{diagnostic}\n")?;
        }
        writeln!(f, "{}", self.summary())?;
        for entry in self.entries() {
            let (status, severity) = (entry.status(), entry.case.severity);
            let (id, place) = (Printable(entry.id()), Printable(&entry.operation.location));
            writeln!(f, "{status:12}  {severity:8}  {id}  {place}")?;
        }
        Ok(())
    }
}
