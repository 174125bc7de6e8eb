//! One line on why a task stands where it does.

use super::Task;
use crate::WHOLE_OPERATION;
use crate::assessment::{Entry, Summary};
use crate::operation::{Action, Operation, holds};
use crate::text::{clip, count};

/// The characters that a reason keeps within, to fit a terminal's line beside its severity.
const WIDTH: usize = 90;

impl Task<'_> {
    /// Why it is worth doing.
    pub fn reason(&self) -> String {
        if self.shared.is_some() {
            let mut cases = self.cases.clone();
            cases.sort_by_key(|entry| entry.index);
            let operations = count(Summary::of(cases).operations, "operation");
            return format!("{}, in {operations}", self.first().case.kind.title());
        }
        if self.urgency.is_judged() {
            return judged(&self.cases);
        }
        let mut line = format!(
            "{}. Untested: {}",
            effect(self.first().operation),
            risk(self.first())
        );
        let mut named = vec![self.first().kind()];
        for &entry in &self.cases {
            if named.contains(&entry.kind()) {
                continue;
            }
            let longer = format!("{line}; {}", risk(entry));
            if longer.chars().count() + "; 10 more".len() > WIDTH {
                break;
            }
            named.push(entry.kind());
            line = longer;
        }
        match self.cases.len() - named.len() {
            0 => line,
            more => format!("{line}; {more} more"),
        }
    }
}

/// What a run or a comparison said of the first of these cases.
fn judged(cases: &[Entry]) -> String {
    let remark = cases[0].remarks().into_iter().next().unwrap_or_default();
    let line = format!(
        "{}/{}: {}",
        cases[0].param_name(),
        cases[0].kind(),
        clip(&remark, 2 * WIDTH)
    );
    match cases.len() - 1 {
        0 => line,
        more => format!("{line}; {more} more"),
    }
}

fn effect(operation: &Operation) -> &'static str {
    match operation.action.as_ref().map(|action| action.value) {
        Some(Action::Create) => "Creates",
        Some(Action::Update) => "Updates",
        Some(Action::Delete) => "Deletes",
        None if holds(&operation.mutates) => "Writes",
        None if operation.routes.is_empty() => "Takes input",
        None => "Reads",
    }
}

/// `a path that climbs out (file_name)`.
fn risk(entry: Entry) -> String {
    let mut letters = entry.case.kind.title().chars();
    let initial = letters.next().into_iter().flat_map(char::to_lowercase);
    let title: String = initial.chain(letters).collect();
    match entry.param_name() {
        WHOLE_OPERATION => title,
        param => format!("{title} ({param})"),
    }
}
