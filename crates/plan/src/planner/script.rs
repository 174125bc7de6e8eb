//! Writes the steps of one trial, sharing those that other trials already have.

use std::collections::BTreeSet;
use std::ops::Deref;

use adversarial_core::case::Severity;
use adversarial_model::oracle::Oracle;
use rustc_hash::FxHashMap;

use super::context::{Call, Context};
use crate::format::{Branch, Check, Fault, Field, Step, Term, When};

/// The distinct steps of every trial so far.
#[derive(Default)]
pub struct Steps {
    pub all: Vec<Step>,
    by_id: FxHashMap<String, usize>,
}

impl Steps {
    /// The index of this step. One that differs from another of its id gets a number.
    fn share(&mut self, mut step: Step) -> usize {
        let name = step.id.clone();
        for serial in 2.. {
            let Some(&index) = self.by_id.get(&step.id) else {
                break;
            };
            let known = &mut self.all[index];
            // To other trials a step is only a control, so a control can take on a case.
            let is_plain = |step: &Step| step.case.is_none() && step.oracle == Check::Control;
            let (case, oracle) = (known.case.clone(), known.oracle.clone());
            let same_request = *known
                == Step {
                    case,
                    oracle,
                    ..step.clone()
                };
            if *known == step || same_request && is_plain(&step) && known.case.is_some() {
                return index;
            } else if same_request && is_plain(known) && step.case.is_some() {
                *known = step;
                return index;
            }
            step.id = format!("{name}#{serial}");
        }
        self.by_id.insert(step.id.clone(), self.all.len());
        self.all.push(step);
        self.all.len() - 1
    }
}

/// A read that was made before a write, and can be made again.
#[derive(Clone)]
pub struct Watch {
    pub read: Call,
    pub before: String,
}

/// Whether passing a trial shows that the operation is right.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    Decides,
    Survives,
}

/// A trial in the making. Each step is sent only if the one before it passed.
pub struct Script<'a> {
    pub context: Context<'a>,
    pub case: String,
    pub severity: Severity,
    /// Whether the user has said what is right.
    pub is_declared: bool,
    /// The faults that are only questions.
    pub asks: BTreeSet<Fault>,
    /// Whether its object is open to every user.
    pub is_public: bool,
    /// Whether an earlier trial's control will do.
    pub may_reuse: bool,
    /// Whether the type rules the input out, so that a refusal comes before any handler.
    pub is_unparsable: bool,
    /// Whether a request that is accepted must change nothing either, since it is a stranger's.
    pub minds_tampering: bool,
    pub steps: &'a mut Steps,
    /// The indices of the trial's steps.
    pub order: Vec<usize>,
    /// The condition of the next step.
    pub gate: Option<When>,
    /// Whether the next step starts over.
    pub fresh: bool,
    /// The request of the latest control.
    control: Option<Call>,
}

impl<'a> Deref for Script<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}

impl<'a> Script<'a> {
    pub fn new(
        context: Context<'a>,
        case: String,
        severity: Severity,
        steps: &'a mut Steps,
    ) -> Self {
        Self {
            context,
            case,
            severity,
            is_declared: false,
            asks: BTreeSet::new(),
            is_public: false,
            may_reuse: false,
            is_unparsable: false,
            minds_tampering: false,
            steps,
            order: Vec::new(),
            gate: None,
            fresh: false,
            control: None,
        }
    }

    /// Requires a valid request to succeed. What it wrote is gone by the next step.
    pub fn control(&mut self, call: &Call) -> String {
        let step = Step {
            reusable: self.may_reuse,
            ..self.step(call.control_id(), call, Check::Control, None)
        };
        let id = self.push(step);
        self.control = Some(call.clone());
        self.start_over();
        id
    }

    /// After a refused write, requires that the valid one succeeds on the very same objects.
    ///
    /// Otherwise the refusal could be of what an earlier request left behind.
    pub fn control_again(&mut self, label: &str, mut call: Call) -> Option<String> {
        // A way in leaves nothing behind for the next caller, and hashing a password is slow.
        let is_entrance = self.served.endpoint.is(|known| known.is_entrance);
        if !self.served.writes() || self.may_reuse && is_entrance && self.severity < Severity::High
        {
            return None;
        }
        // A service may keep a refusal under its key.
        if let Some(key) = self.served.key {
            call = call.with(key, Term::Other);
        }
        Some(self.add(
            format!("{}/{label}", self.case),
            &call,
            Check::Control,
            None,
        ))
    }

    /// Makes the next step start over, if the operation can have changed anything.
    pub fn start_over(&mut self) {
        self.fresh = self.served.writes();
    }

    /// Adds a step that the case needs, but that is not its test.
    pub fn require(&mut self, label: &str, call: &Call, check: Check) -> String {
        self.add(format!("{}/{label}", self.served.name), call, check, None)
    }

    /// Adds a step that tests the case.
    pub fn probe(&mut self, label: &str, call: &Call, check: Check) -> String {
        let id = if label.is_empty() {
            self.case.clone()
        } else {
            format!("{}/{label}", self.case)
        };
        self.add(id, call, check, Some(self.case.clone()))
    }

    pub fn add(&mut self, id: String, call: &Call, oracle: Check, case: Option<String>) -> String {
        let step = self.step(id, call, oracle, case);
        self.push(step)
    }

    fn step(&mut self, id: String, call: &Call, oracle: Check, case: Option<String>) -> Step {
        let Call {
            actor,
            operation,
            at,
            set,
            copies,
        } = call.clone();
        let (fresh, when) = (std::mem::take(&mut self.fresh), self.gate.take());
        Step {
            id,
            actor,
            operation,
            at,
            set,
            copies,
            fresh,
            reusable: false,
            oracle,
            case,
            when,
        }
    }

    fn push(&mut self, step: Step) -> String {
        let index = self.steps.share(step);
        self.order.push(index);
        let id = self.last_step();
        self.branch(&id, Branch::Pass);
        id
    }

    /// The id of the step that was added last.
    pub fn last_step(&self) -> String {
        let last = self
            .order
            .last()
            .map(|&index| self.steps.all[index].id.clone());
        last.unwrap_or_default()
    }

    /// Makes the next step depend on how another went.
    pub fn branch(&mut self, step: &str, outcome: Branch) {
        self.gate = Some(When {
            step: step.to_owned(),
            outcome,
        });
    }

    /// Makes the read with which `owner` will see what `write` does, if there is one.
    pub fn watch(&mut self, owner: &str, write: &Call, focus: Option<&Field>) -> Option<Watch> {
        let read = self.read_back(owner, write, focus)?;
        Some(self.watch_by(&format!("{owner}-reads-before"), read, Check::Control))
    }

    /// Makes a read, so that it can be made again.
    pub fn watch_by(&mut self, label: &str, read: Call, check: Check) -> Watch {
        Watch {
            before: self.require(label, &read, check),
            read,
        }
    }

    /// Requires that the watched objects are as they were.
    pub fn unchanged(&mut self, label: &str, watch: Option<Watch>) {
        if let Some(Watch { read, before }) = watch {
            self.probe(label, &read, Check::Unchanged { since: before });
        }
    }

    /// Requires that a write changed nothing if it was refused, nor if it was a stranger's.
    pub fn after(&mut self, write: &str, watch: Option<&Watch>) {
        if let Some(Watch { read, before }) = watch.filter(|_| self.minds_tampering) {
            self.branch(write, Branch::Accepted);
            self.probe(
                "after-accepted",
                read,
                Check::Untouched {
                    since: before.clone(),
                },
            );
        }
        self.branch(write, Branch::Refused);
        self.unchanged("after", watch.cloned());
    }

    /// Tests one request of the owner's by the oracle of its case.
    pub fn expect(&mut self, call: &Call, focus: Option<&Field>, oracle: Oracle) -> Proof {
        if self.is_unparsable {
            let (probe, proof) = self.send(call, oracle);
            self.branch(&probe, Branch::TurnedAway);
            if let Some(valid) = self.control.take() {
                self.add(
                    format!("{}/control", self.case),
                    &valid,
                    Check::Control,
                    None,
                );
            }
            return proof;
        }
        let may_be_refused = !matches!(oracle, Oracle::Accept | Oracle::Clamp);
        let is_bulky =
            self.plan.is_shared() && !oracle.is_decisive() && call.set.values().any(Term::is_bulky);
        let read = self
            .read_back(self.owner(), call, focus)
            .filter(|_| !is_bulky);
        let watch = match read.clone().filter(|_| may_be_refused) {
            Some(_) if !self.plan.is_shared() || oracle.is_decisive() => {
                self.watch(self.owner(), call, focus)
            }
            Some(read) if self.severity > Severity::Low => {
                Some(self.watch_by("reads-before", read, Check::Survive))
            }
            _ => None,
        };
        self.minds_tampering &= !self.asks.is_empty() && oracle == Oracle::Deny;
        let (probe, proof) = self.send(call, oracle);
        // An odd value that is stored may break what reads it.
        if let Some(read) = read.filter(|_| self.plan.is_shared() && !oracle.is_decisive()) {
            self.branch(&probe, Branch::Accepted);
            self.probe("read", &read, Check::Survive);
        }
        self.after(&probe, watch.as_ref());
        if let Some(valid) = self
            .control
            .take()
            .filter(|_| may_be_refused && proof == Proof::Decides)
        {
            self.control_again("control", valid);
        }
        proof
    }

    /// The same, where the objects have been read already.
    pub fn expect_watched(&mut self, call: &Call, watch: Option<Watch>, oracle: Oracle) -> Proof {
        let (probe, proof) = self.send(call, oracle);
        if watch.is_some() {
            self.after(&probe, watch.as_ref());
        }
        proof
    }

    fn send(&mut self, call: &Call, oracle: Oracle) -> (String, Proof) {
        let (check, proof) = match oracle {
            Oracle::Accept => (Check::Accept, Proof::Decides),
            // With fewer objects than the limit, an answer that ignores it looks clamped too.
            Oracle::Clamp => (Check::Accept, Proof::Survives),
            Oracle::Reject | Oracle::NotFound => (Check::Reject, Proof::Decides),
            Oracle::Deny | Oracle::Conceal => (Check::Deny { like: None }, Proof::Decides),
            _ => (Check::Survive, Proof::Survives),
        };
        (self.probe("", call, check), proof)
    }
}
