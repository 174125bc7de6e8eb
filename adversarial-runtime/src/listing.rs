//! The trials of one run, in a form that the run's processes can share.
//!
//! nextest starts the binary once for each trial. The first process scans and leaves the listing
//! beside the binary, and the others decode only their own line of it.

use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

use serde::{Deserialize, Serialize};

use crate::case::Details;

/// The variables by which a test runner tells the processes of one run from those of another.
pub(crate) const RUN_IDS: [&str; 2] = ["NEXTEST_RUN_ID", "ADVERSARIAL_RUN_ID"];

const IGNORED: &str = "ignored";

/// A trial, before it is selected.
pub(crate) struct Trial {
    pub name: String,
    pub ignored: bool,
    pub job: Job,
}

/// What running a trial does.
#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    /// Calls the marked function with this path.
    Call {
        function: String,
        case: Box<Details>,
    },
    /// Hands this payload to the extension.
    Extra(String),
    /// Fails with this message.
    Fail(String),
}

/// The workspace's root as JSON, then one line for each trial: name, flag and job, between tabs.
pub(crate) struct Listing(String);

impl Listing {
    pub(crate) fn new(root: &Path, trials: &[Trial]) -> Self {
        let mut text = encode(&root.to_string_lossy()) + "\n";
        for Trial { name, ignored, job } in trials {
            let name = name.replace(char::is_control, " ");
            let flag = if *ignored { IGNORED } else { "" };
            text.extend([&name, "\t", flag, "\t", &encode(job), "\n"]);
        }
        Self(text)
    }

    /// The listing that an earlier process of this run left, or else a new one.
    pub(crate) fn once_per_run<E>(
        binary: &Path,
        list: impl FnOnce() -> Result<Self, E>,
    ) -> Result<Self, E> {
        let run = RUN_IDS.map(env::var_os);
        if run.iter().all(Option::is_none) {
            return list();
        }
        let header = format!("{} {run:?}\n", env!("CARGO_PKG_VERSION"));
        let file = binary.with_extension("trials");
        if let Some(text) = fs::read_to_string(&file)
            .unwrap_or_default()
            .strip_prefix(&header)
        {
            return Ok(Self(text.into()));
        }
        let listing = list()?;
        // Without the file, each process scans for itself: slower, and just as right.
        let _ = replace(&file, &(header + &listing.0));
        Ok(listing)
    }

    pub(crate) fn root(&self) -> PathBuf {
        decode(self.0.lines().next().unwrap_or_default())
    }

    /// Each trial's name, whether it is ignored, and its job, yet to be decoded.
    pub(crate) fn trials(&self) -> impl Iterator<Item = (&str, bool, &str)> {
        self.0.lines().skip(1).filter_map(|line| {
            let (name, rest) = line.split_once('\t')?;
            let (flag, job) = rest.split_once('\t')?;
            Some((name, flag == IGNORED, job))
        })
    }
}

fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a listing holds only plain data")
}

pub(crate) fn decode<T: for<'a> Deserialize<'a>>(json: &str) -> T {
    serde_json::from_str(json).expect("this binary wrote the listing")
}

/// nextest lists twice at once, so a reader must never meet half a file.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let new = file.with_extension(format!("trials-{}", process::id()));
    fs::write(&new, text)?;
    fs::rename(new, file)
}
