//! The worst gaps, in as many lines as one screen has left.

use std::fmt::{self, Formatter};

use super::WIDTH;
use crate::terminal::{PALETTE, Palette};
use adversarial_core::text::{Count, Printable, clip, count};

use adversarial_core::assessment::{Breach, Entry, Gap, Site, Status, Verdict, View};

/// The lines for gaps. With the totals and the next commands, a report has about 40.
const LINES: usize = 22;
/// How many cases are shown, with their tests, for each outcome of a run.
const JUDGED: usize = 10;
/// A field that is open in this many places is named, whichever kinds fit on the screen.
const WIDELY: usize = 5;
/// The column after the severity.
const INDENT: usize = 10;

pub(super) fn write(f: &mut Formatter, view: View, gaps: &[Gap]) -> fmt::Result {
    let with = |breach| {
        view.entries()
            .filter(move |entry| entry.breach() == Some(breach))
    };
    let withdrawn = view.entries().filter(|entry| {
        entry
            .claims()
            .iter()
            .any(|claim| matches!(claim.verdict, Verdict::Withdrawn(_)))
    });
    judged(
        f,
        "FAILED",
        view.entries().filter(|it| it.status() == Status::Failed),
    )?;
    judged(f, "Claims that a run did not bear out", withdrawn)?;
    judged(
        f,
        "Evidence weaker than required",
        with(Breach::WeakEvidence),
    )?;
    judged(f, "Lost their test", with(Breach::LostTest))?;

    let is_plain = |entry: Entry| {
        entry.status() == Status::NotAssessed && entry.breach() != Some(Breach::LostTest)
    };
    let gaps: Vec<_> = gaps.iter().filter(|gap| is_plain(gap.first())).collect();
    if gaps.is_empty() {
        return Ok(());
    }
    let Palette { strong, faint, .. } = PALETTE;
    let gated = view.assessment.gate().is_some();
    let which = if gated {
        "gaps that the gate denies"
    } else {
        "the worst gaps"
    };
    writeln!(
        f,
        "\n{strong}NOT ASSESSED{strong:#}: {which}. Nothing is known to be broken; nobody has checked."
    )?;
    let shares = share_lines(&gaps);
    let (shown, hidden) = gaps.split_at(shares.len());
    let sites = || {
        shown
            .iter()
            .zip(&shares)
            .map(|(gap, &share)| &gap.sites[..share])
    };
    let kinds = shown
        .iter()
        .map(|gap| gap.first().kind().len())
        .max()
        .unwrap_or(0);
    let labels = sites().flatten().map(|site| label(site).chars().count());
    let labels = labels
        .filter(|&width| width <= WIDTH / 2)
        .max()
        .unwrap_or(0);
    for (gap, sites) in shown.iter().zip(sites()) {
        heading(f, gap, kinds)?;
        sites.iter().try_for_each(|it| site(f, it, labels))?;
    }
    let kinds = hidden
        .iter()
        .map(|gap| format!("{} ×{}", gap.first().kind(), Count(gap.cases())));
    one_line(f, "also", kinds)?;
    let shared = Gap::widest_sites(&gaps)
        .into_iter()
        .filter(|site| site.cases.len() >= WIDELY);
    one_line(f, "shared", shared.filter_map(Site::shared_label))?;
    if sites().flatten().count() < gaps.iter().map(|gap| gap.cases()).sum::<usize>() {
        let how = if gated {
            "`--all`"
        } else {
            "`report KIND`, `report Type::field` or `--all`"
        };
        writeln!(f, "{faint}To list the cases one by one: {how}{faint:#}")?;
    }
    Ok(())
}

/// As many of these items as one line holds.
fn one_line(f: &mut Formatter, label: &str, items: impl Iterator<Item = String>) -> fmt::Result {
    let mut line = String::new();
    for item in items {
        if line.is_empty() {
            line = item;
        } else if line.len() + item.len() + ", , …".len() <= WIDTH - INDENT {
            line = format!("{line}, {item}");
        } else {
            line += ", …";
            break;
        }
    }
    let faint = PALETTE.faint;
    if line.is_empty() {
        Ok(())
    } else {
        writeln!(f, "{faint}{label:>8}{faint:#}  {}", Printable(line))
    }
}

/// How many sites each gap that fits may show: one each, and then one more in turn.
fn share_lines(gaps: &[&Gap]) -> Vec<usize> {
    let mut shares = vec![1; gaps.len().min(LINES / 2)];
    let turns = (1..LINES).flat_map(|round| (0..shares.len()).map(move |at| (round, at)));
    let wanted: Vec<_> = turns
        .filter(|&(round, at)| round < gaps[at].sites.len())
        .collect();
    for (_, at) in wanted.into_iter().take(LINES - 2 * shares.len()) {
        shares[at] += 1;
    }
    shares
}

fn heading(f: &mut Formatter, gap: &Gap, width: usize) -> fmt::Result {
    let entry @ Entry {
        case, operation, ..
    } = gap.first();
    let (style, strong) = (PALETTE.of_severity(case.severity), PALETTE.strong);
    let about = match gap.cases() {
        1 => case.input_text(operation),
        _ => case.kind.title().to_owned(),
    };
    let (kind, tally) = (
        entry.kind(),
        format!(
            "{:>6}  {:6}",
            format!("×{}", Count(gap.cases())),
            case.kind.class
        ),
    );
    let about = Printable(clip(
        &about,
        WIDTH.saturating_sub(INDENT + width + tally.len() + 2),
    ));
    writeln!(
        f,
        "{style}{:>8}{style:#}  {strong}{kind:width$}{strong:#} {tally}  {about}",
        case.severity
    )
}

fn label(site: &Site) -> String {
    site.shared_label().unwrap_or_else(|| site.cases[0].id())
}

fn site(f: &mut Formatter, site: &Site, width: usize) -> fmt::Result {
    let (label, place) = (
        Printable(label(site)),
        site.cases[0].operation.location.to_string(),
    );
    let Palette { faint, pointer, .. } = PALETTE;
    // A long path gives up its column before it runs off the screen.
    let width = width.min(WIDTH.saturating_sub(INDENT + 4 + place.chars().count()));
    writeln!(
        f,
        "{:INDENT$}  {faint}{label:width$}{faint:#}  {pointer}{}{pointer:#}",
        "",
        Printable(place)
    )
}

/// Cases on which a run or a comparison has something to say, each with its tests.
fn judged<'a>(
    f: &mut Formatter,
    title: &str,
    mut entries: impl Iterator<Item = Entry<'a>>,
) -> fmt::Result {
    let Palette {
        bad,
        faint,
        pointer,
        ..
    } = PALETTE;
    for (at, entry) in entries.by_ref().take(JUDGED).enumerate() {
        if at == 0 {
            writeln!(f, "\n{bad}{title}{bad:#}")?;
        }
        let (severity, style) = (
            entry.case.severity,
            PALETTE.of_severity(entry.case.severity),
        );
        let (id, place) = (Printable(entry.id()), Printable(&entry.operation.location));
        writeln!(
            f,
            "{style}{severity:>8}{style:#}  {id}  {pointer}{place}{pointer:#}"
        )?;
        entry
            .remarks()
            .iter()
            .map(Printable)
            .try_for_each(|it| writeln!(f, "{:INDENT$}  {it}", ""))?;
    }
    match entries.count() {
        0 => Ok(()),
        left => {
            writeln!(
                f,
                "  {faint}Not shown: {}. `--all` lists them.{faint:#}",
                count(left, "case")
            )
        }
    }
}
