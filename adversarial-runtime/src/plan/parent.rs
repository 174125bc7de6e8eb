//! A fixture in a child process, so that a hang or an abort ends only that process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use adversarial_exchange::{Request, Response};
use adversarial_plan::{Cast, Halt, Policy, Service};

use super::wire::{CHILD, MARK, Order, Report};

/// While this variable is set, no request is sent.
const STOP_VARIABLE: &str = "ADVERSARIAL_STOP";

/// Nor while this file is at the workspace's root. It also stops a run that is under way.
const STOP_FILE: &str = "adversarial.stop";

pub struct Isolated<'a> {
    policy: &'a Policy,
    stop_file: PathBuf,
    child: Child,
    reports: Receiver<Report>,
    /// The child's standard error, which says why it aborted.
    log: File,
    is_sound: bool,
}

impl<'a> Isolated<'a> {
    /// Starts this test binary again, as the holder of a fixture.
    pub fn spawn(policy: &'a Policy, root: &Path) -> io::Result<Self> {
        let log = tempfile::tempfile()?;
        let mut command = Command::new(env::current_exe()?);
        command
            .env(CHILD, "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.try_clone()?);
        let mut child = command.spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let (sender, reports) = mpsc::channel();
        thread::spawn(move || {
            let parse = |line: Vec<u8>| {
                serde_json::from_str(String::from_utf8_lossy(&line).split_once(MARK)?.1).ok()
            };
            output
                .split(b'\n')
                .map_while(Result::ok)
                .filter_map(parse)
                .try_for_each(|it| sender.send(it).ok())
        });
        Ok(Self {
            policy,
            stop_file: root.join(STOP_FILE),
            child,
            reports,
            log,
            is_sound: true,
        })
    }

    fn check_kill_switch(&self) -> Result<(), Halt> {
        if env::var_os(STOP_VARIABLE).is_some_and(|value| !value.is_empty() && value != "0") {
            return Err(Halt::Stop(format!(
                "the kill switch is on: {STOP_VARIABLE} is set"
            )));
        }
        if self.stop_file.exists() {
            return Err(Halt::Stop(format!(
                "the kill switch is on: {STOP_FILE} exists"
            )));
        }
        Ok(())
    }

    /// What the child reports, or what it did instead.
    fn ask(&mut self, order: &Order) -> Report {
        let line = serde_json::to_string(order).unwrap_or_default() + "\n";
        // A child that is gone shows in the silence below.
        let _ = self
            .child
            .stdin
            .as_mut()
            .map(|input| input.write_all(line.as_bytes()));
        let seconds = self.policy.max_seconds;
        let report = match self
            .reports
            .recv_timeout(Duration::from_secs(seconds.into()))
        {
            Ok(report) => report,
            Err(RecvTimeoutError::Timeout) => {
                Report::Broke(format!("gave no answer in {seconds} s"))
            }
            Err(RecvTimeoutError::Disconnected) => Report::Broke(self.last_words()),
        };
        self.is_sound = !matches!(report, Report::Broke(_));
        report
    }

    fn last_words(&mut self) -> String {
        const TAIL: u64 = 1000;
        let _ = self.child.kill();
        let status = self
            .child
            .wait()
            .map(|status| status.to_string())
            .unwrap_or_default();
        let mut tail = Vec::new();
        let start = self
            .log
            .metadata()
            .map_or(0, |log| log.len().saturating_sub(TAIL));
        let _ = self
            .log
            .seek(SeekFrom::Start(start))
            .and_then(|_| self.log.read_to_end(&mut tail));
        let tail = String::from_utf8_lossy(&tail);
        // Only the runtime's own words: the service's log may hold anything.
        let causes = ["memory allocation of", "fatal runtime error"];
        let cause = tail
            .lines()
            .find(|line| causes.iter().any(|cause| line.starts_with(cause)));
        format!(
            "ended its process, with {status}{}",
            cause.map(|it| format!(": {it}")).unwrap_or_default()
        )
    }
}

impl Service for Isolated<'_> {
    fn reset(&mut self) -> Result<Cast, Halt> {
        self.check_kill_switch()?;
        match self.ask(&Order::Reset) {
            Report::Built(cast) => Ok(cast),
            Report::Broke(how) => Err(Halt::Stop(format!("the fixture {how}"))),
            Report::Answered(_) => Err(out_of_turn()),
        }
    }

    fn send(&mut self, _: &str, requests: &[Request]) -> Result<Vec<Response>, Halt> {
        self.check_kill_switch()?;
        let limit = self.policy.max_response_bytes as usize;
        match self.ask(&Order::Send {
            requests: requests.to_vec(),
            limit,
        }) {
            Report::Answered(answers) => answers,
            Report::Broke(how) => Err(Halt::Crash(format!("the service {how}"))),
            Report::Built(_) => Err(out_of_turn()),
        }
    }
}

fn out_of_turn() -> Halt {
    Halt::Stop("the fixture's process answered out of turn".into())
}

/// A sound fixture gets the time to drop its temporary files and databases.
impl Drop for Isolated<'_> {
    fn drop(&mut self) {
        if self.is_sound {
            self.ask(&Order::Quit);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
