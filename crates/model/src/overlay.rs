//! The user's files as an editor has them: unsaved buffers over the disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::text;

/// Texts that stand in for files, by absolute path. Any other file comes from the disk.
///
/// A clone shares the texts.
#[derive(Clone, Debug, Default)]
pub struct Overlay(BTreeMap<PathBuf, Arc<str>>);

impl Overlay {
    /// Lets this text stand in for the file, which need not exist.
    pub fn insert(&mut self, path: impl Into<PathBuf>, text: &str) {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        self.0.insert(path.into(), text.into());
    }

    /// Goes back to what the disk has.
    pub fn remove(&mut self, path: &Path) {
        self.0.remove(path);
    }

    /// The files that come from memory, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Whether a text stands in for this file.
    pub fn holds(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// Whether there is such a file or folder.
    pub fn exists(&self, path: &Path) -> bool {
        self.paths().any(|held| held.starts_with(path)) || path.exists()
    }

    /// Reads a file as [`text::read`] does.
    pub fn read(&self, path: &Path, limit: u64) -> io::Result<String> {
        let Some(held) = self.0.get(path) else {
            return text::read(path, limit);
        };
        text::check_size(held.len() as u64, limit)?;
        Ok(held.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_hides_the_disk_until_it_is_removed() {
        let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
        let mut overlay = Overlay::default();
        overlay.insert(&manifest, "\u{feff}unsaved");
        assert_eq!(overlay.read(&manifest, 7).unwrap(), "unsaved");
        let refusal = overlay.read(&manifest, 6).unwrap_err();
        assert_eq!(refusal.kind(), io::ErrorKind::FileTooLarge);
        overlay.remove(&manifest);
        let saved = overlay.read(&manifest, u64::MAX).unwrap();
        assert!(saved.starts_with("[package]"));
    }
}
