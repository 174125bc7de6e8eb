//! Writing the user's files, so that each is always either old or new, and whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::os;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The right to write a workspace's files. It ends when this is dropped, or with the process.
#[must_use = "the lock ends when it is dropped"]
pub struct Lock {
    _held: File,
}

impl Lock {
    /// Takes the lock of the workspace at `root`, and tells if that means waiting.
    pub fn of(root: &Path, on_wait: impl FnOnce()) -> Result<Self> {
        let cannot = || format!("cannot lock `{}`", root.display());
        let file = os::lock_file(root).with_context(cannot)?;
        // Like cargo, we go on where the file system has no locks.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            on_wait();
            file.lock().with_context(cannot)?;
        }
        Ok(Self { _held: file })
    }
}

/// Writes text in the manner of the file that it replaces: with its line endings and its byte
/// order mark. Gives whether that changed the file.
pub fn write(path: &Path, text: &str) -> Result<bool> {
    let old = if path.is_file() {
        fs::read(path).ok()
    } else {
        None
    };
    let new = in_the_manner_of(old.as_deref().unwrap_or_default(), text);
    let changed = old.as_deref() != Some(new.as_bytes());
    if changed {
        write_bytes(path, new.as_bytes())?;
    }
    Ok(changed)
}

/// Writes exactly these bytes, making folders as needed. Permissions and symbolic links stay.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).with_context(|| format!("cannot write `{}`", path.display()))
}

/// Writes to a path that the user named, unless a slip would replace one of our own inputs.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<()> {
    const INPUTS: &[&str] = &[
        ".rs",
        ".toml",
        ".lock",
        ".proto",
        ".yaml",
        ".yml",
        ".baseline",
        ".record",
        ".plan.json",
    ];
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    if path.is_file() && INPUTS.iter().any(|ending| name.ends_with(ending)) {
        bail!(
            "`{}` is one of the project's own files, so it is not replaced\nname another file",
            path.display()
        );
    }
    write_bytes(path, bytes)
}

/// The root of the git repository that holds this folder, or else the folder itself.
pub fn repository_of(folder: &Path) -> &Path {
    folder
        .ancestors()
        .find(|outer| outer.join(".git").exists())
        .unwrap_or(folder)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let path = match &old {
        // A device or a pipe is written to, never replaced.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Created by hand, because a temporary file would be private to its owner.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

fn in_the_manner_of(old: &[u8], text: &str) -> String {
    let mark = if old.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        BYTE_ORDER_MARK
    } else {
        ""
    };
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    let mut ended = old
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| line.ends_with(b"\n"));
    // In a file of mixed endings, the lines that were kept must not change.
    if ended.clone().next().is_some() && ended.all(|line| line.ends_with(b"\r\n")) {
        format!("{mark}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"))
    } else {
        format!("{mark}{text}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_text_takes_the_line_endings_and_the_mark_of_the_old() {
        assert_eq!(in_the_manner_of(b"", "a\n"), "a\n");
        assert_eq!(in_the_manner_of(b"a\r\nb", "a\r\nb\n"), "a\r\nb\r\n");
        assert_eq!(in_the_manner_of(b"a\r\nb\n", "a\r\nb\nc\n"), "a\r\nb\nc\n");
        assert_eq!(
            in_the_manner_of("\u{feff}a\n".as_bytes(), "b\n"),
            "\u{feff}b\n"
        );
    }
}
