//! Reads a HAR file, and says what could not be read.

use std::io::ErrorKind;
use std::path::Path;

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::text;
use adversarial_exchange::har::{self, Omission, Traffic, Unreadable};

/// The largest file that is read, in bytes.
const SIZE_LIMIT: u64 = 256 << 20;

pub fn read(path: &Path) -> Result<Traffic, Diagnostic> {
    let name = path.display();
    let bytes = text::read_bytes(path, SIZE_LIMIT).map_err(|error| {
        let unread = Diagnostic::fatal("har", format!("cannot read `{name}`: {error}"));
        match error.kind() {
            ErrorKind::FileTooLarge => unread.help("record a smaller part of the suite"),
            _ => unread,
        }
    })?;
    if bytes.trim_ascii().is_empty() {
        return Err(Diagnostic::fatal("har", format!("`{name}` is empty")));
    }
    har::import(&String::from_utf8_lossy(&bytes)).map_err(|why| match why {
        Unreadable::Truncated(line) => Diagnostic::fatal(
            "har",
            format!("`{name}` is truncated: it ends at line {line}"),
        )
        .help("record it again, and let the program that writes it finish"),
        Unreadable::NotHar(error) => {
            Diagnostic::fatal("har", format!("`{name}` is not a HAR file: {error}"))
                .help("expected JSON in UTF-8, not packed, with the requests under `log.entries`")
        }
    })
}

/// One for each sort of thing that was left out.
pub fn warnings(traffic: &Traffic) -> Vec<Diagnostic> {
    let warning = |(omission, places): (&Omission, &Vec<usize>)| {
        let (one, several, why) = match omission {
            Omission::Entry => ("entry", "entries", "no request with a method and a URL"),
            Omission::Response => ("response", "responses", "not laid out as HAR has them"),
            Omission::Body => ("body", "bodies", "marked as base64, which it is not"),
        };
        let things = if places.len() == 1 { one } else { several };
        Diagnostic::warning("har", format!("{} {things} left out: {why}", places.len())).help(
            format!("the first is `log.entries[{}]` in the file", places[0]),
        )
    };
    traffic.omissions.iter().map(warning).collect()
}
