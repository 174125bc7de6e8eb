//! The changes that `stub` wants to make. None is written until all are worked out.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use adversarial_core::overlay::Overlay;
use adversarial_core::workspace::Workspace;
use anyhow::{Context as _, Result};
use similar::{DiffTag, TextDiff};

use crate::context::Context;
use crate::{files, terminal};

const SIZE_LIMIT: u64 = 16 << 20;

/// In the order in which they are written. Each file comes before those that refer to it, so an
/// interrupted run never leaves a reference to nothing.
#[derive(Default)]
pub struct Edits {
    pending: Vec<Edit>,
    /// An editor's unsaved buffers, which stand in for their files.
    buffers: Overlay,
}

struct Edit {
    path: PathBuf,
    old: String,
    new: String,
}

impl Edits {
    pub fn over(buffers: Overlay) -> Self {
        Self {
            pending: Vec::new(),
            buffers,
        }
    }

    /// Each file that changes, as it will be.
    pub fn new_texts(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.pending.iter().map(|edit| (&*edit.path, &*edit.new))
    }

    /// The file as it will be, with `\n` for line ends. A missing file is empty.
    pub fn read(&self, path: &Path) -> Result<String> {
        let pending = self.pending.iter().find(|edit| edit.path == path);
        let text = pending.map_or_else(|| self.before(path), |edit| Ok(edit.new.clone()))?;
        Ok(text.replace("\r\n", "\n"))
    }

    pub fn set(&mut self, path: &Path, new: String) -> Result<()> {
        self.pending.retain(|edit| edit.path != path);
        let old = self.before(path)?;
        let new = with_line_ends_of(&old, &new);
        if new != old {
            self.pending.push(Edit {
                path: path.into(),
                old,
                new,
            });
        }
        Ok(())
    }

    pub fn print(&self, workspace: &Workspace) -> Result<()> {
        self.pending.iter().try_for_each(|Edit { path, old, new }| {
            let file = workspace.relative(path);
            let before = if path.exists() {
                format!("a/{file}")
            } else {
                "/dev/null".into()
            };
            let diff = TextDiff::from_lines(old, new);
            let diff = diff
                .unified_diff()
                .header(&before, &format!("b/{file}"))
                .to_string();
            terminal::print_bytes(diff.as_bytes())
        })
    }

    pub fn write(&self, workspace: &Workspace, context: &Context) -> Result<()> {
        for Edit { path, new, .. } in &self.pending {
            let verb = if path.exists() { "Updated" } else { "Created" };
            files::write(path, new)?;
            context.status(verb, workspace.relative(path));
        }
        Ok(())
    }

    fn before(&self, path: &Path) -> Result<String> {
        match self.buffers.read(path, SIZE_LIMIT) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            read => read.with_context(|| format!("cannot read `{}`", path.display())),
        }
    }
}

/// Kept lines keep their own ends, also in a file that mixes them. New ones take the first line's.
fn with_line_ends_of(old: &str, new: &str) -> String {
    if !old.contains("\r\n") {
        return new.into();
    }
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let plain: Vec<String> = old.iter().map(|line| line.replace("\r\n", "\n")).collect();
    let new: Vec<String> = new.split_inclusive('\n').map(String::from).collect();
    let end = if old[0].ends_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let changes = similar::capture_diff_slices(similar::Algorithm::Myers, &plain, &new);
    let lines = changes.iter().map(|change| match change.tag() {
        DiffTag::Equal => old[change.old_range()].concat(),
        _ => new[change.new_range()].concat().replace('\n', end),
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kept_lines_keep_their_ends() {
        assert_eq!(
            with_line_ends_of("a\r\nb\nc", "a\nnew\nb\nc\n"),
            "a\r\nnew\r\nb\nc\r\n"
        );
    }
}
