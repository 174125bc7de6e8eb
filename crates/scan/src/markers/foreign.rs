//! Claims that tests in other languages make by comment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::sites::{self, COMMENT};
use crate::files::{self, Files};
use crate::marker::{Marker, Test, TestKind, Void};
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::testing::TEST_FOLDERS;
use adversarial_source::program::Program;

const SIZE_LIMIT: u64 = 8 << 20;
const COMMENT_OPENERS: [&str; 6] = ["#", "//", "/*", "*", "--", ";"];
pub fn markers(program: &Program, files: &Files) -> Vec<Marker> {
    let folders = files::claim_folders(program.workspace, program.config);
    for (folder, written) in folders
        .iter()
        .zip(&program.config.claims.paths)
        .filter(|(it, _)| !program.workspace.overlay.exists(it))
    {
        let message = format!(
            "`[claims] paths` names `{}`, which does not exist",
            program.workspace.relative(folder)
        );
        let fault = Diagnostic::fatal("config", message)
            .at(program.config.location(&["claims", "paths", written]));
        program
            .report
            .add(fault.help("give a folder, relative to the workspace root"));
    }
    let in_file = |path: &PathBuf| {
        in_file(
            program,
            path,
            folders.iter().any(|folder| path.starts_with(folder)),
        )
    };
    files.foreign.par_iter().flat_map_iter(in_file).collect()
}

fn in_file(program: &Program, path: &Path, counts: bool) -> Vec<Marker> {
    let name = || program.workspace.relative(path);
    let text = match program.workspace.overlay.read(path, SIZE_LIMIT) {
        Ok(text) if text.contains(COMMENT) => text,
        Err(error) if counts => {
            let fault = Diagnostic::warning(
                "unreadable-source",
                format!("cannot read `{}`: {error}", name()),
            );
            program.report.add(
                fault
                    .at(Location::new(name(), 1))
                    .help("until it is saved as UTF-8 of at most 8 MiB, it claims nothing"),
            );
            return Vec::new();
        }
        _ => return Vec::new(),
    };
    let start = Location::new(name(), 1);
    let mut markers = Vec::new();
    let lines: Vec<_> = text.lines().collect();
    let mut enclosure = Enclosure::default();
    for (index, text) in lines.iter().enumerate() {
        let is_live = enclosure.read(text);
        let Some(ids) = claim(text).filter(|_| is_live) else {
            continue;
        };
        let (line, void) = (index as u32 + 1, void(&lines[index..]));
        let location = Location {
            line,
            ..start.clone()
        };
        if !counts {
            let folder = test_folder(&start.file)
                .unwrap_or(start.file.rsplit_once('/').map_or(".", |it| it.0));
            let fault = Diagnostic::warning(
                "claim-outside-paths",
                "the claims in this file count for nothing",
            );
            program.report.add(fault.at(location).help(format!(
                "add {folder:?} to `[claims] paths` in adversarial.toml"
            )));
            break;
        }
        let test = Test {
            name: start.file.to_string(),
            location: location.clone(),
            first_line: line,
            kind: TestKind::Foreign,
            target: None,
            should_panic: false,
        };
        let column = (text.len() - ids.len()) as u32;
        let location = location.between(column, column);
        let marker = |(id, location)| Marker {
            id,
            location,
            in_comment: true,
            test: test.clone(),
            void: void.clone(),
        };
        markers.extend(
            sites::ids_in_comment(ids, &location, &program.report)
                .into_iter()
                .map(marker),
        );
    }
    markers
}

/// The block comment or the triple-quoted string that is open, by what will close it.
#[derive(Default)]
struct Enclosure(Option<&'static str>);

impl Enclosure {
    /// Whether a comment on this line is live. Within `/** .. */`, a line that opens with `*` is.
    fn read(&mut self, line: &str) -> bool {
        let line = line.trim_start();
        let is_live = self
            .0
            .is_none_or(|closer| closer == "*/" && line.starts_with('*'));
        self.0 = match self.0 {
            Some(closer) => (!line.contains(closer)).then_some(closer),
            None if line.starts_with("/*") => (!line.contains("*/")).then_some("*/"),
            None => ["\"\"\"", "'''"]
                .into_iter()
                .find(|quotes| line.matches(quotes).count() % 2 == 1),
        };
        is_live
    }
}

/// Why the comment on the first of these lines is about no test that runs, as far as that shows.
fn void(lines: &[&str]) -> Option<Void> {
    const SKIPS: [&str; 6] = ["skip", "skipif", "xfail", "xit", "xtest", "Disabled"];
    let is_comment = |line: &str| {
        COMMENT_OPENERS
            .iter()
            .any(|opener| line.starts_with(opener))
    };
    let is_part_of_it =
        |line: &&str| is_comment(line) && (line.contains(COMMENT) || line.starts_with('*'));
    let mut below = lines
        .iter()
        .map(|line| line.trim())
        .skip_while(is_part_of_it);
    let Some(first) = below
        .next()
        .filter(|line| !line.is_empty() && !is_comment(line))
    else {
        return Some(Void::Detached);
    };
    let decorators = below.take_while(|line| first.starts_with('@') && line.starts_with('@'));
    let skips = |line: &str| {
        let call = line.split(['(', ' ']).next().unwrap_or_default();
        call.split(['.', '@']).any(|name| SKIPS.contains(&name))
    };
    [first]
        .into_iter()
        .chain(decorators)
        .any(skips)
        .then_some(Void::Ignored)
}

/// What follows the marker, where it opens a comment that is neither in a string nor on a line
/// that is commented out.
fn claim(line: &str) -> Option<&str> {
    let (before, ids) = line.split_once(COMMENT)?;
    let code = COMMENT_OPENERS
        .iter()
        .find_map(|opener| before.trim_end().strip_suffix(opener))?;
    let code = code.trim().trim_end_matches(['#', '/', '*']);
    let is_commented_out = COMMENT_OPENERS
        .iter()
        .any(|opener| code.starts_with(opener));
    let mut open_quote = None;
    for character in code
        .replace("\\\\", "")
        .replace("\\\"", "")
        .replace("\\'", "")
        .chars()
    {
        match open_quote {
            None if matches!(character, '"' | '\'' | '`') => open_quote = Some(character),
            Some(quote) if quote == character => open_quote = None,
            _ => {}
        }
    }
    (!is_commented_out && open_quote.is_none()).then_some(ids)
}

/// The folders that hold tests in other languages, and that `[claims] paths` does not cover.
pub fn test_folders(program: &Program, files: &Files) -> Vec<String> {
    let covered = files::claim_folders(program.workspace, program.config);
    let is_script = |path: &&PathBuf| {
        path.extension()
            .is_some_and(|it| it != "yaml" && it != "yml" && it != "sh")
    };
    let uncovered = files
        .foreign
        .iter()
        .filter(is_script)
        .filter(|path| !covered.iter().any(|it| path.starts_with(it)));
    let folder = |path: &PathBuf| test_folder(&program.workspace.relative(path)).map(str::to_owned);
    uncovered
        .filter_map(folder)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// The outermost folder of a file whose name speaks of tests.
fn test_folder(file: &str) -> Option<&str> {
    let mut folders = file.match_indices('/').map(|(end, _)| &file[..end]);
    folders.find(|folder| Words::of(folder).has(TEST_FOLDERS))
}
