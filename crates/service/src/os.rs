//! All that differs between operating systems.

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

/// A server that writes an answer in two pieces may hold back the second until the first is
/// acknowledged, which Linux delays by 40 ms. The setting lasts only until the next request.
pub fn acknowledge_at_once(_stream: &std::net::TcpStream) {
    #[cfg(target_os = "linux")]
    let _ = std::os::linux::net::TcpStreamExt::set_quickack(_stream, true);
}

#[cfg(unix)]
mod unix {
    use std::borrow::Cow;
    use std::fs::Permissions;
    use std::io::{self, Write};
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command, Stdio};

    use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};
    use tempfile::TempDir;

    /// What any program needs to start.
    pub const INHERITED_VARIABLES: &[&str] = &[
        "PATH",
        "LD_LIBRARY_PATH",
        "DYLD_LIBRARY_PATH",
        "DYLD_FALLBACK_LIBRARY_PATH",
        "SSL_CERT_FILE",
        "SSL_CERT_DIR",
        "USER",
    ];

    /// Those that name the home and the temporary folder.
    pub const FOLDER_VARIABLES: &[&str] = &["HOME", "TMPDIR"];

    /// Reads the id of the service's group, and then waits for its input to end with our process.
    /// Where there is a `/proc`, it also finds the children that left the group.
    const WATCHDOG: &str = r#"
        mark=$1 folder=$2 group=
        shift 2
        while read -r line; do group=$line; done
        [ -z "$group" ] || kill -s KILL -- "-$group"
        for file in $(grep -lsaF -e "$mark" /proc/[0-9]*/environ); do
            file=${file#/proc/}
            kill -s KILL "${file%/environ}"
        done
        "$@"
        rm -rf -- "$folder"
    "#;

    /// A process that cleans up if ours ends with no chance to. Dropping it calls that off.
    pub struct Watchdog(Child);

    impl Watchdog {
        /// `mark` is in the environment of the service's processes, and `confine` prepares a
        /// command to run in `folder`.
        pub fn start(
            mark: &str,
            folder: &Path,
            after: Option<&Command>,
            confine: impl Fn(Command) -> Command,
        ) -> io::Result<Self> {
            let mut command = confine(shell(WATCHDOG));
            command.args(["watchdog", mark]).arg(folder);
            if let Some(after) = after {
                command.arg(after.get_program()).args(after.get_args());
            }
            command.stdout(Stdio::null()).stderr(Stdio::null());
            // In a group of its own, Ctrl-C does not reach it.
            command.stdin(Stdio::piped()).process_group(0);
            command.spawn().map(Self)
        }

        /// Tells it which group to end.
        pub fn watch(&mut self, group: u32) -> io::Result<()> {
            let input = self.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            writeln!(input, "{group}")
        }
    }

    impl Drop for Watchdog {
        fn drop(&mut self) {
            _ = self.0.kill();
            _ = self.0.wait();
        }
    }

    /// Starts a process whose `kill` ends its children too.
    pub fn spawn_group(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
        CommandWrap::from(command)
            .wrap(ProcessGroup::leader())
            .spawn()
    }

    pub fn shell(line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]);
        command
    }

    /// The text as one word of the shell.
    pub fn quote(text: &str) -> Cow<'_, str> {
        // Only a NUL cannot be quoted, and no path holds one.
        shlex::try_quote(text).unwrap_or_default()
    }

    /// A path as it can stand in a URL or a settings file.
    pub fn portable(path: &Path) -> String {
        path.display().to_string()
    }

    /// A temporary folder that no other user can enter.
    pub fn private_folder(prefix: &str) -> io::Result<TempDir> {
        let mut builder = tempfile::Builder::new();
        let only_ours = Permissions::from_mode(0o700);
        builder.prefix(prefix).permissions(only_ours).tempdir()
    }
}

#[cfg(windows)]
mod windows {
    use std::borrow::Cow;
    use std::io;
    use std::os::windows::process::CommandExt;
    use std::path::Path;
    use std::process::Command;

    use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};
    use tempfile::TempDir;

    pub const INHERITED_VARIABLES: &[&str] = &[
        "PATH",
        "PATHEXT",
        "COMSPEC",
        "SYSTEMROOT",
        "SYSTEMDRIVE",
        "WINDIR",
        "USERNAME",
    ];

    pub const FOLDER_VARIABLES: &[&str] = &["USERPROFILE", "APPDATA", "TEMP", "TMP"];

    /// Windows has none: Ctrl-C reaches the service through the console.
    pub struct Watchdog;

    impl Watchdog {
        pub fn start(
            _mark: &str,
            _folder: &Path,
            _after: Option<&Command>,
            _confine: impl Fn(Command) -> Command,
        ) -> io::Result<Self> {
            Ok(Self)
        }

        pub fn watch(&mut self, _group: u32) -> io::Result<()> {
            Ok(())
        }
    }

    pub fn spawn_group(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
        CommandWrap::from(command).wrap(JobObject).spawn()
    }

    pub fn shell(line: &str) -> Command {
        let mut command = Command::new("cmd");
        command.arg("/C").raw_arg(line);
        command
    }

    pub fn quote(text: &str) -> Cow<'_, str> {
        if text.contains([' ', '&', '(', ')', '^']) {
            format!("\"{text}\"").into()
        } else {
            text.into()
        }
    }

    pub fn portable(path: &Path) -> String {
        path.display().to_string().replace('\\', "/")
    }

    pub fn private_folder(prefix: &str) -> io::Result<TempDir> {
        TempDir::with_prefix(prefix)
    }
}
