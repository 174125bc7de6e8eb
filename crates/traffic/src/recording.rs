//! Reads the file that the recorder wrote for one test.

use std::io::ErrorKind;
use std::path::Path;

use adversarial_record::Line;
use serde::Deserialize;

use super::Call;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::text;

const SIZE_LIMIT: u64 = 256 << 20;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// The requests, in the order in which they arrived.
pub fn read(path: &Path) -> Result<Vec<Call>, Diagnostic> {
    let unreadable =
        |why| Diagnostic::fatal("recording", format!("cannot read a recording: {why}"));
    let text = match text::read(path, SIZE_LIMIT) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        read => read.map_err(|error| unreadable(error.to_string()))?,
    };
    let mut calls = Vec::new();
    // A server that was stopped with its test may have left half a line.
    for line in text
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n') && !line.trim().is_empty())
    {
        let parsed = serde_json::from_str::<Line>(line);
        let version = match &parsed {
            Ok(line) => line.version,
            Err(_) => {
                serde_json::from_str(line).map_or(Line::VERSION, |line: Versioned| line.version)
            }
        };
        if version != Line::VERSION {
            return Err(unreadable(format!(
                "it has version {version}, and not {}",
                Line::VERSION
            ))
            .help("use the same release of adversarial-record and cargo-adversarial"));
        }
        let Line {
            process,
            period,
            exchange,
            ..
        } = parsed.map_err(|error| unreadable(error.to_string()))?;
        calls.push(Call {
            exchange,
            period: Some(period),
            process,
        });
    }
    calls.sort_by_key(|call| call.period);
    Ok(calls)
}
