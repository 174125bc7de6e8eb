//! A started service, from its `before` command to the removal of its folder.

use std::io;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::process::Command;
use std::time::Duration;

use adversarial_exchange::{Request, Response};
use adversarial_model::diagnostic::Diagnostic;

use crate::client::{Client, Limits, SendError};
use crate::dead_end::DeadEnd;
use crate::folder::Folder;
use crate::log::{Log, with_end_of};
use crate::os::{self, Watchdog};
use crate::port::{self, Listening};
use crate::process::{Mark, Process};
use crate::program::Program;
use crate::wait;

const START_SECONDS: u32 = 30;
const MEMORY_MIB: u32 = 2048;

/// A service that listens. It ends with its children, and its folder goes, when this is dropped.
pub struct Running {
    program: Program,
    limits: Limits,
    log: Log,
    dead_end: DeadEnd,
    /// What one start made. Each is `None` until the start has come that far, and after the end.
    site: Option<Site>,
    process: Option<Process>,
    client: Option<Client>,
}

/// The folder is dropped first, so that the watchdog stays until nothing is left.
struct Site {
    folder: Folder,
    after: Option<Command>,
    watchdog: Watchdog,
}

impl Program {
    /// Starts the service, and waits until it listens.
    pub fn start(&self, limits: Limits) -> Result<Running, Diagnostic> {
        let mut running = Running {
            program: self.clone(),
            limits,
            log: Log::new().map_err(cannot_start)?,
            dead_end: DeadEnd::new().map_err(cannot_start)?,
            site: None,
            process: None,
            client: None,
        };
        running.restart()?;
        Ok(running)
    }
}

impl Running {
    /// Sends a request whose URL is a path with a query. Many threads may do so at once.
    ///
    /// A body that passes a limit, breaks off or is an event stream is marked as truncated.
    pub fn send(&self, request: &Request) -> Result<Response, SendError> {
        self.client()?.send(request, None)
    }

    /// The same for several requests, whose last bytes are all sent in the same instant.
    pub fn send_at_once(&self, requests: &[Request]) -> Result<Vec<Response>, SendError> {
        self.client()?.send_at_once(requests)
    }

    /// The port of a dead service is anyone's.
    fn client(&self) -> Result<&Client, SendError> {
        let client = self.client.as_ref().filter(|_| self.is_alive());
        client.ok_or(SendError::Dropped)
    }

    /// Whether its process still runs. One that is dying closes its connections a moment earlier.
    pub fn is_alive(&self) -> bool {
        self.exit().is_none()
    }

    /// How it ended, if it has: such as `exit status: 3`, or `stopped at the memory limit of ..`.
    pub fn exit(&self) -> Option<String> {
        (self.process.as_ref()).map_or_else(|| Some("stopped".into()), Process::exit)
    }

    /// The end of its log so far, for [`Self::log_since`]. The log goes on across restarts.
    pub fn log_position(&self) -> u64 {
        self.log.position()
    }

    /// Its standard output and error from `position` on, as far as the last 4 MiB hold them.
    pub fn log_since(&self, position: u64) -> String {
        self.log.since(position)
    }

    /// How often it has called out through its proxy variables. Each such call has failed.
    pub fn blocked_calls(&self) -> u64 {
        self.dead_end.calls()
    }

    /// Its scheme, address and port, such as `http://127.0.0.1:4000`. A restart may change it.
    pub fn origin(&self) -> String {
        self.client.as_ref().map(Client::origin).unwrap_or_default()
    }

    /// Ends it, and starts it again in a new folder, with `after` and `before` in between.
    pub fn restart(&mut self) -> Result<(), Diagnostic> {
        self.stop()?;
        let position = self.log.position();
        let started = self.start();
        if started.is_err() {
            self.process = None;
        }
        started.map_err(|fault| self.with_log(fault, position))
    }

    /// Ends it, runs `after`, and removes its folder. Unlike dropping, it tells if `after` fails.
    pub fn stop(&mut self) -> Result<(), Diagnostic> {
        (self.client, self.process) = (None, None);
        let Some(mut site) = self.site.take() else {
            return Ok(());
        };
        let position = self.log.position();
        let ended = (site.after.take()).map_or(Ok(()), |after| self.run("after", after, || false));
        ended.map_err(|fault| self.with_log(fault, position))
    }

    fn start(&mut self) -> Result<(), Diagnostic> {
        let config = &self.program.config;
        let port = match config.port {
            Some(port) if port::is_taken(port.get()) => {
                let help =
                    "stop what listens there: requests go only to a service that `run` started";
                return Err(fault(format!("port {port} is already in use")).help(help));
            }
            Some(port) => port.get(),
            None => port::free().map_err(cannot_start)?,
        };
        let (site, mark) = self.prepare(port).map_err(cannot_start)?;
        let before = (config.before.as_ref()).map(|line| site.folder.command(line));
        let mut command = self.program.command(&site.folder);
        // What a failed `before` left behind is for `after` to remove, too.
        self.site = Some(site);
        if let Some(before) = before {
            self.run("before", before, wait::is_interrupted)?;
        }

        self.log.capture(&mut command).map_err(cannot_start)?;
        let cannot_run = cannot_run(&command);
        let memory = config.max_memory_mib.map_or(MEMORY_MIB, NonZeroU32::get);
        let process = Process::start(command, &mark, memory).map_err(cannot_run)?;
        if let Some(site) = &mut self.site {
            site.watchdog.watch(process.id()).map_err(cannot_start)?;
        }
        let address = self.await_listening(&process, port)?;
        self.client = Some(Client::new(address, self.limits));
        self.process = Some(process);
        Ok(())
    }

    fn prepare(&self, port: u16) -> io::Result<(Site, Mark)> {
        let Program { config, root, .. } = &self.program;
        let mut folder = Folder::new(root, port, &self.program.files)?;
        for (name, value) in self.dead_end.variables().chain(config.env.clone()) {
            folder.set(&name, &value);
        }
        let mark = Mark::new(folder.path().display().to_string());
        let after = config.after.as_ref().map(|line| folder.command(line));
        let confine = |command| folder.confine(command);
        let watchdog = Watchdog::start(&mark.entry(), folder.path(), after.as_ref(), confine)?;
        let site = Site {
            folder,
            after,
            watchdog,
        };
        Ok((site, mark))
    }

    fn await_listening(&self, process: &Process, port: u16) -> Result<SocketAddr, Diagnostic> {
        let mut listening = Listening::default();
        let outcome = wait::until(self.patience(), || {
            if wait::is_interrupted() {
                return Some(Err(fault("interrupted")));
            }
            if let Some(exit) = process.exit() {
                let message = format!("the service ended before it listened ({exit})");
                let help = "it starts in a new folder, with only `env` and `files` of `[service]`";
                return Some(Err(fault(message).help(help)));
            }
            match Listening::now(|| process.ids()) {
                Ok(now) => listening = now,
                Err(error) => return Some(Err(cannot_start(error))),
            }
            listening.address(port).map(Ok)
        });
        outcome.unwrap_or_else(|| {
            let seconds = self.patience().as_secs();
            let message =
                format!("the service did not listen on loopback port {port} in {seconds} s");
            let help = match listening.ours.first() {
                Some(other) if other.port() != port => format!(
                    "it listens on {other}: pass it `{{port}}`, or set `port = {}` in `[service]`",
                    other.port()
                ),
                Some(other) => {
                    format!("it listens on {other}: give it 127.0.0.1, for itself alone")
                }
                None => "if it needs longer, raise `start_seconds` in `[service]`".into(),
            };
            Err(fault(message).help(help))
        })
    }

    /// Runs `before` or `after` to its end.
    fn run(
        &self,
        key: &str,
        mut command: Command,
        give_up: fn() -> bool,
    ) -> Result<(), Diagnostic> {
        self.log.capture(&mut command).map_err(cannot_start)?;
        let cannot_run = cannot_run(&command);
        let mut child = os::spawn_group(command).map_err(cannot_run)?;
        let ended = wait::until(self.patience(), || match child.try_wait() {
            Ok(None) => give_up().then(|| Err(io::ErrorKind::Interrupted.into())),
            ended => ended.transpose(),
        });
        let how = match ended {
            Some(Ok(status)) if status.success() => return Ok(()),
            Some(Ok(status)) => status.to_string(),
            Some(Err(error)) => error.to_string(),
            None => format!("not done in {} s", self.patience().as_secs()),
        };
        _ = child.kill();
        Err(fault(format!("`{key}` in `[service]` failed ({how})")))
    }

    fn patience(&self) -> Duration {
        let seconds = self.program.config.start_seconds;
        Duration::from_secs(seconds.map_or(START_SECONDS, NonZeroU32::get).into())
    }

    fn with_log(&self, fault: Diagnostic, position: u64) -> Diagnostic {
        let message = with_end_of(&fault.message, &self.log.since(position));
        Diagnostic { message, ..fault }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.stop();
    }
}

fn fault(message: impl Into<String>) -> Diagnostic {
    Diagnostic::fatal("service", message)
}

fn cannot_start(error: io::Error) -> Diagnostic {
    fault(format!("cannot start the service: {error}"))
}

fn cannot_run(command: &Command) -> impl Fn(io::Error) -> Diagnostic + use<> {
    let program = command.get_program().display().to_string();
    move |error| fault(format!("cannot start `{program}`: {error}"))
}
