//! The workspace as it was at an earlier commit, for `check --since`.

mod git;
mod mirror;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use adversarial_core::assessment::Assessment;
use adversarial_core::config::Config;
use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::operation::Operation;
use adversarial_core::pipeline::Analysis;
use adversarial_core::scan::Options;
use adversarial_core::workspace::normalize;
use anyhow::Result;

use self::git::Git;
use self::mirror::Mirror;
use crate::os;

/// The endings of the files that an assessment reads, apart from tests in other languages.
const READ: &[&str] = &[
    ".rs",
    ".in",
    ".proto",
    ".toml",
    ".yaml",
    ".yml",
    ".gitignore",
    ".baseline",
    ".record",
    ".plan.json",
];

/// A copy of an earlier commit, in a temporary folder.
pub struct Past {
    _mirror: Mirror,
    revision: String,
    /// The workspace's root in the copy.
    then: PathBuf,
    /// Its root in the work tree.
    now: PathBuf,
}

impl Past {
    /// Copies out the commit at which the current branch left this revision.
    pub fn at(revision: &str, present: &Analysis) -> Result<Self> {
        let now = present.workspace.root.clone();
        let git = Git(&now);
        let repository = now.ancestors().nth(git.depth()?).unwrap_or(&now);
        let commit = git.fork_point(revision)?;
        let mirror = Mirror::new(repository)?;
        let then = mirror.of(&now);

        // Generated modules are in no commit. Today's are the best stand-in.
        for file in git
            .ignored_files()?
            .iter()
            .filter(|file| file.ends_with(".rs"))
        {
            io::copy(
                &mut File::open(now.join(file))?,
                &mut git::create(&then.join(file))?,
            )?;
        }
        let is_read = |path: &Path| READ.iter().any(|end| path.to_string_lossy().ends_with(end));
        git.export(&commit, &mirror, &is_read)?;
        let claims = Config::load(&then)
            .map(|config| config.claims.paths)
            .unwrap_or_default();
        if !claims.is_empty() {
            let claims: Vec<_> = claims
                .iter()
                .map(|path| normalize(&then.join(path)))
                .collect();
            let is_test = |path: &Path| {
                !is_read(path) && claims.iter().any(|folder| path.starts_with(folder))
            };
            git.export(&commit, &mirror, &is_test)?;
        }
        // The same goes for dependencies outside the repository, whose manifests cargo reads.
        let dependencies = present
            .workspace
            .packages
            .iter()
            .flat_map(|package| &package.dependencies);
        for path in dependencies.filter_map(|dependency| dependency.path.as_deref()) {
            let apart = path
                .ancestors()
                .take_while(|folder| !repository.starts_with(folder))
                .last();
            if let Some(apart) = apart.filter(|apart| !apart.starts_with(repository)) {
                _ = os::link(apart, &mirror.of(apart));
            }
        }
        Ok(Self {
            _mirror: mirror,
            revision: revision.into(),
            then,
            now,
        })
    }

    /// The assessment at that commit, and a warning for each part of it that is missing.
    pub fn assess(&self) -> Result<(Assessment, Vec<Diagnostic>)> {
        let manifest = self.then.join("Cargo.toml");
        if !manifest.exists() {
            return Ok(Default::default());
        }
        let analysis = Analysis::load(Some(&manifest), Options::default()).map_err(|fault| {
            let help = "compare with a revision that can be read, or gate without `--since`";
            Diagnostic {
                level: Level::Fatal,
                ..self.about(&fault).help(help)
            }
        })?;
        let faults = analysis
            .assessment
            .diagnostics
            .iter()
            .filter(|fault| fault.level == Level::Fatal);
        let help = "what it held counts as new, and a test that it held cannot be missed";
        let warnings = faults.map(|fault| self.about(fault).help(help)).collect();
        Ok((analysis.assessment, warnings))
    }

    /// Whether a file of the workspace is not as it was.
    pub fn has_changed(&self, file: &str) -> bool {
        let [then, now] = [&self.then, &self.now]
            .map(|root| fs::read_to_string(root.join(file)).unwrap_or_default());
        !then.lines().eq(now.lines())
    }

    /// Whether the file that defined an operation still has as many functions of that name.
    pub fn function_remains(&self, operation: &Operation) -> bool {
        let Some(function) = &operation.function else {
            return false;
        };
        let definitions = |root: &Path| {
            let source =
                fs::read_to_string(root.join(&*operation.location.file)).unwrap_or_default();
            let code = source
                .lines()
                .map(|line| line.split("//").next().unwrap_or(line));
            let words =
                code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            words
                .windows(2)
                .filter(|pair| pair == &["fn", function])
                .count()
        };
        definitions(&self.now) >= definitions(&self.then).max(1)
    }

    fn about(&self, fault: &Diagnostic) -> Diagnostic {
        let place = fault
            .location
            .as_ref()
            .map(|place| format!(" in {place}"))
            .unwrap_or_default();
        let message = fault.message.replace(&*self.then.to_string_lossy(), ".");
        Diagnostic::warning("since", format!("at `{}`{place}: {message}", self.revision))
    }
}
