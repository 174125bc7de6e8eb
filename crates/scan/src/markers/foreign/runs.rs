//! Whether a line of another language lies in a test that runs and checks something.

use super::lines::Line;
use super::statement::{
    after_signature, declares, does_work, function_name, is_group, singles_out, skips,
    skips_only_itself, words,
};
use crate::marker::Void;

/// For each line of code, why a claim on it counts for nothing.
pub fn voids(lines: &[Line]) -> Vec<Option<Void>> {
    let file = File::new(lines);
    // What holds for a line and for all within it, and for the lines that follow in its block.
    let mut inherited = vec![None; lines.len()];
    let mut from_here_on = vec![None; lines.len() + 1];
    let mut voids = vec![None; lines.len()];
    for (index, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.code.is_empty())
    {
        let block = line.parent.map_or(0, |parent| parent + 1);
        let header = file.headers[index];
        let around = line.parent.and_then(|parent| inherited[parent].clone());
        let is_skipped = file.is_marked[header] || file.skips_its_block[block];
        let own = is_skipped
            .then_some(Void::Ignored)
            .or_else(|| file.is_test(header).then(|| file.of_body(header))?);
        inherited[index] = around.or(own).or(from_here_on[block].clone());
        voids[index] = inherited[index]
            .clone()
            .or_else(|| file.of_claim_on(header));
        if matches!(words(&line.code).next(), Some("return" | "raise" | "throw"))
            && !line.code.contains(" if ")
        {
            from_here_on[block] = Some(Void::NeverReached);
        }
    }
    voids
}

struct File<'l, 't> {
    lines: &'l [Line<'t>],
    /// For a decorator, the line that it decorates. For any other line, itself.
    headers: Vec<usize>,
    /// By header: whether it, or a decorator of it, skips it.
    is_marked: Vec<bool>,
    /// By parent, counted from 1: whether a statement of the block skips all of it.
    skips_its_block: Vec<bool>,
    /// How many lines before each one skip, do work, and single a test out with `only`.
    skips: Vec<u32>,
    work: Vec<u32>,
    only: Vec<u32>,
    /// Whether a line is, or lies within, a test that is singled out.
    is_singled_out: Vec<bool>,
}

impl<'l, 't> File<'l, 't> {
    fn new(lines: &'l [Line<'t>]) -> Self {
        let mut headers: Vec<_> = (0..lines.len()).collect();
        for (index, line) in lines.iter().enumerate().rev() {
            if line.code.starts_with('@') && line.end < lines.len() {
                headers[index] = headers[line.end];
            }
        }
        let (mut is_marked, mut skips_its_block) =
            (vec![false; lines.len()], vec![false; lines.len() + 1]);
        let mut is_singled_out = vec![false; lines.len()];
        // Plain `go test` is not short.
        let does_skip = |line: &Line| {
            let around = line.parent.map_or("", |parent| &lines[parent].code);
            skips(&line.code)
                && ![around, &line.code]
                    .iter()
                    .any(|code| code.contains("if testing.Short() {"))
        };
        for (index, line) in lines.iter().enumerate() {
            is_singled_out[index] =
                singles_out(&line.code) || line.parent.is_some_and(|parent| is_singled_out[parent]);
            if does_skip(line) {
                is_marked[headers[index]] = true;
                let mut block = line.parent;
                // `pytestmark = [..]` and `if ..:` may stand between a skip and what it skips.
                while let Some(outer) = block.filter(|&outer| {
                    matches!(words(&lines[outer].code).next(), Some("pytestmark" | "if"))
                }) {
                    block = lines[outer].parent;
                }
                skips_its_block[block.map_or(0, |parent| parent + 1)] |=
                    !skips_only_itself(&line.code);
            }
        }
        let running = |counts: &dyn Fn(&Line) -> bool| {
            let totals = lines.iter().scan(0, |total, line| {
                *total += u32::from(counts(line));
                Some(*total)
            });
            [0].into_iter().chain(totals).collect()
        };
        Self {
            skips: running(&does_skip),
            work: running(&|line| does_work(&line.code)),
            only: running(&|line| singles_out(&line.code)),
            lines,
            headers,
            is_marked,
            skips_its_block,
            is_singled_out,
        }
    }

    fn is_test(&self, header: usize) -> bool {
        let code = &self.lines[header].code;
        declares(code) && !is_group(code) && (code.contains("(\"") || code.ends_with('('))
            || function_name(code).is_some()
            || code.starts_with("t.Run(")
    }

    /// Why the test or the group that starts on this line checks nothing.
    fn of_body(&self, header: usize) -> Option<Void> {
        let Line { code, end, .. } = &self.lines[header];
        let any = |totals: &[u32], from: usize| totals[*end] > totals[from];
        // A signature may take several lines.
        let opener = if code.starts_with("def ") || code.starts_with("async def ") {
            ":"
        } else {
            "{"
        };
        let mut signature = self.lines[header..*end]
            .iter()
            .take(SIGNATURE_LIMIT)
            .enumerate();
        let (length, rest) = signature
            .find_map(|(length, line)| Some((length, after_signature(&line.code, opener)?)))
            .unwrap_or((
                0,
                code.split_once('(').map_or("", |(_, arguments)| arguments),
            ));
        if any(&self.skips, header) {
            Some(Void::Ignored)
        } else {
            (!does_work(rest) && !any(&self.work, header + length + 1))
                .then_some(Void::ChecksNothing)
        }
    }

    /// What holds for a claim on this line, and not for those within it.
    fn of_claim_on(&self, header: usize) -> Option<Void> {
        let Line { code, end, .. } = &self.lines[header];
        let is_decorated = header > 0 && self.headers[header - 1] == header;
        let is_helper =
            function_name(code).is_some_and(|name| !name.to_lowercase().starts_with("test"));
        let others_are_singled_out =
            self.only[self.lines.len()] > 0 && !self.is_singled_out[header];
        if is_helper && !is_decorated {
            Some(Void::NotATest)
        } else if others_are_singled_out && self.only[*end] == self.only[header] {
            Some(Void::Ignored)
        } else {
            is_group(code).then(|| self.of_body(header))?
        }
    }
}

/// How many lines a test's signature may take.
const SIGNATURE_LIMIT: usize = 32;
