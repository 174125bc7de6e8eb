//! The files that `[service]` puts into the service's folder, read once for all starts.

use std::fs::{self, Permissions};
use std::io;
use std::path::{Component, Path, PathBuf};

use adversarial_model::config::Files;
use adversarial_model::diagnostic::Diagnostic;
use ignore::WalkBuilder;

const SIZE_LIMIT_MIB: u64 = 256;

/// A file or folder to make.
pub struct Entry {
    /// Relative to the service's folder.
    path: PathBuf,
    /// `None` for a folder.
    file: Option<(Vec<u8>, Permissions)>,
}

/// Reads all that `files` names, below the workspace's `root`.
pub fn read(root: &Path, files: &Files) -> Result<Vec<Entry>, Diagnostic> {
    let (mut entries, mut size) = (Vec::new(), 0);
    for (destination, source) in files.pairs() {
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(destination).components().all(stays_inside) {
            let message = format!("`files` would put `{destination}` outside `{{dir}}`");
            let help = format!("give it a name there: `files = {{ NAME = {source:?} }}`");
            return Err(Diagnostic::fatal("config", message).help(help));
        }
        let read = read_tree(&root.join(source), Path::new(destination), &mut size);
        entries.extend(read.map_err(|error| {
            let message = format!("cannot read `{source}`, which `files` names: {error}");
            Diagnostic::fatal("config", message)
        })?);
    }
    Ok(entries)
}

fn read_tree(source: &Path, destination: &Path, size: &mut u64) -> io::Result<Vec<Entry>> {
    fs::metadata(source)?;
    let mut walk = WalkBuilder::new(source);
    let mut entries = Vec::new();
    for found in walk.standard_filters(false).follow_links(true).build() {
        let found = found.map_err(io::Error::other)?.into_path();
        let metadata = fs::metadata(&found)?;
        *size += metadata.len();
        if *size > SIZE_LIMIT_MIB << 20 {
            let message = format!("the files come to more than {SIZE_LIMIT_MIB} MiB");
            return Err(io::Error::other(message));
        }
        let below = found.components().skip(source.components().count());
        let path = destination.components().chain(below).collect();
        if metadata.is_file() {
            let file = Some((fs::read(&found)?, metadata.permissions()));
            entries.push(Entry { path, file });
        } else if metadata.is_dir() {
            entries.push(Entry { path, file: None });
        }
    }
    Ok(entries)
}

impl Entry {
    /// Its contents, if it is a text file.
    pub fn text(&self) -> Option<&str> {
        let text = str::from_utf8(&self.file.as_ref()?.0).ok()?;
        (!text.contains('\0')).then_some(text)
    }

    /// Makes it in `folder`, passing text through `fill`.
    pub fn write(&self, folder: &Path, fill: impl Fn(&str) -> String) -> io::Result<()> {
        let path = folder.join(&self.path);
        let Some((bytes, permissions)) = &self.file else {
            return fs::create_dir_all(path);
        };
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        match self.text() {
            Some(text) => fs::write(&path, fill(text))?,
            None => fs::write(&path, bytes)?,
        }
        fs::set_permissions(path, permissions.clone())
    }
}
