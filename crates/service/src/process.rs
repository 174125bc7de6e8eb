//! The service's process and its children: who they are, the memory they take, and their end.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use process_wrap::std::ChildWrapper;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::os;

const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Going through all processes of the machine costs far more than looking at the known ones.
const LOOKS_PER_SEARCH: u32 = 20;

/// A variable that the service's children inherit. It finds those that leave their parent.
pub struct Mark(String);

impl Mark {
    const NAME: &str = "ADVERSARIAL_SERVICE";

    pub fn new(unique: String) -> Self {
        Self(unique)
    }

    /// As it stands in an environment.
    pub fn entry(&self) -> String {
        format!("{}={}", Self::NAME, self.0)
    }
}

/// A process that ends with all its children when it is dropped, or takes too much memory.
pub struct Process(Arc<Mutex<Family>>);

struct Family {
    first: Box<dyn ChildWrapper>,
    mark: OsString,
    system: System,
    members: Vec<Pid>,
    exit: Option<String>,
}

impl Process {
    pub fn start(mut command: Command, mark: &Mark, memory_mib: u32) -> io::Result<Self> {
        command.env(Mark::NAME, &mark.0);
        let system = System::new().map_err(|error| io::Error::other(error.to_string()))?;
        let family = Arc::new(Mutex::new(Family {
            first: os::spawn_group(command)?,
            mark: mark.entry().into(),
            system,
            members: Vec::new(),
            exit: None,
        }));
        let watched = Arc::clone(&family);
        thread::spawn(move || cap_memory(&watched, memory_mib));
        Ok(Self(family))
    }

    pub fn id(&self) -> u32 {
        self.0.lock().unwrap().first.id()
    }

    /// Its id, and those of all that it started.
    pub fn ids(&self) -> BTreeSet<u32> {
        let mut family = self.0.lock().unwrap();
        family.search();
        family.members.iter().map(|pid| pid.as_u32()).collect()
    }

    /// How it ended, if it has.
    pub fn exit(&self) -> Option<String> {
        self.0.lock().unwrap().exit()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(mut family) = self.0.lock() {
            family.end("stopped".into());
        }
    }
}

fn cap_memory(family: &Mutex<Family>, limit_mib: u32) {
    for look in 0.. {
        thread::sleep(LOOK_EVERY);
        let mut family = family.lock().unwrap();
        if family.exit().is_some() {
            return;
        }
        if look % LOOKS_PER_SEARCH == 0 {
            family.search();
        }
        if family.memory() > u64::from(limit_mib) << 20 {
            family.end(format!("stopped at the memory limit of {limit_mib} MiB"));
        }
    }
}

impl Family {
    fn exit(&mut self) -> Option<String> {
        if self.exit.is_none()
            && let Ok(Some(status)) = self.first.try_wait()
        {
            self.end(status.to_string());
        }
        self.exit.clone()
    }

    fn search(&mut self) {
        let details = ProcessRefreshKind::nothing().without_tasks();
        let details = details.with_environ(UpdateKind::OnlyIfNotSet);
        (self.system).refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let all = self.system.processes();
        let first = Pid::from_u32(self.first.id());
        let is_ours = |process: &&sysinfo::Process| {
            let parent = |child: &&sysinfo::Process| all.get(&child.parent()?);
            let mut line = std::iter::successors(Some(*process), parent).take(all.len());
            line.any(|process| process.pid() == first || process.environ().contains(&self.mark))
        };
        self.members = (all.values().filter(is_ours))
            .map(sysinfo::Process::pid)
            .collect();
    }

    fn memory(&mut self) -> u64 {
        let members = ProcessesToUpdate::Some(&self.members);
        let details = ProcessRefreshKind::nothing().without_tasks().with_memory();
        (self.system).refresh_processes_specifics(members, true, details);
        self.processes().map(sysinfo::Process::memory).sum()
    }

    fn processes(&self) -> impl Iterator<Item = &sysinfo::Process> {
        (self.members.iter()).filter_map(|&pid| self.system.process(pid))
    }

    /// Does its work once, since the system gives a dead process's id to another in time.
    fn end(&mut self, how: String) {
        if self.exit.is_some() {
            return;
        }
        self.exit = Some(how);
        self.kill_members();
        _ = self.first.start_kill();
        _ = self.first.wait();
        // A child may have been born meanwhile. One that is loading its program shows no mark.
        self.kill_members();
    }

    fn kill_members(&mut self) {
        self.search();
        for process in self.processes() {
            process.kill();
        }
    }
}
