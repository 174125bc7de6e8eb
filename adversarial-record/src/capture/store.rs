//! The recording of this process: the file that the environment names.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, process};

use adversarial_exchange::{Exchange, Redactor};

use crate::{HeaderRole, Line, Period};

/// Each test has a process of its own, and shares the file with its children.
static PATH: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| env::var_os("ADVERSARIAL_RECORDING").map(PathBuf::from));

static REDACTOR: LazyLock<Mutex<Redactor>> = LazyLock::new(Mutex::default);

pub fn is_open() -> bool {
    PATH.is_some()
}

pub fn append(period: Period, mut exchange: Exchange) {
    let Some(path) = &*PATH else { return };
    redact(
        &mut exchange,
        &mut REDACTOR.lock().unwrap_or_else(PoisonError::into_inner),
    );
    let line = Line {
        version: Line::VERSION,
        process: process::id(),
        period,
        exchange,
    };
    if let Err(error) = write(path, &line) {
        eprintln!(
            "adversarial-record: cannot write `{}`: {error}",
            path.display()
        );
    }
}

/// Beyond what looks secret, the value of every header goes unless it is known to be harmless.
fn redact(exchange: &mut Exchange, redactor: &mut Redactor) {
    /// A shorter `key` or `code` is more likely a word than an API key or a grant.
    const SHORTEST_KEY: usize = 16;
    for (name, value) in exchange.request.query_pairs() {
        if ["key", "code"].contains(&&*name) && value.len() >= SHORTEST_KEY {
            redactor.hide(&value);
        }
    }
    redactor.redact([&mut *exchange]);
    let masked = exchange.request.headers.iter().map(|(name, value)| {
        // These keep their scheme, and the names of their cookies.
        let is_done = ["authorization", "cookie"].contains(&name);
        if is_done || value.is_empty() || HeaderRole::of(name) == HeaderRole::Descriptive {
            (name, value.to_owned())
        } else {
            (name, redactor.placeholder(value.as_bytes()))
        }
    });
    exchange.request.headers = masked.collect();
    if let Some(response) = &mut exchange.response {
        let location = response
            .headers
            .get("location")
            .and_then(|url| url.split(['?', '#']).next());
        response.headers = location
            .map(|location| ("location", location))
            .into_iter()
            .collect();
        response.body.truncated = true;
    }
}

/// In one write, so that the lines of several processes do not mix.
fn write(path: &Path, line: &Line) -> io::Result<()> {
    let text = serde_json::to_string(line)? + "\n";
    File::options()
        .create(true)
        .append(true)
        .open(path)?
        .write_all(text.as_bytes())
}
