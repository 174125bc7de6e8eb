//! Writes the steps of one trial, sharing those that other trials already have.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::interface::{Interface, Served};
use crate::{Branch, Caller, Check, Field, Policy, Step, Term, When};
use adversarial_model::operation::{Step as Way, holds};
use adversarial_model::oracle::Oracle;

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

/// A request, before it has a place in a trial.
#[derive(Clone)]
pub struct Call {
    pub actor: Caller,
    pub operation: String,
    pub set: BTreeMap<String, Term>,
    pub copies: Option<u8>,
}

impl Call {
    /// The valid request on the objects of `owner`.
    pub fn new(served: &Served<'_>, owner: &str) -> Self {
        let (actor, operation) = (served.caller(owner), served.name.to_owned());
        Self {
            actor,
            operation,
            set: BTreeMap::new(),
            copies: None,
        }
    }

    pub fn with(mut self, field: &Field, term: Term) -> Self {
        self.set.insert(field.param.clone(), term);
        self
    }

    pub fn by(self, actor: Caller) -> Self {
        Self { actor, ..self }
    }

    /// Its id as a control, under which trials share it.
    pub fn control_id(&self) -> String {
        let params = String::from_iter(self.set.keys().map(|param| format!("+{param}")));
        format!("{}/{}-control{params}", self.operation, self.actor)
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
    pub interface: &'a Interface<'a>,
    pub policy: &'a Policy,
    pub served: &'a Served<'a>,
    pub case: String,
    pub steps: &'a mut Steps,
    /// The indices of the trial's steps.
    pub order: Vec<usize>,
    /// The condition of the next step.
    pub gate: Option<When>,
    /// Whether the next step starts on a new fixture.
    pub fresh: bool,
    /// The request of the latest control.
    pub valid: Option<Call>,
}

impl<'a> Script<'a> {
    /// The actor who makes the valid request.
    pub fn owner(&self) -> &'a str {
        &self.policy.actors[0]
    }

    /// The other actor.
    pub fn stranger(&self) -> &'a str {
        &self.policy.actors[1]
    }

    /// The valid request of `owner`, with `field` in it even where that is optional.
    pub fn valid(&self, owner: &str, field: Option<&Field>) -> Call {
        let call = Call::new(self.served, owner);
        let may_be_left_out = |field: &&Field| {
            let mut around = self.served.endpoint.lineage(&field.param).into_iter();
            let is_variant = |way: &Way| matches!(way, Way::Variant { .. });
            around.any(|outer| !outer.required || outer.way.iter().any(is_variant))
        };
        match field.filter(may_be_left_out) {
            Some(field) => call.with(field, Term::Valid),
            None => call,
        }
    }

    /// Requires a valid request to succeed. What it wrote is gone by the next step.
    pub fn control(&mut self, call: &Call) -> String {
        let id = self.add(call.control_id(), call, Check::Control, None);
        self.valid = Some(call.clone());
        self.start_over();
        id
    }

    /// After a refused write, requires that the valid one succeeds on the very same fixture.
    ///
    /// Were the fixture not really new, the refusal could be of what the control left behind.
    pub fn control_again(&mut self, label: &str, mut call: Call) -> Option<String> {
        if !self.served.writes() {
            return None;
        }
        // A service may keep a refusal under its key.
        if let Some(key) = self.key() {
            call = call.with(key, Term::Other);
        }
        Some(self.add(
            format!("{}/{label}", self.case),
            &call,
            Check::Control,
            None,
        ))
    }

    /// The field by which repeats are recognised.
    pub fn key(&self) -> Option<&'a Field> {
        let key = self
            .served
            .operation
            .params
            .iter()
            .find(|it| holds(&it.idempotency_key))?;
        self.served.endpoint.field(&key.name)
    }

    /// Makes the next step start on a new fixture, if the operation can have changed this one.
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
        let Call {
            actor,
            operation,
            set,
            copies,
        } = call.clone();
        let (fresh, when) = (std::mem::take(&mut self.fresh), self.gate.take());
        let step = Step {
            id,
            actor,
            operation,
            set,
            copies,
            fresh,
            oracle,
            case,
            when,
        };
        let index = self.steps.share(step);
        self.order.push(index);
        let id = self.steps.all[index].id.clone();
        self.branch(&id, Branch::Pass);
        id
    }

    /// Makes the next step depend on how another went.
    pub fn branch(&mut self, step: &str, outcome: Branch) {
        self.gate = Some(When {
            step: step.to_owned(),
            outcome,
        });
    }

    /// The request with which `owner` sees what `write` does to their objects, if there is one.
    pub fn read_back(&self, owner: &str, write: &Call, focus: Option<&Field>) -> Option<Call> {
        let witness = self.interface.witness(self.served, focus)?;
        let mut read = Call::new(witness, owner);

        for field in witness.endpoint.path_objects() {
            let same_kind = |it: &&Field| it.kind() == field.kind();
            let Some(target) = focus
                .into_iter()
                .chain(self.served.endpoint.all_fields())
                .find(same_kind)
            else {
                continue;
            };
            let pick = match write.set.get(&target.param) {
                Some(Term::Object { pick, .. }) if focus == Some(target) => Some(pick),
                _ => target.object().map(|(_, pick)| pick),
            };
            if let Some(pick) = pick.filter(|&pick| field.object().is_some_and(|it| it.1 != pick)) {
                read = read.with(
                    field,
                    Term::Object {
                        owner: owner.into(),
                        pick: pick.clone(),
                    },
                );
            }
        }
        Some(read)
    }

    /// Makes that request now.
    pub fn watch(&mut self, owner: &str, write: &Call, focus: Option<&Field>) -> Option<Watch> {
        let read = self.read_back(owner, write, focus)?;
        let before = self.require(&format!("{owner}-reads-before"), &read, Check::Control);
        Some(Watch { read, before })
    }

    /// Makes a read again, whatever it now answers.
    pub fn watch_again(&mut self, label: &str, read: Call) -> Watch {
        Watch {
            before: self.require(label, &read, Check::Survive),
            read,
        }
    }

    /// Requires that the watched objects are as they were.
    pub fn unchanged(&mut self, label: &str, watch: Option<Watch>) {
        if let Some(Watch { read, before }) = watch {
            self.probe(label, &read, Check::Unchanged { since: before });
        }
    }

    /// Tests one request of the owner's by the oracle of its case.
    pub fn expect(&mut self, call: &Call, focus: Option<&Field>, oracle: Oracle) -> Proof {
        let may_be_refused = !matches!(oracle, Oracle::Accept | Oracle::Clamp);
        let watch = may_be_refused
            .then(|| self.watch(self.owner(), call, focus))
            .flatten();
        let proof = self.expect_watched(call, watch, oracle);
        if let Some(valid) = self
            .valid
            .take()
            .filter(|_| may_be_refused && proof == Proof::Decides)
        {
            self.control_again("control", valid);
        }
        proof
    }

    /// The same, where the objects have been read already.
    pub fn expect_watched(&mut self, call: &Call, watch: Option<Watch>, oracle: Oracle) -> Proof {
        let (check, proof) = match oracle {
            Oracle::Accept => (Check::Accept, Proof::Decides),
            // With fewer objects than the limit, an answer that ignores it looks clamped too.
            Oracle::Clamp => (Check::Accept, Proof::Survives),
            Oracle::Reject | Oracle::NotFound => (Check::Reject, Proof::Decides),
            Oracle::Deny | Oracle::Conceal => (Check::Deny { like: None }, Proof::Decides),
            _ => (Check::Survive, Proof::Survives),
        };
        let probe = self.probe("", call, check);
        self.branch(&probe, Branch::Refused);
        self.unchanged("after", watch);
        proof
    }
}
