//! Reading commits through git's plumbing, which touches neither the work tree nor the index.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path};
use std::process::{Command, Stdio};

use adversarial_core::diagnostic::Diagnostic;
use anyhow::{Context, Result, bail};

use super::mirror::Mirror;
use crate::os;

/// The repository that holds a folder.
pub struct Git<'a>(pub &'a Path);

/// A file of a commit, or a submodule.
struct Item<'a> {
    mode: &'a str,
    object: &'a str,
    path: &'a str,
}

const SYMBOLIC_LINK: &str = "120000";
const SUBMODULE: &str = "160000";

impl Git<'_> {
    /// How many folders deep in the repository this one lies.
    pub fn depth(&self) -> Result<usize> {
        self.ask(&["rev-parse", "--show-prefix"])
            .map(|prefix| prefix.matches('/').count())
            .map_err(|error| {
                let message = format!("`--since` needs git and a repository: {error:#}");
                Diagnostic::fatal("since", message)
                    .help("without one, gate with a baseline: `cargo adversarial init`")
                    .into()
            })
    }

    /// The commit at which the current branch left this revision. What others have added there
    /// since is not this change's doing.
    pub fn fork_point(&self, revision: &str) -> Result<String> {
        let commit = format!("{revision}^{{commit}}");
        let found = self.ask(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &commit,
        ]);
        let message = match found.map(|commit| self.ask(&["merge-base", &commit, "HEAD"])) {
            Ok(Ok(base)) => return Ok(base),
            Ok(Err(_)) => format!("`{revision}` and `HEAD` have no commit in common here"),
            Err(_) => format!("git knows no revision `{revision}` here"),
        };
        let help = match self
            .ask(&["rev-parse", "--is-shallow-repository"])?
            .as_str()
        {
            "true" => {
                "this is a shallow clone, which lacks the history to compare with: run `git fetch \
                 --unshallow`, or set `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab)"
            }
            _ => "name a branch, tag or commit, such as `origin/main`, and fetch it first",
        };
        bail!(Diagnostic::fatal("since", message).help(help))
    }

    /// The files that git ignores, relative to the folder. Those in ignored folders are left out.
    pub fn ignored_files(&self) -> Result<Vec<String>> {
        let listing = self.ask(&[
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ])?;
        Ok(listing
            .split_terminator('\0')
            .filter(|path| !path.ends_with('/'))
            .map(Into::into)
            .collect())
    }

    /// Writes the wanted files of a commit into the mirror, with those of its submodules.
    pub fn export(
        &self,
        commit: &str,
        mirror: &Mirror,
        wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<()> {
        let top = self.0.ancestors().nth(self.depth()?).unwrap_or(self.0);
        let to = &mirror.of(top);
        let listing = self.ask(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let items: Vec<_> = listing
            .split_terminator('\0')
            .filter_map(Item::parse)
            .collect();
        let with_mode = |mode| items.iter().filter(move |item| item.mode == mode);
        let files = items
            .iter()
            .filter(|item| item.mode.starts_with("100") && wanted(&to.join(item.path)));
        self.read(files.collect(), |item, content| {
            let mut bytes = Vec::new();
            content.read_to_end(&mut bytes)?;
            create(&to.join(item.path))?.write_all(&mirror.redirect_text(bytes))
        })?;
        for item in with_mode(SUBMODULE).filter(|item| top.join(item.path).join(".git").exists()) {
            Git(&top.join(item.path)).export(item.object, mirror, wanted)?;
        }
        // Links come last, after their folders too, so that nothing is written through one.
        let mut links = Vec::new();
        self.read(with_mode(SYMBOLIC_LINK).collect(), |item, content| {
            let path = to.join(item.path);
            fs::create_dir_all(path.parent().unwrap_or(to))?;
            links.push((io::read_to_string(content)?, path));
            Ok(())
        })?;
        // Where links cannot be made, a file that is needed is reported as missing.
        for (target, path) in links {
            _ = os::link(&mirror.redirect_link(target.as_ref(), &path), &path);
        }
        Ok(())
    }

    fn read(
        &self,
        items: Vec<&Item>,
        mut take: impl FnMut(&Item, &mut dyn Read) -> io::Result<()>,
    ) -> Result<()> {
        // From a file, git reads the requests at its own pace, and no pipe can fill up.
        let mut requests = tempfile::tempfile()?;
        requests.write_all(
            items
                .iter()
                .flat_map(|item| [item.object, "\n"])
                .collect::<String>()
                .as_bytes(),
        )?;
        requests.rewind()?;
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        let mut child = command.stdin(requests).stdout(Stdio::piped()).spawn()?;
        let mut answers = BufReader::new(child.stdout.take().context("git has no output")?);
        for item in items {
            let mut header = String::new();
            answers.read_line(&mut header)?;
            let size = header
                .split_whitespace()
                .nth(2)
                .and_then(|size| size.parse().ok());
            let size = size.with_context(|| format!("git lacks the content of `{}`", item.path))?;
            take(item, &mut answers.by_ref().take(size))
                .with_context(|| format!("cannot copy `{}` out of git", item.path))?;
            answers.skip_until(b'\n')?;
        }
        child.wait()?;
        Ok(())
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command(arguments).output().context("cannot run git")?;
        if !output.status.success() {
            bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(String::from_utf8_lossy(&output.stdout)
            .trim_end_matches('\n')
            .into())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        // A hook gets these, relative to the top of its repository, which is not where we are.
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(name);
        }
        command.current_dir(self.0).args(arguments);
        command
    }
}

impl<'a> Item<'a> {
    /// `MODE TYPE OBJECT\tPATH`. A path that could lead out of the tree is no item.
    fn parse(line: &'a str) -> Option<Self> {
        let (about, path) = line.split_once('\t')?;
        let (mode, object) = (about.split(' ').next()?, about.rsplit(' ').next()?);
        let plain = Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        plain.then_some(Self { mode, object, path })
    }
}

/// Creates a file, and its folders.
pub fn create(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create(path)
}
