//! What the page's script is given. `script/data.js` has the same types.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Not;
use std::path::Path;

use adversarial_core::assessment::{Entry, RunResults, Status, Summary, Task, Urgency, View};
use adversarial_core::case::{Class, Severity, Strategy};
use adversarial_core::text::{Count, count};
use serde::Serialize;

use super::signatures;
use crate::formats::text::{Next, wants_stub};
use crate::problems::Problems;
use crate::{invocation, terminal};

#[derive(Serialize)]
pub struct Data<'a> {
    packages: BTreeSet<&'a str>,
    scope: Option<String>,
    summary: Summary,
    verdict: Option<String>,
    holds: bool,
    problems: String,
    program: String,
    next: Vec<(String, String)>,
    run: Option<&'a RunResults>,
    tasks: Vec<TaskData>,
    strategies: Vec<(Strategy, &'static str)>,
    operations: Vec<OperationData<'a>>,
    /// Most cases share their prose with many others, so they hold indices into this.
    texts: Vec<String>,
}

#[derive(Serialize)]
struct TaskData {
    name: String,
    urgency: Urgency,
    severity: Severity,
    shared: bool,
    route: Option<String>,
    reason: String,
    first: String,
}

#[derive(Serialize)]
struct OperationData<'a> {
    name: &'a str,
    path: &'a str,
    package: &'a str,
    routes: Vec<String>,
    place: String,
    source: String,
    /// The strategies with open cases, also those that a filter left out.
    open: BTreeSet<Strategy>,
    cases: Vec<CaseData<'a>>,
}

#[derive(Serialize)]
struct CaseData<'a> {
    id: String,
    rank: usize,
    status: Status,
    urgency: Urgency,
    severity: Severity,
    class: Class,
    strategy: Strategy,
    input: usize,
    expectation: usize,
    rationale: usize,
    steps: Vec<usize>,
    applies: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
    /// What else the search finds it by: its field, its other kinds and its tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keywords: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gap: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    stub: bool,
    #[serde(skip_serializing_if = "Not::not")]
    baselined: bool,
}

impl<'a> Data<'a> {
    pub fn of(view: View<'a>, root: &Path) -> Self {
        let assessment = view.assessment;
        let tasks = view.order(view.entries());
        let mut texts = Texts::default();
        let operations = operations(view, &tasks, root, &mut texts);
        // As in the terminal, the lesser gaps stand in where there are no others.
        let soonest = tasks.first().map_or(Urgency::Open, |task| task.urgency);
        let last = soonest.clamp(Urgency::Open, Urgency::Minor);
        let leading = &tasks[..tasks.partition_point(|task| task.urgency <= last)];
        // A run's findings tell of its failures, and say more.
        let is_told =
            |task: &&Task| assessment.run.is_some() && task.first().status() == Status::Failed;
        Self {
            packages: operations
                .iter()
                .map(|operation| operation.package)
                .collect(),
            scope: scope(view),
            summary: view.summary(),
            verdict: view.verdict(),
            holds: assessment.holds(),
            problems: terminal::plain(Problems {
                diagnostics: &assessment.diagnostics,
                all: true,
                quotes_source: false,
            }),
            program: invocation::command([]),
            next: Next::after(view, leading).0,
            run: assessment.run.as_ref(),
            tasks: leading
                .iter()
                .filter(|task| !is_told(task))
                .map(TaskData::of)
                .collect(),
            strategies: Vec::from_iter(
                Strategy::ALL
                    .iter()
                    .map(|&strategy| (strategy, strategy.meaning())),
            ),
            operations,
            texts: texts.into_list(),
        }
    }
}

/// What the report leaves out, if anything.
fn scope(view: View) -> Option<String> {
    let (shown, all) = (view.summary(), view.assessment.operations().len());
    match view.filter {
        Some(filter) => Some(format!(
            "This report was made with the filter `{filter}`. It holds {} of {}.",
            Count(shown.cases),
            count(view.assessment.cases().len(), "case"),
        )),
        None if shown.operations < all => Some(format!(
            "This report was made for part of the workspace. It holds {} of {}.",
            Count(shown.operations),
            count(all, "operation"),
        )),
        None => None,
    }
}

fn operations<'a>(
    view: View<'a>,
    tasks: &[Task<'a>],
    root: &Path,
    texts: &mut Texts,
) -> Vec<OperationData<'a>> {
    let assessment = view.assessment;
    let mut cases = BTreeMap::<_, Vec<_>>::new();
    if view.filter.is_none() {
        cases.extend(assessment.selected().map(|(index, _)| (index, Vec::new())));
    }
    let ordered = tasks
        .iter()
        .flat_map(|task| task.cases.iter().map(move |&entry| (task, entry)));
    for (rank, (task, entry)) in ordered.enumerate() {
        cases
            .entry(entry.case.operation)
            .or_default()
            .push(CaseData::of(entry, task, rank, texts));
    }
    let mut sources = signatures::of(
        cases.keys().map(|&index| &assessment.operations()[index]),
        root,
    );
    let operation = |(index, cases): (usize, _)| {
        let operation = &assessment.operations()[index];
        let open = assessment
            .entries_of(index)
            .filter(|entry| entry.status() <= Status::NotAssessed);
        OperationData {
            name: &operation.name,
            path: &operation.path,
            package: &operation.package,
            routes: operation.routes.iter().map(ToString::to_string).collect(),
            place: operation.location.to_string(),
            source: sources.remove(operation.path.as_str()).unwrap_or_default(),
            open: open.map(|entry| entry.case.kind.strategy).collect(),
            cases,
        }
    };
    cases.into_iter().map(operation).collect()
}

impl TaskData {
    fn of(task: &Task) -> Self {
        let first = task.first();
        let route = first
            .operation
            .routes
            .first()
            .filter(|_| task.shared.is_none());
        Self {
            name: task.name(),
            urgency: task.urgency,
            severity: first.case.severity,
            shared: task.shared.is_some(),
            route: route.map(ToString::to_string),
            reason: task.reason(),
            first: first.id(),
        }
    }
}

impl<'a> CaseData<'a> {
    fn of(entry: Entry<'a>, task: &Task, rank: usize, texts: &mut Texts) -> Self {
        let Entry {
            case, operation, ..
        } = entry;
        let field = entry.param().and_then(|param| param.declared_as.as_deref());
        let tests = entry
            .claims()
            .iter()
            .flat_map(|claim| [&*claim.test.name, &claim.test.location.file]);
        Self {
            id: entry.id(),
            rank,
            status: entry.status(),
            urgency: task.urgency,
            severity: case.severity,
            class: case.kind.class,
            strategy: case.kind.strategy,
            input: texts.index(case.input_text(operation)),
            expectation: texts.index(case.expectation(operation)),
            rationale: texts.index(case.rationale(operation)),
            steps: Vec::from_iter(
                case.steps(operation)
                    .into_iter()
                    .map(|step| texts.index(step)),
            ),
            applies: texts.index(case.reasons(operation).join("; ")),
            remarks: entry.remarks(),
            keywords: case
                .kind_names()
                .skip(1)
                .chain(field)
                .chain(tests)
                .collect(),
            gap: task.shared.map(|gap| gap.to_string()),
            stub: wants_stub(entry),
            baselined: entry.is_baselined(),
        }
    }
}

#[derive(Default)]
struct Texts(HashMap<String, usize>);

impl Texts {
    fn index(&mut self, text: String) -> usize {
        let next = self.0.len();
        *self.0.entry(text).or_insert(next)
    }

    fn into_list(self) -> Vec<String> {
        let mut list = vec![String::new(); self.0.len()];
        for (text, index) in self.0 {
            list[index] = text;
        }
        list
    }
}
