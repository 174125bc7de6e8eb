//! Adds trials to the evidence file, from any number of threads and processes.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;
use std::{env, process};

use adversarial_plan::{Evidence, Frozen, Line, Run, TrialRecord};

use crate::listing::RUN_IDS;

/// Nextest runs each trial in a process of its own, and gives them all one id.
static RUN_ID: LazyLock<String> = LazyLock::new(|| {
    let started = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    RUN_IDS
        .iter()
        .find_map(|name| env::var(name).ok())
        .unwrap_or_else(|| format!("{started}-{}", process::id()))
});

/// Appends a trial. The first of a run replaces the evidence of an earlier run, and no other file.
pub fn append(
    path: &Path,
    frozen: &Frozen,
    digests: &[String; 2],
    trial: TrialRecord,
) -> io::Result<()> {
    let line = |line: Line| serde_json::to_string(&line).map(|text| text + "\n");
    let trial = line(Line::Trial(trial))?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    file.lock()?;

    let mut heading = String::new();
    BufReader::new(&file).read_line(&mut heading)?;
    if !Evidence::may_replace(&heading) {
        return Err(io::Error::other(
            "it holds something else, and is not overwritten",
        ));
    }
    let is_this_run = |run: &Run| run.id == *RUN_ID && run.plan_sha256 == frozen.sha256;
    if !matches!(serde_json::from_str(&heading), Ok(Line::Run(run)) if is_this_run(&run)) {
        let [source_sha256, fixture_sha256] = digests.clone();
        let plan_sha256 = frozen.sha256.clone();
        let run = Run {
            plan_sha256,
            source_sha256,
            fixture_sha256,
            ..Run::new(RUN_ID.clone())
        };
        file.set_len(0)?;
        file.rewind()?;
        file.write_all(
            (line(Line::Run(run))? + &line(Line::Plan(serde_json::to_value(frozen)?))?).as_bytes(),
        )?;
    }
    file.seek(SeekFrom::End(0))?;
    file.write_all(trial.as_bytes())
}
