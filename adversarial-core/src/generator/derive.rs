//! From operations and kinds to cases.

use std::borrow::Cow;
use std::sync::Arc;

use super::Case;
use super::inspect::{Target, targets};
use super::kind::Kind;
use super::select;
use super::setting::settings;
use crate::operation::{Number, Operation, Param};
use adversarial_source::parallel;

/// The cases of each operation in turn: those about all of it, then those of each param.
pub(super) fn cases(kinds: &[Arc<Kind>], operations: &[Operation]) -> Vec<Case> {
    let each = operations.iter().zip(settings(operations)).enumerate();
    parallel::flat_map(each, |(index, (operation, setting))| {
        let (mut cases, mut measured) = (Vec::new(), Vec::new());
        let wanted = kinds
            .iter()
            .filter(|kind| kind.objection(operation).is_none());
        let (of_params, of_whole): (Vec<_>, Vec<_>) = wanted.partition(|kind| kind.is_about_param);

        for target in targets(operation, setting) {
            let param = target.param.map(|at| &operation.params[at]);
            let first = cases.len();
            measured.clear();
            for &kind in if param.is_some() {
                &of_params
            } else {
                &of_whole
            } {
                let is_taken = |case: &Case| case.kind_names().any(|name| name == &*kind.name);
                if !kind.applies(&target, param) || cases[first..].iter().any(is_taken) {
                    continue;
                }
                let case = Case {
                    operation: index,
                    param: target.param,
                    kind: kind.clone(),
                    severity: kind.rank(target.clues).0,
                    lowered_from: None,
                    aliases: Vec::new(),
                    skipped_by: target.skipped_by,
                    is_doubted: kind.doubt(operation, param).is_some(),
                    setting,
                };
                add(&mut cases, &mut measured, case, param);
            }
        }
        cases
    })
}

/// Adds a case, or makes it an alias of the one that sends the same size to this param.
///
/// A project's own kinds stay apart: they may expect another outcome of the same input.
fn add(
    cases: &mut Vec<Case>,
    measured: &mut Vec<(Number, usize)>,
    case: Case,
    param: Option<&Param>,
) {
    let param = param.filter(|_| case.kind.source.is_built_in);
    let measure = param.and_then(|param| case.kind.input.measure(param));
    if let Some(&(_, at)) = measured
        .iter()
        .find(|(earlier, _)| Some(*earlier) == measure)
    {
        let twin = &mut cases[at];
        twin.aliases.push(case.kind.name.clone());
        twin.severity = twin
            .kind
            .configured
            .unwrap_or(twin.severity.max(case.severity));
        return;
    }
    measured.extend(measure.map(|measure| (measure, cases.len())));
    cases.push(case);
}

impl Kind {
    /// The key of `applicable_to` that rules the whole operation out by name.
    pub(super) fn objection(&self, operation: &Operation) -> Option<&'static str> {
        let lacks_invariant = self.needs_invariant
            && !self
                .invariants
                .iter()
                .any(|invariant| select::is_about(invariant, operation));
        select::objection(
            &self.source.definition.applicable_to,
            &self.invariants,
            operation,
        )
        .or(lacks_invariant.then_some("invariant_tags"))
    }

    /// Why its oracle cannot be demanded here. A project's own kind knows what it demands.
    pub(super) fn doubt<'a>(
        &self,
        operation: &Operation,
        param: Option<&'a Param>,
    ) -> Option<Cow<'a, str>> {
        let param = param.filter(|_| self.source.is_built_in)?;
        self.input.doubt(operation, param, self.oracle)
    }

    #[inline]
    fn applies(&self, target: &Target, param: Option<&Param>) -> bool {
        target.clues.meets(self.when, self.unless)
            && param.is_none_or(|param| {
                let wanted = &self.source.definition.applicable_to;
                (wanted.param_kinds.is_empty() || target.clues.overlaps(wanted.param_kinds))
                    && self.input.fits(param)
                    && select::admits_param(wanted, param)
            })
    }
}
