//! Counts a run's requests, and ends the run when it must not go on.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use adversarial_exchange::{Request, Response};
use adversarial_plan::{Halt, KillSwitch, Outcome, Service, Setup, TrialRecord};

/// After this many answers of 429 in a row, nothing more can be learned.
const MOST_THROTTLED: usize = 30;

/// How often the service is started again so that it forgets a rate limit.
const MOST_RESTARTS: usize = 50;

/// Watches over every request of one run.
pub struct Supervisor {
    kill_switch: KillSwitch,
    minutes: f64,
    started: Instant,
    requests: AtomicUsize,
    throttled: AtomicUsize,
    throttled_in_a_row: AtomicUsize,
    stopped: OnceLock<String>,
}

impl Supervisor {
    /// For a run that starts now, and may take this many minutes.
    pub fn new(kill_switch: KillSwitch, minutes: f64) -> Self {
        Self {
            kill_switch,
            minutes,
            started: Instant::now(),
            requests: AtomicUsize::new(0),
            throttled: AtomicUsize::new(0),
            throttled_in_a_row: AtomicUsize::new(0),
            stopped: OnceLock::new(),
        }
    }

    /// The service, with each of its requests watched.
    pub fn watch<'a>(&'a self, service: impl Service + Send + 'a) -> impl Service + Send + 'a {
        Watched {
            service,
            supervisor: self,
        }
    }

    /// Lets no further request be sent. The first reason stands.
    pub fn stop(&self, reason: impl Into<String>) {
        self.stopped.get_or_init(|| reason.into());
    }

    /// Why the run has ended early, if it has.
    pub fn stopped(&self) -> Option<&str> {
        self.stopped.get().map(String::as_str)
    }

    /// How many requests were sent.
    pub fn requests(&self) -> usize {
        self.requests.load(Relaxed)
    }

    /// A run in which many requests were turned away has not seen the service.
    pub fn finish(&self, trials: &[TrialRecord]) {
        let throttled = self.throttled.load(Relaxed);
        let lost = trials.iter().filter(|trial| was_throttled(trial)).count();
        if lost * 20 > trials.len() || !self.may_restart() && throttled * 20 > self.requests() {
            self.stop(throttling(&format!(
                "{throttled} of {} requests",
                self.requests()
            )));
        }
    }

    /// Whether an answer of 429 still leads to a restart, after which its request may get through.
    pub fn may_restart(&self) -> bool {
        self.throttled.load(Relaxed) <= MOST_RESTARTS
    }

    fn check(&self) -> Result<(), Halt> {
        if let Err(halt) = self.kill_switch.check() {
            self.stop(halt.to_string());
        }
        if self.started.elapsed().as_secs_f64() > 60.0 * self.minutes {
            self.stop(format!("it took more than `max_minutes`, {}", self.minutes));
        }
        self.stopped()
            .map_or(Ok(()), |reason| Err(Halt::Stop(reason.to_owned())))
    }
}

/// Whether an answer of 429 kept a trial from its verdict.
pub(crate) fn was_throttled(record: &TrialRecord) -> bool {
    let mut answers = record
        .exchanges()
        .filter_map(|(_, sent)| sent.response.as_ref());
    record.outcome == Outcome::Inconclusive && answers.any(|answer| answer.status == 429)
}

fn throttling(how_many: &str) -> String {
    format!("the service answered 429 to {how_many}: raise its rate limit in its settings")
}

struct Watched<'a, S> {
    service: S,
    supervisor: &'a Supervisor,
}

impl<S: Service> Service for Watched<'_, S> {
    fn reset(&mut self, may_stay: bool) -> Result<Setup, Halt> {
        self.supervisor.check()?;
        self.service
            .reset(may_stay)
            .inspect_err(|halt| self.supervisor.stop(halt.to_string()))
    }

    fn send(&mut self, requests: &[Request]) -> Result<Vec<Response>, Halt> {
        let supervisor = self.supervisor;
        supervisor.check()?;
        supervisor.requests.fetch_add(requests.len(), Relaxed);
        let answers = self.service.send(requests);
        // What a run that is ending did to its service is no finding.
        supervisor.check()?;
        if answers.iter().flatten().all(|answer| answer.status != 429) {
            supervisor.throttled_in_a_row.store(0, Relaxed);
            return answers;
        }
        supervisor.throttled.fetch_add(1, Relaxed);
        // Most limiters count in memory, and many cannot be turned off.
        if supervisor.may_restart() {
            self.service.discard();
        }
        if supervisor.throttled_in_a_row.fetch_add(1, Relaxed) + 1 == MOST_THROTTLED {
            supervisor.stop(throttling(&format!("{MOST_THROTTLED} requests in a row")));
        }
        answers
    }

    fn generation(&self) -> u64 {
        self.service.generation()
    }

    fn discard(&mut self) {
        self.service.discard();
    }

    fn log(&mut self) -> String {
        self.service.log()
    }

    fn called_out(&mut self) -> bool {
        self.service.called_out()
    }
}
