//! Why a case exists and how to test it, and all that is known about an operation.

use std::fmt::{self, Display, Formatter};

use serde_json::json;

use super::{Next, WIDTH, listing, wants_stub};
use crate::terminal::PALETTE;
use adversarial_core::text::Printable;

use adversarial_core::assessment::facts::{self, Known};
use adversarial_core::assessment::{Entry, Status, View};
use adversarial_core::operation::{Operation, Param, ParamKind, Presence, Transport};

/// One case in full.
#[derive(Clone, Copy, Debug)]
pub struct CaseText<'a>(pub Entry<'a>);

impl Display for CaseText<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(
            entry @ Entry {
                case, operation, ..
            },
        ) = *self;
        let (strong, kind, id) = (PALETTE.strong, &case.kind, entry.id());
        let (status, severity) = (entry.status(), case.severity);
        let (by_status, by_severity) = (PALETTE.of_status(status), PALETTE.of_severity(severity));
        write!(
            f,
            "{strong}{}{strong:#}  {by_status}{status}{by_status:#}",
            Printable(&id)
        )?;
        writeln!(f, "  {by_severity}{severity}{by_severity:#} {}", kind.class)?;
        listing::heading(f, operation)?;
        writeln!(f)?;

        let steps = case
            .steps(operation)
            .into_iter()
            .zip(1..)
            .map(|(step, at)| format!("{at}. {step}"));
        let aliases = case
            .aliases
            .iter()
            .map(|alias| format!("`{alias}` gives the same input, so its id claims this case too"));
        let baselined = entry
            .is_baselined()
            .then(|| "the baseline accepts this gap".to_owned());
        let remarks = entry.remarks().into_iter().chain(baselined);
        let draft = if kind.gates {
            ""
        } else {
            ", which is not active and fails no gate"
        };
        section(f, "Input", [case.input_text(operation)])?;
        section(f, "Expect", [case.expectation(operation)])?;
        section(f, "Why", [case.rationale(operation)])?;
        section(f, "Steps", steps)?;
        section(f, "Standing", remarks)?;
        section(
            f,
            "Applies",
            case.reasons(operation).into_iter().map(String::from),
        )?;
        section(f, "Param", entry.param().into_iter().flat_map(param_lines))?;
        section(
            f,
            "Operation",
            facts::of_operation(operation).iter().map(fact_line),
        )?;
        let generator = format!("{} ({}){draft}", kind.generator, kind.strategy);
        section(f, "Generator", std::iter::once(generator).chain(aliases))?;

        if status != Status::NotAssessed {
            return Ok(());
        }
        let quoted = Printable(json!(id));
        if !case.can_be_claimed() {
            writeln!(
                f,
                "\nNo test can claim a blind spot. State the input's type, or waive it in adversarial.toml:"
            )?;
            return writeln!(f, "  [[waiver]]\n  id = {quoted}\n  reason = \"..\"");
        }
        writeln!(
            f,
            "\nIf a test already does this, put above it:\n  #[adversarial_case({quoted})]"
        )?;
        let mut next = Next::default();
        if wants_stub(entry) {
            next.add(["stub", &id], "scaffold the test");
        }
        next.fmt(f)
    }
}

/// The operation with this index: every fact with its reason, and its cases.
#[derive(Clone, Copy, Debug)]
pub struct OperationText<'a>(pub View<'a>, pub usize);

impl Display for OperationText<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self(view, index) = *self;
        let assessment = view.assessment;
        let operation = &assessment.operations()[index];
        listing::heading(f, operation)?;
        writeln!(f)?;
        section(f, "Path", [operation.path.clone()])?;
        section(f, "Found", [operation.found_by.to_string()])?;
        section(f, "Routes", routes(operation))?;
        section(
            f,
            "Facts",
            facts::of_operation(operation).iter().map(fact_line),
        )?;
        section(f, "Skipped", operation.skip.clone())?;
        section(f, "Params", facts::params(operation).flat_map(param_lines))?;
        let correct = format!(
            "To correct a fact, state it in `#[adversarial_operation(..)]`, or under \
             `[operations.{}]` in adversarial.toml.",
            json!(operation.name)
        );
        section(f, "Wrong?", [correct])?;
        writeln!(f)?;
        let tasks = view.order(assessment.entries_of(index));
        let cases: Vec<_> = tasks.into_iter().flat_map(|task| task.cases).collect();
        if cases.is_empty() {
            return writeln!(f, "It implies no case.");
        }
        listing::rows(f, view, &cases, listing::input)?;
        let mut next = Next::default();
        if let Some(worst) = cases
            .iter()
            .find(|entry| entry.status() == Status::NotAssessed)
        {
            next.add(["explain", &worst.id()], "why, and how to test it");
        }
        if cases.iter().copied().any(wants_stub) {
            next.add(["stub", &operation.name], "scaffold its missing tests");
        }
        next.fmt(f)
    }
}

fn routes(operation: &Operation) -> Vec<String> {
    match (&operation.routes[..], operation.transport) {
        ([], Transport::Http) => vec!["unknown: it is registered where the scan cannot see".into()],
        (routes, _) => routes.iter().map(ToString::to_string).collect(),
    }
}

fn fact_line(
    Known {
        name,
        value,
        reason,
    }: &Known,
) -> String {
    match reason {
        Some(reason) => format!("{name} = {value}, inferred: {reason}"),
        None => format!("{name} = {value}, declared"),
    }
}

fn param_lines(param: &Param) -> Vec<String> {
    let mut traits = vec![param.kind.name().to_owned()];
    traits.extend(
        json!(param.source)
            .as_str()
            .map(|source| format!("from {source}")),
    );
    traits.extend(
        param
            .wire_name()
            .filter(|&name| name != param.field_name())
            .map(|name| format!("sent as `{name}`")),
    );
    match param.presence {
        Presence::Required => {}
        Presence::Optional => traits.push("optional".into()),
        Presence::Defaulted => traits.push("has a default".into()),
    }
    let mut notes: Vec<_> = facts::of_param(param).iter().map(fact_line).collect();
    if let ParamKind::Unresolved(blind) = &param.kind {
        notes.push(format!("a blind spot: {blind}"));
    }
    notes.extend(param.skip.iter().map(|reason| format!("skipped: {reason}")));
    let head = format!(
        "{}: {} ({})",
        param.name,
        param.type_name,
        traits.join(", ")
    );
    std::iter::once(head)
        .chain(notes.iter().map(|note| format!("  {note}")))
        .collect()
}

/// Paragraphs beside a label, wrapped. With no paragraphs there is no label.
fn section(
    f: &mut Formatter,
    mut label: &str,
    paragraphs: impl IntoIterator<Item = String>,
) -> fmt::Result {
    const LABEL: usize = 11;
    let strong = PALETTE.strong;
    for paragraph in paragraphs
        .into_iter()
        .filter(|paragraph| !paragraph.is_empty())
    {
        let text = paragraph.trim_start_matches(' ');
        let indent = paragraph.len() - text.len();
        write!(
            f,
            "{strong}{:LABEL$}{strong:#}{:indent$}",
            std::mem::take(&mut label),
            ""
        )?;
        let mut column = LABEL + indent;
        for (at, word) in text.trim_end().split([' ', '\n']).enumerate() {
            let length = word.chars().count();
            if at > 0 && column + 1 + length > WIDTH {
                column = LABEL + indent;
                write!(f, "\n{:column$}", "")?;
            } else if at > 0 {
                column += 1;
                f.write_str(" ")?;
            }
            column += length;
            write!(f, "{}", Printable(word))?;
        }
        writeln!(f)?;
    }
    Ok(())
}
