//! The recording of this process: the file that the environment names.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, process};

use adversarial_exchange::{Exchange, Headers, Redactor, holds_placeholder, is_secret_name};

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
    redact(&mut exchange, &mut REDACTOR.lock().unwrap_or_else(PoisonError::into_inner));
    let line = Line { version: Line::VERSION, process: process::id(), period, exchange };
    if let Err(error) = write(path, &line) {
        eprintln!("adversarial-record: cannot write `{}`: {error}", path.display());
    }
}

/// Beyond what looks secret, the value of every header goes unless it is known to be harmless.
fn redact(exchange: &mut Exchange, redactor: &mut Redactor) {
    redactor.redact([&mut *exchange]);
    let mut mask = |headers: &mut Headers| {
        let masked = headers.iter().map(|(name, value)| {
            let is_done = value.is_empty() || is_secret_name(name) && holds_placeholder(value);
            if is_done || HeaderRole::of(name) == HeaderRole::Descriptive {
                (name, value.to_owned())
            } else {
                (name, redactor.placeholder(value.as_bytes()))
            }
        });
        *headers = masked.collect();
    };
    mask(&mut exchange.request.headers);
    if let Some(response) = &mut exchange.response {
        mask(&mut response.headers);
        response.body.truncated = true;
    }
}

/// In one write, so that the lines of several processes do not mix.
fn write(path: &Path, line: &Line) -> io::Result<()> {
    let text = serde_json::to_string(line)? + "\n";
    File::options().create(true).append(true).open(path)?.write_all(text.as_bytes())
}
