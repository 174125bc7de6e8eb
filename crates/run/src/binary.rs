//! The service's own binary, as several workers share it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::thread;
use std::time::Duration;

use adversarial_exchange::{Redactor, Request, Response, is_secret_name};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_plan::{Halt, Service, Setup};
use adversarial_service::{Running, SendError};

/// Why a trial stops at a server error that follows a blocked call.
pub(crate) const CALLED_OUT: &str =
    "the service needed another one, which a run does not let it reach";

/// How long a panic's message or a process's end may come after the connection has closed.
const LAG: Duration = Duration::from_millis(60);

/// A running binary, which is started again after it dies or hangs.
pub struct Binary {
    running: RwLock<Running>,
    /// Counts its starts.
    generation: AtomicU64,
    /// The latest start that is of no more use.
    spoiled: AtomicU64,
    seconds: u32,
    /// Its environment, whose secrets its log may show.
    variables: Vec<(String, String)>,
}

impl Binary {
    /// Takes over a service that gives each answer this many seconds.
    pub fn new(running: Running, seconds: u32, variables: Vec<(String, String)>) -> Self {
        Self {
            running: RwLock::new(running),
            generation: AtomicU64::new(1),
            spoiled: AtomicU64::new(0),
            seconds,
            variables,
        }
    }

    /// One worker's way to it.
    pub fn connect(&self) -> impl Service + Send {
        Connection {
            binary: self,
            generation: 0,
            log_start: 0,
            calls_before: 0,
        }
    }

    /// The last lines of its log, redacted.
    pub fn end_of_log(&self) -> String {
        const BYTES: u64 = 8 << 10;
        const LINES: usize = 10;
        let running = self.running();
        let log = self.redacted(&running.log_since(running.log_position().saturating_sub(BYTES)));
        let lines = Vec::from_iter(log.lines());
        lines[lines.len().saturating_sub(LINES)..].join("\n")
    }

    /// Ends it. It tells if the `after` command fails.
    pub fn stop(&self) -> Result<(), Diagnostic> {
        self.running
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .stop()
    }

    /// A thread must not take it twice: a restart that waits between the two would block both.
    fn running(&self) -> RwLockReadGuard<'_, Running> {
        self.running.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn redacted(&self, log: &str) -> String {
        Redactor::for_environment(self.variables.iter().cloned()).redacted(log)
    }
}

struct Connection<'a> {
    binary: &'a Binary,
    /// The start that this worker's users and objects belong to.
    generation: u64,
    log_start: u64,
    calls_before: u64,
}

impl Service for Connection<'_> {
    fn reset(&mut self, _: bool) -> Result<Setup, Halt> {
        let binary = self.binary;
        let is_spent = |running: &Running| {
            !running.is_alive() || binary.spoiled.load(Relaxed) == binary.generation.load(Relaxed)
        };
        if is_spent(&binary.running()) {
            let mut running = binary
                .running
                .write()
                .unwrap_or_else(PoisonError::into_inner);
            // Another worker may have been first.
            if is_spent(&running) {
                let failure = |fault: Diagnostic| {
                    Halt::Stop(format!(
                        "the service did not start again: {}",
                        binary.redacted(&fault.message)
                    ))
                };
                running.restart().map_err(failure)?;
                binary.generation.fetch_add(1, Relaxed);
            }
        }
        self.generation = binary.generation.load(Relaxed);
        Ok(Setup {
            is_reused: true,
            variables: binary.variables.clone(),
            ..Setup::default()
        })
    }

    fn send(&mut self, requests: &[Request]) -> Result<Vec<Response>, Halt> {
        let running = self.binary.running();
        if self.generation != self.binary.generation.load(Relaxed) || !running.is_alive() {
            return Err(Halt::Stop(
                "the service ended in the middle of the trial".into(),
            ));
        }
        (self.log_start, self.calls_before) = (running.log_position(), running.blocked_calls());
        let answers = running.send_at_once(requests);
        let is_failure = answers.as_ref().map_or(true, |answers| {
            answers.iter().any(Response::is_server_error)
        });
        if is_failure {
            self.await_log(&running, answers.is_err());
        }
        let panic = panic_in(&running.log_since(self.log_start));
        let how = match (answers, panic) {
            (Err(SendError::Unsendable(why)), _) => {
                return Err(Halt::Stop(format!("the request cannot be sent: {why}")));
            }
            (Err(SendError::TimedOut), _) => {
                // The thread that hangs is lost to every later request.
                self.binary.spoiled.fetch_max(self.generation, Relaxed);
                format!("gave no answer in {} s", self.binary.seconds)
            }
            (_, Some(panic)) => self.binary.redacted(&panic),
            // The error is of the run's own making.
            (Ok(_), None) if is_failure && running.blocked_calls() > self.calls_before => {
                return Err(Halt::Stop(CALLED_OUT.into()));
            }
            (Ok(answers), None) => return Ok(answers.into_iter().map(without_noise).collect()),
            (Err(SendError::Dropped), None) => match running.exit() {
                Some(exit) => format!("ended its process, with {exit}"),
                None => "closed the connection with no answer".into(),
            },
        };
        Err(Halt::Crash(format!("the service {how}")))
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn discard(&mut self) {
        self.binary.spoiled.fetch_max(self.generation, Relaxed);
    }

    fn log(&mut self) -> String {
        self.binary
            .redacted(&self.binary.running().log_since(self.log_start))
    }

    fn called_out(&mut self) -> bool {
        self.binary.running().blocked_calls() > self.calls_before
    }
}

impl Connection<'_> {
    /// Gives the log the time to say why a request failed.
    fn await_log(&self, running: &Running, is_unanswered: bool) {
        let pause = LAG / 20;
        for _ in 0..if is_unanswered { 20 } else { 1 } {
            thread::sleep(pause);
            if !running.is_alive() {
                return thread::sleep(pause);
            }
        }
    }
}

/// `panicked at FILE:LINE:COLUMN: MESSAGE`, if the log has a panic.
fn panic_in(log: &str) -> Option<String> {
    let mut lines = log[log.find("panicked at ")?..].lines();
    let first = lines.next()?.trim_end();
    let message = lines
        .next()
        .filter(|_| first.ends_with(':'))
        .unwrap_or_default();
    Some(format!("{first} {message:.300}").trim_end().to_owned())
}

/// Policies and dates are the same on every answer, and would be most of the evidence.
fn without_noise(mut answer: Response) -> Response {
    let is_telling = |name: &str| {
        matches!(
            name,
            "content-type" | "location" | "retry-after" | "www-authenticate"
        ) || is_secret_name(name)
    };
    answer.headers = answer
        .headers
        .iter()
        .filter(|(name, _)| is_telling(name))
        .collect();
    answer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_read_with_its_place_and_message() {
        let log = "INFO ready\n\nthread 'worker' (7) panicked at src/notes.rs:4:9:\nattempt to add with overflow\nnote: run with";
        assert_eq!(
            panic_in(log).unwrap(),
            "panicked at src/notes.rs:4:9: attempt to add with overflow"
        );
        assert_eq!(panic_in("INFO ready"), None);
    }
}
