//! From an id, as someone wrote it, to the cases that it names.

use std::cell::{Cell, OnceCell};

use rustc_hash::FxHashMap;

use super::Assessment;
use crate::diagnostic::Diagnostic;
use crate::operation::{Names, Operation};
use crate::{IdPattern, text};
use adversarial_model::sort::Order;

/// A suggestion compares an id with every operation, so only this many are made.
const SUGGESTIONS: usize = 100;
/// For this many wildcards, trying every operation is quicker than building an index.
const SEARCHES: usize = 32;

/// Indices of an assessment's cases, each built when it is first needed.
pub(super) struct Lookup<'a> {
    assessment: &'a Assessment,
    names: OnceCell<Names<'a>>,
    /// Every operation's path from each of its characters on, sorted, with the operation.
    tails: OnceCell<Vec<(&'a str, usize)>>,
    by_param: OnceCell<FxHashMap<&'a str, Vec<usize>>>,
    searches: Cell<usize>,
    suggested: Cell<usize>,
}

impl<'a> Lookup<'a> {
    pub fn new(assessment: &'a Assessment) -> Self {
        let (names, tails, by_param, searches, suggested) = Default::default();
        Self {
            assessment,
            names,
            tails,
            by_param,
            searches,
            suggested,
        }
    }

    /// The cases that the id names, unless its operation is ambiguous.
    pub fn find(&self, id: &IdPattern) -> Result<Vec<usize>, Diagnostic> {
        let mut cases = match id.operation.split_once('*') {
            None => match self.operations_named(&id.operation) {
                [] => Vec::new(),
                [only] => self.candidates(Some(*only), &id.param),
                several => return Err(self.ambiguous(id, several)),
            },
            Some(("", "")) => self.candidates(None, &id.param),
            Some(_) => {
                let mut operations = self.operations_like(&id.operation);
                operations.retain(|&index| id.names(&self.assessment.operations[index].path));
                operations
                    .iter()
                    .flat_map(|&index| self.candidates(Some(index), &id.param))
                    .collect()
            }
        };
        cases.retain(|&index| self.assessment.entry(index).is_named_by(id));
        Ok(cases)
    }

    /// What the writer of an id that names nothing most likely meant.
    pub fn suggest(&self, id: &IdPattern) -> Option<String> {
        if self.suggested.replace(self.suggested.get() + 1) >= SUGGESTIONS {
            return None;
        }
        let operations = &self.assessment.operations;
        let name = match operations.iter().any(|operation| id.names(&operation.path)) {
            true => &id.operation,
            false => text::nearest(
                &id.operation,
                operations.iter().map(|operation| &operation.name),
            )?,
        };
        let all = IdPattern {
            operation: name.clone(),
            param: "*".into(),
            kind: "*".into(),
        };
        let mut rests: Vec<_> = (self.find(&all).ok()?.into_iter())
            .map(|index| self.assessment.entry(index))
            .map(|entry| {
                let param = if id.param == "*" {
                    "*"
                } else {
                    entry.param_name()
                };
                (param, if id.kind == "*" { "*" } else { entry.kind() })
            })
            .collect();
        rests.order();
        rests.dedup();
        let rests = rests.iter().map(|(param, kind)| format!("{param}/{kind}"));
        Some(format!(
            "{name}/{}",
            text::nearest(&format!("{}/{}", id.param, id.kind), rests)?
        ))
    }

    /// The operation that the id names, if it names exactly one.
    pub fn only_operation(&self, id: &IdPattern) -> Option<usize> {
        match self.operations_named(&id.operation) {
            [only] => Some(*only),
            _ => None,
        }
    }

    pub fn operations_named(&self, name: &str) -> &[usize] {
        self.names
            .get_or_init(|| Names::new(&self.assessment.operations))
            .candidates(name)
    }

    /// The operations whose path could match this pattern: those that hold its rarest piece.
    fn operations_like(&self, pattern: &str) -> Vec<usize> {
        let operations = &self.assessment.operations;
        if self.searches.replace(self.searches.get() + 1) < SEARCHES {
            return (0..operations.len()).collect();
        }
        let tails = self.tails.get_or_init(|| {
            let mut tails = Vec::new();
            for (index, Operation { path, .. }) in operations.iter().enumerate() {
                tails.extend(path.char_indices().map(|(at, _)| (&path[at..], index)));
            }
            tails.order();
            tails
        });
        let holding = |piece| {
            let from = &tails[tails.partition_point(|(tail, _)| *tail < piece)..];
            &from[..from.partition_point(|(tail, _)| tail.starts_with(piece))]
        };
        let rarest = pattern
            .split('*')
            .map(holding)
            .min_by_key(|tails| tails.len());
        let mut found = Vec::from_iter(rarest.into_iter().flatten().map(|(_, index)| *index));
        found.order();
        found.dedup();
        found
    }

    /// The cases of one operation, or of all, that could have this param.
    fn candidates(&self, operation: Option<usize>, param: &str) -> Vec<usize> {
        let range = match operation {
            Some(operation) => self.assessment.range_of(operation),
            None => 0..self.assessment.cases.len(),
        };
        if param.contains('*') {
            return range.collect();
        }
        let by_param = self.by_param.get_or_init(|| {
            let mut by_param = FxHashMap::<_, Vec<_>>::default();
            for entry in self.assessment.every_entry() {
                by_param
                    .entry(entry.param_name())
                    .or_default()
                    .push(entry.index);
            }
            by_param
        });
        let cases = by_param.get(param).map_or(&[][..], Vec::as_slice);
        let from = &cases[cases.partition_point(|&index| index < range.start)..];
        from.iter()
            .copied()
            .take_while(|&index| index < range.end)
            .collect()
    }

    fn ambiguous(&self, id: &IdPattern, candidates: &[usize]) -> Diagnostic {
        const LISTED: usize = 20;
        let message = format!(
            "`{}` in `{id}` names {} operations",
            id.operation,
            candidates.len()
        );
        let mut help = "write one of these:".to_owned();
        for &index in candidates.iter().take(LISTED) {
            let operation = &self.assessment.operations[index];
            help += &format!("\n`{}` at {}", operation.name, operation.location);
        }
        if candidates.len() > LISTED {
            help += &format!("\nand {} more", candidates.len() - LISTED);
        }
        Diagnostic::error("ambiguous-case", message).help(help)
    }
}

/// The ways to name the operation with this path, the shortest first.
pub(super) fn suffixes(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices("::")
        .map(|(at, _)| &path[at + 2..])
        .chain([path])
}
