//! Diagnostics and cases in the one shape that code hosts want: a message on a line of a file.

use std::collections::HashMap;
use std::path::Path;

use adversarial_core::assessment::{Entry, STUB, Status, Task, Urgency, View};
use adversarial_core::diagnostic::{Diagnostic, Location};
use adversarial_core::text::count;
use sha2::{Digest, Sha256};

use crate::{files, invocation};

/// Something to show on a line of a file.
pub struct Finding<'a> {
    pub subject: Subject<'a>,
    /// Relative to the repository, which is where code hosts start from.
    pub file: String,
    pub line: u32,
    /// What is wrong, and what to do.
    pub message: String,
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
    /// The diagnostics, and then the cases to act on, in the order of their tasks.
    pub fn all(view: View<'a>, root: &Path) -> Vec<Self> {
        let folders = folders_in_repository(root);
        let manifest = Location::new("Cargo.toml", 1);
        let mut repeats = HashMap::<_, usize>::new();
        let finding = |subject, location: &Location, identity: String, message| Self {
            subject,
            file: within(&folders, &location.file),
            line: location.line.max(1),
            message,
            fingerprint: fingerprint(&identity),
        };
        let mut findings = Vec::new();
        // A stub's case is a finding of its own.
        for diagnostic in view
            .assessment
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.code != STUB)
        {
            let location = diagnostic.location.as_ref().unwrap_or(&manifest);
            let repeat = repeats
                .entry((&location.file, &diagnostic.message))
                .or_default();
            *repeat += 1;
            let identity = format!("{}\n{}\n{repeat}", location.file, diagnostic.message);
            let message = with_help(diagnostic);
            findings.push(finding(
                Subject::Diagnostic(diagnostic),
                location,
                identity,
                message,
            ));
        }
        for task in view.tasks() {
            for &entry in &task.cases {
                let (location, message) =
                    (&entry.operation.location, case_message(view, &task, entry));
                findings.push(finding(
                    Subject::Case(entry),
                    location,
                    entry.full_id(),
                    message,
                ));
            }
        }
        findings
    }

    /// The kind of case, or the diagnostic's code.
    pub fn rule(&self) -> &'a str {
        match self.subject {
            Subject::Diagnostic(diagnostic) => diagnostic.code,
            Subject::Case(entry) => entry.kind(),
        }
    }
}

/// A diagnostic for a reader that shows its place by itself.
pub fn with_help(Diagnostic { message, help, .. }: &Diagnostic) -> String {
    match help {
        Some(help) => invocation::complete(format_args!("{message}\nhelp: {help}")),
        None => message.clone(),
    }
}

fn case_message(view: View, task: &Task, entry: Entry) -> String {
    let Entry {
        case, operation, ..
    } = entry;
    let mut message = format!(
        "{} {}. Input: {}. Expect: {}",
        entry.id(),
        predicament(view, entry),
        case.input_text(operation),
        case.expectation(operation)
    );
    for remark in entry.remarks().iter().filter(|_| task.urgency.is_judged()) {
        message += &format!("\n{remark}");
    }
    if task.shared.is_some() {
        let (others, stub) = (
            count(task.cases.len() - 1, "other case"),
            invocation::command(["stub", &task.name()]),
        );
        message += &format!(" `{stub}` writes one test for it and {others}.");
    }
    message
}

/// What is the matter with a case, as words that follow its id.
pub fn predicament(view: View, entry: Entry) -> &'static str {
    match view.urgency(entry) {
        Urgency::Failed | Urgency::KnownFailure => "failed",
        Urgency::LostTest => "lost its test",
        Urgency::Unproved if entry.status() == Status::Met => "has weaker evidence than required",
        _ if entry.has_stub() => "has only a stub",
        Urgency::New => "is new, and not assessed",
        _ => "is not assessed",
    }
}

fn fingerprint(identity: &str) -> String {
    let digest = Sha256::digest(identity);
    let (half, _) = digest.split_first_chunk().expect("a digest has 32 bytes");
    format!("{:032x}", u128::from_be_bytes(*half))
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
