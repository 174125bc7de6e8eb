//! What the end-to-end tests share: temporary projects, and the real binary to run on them.

mod editor;
mod project;
mod report;
mod run;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

pub use self::editor::Editor;
pub use self::project::Project;
pub use self::report::Report;
pub use self::run::Run;

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The real binary, built once for each test process.
pub fn binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        let arguments = [
            "build",
            "--package=cargo-adversarial",
            "--message-format=json",
        ];
        let built = Run::of(
            command(env!("CARGO"))
                .args(arguments)
                .current_dir(repository()),
        );
        let executable = |line| {
            let message: Value = serde_json::from_str(line).ok()?;
            message["executable"].as_str().map(PathBuf::from)
        };
        built
            .success()
            .stdout
            .lines()
            .find_map(executable)
            .expect("cargo names the binary")
    });
    &BINARY
}

/// A command that inherits nothing from the test runner or the CI service around it.
fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    const INHERITED: [&str; 8] = [
        "CARGO_MANIFEST_",
        "CARGO_PKG_",
        "CARGO_TERM_",
        "CLICOLOR",
        "GIT_",
        "GITHUB_",
        "NEXTEST",
        "RUST_BACKTRACE",
    ];
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if INHERITED
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            command.env_remove(name);
        }
    }
    command
}
