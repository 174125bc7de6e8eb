//! All that differs between operating systems.

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

#[cfg(unix)]
mod unix {
    use std::fs::{File, Permissions};
    use std::io;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;

    use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};
    use tempfile::TempDir;

    /// Makes a symbolic link.
    pub fn link(target: &Path, path: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, path)
    }

    /// What is locked for a folder: the folder itself, which leaves nothing behind.
    pub fn lock_file(folder: &Path) -> io::Result<File> {
        File::open(folder)
    }

    /// A temporary folder for what other users must not read.
    pub fn private_folder_in(folder: &Path) -> io::Result<TempDir> {
        tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(folder)
    }

    /// Lets the child be ended with all that it starts.
    pub fn group(command: &mut CommandWrap) {
        command.wrap(ProcessGroup::leader());
    }

    /// Asks a child to stop, so that it can end its own.
    pub fn ask_to_stop(child: &dyn ChildWrapper) -> io::Result<()> {
        const SIGTERM: i32 = 15;
        child.signal(SIGTERM)
    }
}

#[cfg(windows)]
mod windows {
    use std::fs::File;
    use std::os::windows::fs::{symlink_dir, symlink_file};
    use std::path::{Path, PathBuf};
    use std::{env, io};

    use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};
    use sha2::{Digest, Sha256};
    use tempfile::TempDir;

    /// Makes a symbolic link.
    pub fn link(target: &Path, path: &Path) -> io::Result<()> {
        let target = PathBuf::from_iter(target.components());
        if path.with_file_name(&target).is_dir() {
            symlink_dir(target, path)
        } else {
            symlink_file(target, path)
        }
    }

    /// What is locked for a folder. A lock here would keep readers out too, so it lies apart.
    pub fn lock_file(folder: &Path) -> io::Result<File> {
        let digest = Sha256::digest(folder.canonicalize()?.as_os_str().as_encoded_bytes());
        File::create(env::temp_dir().join(format!("adversarial-{}.lock", hex::encode(digest))))
    }

    /// A temporary folder for what other users must not read.
    pub fn private_folder_in(folder: &Path) -> io::Result<TempDir> {
        tempfile::tempdir_in(folder)
    }

    /// Lets the child be ended with all that it starts.
    pub fn group(command: &mut CommandWrap) {
        command.wrap(JobObject);
    }

    /// The console has already told it.
    pub fn ask_to_stop(_: &dyn ChildWrapper) -> io::Result<()> {
        Ok(())
    }
}
