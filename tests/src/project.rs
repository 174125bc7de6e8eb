//! A user's project, in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Report, Run, binary, command, repository};

/// A user's project, in a temporary folder that goes when this is dropped.
pub struct Project {
    folder: TempDir,
}

impl Project {
    /// An empty folder. Its name has a space and an accent, as users' folders do.
    pub fn empty() -> Self {
        Self {
            folder: tempfile::Builder::new()
                .prefix("my projé ")
                .tempdir()
                .unwrap(),
        }
    }

    /// A package with an empty library.
    ///
    /// Projects that get compiled share a target directory, so each needs a name of its own.
    pub fn new(name: &str) -> Self {
        Self::with_manifest(name, "")
    }

    /// The same, with more manifest after `[package]`. A dependency of this repository's
    /// workspace, its own crates among them, can be written `axum.workspace = true`.
    pub fn with_manifest(name: &str, rest: &str) -> Self {
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n{rest}");
        let project = Self::empty();
        project
            .write("Cargo.toml", package + &workspace_tables())
            .write("src/lib.rs", "");
        project
    }

    /// A copy of `examples/NAME`, as a workspace of its own.
    pub fn example(name: &str) -> Self {
        Self::copy_of(&repository().join("examples").join(name))
    }

    /// A copy of `tests/fixtures/NAME`, as a workspace of its own.
    pub fn fixture(name: &str) -> Self {
        Self::copy_of(&repository().join("tests").join("fixtures").join(name))
    }

    pub(crate) fn copy_of(folder: &Path) -> Self {
        let project = Self::empty();
        project.copy(folder, "");
        if !project.read("Cargo.toml").contains("[workspace") {
            project.append("Cargo.toml", &workspace_tables());
        }
        project
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// The full path of one of its files.
    pub fn path(&self, file: &str) -> PathBuf {
        self.root().join(file)
    }

    /// Writes a file, making its folders.
    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Copies the contents of a folder into one of its own, without build output.
    pub fn copy(&self, from: &Path, to: &str) -> &Self {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let to = Path::new(to).join(entry.file_name());
            if entry.path().is_file() {
                self.write(to.to_str().unwrap(), fs::read(entry.path()).unwrap());
            } else if entry.file_name() != "target" {
                self.copy(&entry.path(), to.to_str().unwrap());
            }
        }
        self
    }

    /// Reads a file.
    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).expect(file)
    }

    /// Adds to the end of a file, which need not exist yet.
    pub fn append(&self, file: &str, text: &str) -> &Self {
        self.write(
            file,
            fs::read_to_string(self.path(file)).unwrap_or_default() + text,
        )
    }

    /// Replaces every `old` in a file, which must hold at least one.
    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) -> &Self {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in {file}:\n{text}");
        self.write(file, text.replace(old, new))
    }

    /// Removes a file.
    pub fn remove(&self, file: &str) -> &Self {
        fs::remove_file(self.path(file)).unwrap();
        self
    }

    /// Runs `cargo adversarial` with these arguments.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.adversarial(arguments))
    }

    /// The JSON report, whatever the exit code.
    #[track_caller]
    pub fn report(&self) -> Report {
        Report(self.run(&["report", "--format", "json"]).json())
    }

    /// Runs cargo with these arguments.
    #[track_caller]
    pub fn cargo(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(env!("CARGO")).args(arguments))
    }

    /// Runs git with these arguments, which must succeed.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> Run {
        let settings = [
            "user.name=test",
            "user.email=test@example.invalid",
            "commit.gpgsign=false",
        ];
        let settings = settings.into_iter().flat_map(|setting| ["-c", setting]);
        let run = Run::of(self.command("git").args(settings).args(arguments));
        run.success();
        run
    }

    /// Commits everything, first making a repository with the branch `main` if there is none.
    #[track_caller]
    pub fn commit(&self, message: &str) -> &Self {
        if !self.path(".git").exists() {
            self.git(&["init", "--initial-branch=main"]);
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", message]);
        self
    }

    /// `cargo adversarial` with these arguments, to be adjusted and given to [`Run::of`].
    pub fn adversarial(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(binary());
        command.arg("adversarial").args(arguments);
        command
    }

    /// Any program, in the project's folder. Whatever it compiles goes to the shared target
    /// directory, with the versions in this repository's lockfile.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        if self.path("Cargo.toml").exists() && !self.path("Cargo.lock").exists() {
            fs::copy(repository().join("Cargo.lock"), self.path("Cargo.lock")).unwrap();
        }
        let mut command = command(program);
        command.current_dir(self.root()).env("CARGO", env!("CARGO"));
        command.env("CARGO_TARGET_DIR", repository().join("target").join("e2e"));
        command
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0");
        command
    }
}

/// This repository's `[workspace.*]` tables, with their paths made absolute.
fn workspace_tables() -> String {
    let manifest = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    let root = repository().to_str().unwrap().replace('\\', "/");
    let tables = manifest
        .split("\n[")
        .filter(|table| table.starts_with("workspace."));
    let tables: String = tables.flat_map(|table| ["\n[", table]).collect();
    let tables = tables.replace("path = \"", &format!("path = \"{root}/"));
    format!("\n[workspace]\n{tables}\n")
}
