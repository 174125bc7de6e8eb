//! Trials in which what came before matters: states, repeats and replays.

use adversarial_model::operation::Action;
use adversarial_model::oracle::Oracle;

use super::context::Call;
use super::script::{Proof, Script, Watch};
use super::served::Served;
use super::unplanned::Unplanned;
use crate::format::{Caller, Check, Field, Pick, Term, Valid, account};
use crate::live::account_key;

/// How many copies of a request are sent at once.
const COPIES: u8 = 4;

/// How often a run sends such copies before a race counts as not there.
const ROUNDS: usize = 5;

/// A valid request that was sent once, with the reads around it.
struct First {
    call: Call,
    step: String,
    /// The read before it, and the one after it, which showed its effect.
    reads: Option<(String, Watch)>,
}

impl Script<'_> {
    /// Acts on an object in a state which the operation does not allow.
    pub fn wrong_state(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let (subject, owner) = (
            self.served.subject.ok_or(Unplanned::NoObject)?,
            self.owner(),
        );
        let valid = self.valid(owner, None);
        if let Some((_, Pick::InState(allowed))) = subject.object() {
            let unfit = Term::Object {
                owner: owner.into(),
                pick: Pick::NotInState(allowed.clone()),
            };
            self.control(&valid);
            return Ok(self.expect(&valid.with(subject, unfit), Some(subject), oracle));
        }
        // With no fixture to give such an object, an action that needs the same state ends it.
        let ends_the_state = |other: &&Served| {
            let is_action =
                other.writes() && !other.does(Action::Update) && !other.does(Action::Delete);
            is_action
                && other.operation.states == self.served.operation.states
                && !other.endpoint.fields.iter().any(Field::is_in_body)
        };
        let actions = self
            .interface
            .taking(subject.kind().unwrap_or_default())
            .filter(ends_the_state);
        let action = actions
            .min_by_key(|action| action.name != self.served.name)
            .ok_or(Unplanned::Situational)?;
        self.control(&valid);
        self.require("ends-state", &Call::new(action, owner), Check::Control);
        let watch = self.watch(owner, &valid, Some(subject));
        Ok(self.expect_watched(&valid, watch, oracle))
    }

    /// Sends the same request twice in a row.
    pub fn twice(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let oracle = self.unless_unseen(oracle);
        let first = self.first(oracle)?;
        Ok(self.second(&first.call.clone(), first, oracle))
    }

    /// Sends another request under the same key.
    pub fn changed(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let key = self.served.key.ok_or(Unplanned::Situational)?;
        let fields = self
            .served
            .endpoint
            .fields
            .iter()
            .filter(|field| field.required);
        let can_differ = |field: &&Field| match &field.valid {
            Valid::OneOf(samples) => samples.len() > 1,
            valid => matches!(valid, Valid::Text(_)),
        };
        let mut content = fields
            .flat_map(Field::with_inner)
            .filter(|field| field.required && *field != key);
        let field = content.find(|field| field.is_in_body() && can_differ(field));
        let other = self
            .valid(self.owner(), None)
            .with(field.ok_or(Unplanned::NothingToChange)?, Term::Other);
        self.control(&other);
        let first = self.first(oracle)?;
        Ok(self.second(&other, first, oracle))
    }

    /// Sends the request again once what it made is deleted.
    pub fn after_deletion(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let mut first = self.first(oracle)?;
        let delete = match (
            self.interface.deleter_below(self.served),
            self.served.subject,
        ) {
            (None, Some(subject)) if self.served.key.is_none() => self.deletion_of(subject),
            (deleter, _) => self.deletion(deleter, Term::Created(first.step.clone())),
        };
        self.require("deletes-first", &delete?, Check::Control);
        first.reads = (first.reads).map(|(before, after)| {
            (
                before,
                self.watch_by("reads-after-delete", after.read, Check::Survive),
            )
        });
        Ok(self.second(&first.call.clone(), first, oracle))
    }

    /// The other actor sends the key that the owner has used.
    pub fn other_caller(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        self.served.key.ok_or(Unplanned::Situational)?;
        let stranger = self.second_user()?;
        let mut first = self.first(oracle)?;
        let theirs = self.valid(stranger, None);
        if self.served.endpoint.path_objects().next().is_some() {
            let mut stolen = first.call.clone().by(Caller::Actor(stranger.into()));
            for field in self
                .served
                .endpoint
                .all_fields()
                .filter(|field| field.required)
            {
                if let Some((_, pick)) = field.object() {
                    let (owner, pick) = (self.owner().to_owned(), pick.clone());
                    stolen = stolen.with(field, Term::Object { owner, pick });
                }
            }
            self.probe(
                "stolen",
                &stolen,
                Check::OtherAnswer {
                    first: first.step.clone(),
                },
            );
        }
        let watch = self.watch(stranger, &theirs, None);
        first.reads = first.reads.map(|(before, _)| before).zip(watch);
        Ok(self.second(&theirs, first, oracle))
    }

    /// Sends copies of the request at once, and compares their effect with that of one.
    pub fn at_once(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let First { call, reads, .. } = self.first(self.unless_unseen(oracle))?;
        let copies = Call {
            copies: Some(COPIES),
            ..call.clone()
        };
        let check = match oracle {
            Oracle::Reject => Some(Check::Single),
            _ if needs_reads(oracle) => Some(Check::Overlap {
                repeat: self.require("repeat", &call, Check::Survive),
            }),
            _ => None,
        };
        let mut proof = Proof::Survives;
        for _ in 0..self.rounds() {
            self.fresh = true;
            let Some(check) = check.clone() else {
                proof = self.expect_watched(&copies, None, oracle);
                continue;
            };
            let watch = self.watch(self.owner(), &call, None);
            let write = self.probe("", &copies, check);
            if let Some(((before, after), watch)) = reads.clone().zip(watch) {
                let (since, single) = (watch.before, [before, after.before]);
                self.probe(
                    "after",
                    &watch.read,
                    Check::AsOnce {
                        since,
                        write,
                        single,
                    },
                );
                proof = Proof::Decides;
            } else if oracle == Oracle::Reject {
                proof = Proof::Decides;
            }
        }
        Ok(proof)
    }

    /// A request that hashes a password is slow, and so a wide target that shows its race at once.
    fn rounds(&self) -> usize {
        let mut fields = self.served.endpoint.sent_fields().into_iter();
        match self.plan.is_shared() {
            true if fields.any(|field| account_key(field.name()) == Some(account::PASSWORD)) => 2,
            true => ROUNDS,
            false => 1,
        }
    }

    /// Where no read shows an effect, a run still looks for crashes.
    fn unless_unseen(&self, oracle: Oracle) -> Oracle {
        let is_unseen = needs_reads(oracle) && self.interface.witness(self.served, None).is_none();
        if is_unseen && self.served.endpoint.behaviour.is_some() {
            Oracle::Survive
        } else {
            oracle
        }
    }

    /// Sends the valid request. A read that does not show its effect could not show a second one.
    fn first(&mut self, oracle: Oracle) -> Result<First, Unplanned> {
        let call = self.valid(self.owner(), None);
        let is_watched = needs_reads(oracle) || oracle == Oracle::Reject;
        let watch = is_watched
            .then(|| self.watch(self.owner(), &call, None))
            .flatten();
        if watch.is_none() && needs_reads(oracle) {
            return Err(Unplanned::NoWitness);
        }
        let step = self.require("first", &call, Check::Control);
        let reads = watch.map(|Watch { read, before }| {
            let shows_it = Check::Reflects {
                since: before.clone(),
                write: step.clone(),
            };
            let check = if needs_reads(oracle) {
                shows_it
            } else {
                Check::Survive
            };
            (
                before,
                Watch {
                    before: self.require("reads-after-first", &read, check),
                    read,
                },
            )
        });
        Ok(First { call, step, reads })
    }

    fn second(&mut self, call: &Call, first: First, oracle: Oracle) -> Proof {
        let watch = first.reads.map(|(_, after)| after);
        let Watch {
            read,
            before: since,
        } = match watch {
            Some(watch) if needs_reads(oracle) => watch,
            watch => return self.expect_watched(call, watch, oracle),
        };
        let answer = match oracle {
            Oracle::SameAnswer => Check::SameAnswer { first: first.step },
            _ => Check::Survive,
        };
        let write = self.probe("", call, answer);
        let effect = match oracle {
            Oracle::FreshAnswer => Check::TakesEffect { since, write },
            _ => Check::Settled { since },
        };
        self.probe("after", &read, effect);
        Proof::Decides
    }
}

/// Whether the oracle is about the effect of a request, which its answer does not show.
fn needs_reads(oracle: Oracle) -> bool {
    matches!(
        oracle,
        Oracle::Once | Oracle::SameAnswer | Oracle::FreshAnswer | Oracle::Preserve
    )
}
