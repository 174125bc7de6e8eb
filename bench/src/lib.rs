//! What the benchmarks share.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

/// Builds the tool in release mode, where it lands beside this program.
pub fn build() -> Result<PathBuf> {
    ensure!(
        !cfg!(debug_assertions),
        "run this through its cargo alias, which builds for release"
    );
    let mut build = Command::new(env!("CARGO"));
    build
        .args(["build", "--release", "--locked", "-p", "cargo-adversarial"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    ensure!(build.status()?.success(), "the build failed");
    Ok(std::env::current_exe()?.with_file_name("cargo-adversarial"))
}
