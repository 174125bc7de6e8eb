//! What the end-to-end tests share: temporary projects, and the real binary to run on them.

mod conformance;
mod editor;
mod project;
mod report;
mod run;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

pub use self::conformance::assert_conforms;
pub use self::editor::Editor;
pub use self::project::Project;
pub use self::report::Report;
pub use self::run::Run;

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The name and the folder of each package that is published.
pub fn published_packages() -> Vec<(String, PathBuf)> {
    let mut metadata = command(env!("CARGO"));
    metadata.args(["metadata", "--no-deps", "--format-version=1"]);
    let metadata = Run::of(metadata.current_dir(repository())).success().json();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    (packages.filter(|package| package["publish"].is_null()))
        .map(|package| {
            let manifest = PathBuf::from(text(&package["manifest_path"]));
            (text(&package["name"]), manifest.with_file_name(""))
        })
        .collect()
}

/// The real binary, built once for each test process.
pub fn binary() -> &'static Path {
    static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
        // With other packages selected than those being tested, cargo would unify features
        // otherwise, and build every crate once more.
        let selection: &[_] = match cfg!(feature = "whole-workspace") {
            true => &["--workspace", "--bin=cargo-adversarial", "--test=e2e"],
            false => &["--package=cargo-adversarial"],
        };
        let mut build = command(env!("CARGO"));
        build
            .args(["build", "--message-format=json"])
            .args(selection);
        let built = Run::of(build.current_dir(repository()));
        let executable = |line| {
            let message: Value = serde_json::from_str(line).ok()?;
            let executable = message["executable"].as_str().map(PathBuf::from);
            executable.filter(|_| message["target"]["name"] == "cargo-adversarial")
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
