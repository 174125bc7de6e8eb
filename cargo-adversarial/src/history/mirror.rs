//! A temporary folder that stands for the whole file system, with an old commit in the place of the
//! work tree. Nothing in it may lead back to the work tree, or the past would look like today.

use std::io;
use std::path::{Component, Path, PathBuf};

use adversarial_core::workspace::normalize;
use tempfile::TempDir;

pub struct Mirror {
    folder: TempDir,
    repository: PathBuf,
    /// The same, with its links resolved.
    real_repository: PathBuf,
}

impl Mirror {
    pub fn new(repository: &Path) -> io::Result<Self> {
        Ok(Self {
            folder: tempfile::tempdir()?,
            repository: repository.into(),
            real_repository: repository.canonicalize()?,
        })
    }

    /// The place of an absolute path. It lies as deep as the original, so that relative paths which
    /// leave the repository can be followed.
    pub fn of(&self, path: &Path) -> PathBuf {
        let folders = (path.components()).filter(|part| matches!(part, Component::Normal(_)));
        self.folder.path().join(PathBuf::from_iter(folders))
    }

    /// What the link at `path` in the mirror points to: the old commit for whatever lies in the
    /// repository, under any name, and today's files for the rest.
    pub fn redirect_link(&self, target: &Path, path: &Path) -> PathBuf {
        let copy = self.of(&self.repository);
        let original = self
            .repository
            .join(path.strip_prefix(&copy).unwrap_or(path));
        let target = normalize(&original.with_file_name("").join(target));
        let within = |outer: &Path| {
            let real = outer.canonicalize().ok()?;
            let first = real.strip_prefix(&self.real_repository).ok()?;
            Some(
                PathBuf::from_iter([&copy, first, target.strip_prefix(outer).ok()?])
                    .components()
                    .collect(),
            )
        };
        // From the outside in, since the links within the repository may have changed.
        let ancestors = Vec::from_iter(target.ancestors());
        let redirected = ancestors.into_iter().rev().find_map(within);
        redirected.unwrap_or(target)
    }

    /// Redirects the absolute paths that a manifest, the configuration or `#[path]` spells out.
    pub fn redirect_text(&self, bytes: Vec<u8>) -> Vec<u8> {
        let mut text = match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(binary) => return binary.into_bytes(),
        };
        let slashed = |path: &Path| path.to_string_lossy().replace('\\', "/");
        let copy = slashed(&self.of(&self.repository));
        for repository in [&self.repository, &self.real_repository].map(|path| slashed(path)) {
            for quote in ['"', '\''] {
                text = text.replace(&format!("{quote}{repository}/"), &format!("{quote}{copy}/"));
            }
        }
        text.into_bytes()
    }
}
