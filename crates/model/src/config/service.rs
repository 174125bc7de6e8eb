//! `[service]` in `adversarial.toml`: how `run` starts the service.

use std::collections::BTreeMap;
use std::num::{NonZeroU16, NonZeroU32};

use serde::Deserialize;

/// How `run` starts the service. In commands, arguments, variables and text files, `{port}` is its
/// port, `{dir}` the new folder that it starts in, and `{root}` the workspace's folder.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ServiceConfig {
    /// The binary to build and start. Optional where there is only one.
    pub bin: Option<String>,
    /// The features to build it with.
    pub features: Vec<String>,
    /// Whether it is built with its default features: yes.
    pub default_features: Option<bool>,
    /// Dependencies to compile with optimisation, such as the one that hashes passwords.
    pub optimize: Vec<String>,
    /// What to start in place of a binary. Nothing is built.
    pub command: Option<CommandLine>,
    /// Its arguments.
    pub args: Vec<String>,
    /// Its environment. It inherits only what any program needs to start.
    pub env: BTreeMap<String, String>,
    /// The port that it listens on, if it cannot be told one through `{port}`.
    pub port: Option<NonZeroU16>,
    /// Files and folders of the workspace to copy into `{dir}`.
    pub files: Files,
    /// What to run before each start, in the service's folder and environment.
    pub before: Option<CommandLine>,
    /// What to run after each end, in the service's folder and environment.
    pub after: Option<CommandLine>,
    /// How long it may take to listen, and `before` and `after` to finish: 30.
    pub start_seconds: Option<NonZeroU32>,
    /// The memory past which it is ended, in MiB, with that of its children: 2048.
    pub max_memory_mib: Option<NonZeroU32>,
}

/// A command.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a line for the shell, or a list of a program and its arguments"
)]
pub enum CommandLine {
    /// A line for the shell.
    Shell(String),
    /// A program and its arguments.
    Words(Vec<String>),
}

/// Files and folders to copy.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a list of paths, or a table from paths in `{dir}` to paths in the workspace"
)]
pub enum Files {
    /// Each has the same path in `{dir}` as in the workspace.
    Same(Vec<String>),
    /// From the path in `{dir}` to the path in the workspace.
    Renamed(BTreeMap<String, String>),
}

impl Default for Files {
    fn default() -> Self {
        Self::Same(Vec::new())
    }
}

impl Files {
    /// Each path in `{dir}`, with the path in the workspace that it is a copy of.
    pub fn pairs(&self) -> Vec<(&String, &String)> {
        match self {
            Self::Same(paths) => paths.iter().zip(paths).collect(),
            Self::Renamed(paths) => paths.iter().collect(),
        }
    }
}

impl CommandLine {
    /// The text that the user wrote.
    pub fn parts(&self) -> &[String] {
        match self {
            Self::Shell(line) => std::slice::from_ref(line),
            Self::Words(words) => words,
        }
    }
}

impl ServiceConfig {
    /// The commands that are set, by key.
    pub fn commands(&self) -> impl Iterator<Item = (&'static str, &CommandLine)> {
        let all = [
            ("command", &self.command),
            ("before", &self.before),
            ("after", &self.after),
        ];
        (all.into_iter()).filter_map(|(key, command)| Some((key, command.as_ref()?)))
    }

    /// The key that cannot work or has no effect, and what is wrong with it.
    pub fn validate(&self) -> Result<(), (&'static str, &'static str)> {
        for (key, command) in self.commands() {
            let program = command.parts().first();
            if program.is_none_or(|program| program.trim().is_empty()) {
                return Err((key, "is empty"));
            }
        }
        let of_the_build = [
            ("bin", self.bin.is_some()),
            ("features", !self.features.is_empty()),
            ("default_features", self.default_features.is_some()),
            ("optimize", !self.optimize.is_empty()),
        ];
        for (key, is_set) in of_the_build {
            if is_set && self.command.is_some() {
                return Err((key, "has no effect beside `command`, which builds nothing"));
            }
        }
        let is_of_a_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        if (self.optimize.iter()).any(|name| name.is_empty() || !name.chars().all(is_of_a_name)) {
            return Err(("optimize", "holds a name that no package can have"));
        }
        if matches!(self.command, Some(CommandLine::Shell(_))) && !self.args.is_empty() {
            return Err(("args", "has no effect beside a `command` for the shell"));
        }
        if (self.env.keys()).any(|name| name.is_empty() || name.contains(['=', '\0'])) {
            return Err(("env", "holds a name that no variable can have"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused_key(table: &str) -> Option<&'static str> {
        let config: ServiceConfig = toml::from_str(table).unwrap();
        config.validate().err().map(|(key, _)| key)
    }

    #[test]
    fn a_setting_with_no_effect_is_refused() {
        assert_eq!(refused_key("command = ['x']\nargs = ['y']"), None);
        assert_eq!(refused_key("command = 'x'\nargs = ['y']"), Some("args"));
        assert_eq!(refused_key("command = 'x'\nbin = 'y'"), Some("bin"));
        assert_eq!(
            refused_key("command = 'x'\nfeatures = ['y']"),
            Some("features")
        );
        assert_eq!(refused_key("optimize = ['a\".b']"), Some("optimize"));
        assert_eq!(refused_key("before = []"), Some("before"));
        assert_eq!(refused_key("after = ' '"), Some("after"));
        assert_eq!(refused_key("env = { 'A=B' = 'c' }"), Some("env"));
    }

    #[test]
    fn there_is_no_key_for_an_address() {
        for table in ["url = 'http://a.invalid'", "host = 'a.invalid'", "port = 0"] {
            assert!(toml::from_str::<ServiceConfig>(table).is_err(), "{table}");
        }
    }
}
