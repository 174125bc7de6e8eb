//! Takes a plan's trials through the service: side by side where they cannot disturb each other.

use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use adversarial_exchange::Response;
use adversarial_plan::{
    Caller, Check, Fault, Outcome, Plan, Roster, Step, Term, Trial, TrialRecord, Worker,
};
use rustc_hash::FxHashMap;

use crate::supervisor::{Supervisor, was_throttled};
use crate::symptom::{Repeated, is_error};

/// After this many requests, the lists of all users or objects take longer to read than a new start.
const MOST_BEFORE_A_RESTART: usize = 2000;

/// How often a race that has failed before is tried, before it counts as fixed.
const MOST_RACES: usize = 20;

/// How often one is tried whose copies meet a check. It may let them past in only every other trial.
const RACES_PAST_A_CHECK: usize = 8;

/// How long those tries may take. A slow request is a wide target, which shows its race at once.
const TIME_FOR_RACES: Duration = Duration::from_secs(3);

/// Runs these trials, and gives the record of each that ran to its end. `has_failed` says which
/// failed in an earlier run, and `on_done` hears of each.
///
/// Each way of going wrong is tried again with nothing else running.
pub fn run_trials(
    plan: &Plan,
    trials: &[&Trial],
    workers: &mut [Worker<'_>],
    roster: &Roster,
    supervisor: &Supervisor,
    has_failed: &(dyn Fn(&Trial) -> bool + Sync),
    on_done: &(dyn Fn() + Sync),
) -> Vec<TrialRecord> {
    let runner = Runner {
        plan,
        supervisor,
        has_failed,
        on_done,
    };
    let is_bulky = |trial: &&Trial| plan.steps_of(trial).iter().any(|(step, _)| step.is_bulky());
    // What is huge goes last, since a list that holds it is slow to read, or too long.
    let (bulky, plain): (Vec<_>, Vec<_>) = trials.iter().copied().partition(is_bulky);
    let (mut records, mut sent_before) = (Vec::new(), 0);
    let mut repeated = Repeated::default();
    for trials in [plain, bulky] {
        let (alone, together): (Vec<_>, Vec<_>) = trials
            .into_iter()
            .partition(|trial| needs_quiet(plan, trial, roster));
        for (trials, count) in [(together, workers.len()), (alone, 1)] {
            if !trials.is_empty() && supervisor.requests() > sent_before + MOST_BEFORE_A_RESTART {
                workers[0].service.discard();
                sent_before = supervisor.requests();
            }
            // Which trials this worker's users have been through was a matter of timing.
            if !records.is_empty() {
                workers[0].forget_users();
            }
            for (trial, mut record) in runner.side_by_side(&trials, &mut workers[..count]) {
                if repeated.covers(&record) {
                    // The lines around its error are mostly those of other trials.
                    record.log = Vec::from_iter(record.log.into_iter().find(|line| is_error(line)));
                    records.push(record);
                    continue;
                }
                let settled = runner.settle(trial, record, &mut workers[0], count > 1);
                records.extend(settled.inspect(|record| repeated.note(record)));
            }
        }
    }
    let order = FxHashMap::from_iter(trials.iter().map(|trial| &trial.case).zip(0..));
    records.sort_by_key(|record| order[&record.case]);
    records
}

/// Whether the trial uses a user of whom there is only one, races, or compares what others write.
fn needs_quiet(plan: &Plan, trial: &Trial, roster: &Roster) -> bool {
    plan.steps_of(trial).into_iter().any(|(step, check)| {
        let endpoint = &plan.operations[&step.operation];
        let compares = !check.references().is_empty() || matches!(check, Check::OwnList { .. });
        let is_common = endpoint.is_safe()
            && endpoint.subject().is_none()
            && !endpoint.is(|known| known.is_personal);
        let makers = endpoint.all_fields().filter_map(|field| {
            plan.learned
                .as_ref()?
                .objects
                .get(field.kind()?)?
                .binding
                .as_ref()
        });
        let mut callers =
            makers.filter_map(|binding| plan.operations.get(binding.maker())?.special_caller());
        step.copies.is_some()
            || compares && is_common
            || users_of(plan, step).any(|name| roster.shares(name))
            || callers.next().is_some()
    })
}

fn users_of<'a>(plan: &'a Plan, step: &'a Step) -> impl Iterator<Item = &'a str> {
    let victims = step.set.values().filter_map(|term| match term {
        Term::Object { owner, .. } => Some(&**owner),
        _ => None,
    });
    victims.chain([plan.account_of(step), plan.owner_of(&Caller::Anonymous)])
}

struct Runner<'a> {
    plan: &'a Plan,
    supervisor: &'a Supervisor,
    has_failed: &'a (dyn Fn(&Trial) -> bool + Sync),
    on_done: &'a (dyn Fn() + Sync),
}

impl Runner<'_> {
    /// One worker takes all the trials of an operation, so that they can share its objects.
    fn side_by_side<'t>(
        &self,
        trials: &[&'t Trial],
        workers: &mut [Worker<'_>],
    ) -> Vec<(&'t Trial, TrialRecord)> {
        let mut first_seen = FxHashMap::default();
        let mut trials = trials.to_vec();
        for trial in &trials {
            let next = first_seen.len();
            first_seen.entry(trial.operation()).or_insert(next);
        }
        // Those that decide need objects as they were made, and the others take what they leave.
        trials.sort_by_key(|trial| (first_seen[trial.operation()], !trial.decides));
        let queue = Mutex::new(
            trials
                .chunk_by(|one, other| one.operation() == other.operation())
                .enumerate(),
        );
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let has_company = workers.len() > 1;
        let work = |worker: &mut Worker<'_>| {
            worker.has_company = has_company;
            let done = Vec::from_iter(
                std::iter::from_fn(next)
                    .map(|(place, trials)| (place, self.one_operation(trials, worker))),
            );
            worker.has_company = false;
            done
        };
        let mut done: Vec<_> = thread::scope(|scope| {
            let threads = Vec::from_iter(
                workers
                    .iter_mut()
                    .map(|worker| scope.spawn(|| work(worker))),
            );
            threads
                .into_iter()
                .flat_map(|thread| {
                    thread
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        });
        done.sort_by_key(|(place, _)| *place);
        done.into_iter().flat_map(|(_, records)| records).collect()
    }

    fn one_operation<'t>(
        &self,
        trials: &[&'t Trial],
        worker: &mut Worker<'_>,
    ) -> Vec<(&'t Trial, TrialRecord)> {
        let (mut records, mut may_recover) = (Vec::new(), self.plan.is_shared());
        let is_stuck = |record: &Option<_>| {
            record
                .as_ref()
                .is_some_and(|record| self.lacked_basics(record))
        };
        for &trial in trials {
            let mut record = self.once(trial, worker);
            // An earlier trial may have spoiled the users or objects in a way that nothing showed.
            if may_recover && is_stuck(&record) {
                worker.forget_users();
                record = self.once(trial, worker);
                // Or the service's own settings.
                if is_stuck(&record) && !worker.has_company {
                    worker.service.discard();
                    record = self.once(trial, worker);
                }
                may_recover = !is_stuck(&record);
            }
            let Some(record) = record else { break };
            records.push((trial, record));
            (self.on_done)();
        }
        records
    }

    /// Whether the trial could not even make the operation's plain, valid request.
    fn lacked_basics(&self, record: &TrialRecord) -> bool {
        let worst = record
            .worst_step()
            .filter(|_| record.outcome == Outcome::Inconclusive);
        let step = worst.and_then(|verdict| self.plan.step(&verdict.step));
        step.is_some_and(|step| {
            let is_answered = record
                .exchanges_of(&step.id)
                .any(|sent| sent.response.is_some());
            let is_plain = step.oracle == Check::Control
                && step.set.is_empty()
                && record.case.starts_with(&step.operation);
            is_plain || !is_answered && step.set.is_empty()
        })
    }

    /// A write that crashed, or that broke a read, may have stored what breaks every later read.
    fn may_have_spoiled_users(&self, trial: &Trial, record: &TrialRecord) -> bool {
        let worst = record
            .worst_step()
            .filter(|_| record.outcome == Outcome::Fail);
        let is_in_read = |step| {
            self.plan
                .step(step)
                .is_some_and(|step| step.operation != trial.operation())
        };
        !self.plan.operations[trial.operation()].is_safe()
            && worst.is_some_and(|worst| match worst.fault {
                Some(Fault::Crash) => true,
                Some(Fault::ServerError) => is_in_read(&worst.step),
                _ => false,
            })
    }

    fn races(&self, trial: &Trial) -> bool {
        self.plan
            .steps_of(trial)
            .iter()
            .any(|(step, _)| step.copies.is_some())
    }

    /// Whether copies were refused, of which no second one may succeed.
    fn met_a_check(&self, trial: &Trial, record: &TrialRecord) -> bool {
        let steps = self.plan.steps_of(trial).into_iter();
        steps
            .filter(|(_, check)| matches!(check, Check::Single | Check::Overlap { .. }))
            .flat_map(|(step, _)| record.exchanges_of(&step.id))
            .any(|sent| sent.response.as_ref().is_some_and(|it| it.status >= 400))
    }

    fn once(&self, trial: &Trial, worker: &mut Worker<'_>) -> Option<TrialRecord> {
        let mut record = worker.run(self.plan, trial);
        if was_throttled(&record) && self.supervisor.may_restart() {
            record = worker.run(self.plan, trial);
        }
        if self.may_have_spoiled_users(trial, &record) {
            worker.forget_users();
        }
        self.supervisor.stopped().is_none().then_some(record)
    }

    /// The record that stands. `had_company` is whether other trials ran beside the first.
    fn settle(
        &self,
        trial: &Trial,
        first: TrialRecord,
        worker: &mut Worker<'_>,
        had_company: bool,
    ) -> Option<TrialRecord> {
        let (tries, time) = match self.races(trial) {
            true if (self.has_failed)(trial) => (MOST_RACES, Duration::MAX),
            true if self.met_a_check(trial, &first) => (RACES_PAST_A_CHECK, TIME_FOR_RACES),
            _ => (1, Duration::ZERO),
        };
        if first.outcome != Outcome::Fail && tries > 1 {
            let start = Instant::now();
            let again = (1..tries)
                .take_while(|_| start.elapsed() < time)
                .map(|_| self.once(trial, worker));
            let mut ends = again.filter(|again| {
                again
                    .as_ref()
                    .is_none_or(|again| again.outcome == Outcome::Fail)
            });
            return ends.next().unwrap_or(Some(first));
        }
        let may_be_disturbed = |record: &TrialRecord| {
            let step = record
                .worst_step()
                .and_then(|verdict| self.plan.step(&verdict.step));
            step.is_some_and(|step| {
                !step.oracle.references().is_empty()
                    || record
                        .exchanges_of(&step.id)
                        .all(|sent| sent.response.as_ref().is_none_or(Response::is_server_error))
            })
        };
        let is_doubtful = match first.outcome {
            // A race that was lost once is there, however often it is won.
            Outcome::Fail => !self.races(trial),
            Outcome::Inconclusive | Outcome::Question => {
                had_company && (may_be_disturbed(&first) || self.lacked_basics(&first))
            }
            _ => false,
        };
        if !is_doubtful {
            return Some(first);
        }
        // With its own objects, so that the record shows every request that it takes.
        worker.focus_on(trial.operation());
        worker.forget_objects();
        if self.lacked_basics(&first) {
            worker.forget_users();
        }
        let mut again = self.once(trial, worker);
        if first.outcome == Outcome::Fail
            && again
                .as_ref()
                .is_some_and(|again| again.outcome == Outcome::Inconclusive)
        {
            // The fault itself may have left the service unable to start the trial.
            worker.service.discard();
            again = self.once(trial, worker);
        }
        // One pass does not outweigh a failure that may come and go.
        if first.outcome == Outcome::Fail
            && again
                .as_ref()
                .is_some_and(|again| again.outcome != Outcome::Fail)
        {
            worker.forget_objects();
            again = self.once(trial, worker);
        }
        // A run that ends here must not lose what it saw alone.
        again.or(Some(first).filter(|_| !had_company))
    }
}
