//! The worst gaps, in as many lines as one screen has left.

use std::fmt::{self, Formatter};

use super::style::WIDTH;
use super::{Count, Palette, Printable, clip, count};
use crate::assessment::{Breach, Entry, Gap, Site, Status, Verdict, View};

/// The lines for gaps. With the totals and the next commands, a report has about 40.
const LINES: usize = 24;
/// How many cases are shown, with their tests, for each outcome of a run.
const JUDGED: usize = 10;
const INDENT: &str = "           ";

pub(super) fn write(f: &mut Formatter, view: View, gaps: &[Gap], palette: &Palette) -> fmt::Result {
    let with = |breach| view.entries().filter(move |entry| entry.breach() == Some(breach));
    let withdrawn = view.entries().filter(|entry| {
        entry.claims().iter().any(|claim| matches!(claim.verdict, Verdict::Withdrawn(_)))
    });
    judged(f, "FAILED", view.entries().filter(|it| it.status() == Status::Failed), palette)?;
    judged(f, "Claims that a run did not bear out", withdrawn, palette)?;
    judged(f, "Evidence weaker than required", with(Breach::WeakEvidence), palette)?;
    judged(f, "Lost their test", with(Breach::LostTest), palette)?;

    let is_plain = |entry: Entry| {
        entry.status() == Status::NotAssessed && entry.breach() != Some(Breach::LostTest)
    };
    let gaps: Vec<_> = gaps.iter().filter(|gap| is_plain(gap.first())).collect();
    if gaps.is_empty() {
        return Ok(());
    }
    let Palette { strong, faint, .. } = palette;
    let gated = view.assessment.gate().is_some();
    let which = if gated { "gaps that the gate denies" } else { "the worst gaps" };
    writeln!(
        f,
        "\n{strong}NOT ASSESSED{strong:#}: {which}. Nothing is known to be broken; nobody has checked."
    )?;
    let shares = share_lines(&gaps);
    let shown = || gaps.iter().zip(&shares).map(|(gap, &share)| (gap, &gap.sites[..share]));
    let labels = shown().flat_map(|(_, sites)| sites).map(|site| label(site).chars().count());
    let width = labels.filter(|&width| width <= WIDTH / 2).max().unwrap_or(0);
    for (gap, sites) in shown() {
        heading(f, gap, palette)?;
        sites.iter().try_for_each(|it| site(f, it, width, palette))?;
    }
    let cases = |sites: &[Site]| sites.iter().map(|site| site.cases.len()).sum::<usize>();
    let left = gaps.iter().map(|gap| gap.cases()).sum::<usize>()
        - shown().map(|(_, sites)| cases(sites)).sum::<usize>();
    if left > 0 {
        let kinds = match gaps.len() - shares.len() {
            0 => String::new(),
            more => format!(", and {}", count(more, "more kind")),
        };
        let more = if gated { "`--all` lists them" } else { "`report KIND` or `--all` lists them" };
        writeln!(f, "  {faint}Not shown: {}{kinds}. {more}.{faint:#}", count(left, "case"))?;
    }
    Ok(())
}

/// How many sites each gap that fits may show: one each, and then one more in turn.
fn share_lines(gaps: &[&Gap]) -> Vec<usize> {
    let mut shares = vec![1; gaps.len().min(LINES / 2)];
    let turns = (1..LINES).flat_map(|round| (0..shares.len()).map(move |at| (round, at)));
    let wanted: Vec<_> = turns.filter(|&(round, at)| round < gaps[at].sites.len()).collect();
    for (_, at) in wanted.into_iter().take(LINES - 2 * shares.len()) {
        shares[at] += 1;
    }
    shares
}

fn heading(f: &mut Formatter, gap: &Gap, palette: &Palette) -> fmt::Result {
    let entry @ Entry { case, operation, .. } = gap.first();
    let (style, strong) = (palette.of_severity(case.severity), palette.strong);
    let (times, about) = match gap.cases() {
        1 => (String::new(), case.input_text(operation)),
        cases => (format!(", {} cases", Count(cases)), case.kind.title().to_owned()),
    };
    let (kind, note) = (entry.kind(), format!("({}{times})", case.kind.class));
    let about =
        Printable(clip(&about, WIDTH.saturating_sub(INDENT.len() + kind.len() + note.len() + 2)));
    writeln!(f, "{style}{:>9}{style:#}  {strong}{kind}{strong:#} {note} {about}", case.severity)
}

fn label(site: &Site) -> String {
    match site.shared_field() {
        Some(field) => format!("{field}, taken in {} places", Count(site.cases.len())),
        None => site.cases[0].id(),
    }
}

fn site(f: &mut Formatter, site: &Site, width: usize, palette: &Palette) -> fmt::Result {
    let (label, place) = (Printable(label(site)), Printable(&site.cases[0].operation.location));
    let pointer = palette.pointer;
    writeln!(f, "{INDENT}  {label:width$}  {pointer}{place}{pointer:#}")
}

/// Cases on which a run or a comparison has something to say, each with its tests.
fn judged<'a>(
    f: &mut Formatter,
    title: &str,
    mut entries: impl Iterator<Item = Entry<'a>>,
    palette: &Palette,
) -> fmt::Result {
    let Palette { bad, faint, pointer, .. } = palette;
    for (at, entry) in entries.by_ref().take(JUDGED).enumerate() {
        if at == 0 {
            writeln!(f, "\n{bad}{title}{bad:#}")?;
        }
        let (severity, style) = (entry.case.severity, palette.of_severity(entry.case.severity));
        let (id, place) = (Printable(entry.id()), Printable(&entry.operation.location));
        writeln!(f, "{style}{severity:>9}{style:#}  {id}  {pointer}{place}{pointer:#}")?;
        entry.remarks().iter().map(Printable).try_for_each(|it| writeln!(f, "{INDENT}  {it}"))?;
    }
    match entries.count() {
        0 => Ok(()),
        left => {
            writeln!(f, "  {faint}Not shown: {}. `--all` lists them.{faint:#}", count(left, "case"))
        }
    }
}
