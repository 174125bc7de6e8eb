//! The record as a file: sorted text, one case a line.

use std::collections::BTreeSet;
use std::fmt;
use std::io::ErrorKind;

use crate::assessment::RunVerdict;
use crate::diagnostic::{Diagnostic, Location};
use crate::text::Printable;
use crate::workspace::Workspace;

const VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 64 << 20;
const HEADER: &str = "\
# What `cargo adversarial run` found, one case a line. Commit it: `check` reads it.
# After a merge conflict, keep both sides. The next run puts it right.";

/// The verdicts of earlier runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record(pub BTreeSet<Recorded>);

/// What a run made of one case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recorded {
    /// The case's id, with its operation's full path.
    pub id: String,
    /// How it went.
    pub verdict: RunVerdict,
    /// Of all that the verdict rests on, as [`Grounds::digest`](super::Grounds::digest) gives it.
    pub digest: String,
    /// The sort of fault or question, in a few words that hold nothing of a request.
    pub reason: String,
}

impl RunVerdict {
    const ALL: [Self; 4] = [Self::Failed, Self::Passed, Self::Question, Self::Public];

    fn name(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Passed => "passed",
            Self::Question => "question",
            Self::Public => "public",
        }
    }
}

impl Record {
    /// Its name, at the workspace root.
    pub const FILE: &str = "adversarial.record";

    /// Reads the workspace's record. Without a file, it is empty.
    pub fn load(workspace: &Workspace) -> Result<Self, Diagnostic> {
        let path = workspace.root.join(Self::FILE);
        match workspace.overlay.read(&path, SIZE_LIMIT) {
            Ok(text) => Self::parse(&text),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => {
                let message = format!("cannot read {}: {error}", Self::FILE);
                Err(Diagnostic::fatal("record", message))
            }
        }
    }

    /// Reads a record from its text. A merge may have left it unsorted, or with repeats.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let mut record = Self::default();
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            let fault = |message: &str, help: &str| {
                let location = Location::new(Self::FILE, number);
                Diagnostic::fatal("record", message).at(location).help(help)
            };
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if line.starts_with(['<', '|', '=', '>']) && line.get(..7) == Some(&line[..1].repeat(7))
            {
                let help = "delete the marker lines, keeping both sides";
                return Err(fault("the record has merge-conflict markers", help));
            }
            if let Some(version) = line.strip_prefix("version ") {
                if version.trim().parse() != Ok(VERSION) {
                    let message =
                        format!("this program reads only version {VERSION} of the record");
                    return Err(fault(&message, "update cargo-adversarial"));
                }
                continue;
            }
            let help = "restore the file, or delete it and run `cargo adversarial run`";
            let recorded = Recorded::parse(line);
            record
                .0
                .insert(recorded.ok_or_else(|| fault("this is no verdict", help))?);
        }
        Ok(record)
    }
}

impl Recorded {
    fn parse(line: &str) -> Option<Self> {
        let (id, rest) = line.split_once(" = ")?;
        let mut words = rest.splitn(3, ' ');
        let word = words.next()?;
        let mut verdicts = RunVerdict::ALL.into_iter();
        Some(Self {
            id: id.trim().to_owned(),
            verdict: verdicts.find(|verdict| verdict.name().eq_ignore_ascii_case(word))?,
            digest: words.next()?.to_ascii_lowercase(),
            reason: words.next().unwrap_or_default().to_owned(),
        })
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}\nversion {VERSION}\n")?;
        for recorded in &self.0 {
            let Recorded {
                id, digest, reason, ..
            } = recorded;
            let line = format!("{id} = {} {digest} {reason}", recorded.verdict.name());
            writeln!(f, "{}", Printable(line.trim_end()))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINES: &str = "a::f/-/anonymous = passed 00ff\na::f/x/nul = failed 11ee it answers 500\n";

    #[test]
    fn a_merged_or_resaved_record_reads_the_same() {
        let record = Record::parse(LINES).unwrap();
        assert!(record.to_string().ends_with(LINES));
        let merged = format!("{LINES}\r\n{record}").replace('\n', "\r\n");
        assert_eq!(Record::parse(&merged).unwrap(), record);
    }

    #[test]
    fn a_damaged_record_names_its_line() {
        for (line, message) in [
            ("<<<<<<< HEAD", "merge-conflict"),
            ("version 2", "only version 1"),
            ("a::f/x/nul = maybe 11ee", "no verdict"),
            ("é", "no verdict"),
        ] {
            let fault = Record::parse(&format!("{LINES}{line}")).unwrap_err();
            assert!(fault.message.contains(message), "{fault}");
            assert_eq!(fault.location.unwrap().line, 3);
        }
    }
}
