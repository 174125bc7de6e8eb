//! The two ways to stop all requests from outside.

use std::env;
use std::path::{Path, PathBuf};

use crate::trial::Halt;

/// While this variable is set, no request is sent.
const VARIABLE: &str = "ADVERSARIAL_STOP";

/// Nor while this file is at the workspace's root. It also stops a run that is under way.
const FILE: &str = "adversarial.stop";

/// The kill switch of one workspace.
#[derive(Clone, Debug)]
pub struct KillSwitch(PathBuf);

impl KillSwitch {
    /// That of the workspace at `root`.
    pub fn at(root: &Path) -> Self {
        Self(root.join(FILE))
    }

    /// Fails while it is on.
    pub fn check(&self) -> Result<(), Halt> {
        if env::var_os(VARIABLE).is_some_and(|value| !value.is_empty() && value != "0") {
            return Err(Halt::Stop(format!(
                "the kill switch is on: {VARIABLE} is set"
            )));
        }
        if self.0.exists() {
            return Err(Halt::Stop(format!("the kill switch is on: {FILE} exists")));
        }
        Ok(())
    }
}
