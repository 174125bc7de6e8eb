//! What the page's script is given. `report.js` has the same types.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use adversarial_core::assessment::{Entry, Status, Summary, View};
use adversarial_core::case::{Class, Severity, Strategy};
use adversarial_core::operation::Operation;
use adversarial_core::text;
use adversarial_core::text::{clip, shell_word};
use serde::Serialize;

const SOURCE_SIZE_LIMIT: u64 = 64 << 20;
use crate::problems::Problems;

/// The most lines, and characters a line, that are shown of a signature.
const SIGNATURE: (usize, usize) = (16, 200);

#[derive(Serialize)]
pub struct Data<'a> {
    packages: BTreeSet<&'a str>,
    summary: Summary,
    verdict: Option<String>,
    holds: bool,
    problems: String,
    strategies: &'static [Strategy],
    operations: Vec<OperationData<'a>>,
    /// Most cases share their prose with many others, so they hold indices into this.
    texts: Vec<String>,
}

#[derive(Serialize)]
struct OperationData<'a> {
    name: &'a str,
    routes: Vec<String>,
    place: String,
    source: String,
    cases: Vec<CaseData<'a>>,
}

#[derive(Serialize)]
struct CaseData<'a> {
    id: String,
    status: Status,
    severity: Severity,
    class: Class,
    strategy: Strategy,
    input: usize,
    expectation: usize,
    rationale: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
    /// The field that it shares with other operations' cases, for the search.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a str>,
    /// Its id as a shell argument, where a stub can be written for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    stub: Option<String>,
}

impl<'a> Data<'a> {
    pub fn of(view: View<'a>, root: &Path) -> Self {
        let entries: Vec<_> = view.entries().collect();
        let by_operation: Vec<_> = entries
            .chunk_by(|a, b| a.case.operation == b.case.operation)
            .collect();
        let mut sources = signatures(by_operation.iter().map(|cases| cases[0].operation), root);
        let mut texts = Texts::default();
        let operation = |cases: &[Entry<'a>]| {
            let operation = cases[0].operation;
            OperationData {
                name: &operation.name,
                routes: operation.routes.iter().map(ToString::to_string).collect(),
                place: operation.location.to_string(),
                source: sources.remove(operation.path.as_str()).unwrap_or_default(),
                cases: cases
                    .iter()
                    .map(|&entry| CaseData::of(entry, &mut texts))
                    .collect(),
            }
        };
        let diagnostics = &view.assessment.diagnostics;
        Self {
            operations: by_operation.into_iter().map(operation).collect(),
            packages: entries
                .iter()
                .map(|entry| entry.operation.package.as_str())
                .collect(),
            summary: view.summary(),
            verdict: view.verdict(),
            holds: view.assessment.holds(),
            problems: crate::terminal::plain(Problems {
                diagnostics,
                all: true,
            }),
            strategies: Strategy::ALL,
            texts: texts.into_list(),
        }
    }
}

impl<'a> CaseData<'a> {
    fn of(entry: Entry<'a>, texts: &mut Texts) -> Self {
        let Entry {
            case, operation, ..
        } = entry;
        let id = entry.id();
        let baselined = entry.is_baselined().then(|| "in the baseline".to_owned());
        let wants_stub = entry.status() == Status::NotAssessed && case.can_be_claimed();
        Self {
            status: entry.status(),
            severity: case.severity,
            class: case.kind.class,
            strategy: case.kind.strategy,
            input: texts.index(case.input_text(operation)),
            expectation: texts.index(case.expectation(operation)),
            rationale: texts.index(case.rationale(operation)),
            remarks: entry.remarks().into_iter().chain(baselined).collect(),
            field: entry.param().and_then(|param| param.declared_as.as_deref()),
            stub: wants_stub.then(|| shell_word(&id).into()),
            id,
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
        self.0
            .into_iter()
            .for_each(|(text, index)| list[index] = text);
        list
    }
}

/// Each operation's signature, by its path. Bodies stay out: the page may be published.
fn signatures<'a>(
    operations: impl Iterator<Item = &'a Operation>,
    root: &Path,
) -> HashMap<&'a str, String> {
    let mut operations: Vec<_> = operations.collect();
    operations.sort_by_key(|operation| &operation.location);
    let mut signatures = HashMap::new();
    for in_file in operations.chunk_by(|a, b| a.location.file == b.location.file) {
        let path = root.join(&*in_file[0].location.file);
        let source = text::read(&path, SOURCE_SIZE_LIMIT).unwrap_or_default();
        let lines: Vec<_> = source.lines().collect();
        for operation in in_file {
            let from = lines.get(operation.location.line.saturating_sub(1) as usize..);
            signatures.insert(operation.path.as_str(), signature(from.unwrap_or_default()));
        }
    }
    signatures
}

/// From the first of these lines to where the body opens.
fn signature(lines: &[&str]) -> String {
    let indent = lines
        .first()
        .map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let (mut depth, mut shown) = (0_usize, Vec::new());
    for line in lines.iter().take(SIGNATURE.0) {
        let line = line.strip_prefix(indent).unwrap_or(line);
        let end = line.find(|c| {
            depth = (depth + usize::from("([".contains(c))).saturating_sub(")]".contains(c).into());
            depth == 0 && "{;".contains(c)
        });
        shown.push(clip(
            line[..end.unwrap_or(line.len())].trim_end(),
            SIGNATURE.1,
        ));
        if end.is_some() {
            break;
        }
    }
    shown.join("\n")
}
