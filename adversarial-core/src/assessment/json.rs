//! The report that `--format json` prints. Fields may be added within one `schema`; none goes.

use serde::Serialize;

pub use super::facts::Known;
use super::{
    Assessment, Breach, Claim, Entry, Evidence, Status, Summary, Task, Urgency, Verdict, View,
    facts,
};
use crate::case::{Class, Severity, Strategy};
use crate::diagnostic::{Diagnostic, Level};
use crate::operation::{Operation, Param, Presence, Route, Source, Transport};
use adversarial_source::parallel;

/// The report of cargo adversarial. Files are relative to the workspace root, with `/`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report<'a> {
    /// The version of this format.
    pub schema: u32,
    /// The totals.
    pub summary: Summary,
    /// The gate, for a command that has one.
    pub gate: Option<GateRecord>,
    /// What to do first: the cases to act on, in the order that every format follows.
    pub tasks: Vec<TaskRecord<'a>>,
    /// The operations, by path.
    pub operations: Vec<OperationRecord<'a>>,
    /// Every case of those operations.
    pub cases: Vec<CaseRecord<'a>>,
    /// What could not be read, and the markers, waivers and baseline entries that are wrong.
    pub diagnostics: Vec<DiagnosticRecord<'a>>,
    /// What the run found, in the report of a run.
    #[serde(flatten)]
    pub run: Option<&'a super::RunResults>,
}

/// A gate, and its outcome.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GateRecord {
    /// Whether it holds.
    pub holds: bool,
    /// The least severity at which a case needs a test.
    pub deny: Option<Severity>,
    /// The least evidence that a case which is met must have.
    pub require: Evidence,
}

/// Cases to take up together: those of one operation, or a gap that many share.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TaskRecord<'a> {
    /// The operation's name, or `kind@cause`. Either is a filter for `report` and `stub`.
    pub name: String,
    /// The guard, type or field through which its operations share the gap.
    pub shared_through: Option<&'a str>,
    /// How soon it wants attention.
    pub urgency: Urgency,
    /// Why it is worth doing.
    pub reason: String,
    /// The ids of its cases, the one most worth a test first.
    pub cases: Vec<String>,
}

/// An operation.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OperationRecord<'a> {
    /// The shortest suffix of its path that names no other.
    pub name: &'a str,
    /// `crate::module::[Type::]function`.
    pub path: &'a str,
    /// Null for a closure or a macro-made handler.
    pub function: Option<&'a str>,
    /// The package that defines it.
    pub package: &'a str,
    /// The file that defines it.
    pub file: &'a str,
    /// The line of its name.
    pub line: u32,
    /// How it was found.
    pub found_by: &'a str,
    /// What carries calls to it.
    pub transport: Transport,
    /// Where it is served.
    pub routes: &'a [Route],
    /// What is known about it.
    pub facts: Vec<Known<'a>>,
    /// Its inputs.
    pub params: Vec<ParamRecord<'a>>,
}

/// An input of an operation.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ParamRecord<'a> {
    /// As case ids have it.
    pub name: &'a str,
    /// What it holds, such as `string` or `identifier`.
    pub kind: &'a str,
    /// The name of its Rust type.
    #[serde(rename = "type")]
    pub type_name: &'a str,
    /// `path::Type::field`, for a field.
    pub declared_as: Option<&'a str>,
    /// The part of the request that carries it.
    pub source: Source,
    /// Its key there.
    pub wire_name: Option<&'a str>,
    /// Whether it may be left out.
    pub presence: Presence,
    /// What is known about it.
    pub facts: Vec<Known<'a>>,
}

/// A case, and how it stands.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CaseRecord<'a> {
    /// `operation/param/kind`.
    pub id: String,
    /// Its operation's name.
    pub operation: &'a str,
    /// Its param's name, or `-` for the whole operation.
    pub param: &'a str,
    /// Its kind.
    pub kind: &'a str,
    /// Other kinds that give the same input, and whose ids also claim it.
    pub aliases: Vec<&'a str>,
    /// Who would send the input.
    pub class: Class,
    /// How much it matters.
    pub severity: Severity,
    /// Its line of attack.
    pub strategy: Strategy,
    /// The id of the generator that gives it.
    pub generator: &'a str,
    /// What to send.
    pub input: String,
    /// What should come of it.
    pub expectation: String,
    /// What goes wrong where nobody tests it.
    pub rationale: String,
    /// Its operation's file.
    pub file: &'a str,
    /// Its operation's line.
    pub line: u32,
    /// Whether it is covered.
    pub status: Status,
    /// How far that is proved, if it is met.
    pub evidence: Option<Evidence>,
    /// The tests that cover it, or that failed on it.
    pub tests: Vec<TestRecord<'a>>,
    /// The tests that name it and count for nothing.
    pub void_tests: Vec<TestRecord<'a>>,
    /// Why it is set aside.
    pub waiver: Option<WaiverRecord<'a>>,
    /// Whether it has no test, and the baseline accepts that.
    pub baselined: bool,
    /// Why it fails the gate.
    pub breach: Option<Breach>,
}

/// A test that names a case.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TestRecord<'a> {
    /// Its path within its target.
    pub name: &'a str,
    /// Its file.
    pub file: &'a str,
    /// Its line.
    pub line: u32,
    /// Whether it is in another language, where the scan cannot see if it runs.
    pub foreign: bool,
    /// Whether it is a trial that the record of a run holds.
    pub planned: bool,
    /// How far its claim is proved.
    pub evidence: Option<Evidence>,
    /// Why it counts for nothing, how it failed, or why its evidence is no stronger.
    pub reason: Option<String>,
}

/// A waiver, or a `skip`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WaiverRecord<'a> {
    /// The user's reason.
    pub reason: &'a str,
    /// The last day on which it holds.
    pub until: Option<String>,
}

/// A message about the project's files.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DiagnosticRecord<'a> {
    /// `error` or `warning`.
    #[cfg_attr(feature = "schema", schemars(extend("enum" = ["error", "warning"])))]
    pub level: &'a str,
    /// Whether it leaves the report incomplete.
    pub fatal: bool,
    /// A stable name, such as `unknown-case`.
    pub code: &'a str,
    /// What is wrong.
    pub message: &'a str,
    /// What to do next.
    pub help: Option<&'a str>,
    /// The file that it is about.
    pub file: Option<&'a str>,
    /// The line there.
    pub line: Option<u32>,
}

impl Assessment {
    /// The selected operations and all their cases, as data to serialize.
    pub fn json(&self) -> Report<'_> {
        View::of(self).json()
    }
}

impl<'a> View<'a> {
    /// The same, with the tasks of this view. A filter narrows nothing else.
    pub fn json(self) -> Report<'a> {
        let assessment = self.assessment;
        let entries: Vec<_> = assessment.entries().collect();
        let gate = assessment.gate();
        Report {
            schema: 1,
            run: assessment.run.as_ref(),
            summary: assessment.summary(),
            gate: gate.map(|it| GateRecord {
                holds: assessment.holds(),
                deny: it.deny,
                require: it.require,
            }),
            tasks: self.tasks().iter().map(Into::into).collect(),
            operations: assessment
                .selected()
                .map(|(_, operation)| operation.into())
                .collect(),
            cases: parallel::map(entries, Into::into),
            diagnostics: assessment.diagnostics.iter().map(Into::into).collect(),
        }
    }
}

impl<'a> From<&Task<'a>> for TaskRecord<'a> {
    fn from(task: &Task<'a>) -> Self {
        Self {
            name: task.name(),
            shared_through: task.shared.map(|shared| shared.cause),
            urgency: task.urgency,
            reason: task.reason(),
            cases: task.cases.iter().map(|entry| entry.id()).collect(),
        }
    }
}

impl<'a> From<&'a Operation> for OperationRecord<'a> {
    fn from(operation: &'a Operation) -> Self {
        Self {
            name: &operation.name,
            path: &operation.path,
            function: operation.function.as_deref(),
            package: &operation.package,
            file: &operation.location.file,
            line: operation.location.line,
            found_by: &operation.found_by,
            transport: operation.transport,
            routes: &operation.routes,
            facts: facts::of_operation(operation),
            params: facts::params(operation).map(Into::into).collect(),
        }
    }
}

impl<'a> From<&'a Param> for ParamRecord<'a> {
    fn from(param: &'a Param) -> Self {
        Self {
            name: &param.name,
            kind: param.kind.name(),
            type_name: &param.type_name,
            declared_as: param.declared_as.as_deref(),
            source: param.source,
            wire_name: param.wire_name(),
            presence: param.presence,
            facts: facts::of_param(param),
        }
    }
}

impl<'a> From<Entry<'a>> for CaseRecord<'a> {
    fn from(entry: Entry<'a>) -> Self {
        let Entry {
            case, operation, ..
        } = entry;
        let counts = |it: &&Claim| matches!(it.verdict, Verdict::Holds(..) | Verdict::Failed(_));
        Self {
            id: entry.id(),
            operation: &operation.name,
            param: entry.param_name(),
            kind: entry.kind(),
            aliases: case.kind_names().skip(1).collect(),
            class: case.kind.class,
            severity: case.severity,
            strategy: case.kind.strategy,
            generator: &case.kind.generator,
            input: case.input_text(operation),
            expectation: case.expectation(operation),
            rationale: case.rationale(operation),
            file: &operation.location.file,
            line: operation.location.line,
            status: entry.status(),
            evidence: entry.evidence(),
            tests: entry
                .claims()
                .iter()
                .filter(counts)
                .map(Into::into)
                .collect(),
            void_tests: entry
                .claims()
                .iter()
                .filter(|it| !counts(it))
                .map(Into::into)
                .collect(),
            waiver: entry.waived().map(|waived| WaiverRecord {
                reason: &waived.reason,
                until: waived.until.map(|day| day.to_string()),
            }),
            baselined: entry.is_baselined(),
            breach: entry.breach(),
        }
    }
}

impl<'a> From<&'a Claim> for TestRecord<'a> {
    fn from(claim: &'a Claim) -> Self {
        Self {
            name: &claim.test.name,
            file: &claim.test.location.file,
            line: claim.test.location.line,
            foreign: claim.is_foreign(),
            planned: claim.planned,
            evidence: claim.evidence(),
            reason: claim.verdict.reason(),
        }
    }
}

impl<'a> From<&'a Diagnostic> for DiagnosticRecord<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        Self {
            level: if diagnostic.level == Level::Warning {
                "warning"
            } else {
                "error"
            },
            fatal: diagnostic.level == Level::Fatal,
            code: diagnostic.code,
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
            file: diagnostic.location.as_ref().map(|location| &*location.file),
            line: diagnostic.location.as_ref().map(|location| location.line),
        }
    }
}
