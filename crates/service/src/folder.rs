//! The folder and the environment in which the service and its `before` and `after` commands run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use adversarial_model::config::CommandLine;
use tempfile::TempDir;

use crate::files::Entry;
use crate::os;

/// What stands for the service's port.
pub const PORT: &str = "{port}";

/// A new temporary folder, which goes when this is dropped.
pub struct Folder {
    directory: TempDir,
    root: PathBuf,
    placeholders: [(&'static str, String); 3],
    environment: Vec<(String, String)>,
}

impl Folder {
    /// A folder for a service of the workspace at `root`, which holds `files`.
    pub fn new(root: &Path, port: u16, files: &[Entry]) -> io::Result<Self> {
        let directory = os::private_folder("adversarial-")?;
        let path = directory.path();
        if path.canonicalize()?.starts_with(root.canonicalize()?) {
            let reason = "the temporary folder lies in the workspace; set TMPDIR to one outside it";
            return Err(io::Error::other(reason));
        }
        // Libraries look for this file in each folder above, and stop at the first.
        fs::write(path.join(".env"), "")?;
        let folder = Self {
            placeholders: [
                (PORT, port.to_string()),
                ("{dir}", os::portable(path)),
                ("{root}", os::portable(root)),
            ],
            directory,
            root: root.to_owned(),
            environment: Vec::new(),
        };
        for entry in files {
            entry.write(folder.path(), |text| folder.fill(text))?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        self.directory.path()
    }

    /// Gives a variable to every command from now on.
    pub fn set(&mut self, name: &str, value: &str) {
        self.environment.push((name.to_owned(), self.fill(value)));
    }

    /// The text with its placeholders filled in.
    pub fn fill(&self, text: &str) -> String {
        self.fill_with(text, |value| value.into())
    }

    fn fill_with(&self, text: &str, quote: fn(&str) -> Cow<'_, str>) -> String {
        let fill_one =
            |text: String, (name, value): &(&str, String)| text.replace(name, &quote(value));
        self.placeholders.iter().fold(text.to_owned(), fill_one)
    }

    /// The user's command, ready to run here.
    pub fn command(&self, line: &CommandLine) -> Command {
        let command = match line {
            CommandLine::Shell(line) => os::shell(&self.fill_with(line, os::quote)),
            CommandLine::Words(words) => {
                let mut words = words.iter().map(|word| self.fill(word));
                let mut program = PathBuf::from(words.next().unwrap_or_default());
                // A bare name is looked up in PATH. A path is the workspace's, as the user sees it.
                if program.components().count() > 1 {
                    program = self.root.join(program);
                }
                let mut command = Command::new(program);
                command.args(words);
                command
            }
        };
        self.confine(command)
    }

    /// Makes the command run here, with nothing of the user's environment that holds a secret.
    pub fn confine(&self, mut command: Command) -> Command {
        command.current_dir(self.path()).stdin(Stdio::null());
        command.env_clear().env("NO_COLOR", "1");
        for name in os::INHERITED_VARIABLES {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        // Keys and passwords lie in the home folder too.
        for name in os::FOLDER_VARIABLES {
            command.env(name, self.path());
        }
        command.envs(self.environment.iter().cloned());
        command
    }
}
