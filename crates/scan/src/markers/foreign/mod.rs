//! Claims that tests in other languages make by comment.

mod lines;
mod runs;
mod statement;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::lines::Line;
use super::sites::{self, COMMENT};
use crate::files::{self, Files};
use crate::marker::{Marker, Test, TestKind, Void};
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::testing::TEST_FOLDERS;
use adversarial_source::parallel;
use adversarial_source::program::Program;

const SIZE_LIMIT: u64 = 8 << 20;

/// The languages whose blocks show in their indentation, and not in braces.
#[rustfmt::skip]
const INDENTED: [&str; 12] = [
    "py", "rb", "ex", "exs", "lua", "sh", "bats", "hurl", "http", "feature", "yaml", "yml",
];
pub fn markers(program: &Program, files: &Files) -> Vec<Marker> {
    let folders = files::claim_folders(program.workspace, program.config);
    for (folder, written) in folders
        .iter()
        .zip(&program.config.claims.paths)
        .filter(|(folder, _)| !program.workspace.overlay.exists(folder))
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
    parallel::flat_map(&files.foreign, in_file)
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
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let lines = lines::read(&text, INDENTED.contains(&&*extension.to_lowercase()));
    let (voids, subjects) = (runs::voids(&lines), subjects(&lines));
    let is_left_out = text
        .lines()
        .take(32)
        .any(|line| line.trim() == "//go:build ignore");
    for (index, (line, text)) in lines.iter().zip(text.lines()).enumerate() {
        let Some(ids) = line.claim else {
            continue;
        };
        let void = match subjects[index] {
            _ if is_left_out => Some(Void::Ignored),
            Some(subject) => voids[subject].clone(),
            None => Some(Void::Detached),
        };
        let line = index as u32 + 1;
        let location = Location {
            line,
            ..start.clone()
        };
        if !counts {
            let folder = test_folder(&start.file).unwrap_or(
                start
                    .file
                    .rsplit_once('/')
                    .map_or(".", |(folder, _)| folder),
            );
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
        let column = (text.trim_end().len() - ids.len()) as u32;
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

/// For each line, the code that a comment on it is about: its own, or that directly below.
fn subjects(lines: &[Line]) -> Vec<Option<usize>> {
    let mut subjects = vec![None; lines.len() + 1];
    let is_closing = |below: &usize| lines[*below].code.starts_with([')', ']', '}']);
    for (index, line) in lines.iter().enumerate().rev() {
        subjects[index] = match line.code.is_empty() {
            true => subjects[index + 1].filter(|below| line.continues_claim && !is_closing(below)),
            false => Some(index),
        };
    }
    subjects
}

/// The folders that hold tests in other languages, and that `[claims] paths` does not cover.
pub fn test_folders(program: &Program, files: &Files) -> Vec<String> {
    let covered = files::claim_folders(program.workspace, program.config);
    let is_script = |path: &&PathBuf| {
        path.extension()
            .is_some_and(|extension| extension != "yaml" && extension != "yml" && extension != "sh")
    };
    let uncovered = files
        .foreign
        .iter()
        .filter(is_script)
        .filter(|path| !covered.iter().any(|folder| path.starts_with(folder)));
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
