//! Diagnostics and cases in the one shape that code hosts want: a message on a line of a file.

use std::collections::HashMap;
use std::path::Path;

use adversarial_core::assessment::{Breach, Entry, Status, View};
use adversarial_core::diagnostic::{Diagnostic, Location};
use sha2::{Digest, Sha256};

use crate::files;

/// Something to show on a line of a file.
pub struct Finding<'a> {
    pub subject: Subject<'a>,
    /// Relative to the repository, which is where code hosts start from.
    pub file: String,
    pub line: u32,
    /// The same from run to run, whichever line it is on.
    pub fingerprint: String,
}

/// What a finding is about.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Diagnostic(&'a Diagnostic),
    Case(Entry<'a>),
}

impl<'a> Finding<'a> {
    /// The diagnostics, and then the cases to act on, the worst first.
    pub fn all(view: View<'a>, root: &Path) -> Vec<Self> {
        let folders = folders_in_repository(root);
        let manifest = Location::new("Cargo.toml", 1);
        let mut repeats = HashMap::<_, usize>::new();
        let diagnostics = view
            .assessment
            .diagnostics
            .iter()
            .filter(|it| !is_about_a_stub(it));
        let subjects = diagnostics.map(Subject::Diagnostic);
        let subjects = subjects.chain(view.findings().into_iter().map(Subject::Case));
        let finding = |subject| {
            let (location, identity) = match subject {
                Subject::Case(entry) => (&entry.operation.location, entry.full_id()),
                Subject::Diagnostic(Diagnostic {
                    location, message, ..
                }) => {
                    let location = location.as_ref().unwrap_or(&manifest);
                    let repeat = repeats.entry((location.file.clone(), message)).or_default();
                    *repeat += 1;
                    (location, format!("{}\n{message}\n{repeat}", location.file))
                }
            };
            let digest = Sha256::digest(identity);
            let fingerprint = digest[..16]
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect();
            let file = within(&folders, &location.file);
            Self {
                subject,
                file,
                line: location.line.max(1),
                fingerprint,
            }
        };
        subjects.map(finding).collect()
    }

    /// The kind of case, or the diagnostic's code.
    pub fn rule(&self) -> &'a str {
        match self.subject {
            Subject::Diagnostic(diagnostic) => diagnostic.code,
            Subject::Case(entry) => entry.kind(),
        }
    }

    /// What is wrong, and what to do.
    pub fn message(&self) -> String {
        match self.subject {
            Subject::Diagnostic(Diagnostic {
                message,
                help: Some(help),
                ..
            }) => {
                format!("{message}\nhelp: {help}")
            }
            Subject::Diagnostic(diagnostic) => diagnostic.message.clone(),
            Subject::Case(
                entry @ Entry {
                    case, operation, ..
                },
            ) => format!(
                "{} {}. Input: {}. Expect: {}",
                entry.id(),
                predicament(entry),
                case.input_text(operation),
                case.expectation(operation)
            ),
        }
    }
}

/// What is the matter with a case, as words that follow its id.
pub fn predicament(entry: Entry) -> &'static str {
    match (entry.status(), entry.breach()) {
        (Status::Failed, _) => "failed",
        (_, Some(Breach::LostTest)) => "lost its test",
        (_, Some(Breach::WeakEvidence)) => "has weaker evidence than required",
        _ if entry.has_stub() => "has only a stub",
        _ => "is not assessed",
    }
}

/// A stub's case is a finding of its own.
fn is_about_a_stub(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == adversarial_core::assessment::STUB
}

/// The folders that lead from the root of the repository to that of the workspace.
fn folders_in_repository(root: &Path) -> Vec<String> {
    let folders = root.iter().skip(files::repository_of(root).iter().count());
    folders
        .map(|folder| folder.to_string_lossy().into())
        .collect()
}

fn within(folders: &[String], file: &str) -> String {
    let up = file
        .split('/')
        .take_while(|&part| part == "..")
        .count()
        .min(folders.len());
    let folders = folders[..folders.len() - up].iter().map(String::as_str);
    folders
        .chain(file.split('/').skip(up))
        .collect::<Vec<_>>()
        .join("/")
}
