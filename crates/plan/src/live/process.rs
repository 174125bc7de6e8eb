//! A fixture in a child process, so that a hang or an abort ends only that process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use adversarial_exchange::{Request, Response};
use adversarial_model::config::Policy;

use super::Service;
use super::kill_switch::KillSwitch;
use super::protocol::{CHILD, MARK, Order, Report};
use crate::trial::{Halt, Setup};

/// A harness that holds a fixture. It is started when it is needed, and again after a crash.
pub struct FixtureProcess {
    command: Command,
    policy: Policy,
    kill_switch: KillSwitch,
    holder: Option<Holder>,
    /// What the present fixture gives.
    setup: Option<Setup>,
    generation: u64,
}

impl FixtureProcess {
    /// `command` starts the harness, in the workspace at `root`.
    pub fn new(mut command: Command, policy: &Policy, root: &Path) -> Self {
        command.env(CHILD, policy.max_memory_mib.to_string());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let (policy, kill_switch) = (policy.clone(), KillSwitch::at(root));
        Self {
            command,
            policy,
            kill_switch,
            holder: None,
            setup: None,
            generation: 0,
        }
    }

    fn ask(&mut self, order: &Order) -> Result<Report, Halt> {
        self.kill_switch.check()?;
        let mut holder = match self.holder.take() {
            Some(holder) => holder,
            None => Holder::spawn(&mut self.command, self.policy.max_seconds).map_err(|error| {
                Halt::Stop(format!("cannot start a process for the fixture: {error}"))
            })?,
        };
        let report = holder.ask(order);
        match holder.is_sound {
            true => self.holder = Some(holder),
            false => self.setup = None,
        }
        Ok(report)
    }
}

impl Service for FixtureProcess {
    fn reset(&mut self, may_stay: bool) -> Result<Setup, Halt> {
        if let Some(setup) = self
            .setup
            .as_ref()
            .filter(|setup| may_stay && setup.is_reused)
        {
            return Ok(setup.clone());
        }
        self.generation += 1;
        match self.ask(&Order::Reset)? {
            Report::Built(setup) => Ok(self.setup.insert(*setup).clone()),
            Report::Broke(how) => Err(Halt::Stop(format!("the fixture {how}"))),
            Report::Answered(_) => Err(out_of_turn()),
        }
    }

    fn send(&mut self, requests: &[Request]) -> Result<Vec<Response>, Halt> {
        if self.setup.is_none() {
            return Err(Halt::Stop("the fixture is gone".into()));
        }
        let limit = self.policy.max_response_bytes as usize;
        match self.ask(&Order::Send {
            requests: requests.to_vec(),
            limit,
        })? {
            Report::Answered(answers) => answers,
            Report::Broke(how) => Err(Halt::Crash(format!("the service {how}"))),
            Report::Built(_) => Err(out_of_turn()),
        }
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn discard(&mut self) {
        self.setup = None;
    }
}

fn out_of_turn() -> Halt {
    Halt::Stop("the fixture's process answered out of turn".into())
}

struct Holder {
    child: Child,
    reports: Receiver<Report>,
    /// The child's standard error, which says why it aborted.
    log: File,
    seconds: u32,
    is_sound: bool,
}

impl Holder {
    fn spawn(command: &mut Command, seconds: u32) -> io::Result<Self> {
        let log = tempfile::tempfile()?;
        let mut child = command.stderr(log.try_clone()?).spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let (sender, reports) = mpsc::channel();
        thread::spawn(move || {
            let parse = |line: Vec<u8>| {
                serde_json::from_str(String::from_utf8_lossy(&line).split_once(MARK)?.1).ok()
            };
            let mut reports = output.split(b'\n').map_while(Result::ok).filter_map(parse);
            reports.try_for_each(|report| sender.send(report).ok())
        });
        Ok(Self {
            child,
            reports,
            log,
            seconds,
            is_sound: true,
        })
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
        let report = match self
            .reports
            .recv_timeout(Duration::from_secs(self.seconds.into()))
        {
            Ok(report) => report,
            Err(RecvTimeoutError::Timeout) => {
                Report::Broke(format!("gave no answer in {} s", self.seconds))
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
        let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
        format!("ended its process, with {status}{cause}")
    }
}

/// A sound fixture gets the time to drop its temporary files and databases.
impl Drop for Holder {
    fn drop(&mut self) {
        if self.is_sound {
            self.ask(&Order::Quit);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
