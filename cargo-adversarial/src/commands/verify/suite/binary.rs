//! A test binary, and the tests in it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::SystemTime;

use adversarial_core::marker::{Test, TestKind};
use adversarial_exchange::Redactor;
use adversarial_verify::split_trial;
use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

/// Lets all processes of a harness share one scan.
static RUN_ID: LazyLock<String> =
    LazyLock::new(|| format!("{} {:?}", std::process::id(), SystemTime::now()));

/// A test binary, and the surroundings in which cargo would run it.
#[derive(Serialize, Deserialize)]
pub struct Binary {
    pub executable: PathBuf,
    pub directory: PathBuf,
    pub environment: Vec<(OsString, OsString)>,
}

/// The tests in a binary, by the function that they come from.
#[derive(Default)]
pub struct Listed {
    ordinary: Vec<String>,
    trials: HashMap<String, Vec<String>>,
}

impl Binary {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command
            .current_dir(&self.directory)
            .envs(self.environment.iter().cloned());
        command.env("ADVERSARIAL_RUN_ID", &*RUN_ID);
        command
    }

    /// Knows the secrets that its environment holds.
    pub fn redactor(&self) -> Redactor {
        Redactor::for_environment(self.environment.iter().map(|(name, value)| (name, value)))
    }

    /// Projects whose tests cannot run side by side set this in cargo's configuration.
    pub fn test_threads(&self) -> Option<NonZeroUsize> {
        let (_, threads) = self
            .environment
            .iter()
            .find(|(name, _)| name == "RUST_TEST_THREADS")?;
        threads.to_str()?.parse().ok()
    }

    pub fn list(&self) -> Result<Listed> {
        let cannot = || format!("cannot list the tests of `{}`", self.executable.display());
        let output = self
            .command()
            .args(["--list", "--format", "terse"])
            .output()
            .with_context(cannot)?;
        ensure!(
            output.status.success(),
            "{}\n{}",
            cannot(),
            self.redactor()
                .redacted(&String::from_utf8_lossy(&output.stderr))
        );
        let mut listed = Listed::default();
        let lines = String::from_utf8_lossy(&output.stdout);
        for name in lines.lines().filter_map(|line| line.strip_suffix(": test")) {
            match split_trial(name) {
                Some((_, function)) => listed.trials.entry(function.into()).or_default(),
                None => &mut listed.ordinary,
            }
            .push(name.into());
        }
        listed.ordinary.sort_by_cached_key(|name| plain(name));
        Ok(listed)
    }
}

impl Listed {
    pub fn names_of(&self, test: &Test) -> &[String] {
        if test.kind == TestKind::Trial {
            return self.trials.get(&test.name).map_or(&[], Vec::as_slice);
        }
        let from = |name: &str| {
            &self.ordinary[self
                .ordinary
                .partition_point(|listed| *plain(listed) < *name)..]
        };
        let name = plain(&test.name);
        if let Some(exact) = from(&name).first().filter(|listed| plain(listed) == name) {
            return std::slice::from_ref(exact);
        }
        // rstest and test-case turn the function into a module of tests.
        let module = name + "::";
        let rest = from(&module);
        &rest[..rest.partition_point(|listed| plain(listed).starts_with(&module))]
    }
}

/// libtest prints the `r#` of a raw identifier.
fn plain(name: &str) -> String {
    name.replace("r#", "")
}
