//! Trials of who may reach what: other users' objects.

use adversarial_model::input::Input;
use adversarial_model::operation::{Action, Param, Source};
use adversarial_model::oracle::Oracle;

use super::context::Call;
use super::script::{Proof, Script, Watch};
use super::unplanned::Unplanned;
use crate::format::{Audience, Branch, Check, Fault, Field, Pick, Term};

impl<'a> Script<'a> {
    /// Each actor names the other's object.
    pub fn wrong_tenant(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let target = self.object_field(param)?;
        let is_learned = self.served.endpoint.behaviour.is_some();
        let is_for_others = self.audience(target) == Audience::Everyone
            || target.object().is_some_and(|(_, pick)| *pick == Pick::Peer);
        if is_learned && (is_for_others || self.served.role().is_some()) {
            return Ok(self.meant_for_others(target, oracle));
        }
        let (owner, stranger) = (self.owner(), self.second_user()?);
        if !is_refusal(oracle) {
            self.control(&self.valid(owner, Some(target)));
            return Ok(self.expect(&self.trespass(owner, stranger, target), None, oracle));
        }
        if is_learned && !self.is_declared {
            self.allow_reactions(target);
            if self.served.writes() {
                return Ok(self.strangers_write(target, stranger));
            }
        }
        let is_filter =
            !self.served.writes() && (target.source != Source::Path || self.plan.is_shared());
        let may_pass_over =
            self.served.writes() && target.param.ends_with("[]") && self.acts_on(target);
        let compares = is_filter
            || may_pass_over
            || self.plan.policy.hide_existence && oracle == Oracle::Conceal;

        self.lists_show_only_own(target);
        let controls =
            [owner, stranger].map(|actor| self.control(&self.valid(actor, Some(target))));
        for (intruder, victim, unlike) in [(stranger, owner, 0), (owner, stranger, 1)] {
            self.branch(&controls[1], Branch::Pass);
            self.start_over();
            let call = self.trespass(intruder, victim, target);
            let check = match compares.then(|| self.ask_for_missing(&call, target)) {
                Some(like) if is_filter => Check::Withhold {
                    like,
                    unlike: Some(controls[unlike].clone()),
                },
                Some(like) if may_pass_over => Check::Withhold { like, unlike: None },
                like => Check::Deny { like },
            };
            let watch = self.watch(victim, &call, Some(target));
            let probe = self.probe(intruder, &call, check.clone());
            self.unchanged(&format!("after-{intruder}"), watch.clone());
            let write = self.control_again(
                &format!("{victim}-control"),
                self.valid(victim, Some(target)),
            );
            // A success did no harm only if the read would have shown the harm.
            if let Some((watch, write)) = watch.zip(write).filter(|_| may_pass_over) {
                self.branch(&probe, Branch::Accepted);
                self.probe(
                    &format!("after-{victim}-control"),
                    &watch.read,
                    Check::Reflects {
                        since: watch.before,
                        write,
                    },
                );
            }
            // A run repeats every finding anyway.
            if self.plan.policy.confirm && intruder == stranger && !self.plan.is_shared() {
                self.branch(&probe, Branch::Fail);
                self.start_over();
                self.probe("confirm", &call, check);
            }
        }
        Ok(Proof::Decides)
    }

    /// The stranger writes to the owner's object. Many services answer that with success and do
    /// nothing, so the owner's read decides.
    fn strangers_write(&mut self, target: &Field, stranger: &str) -> Proof {
        let owner = self.owner();
        let (call, valid) = (
            self.trespass(stranger, owner, target),
            self.valid(owner, Some(target)),
        );
        self.control(&self.valid(stranger, Some(target)));
        let like = self.ask_for_missing(&call, target);
        let Some(watch) = self.watch(owner, &call, Some(target)) else {
            let check = match self.served.does(Action::Create) {
                true => Check::Deny {
                    like: Some(like).filter(|_| self.plan.policy.hide_existence),
                },
                false => Check::Bar { like },
            };
            self.probe("", &call, check);
            self.control_again("control", valid);
            return Proof::Decides;
        };
        if !self.served.does(Action::Create) {
            self.asks.insert(Fault::Admitted);
        }
        let probe = self.probe("", &call, Check::Withhold { like, unlike: None });
        self.minds_tampering = true;
        self.after(&probe, Some(&watch));
        self.branch(&probe, Branch::Pass);
        if let Some(write) = self.control_again("control", valid) {
            self.reflects_control(&probe, watch, write);
        }
        Proof::Decides
    }

    /// Where the probe was accepted, a read that missed it must show the owner's own write.
    pub fn reflects_control(&mut self, probe: &str, watch: Watch, write: String) {
        self.branch(probe, Branch::Accepted);
        self.probe(
            "after-control",
            &watch.read,
            Check::Reflects {
                since: watch.before,
                write,
            },
        );
    }

    /// The valid request itself names what is not the caller's. Only the user can say if it may.
    fn meant_for_others(&mut self, target: &Field, oracle: Oracle) -> Proof {
        let valid = self.valid(self.owner(), Some(target));
        self.is_public = true;
        self.may_anyone(&valid, oracle)
    }

    /// The valid request is itself the case's input, and is known to succeed.
    pub fn may_anyone(&mut self, valid: &Call, oracle: Oracle) -> Proof {
        if oracle == Oracle::Accept {
            self.probe("", valid, Check::Accept);
            return Proof::Decides;
        }
        self.asks
            .extend((!self.is_declared).then_some(Fault::Admitted));
        self.probe("", valid, Check::Deny { like: None });
        Proof::Survives
    }

    /// Others may be meant to read a public object, and to react to it, but not to alter it.
    pub fn allow_reactions(&mut self, target: &Field) {
        let is_the_object = target.source == Source::Path || self.served.subject == Some(target);
        let is_altered = is_the_object && self.served.alters_its_object();
        if self.served.endpoint.behaviour.is_some()
            && self.audience(target) != Audience::Owner
            && !is_altered
        {
            self.asks.insert(Fault::Tampered);
            // A caller with no credentials is another matter, which the guard settles.
            if !self.minds_tampering {
                self.asks.extend([Fault::Admitted, Fault::Shown]);
                self.is_public = true;
            }
        }
    }

    /// Callers name themselves.
    pub fn self_target(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let target = self.object_field(param)?;
        let valid = self.valid(self.owner(), Some(target));
        let caller = valid.actor.to_string();
        self.control(&valid);
        Ok(self.expect(
            &valid.with(
                target,
                Term::Object {
                    owner: caller,
                    pick: Pick::Nth(0),
                },
            ),
            None,
            oracle,
        ))
    }

    /// One list holds an object of the caller's, and one of the other actor's.
    pub fn mixed_tenant(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let (list, item) = (self.field_of(param)?, self.object_field(param)?);
        let (owner, stranger) = (self.owner(), self.second_user()?);
        if Input::AtMax
            .measure(param)
            .is_some_and(|max| max.as_f64() < 2.0)
        {
            return Err(Unplanned::Unsendable);
        }
        if self.audience(item) == Audience::Everyone {
            return Ok(self.meant_for_others(item, oracle));
        }
        if !self.is_declared {
            self.allow_reactions(item);
        }
        let count = Input::AtMin
            .measure(param)
            .map_or(2, |min| min.as_f64() as usize)
            .max(2);
        let call = self.trespass(owner, stranger, item).with(
            list,
            Term::Items {
                count,
                distinct: count,
            },
        );
        let [_, unlike] =
            [owner, stranger].map(|actor| self.control(&self.valid(actor, Some(item))));
        if !oracle.is_decisive() || oracle == Oracle::Accept {
            return Ok(self.expect(&call, None, oracle));
        }
        if !self.served.writes() {
            let like = self.ask_for_missing(&call, item);
            self.probe(
                "",
                &call,
                Check::Withhold {
                    like,
                    unlike: Some(unlike),
                },
            );
            return Ok(Proof::Decides);
        }
        let own = self.watch(owner, &self.valid(owner, None), Some(item));
        let theirs = self.watch(stranger, &call, Some(item));
        let kind = item.kind().unwrap_or_default().to_owned();
        self.minds_tampering = true;
        match own {
            Some(own) if self.acts_on(item) && !is_refusal(oracle) => {
                let write = self.probe(
                    "",
                    &call,
                    Check::Spare {
                        owner: stranger.into(),
                        kind,
                    },
                );
                self.after(&write, theirs.as_ref());
                // A batch that stops at the foreign id has done no harm to that id's owner.
                let is_learned = self.served.endpoint.behaviour.is_some();
                self.branch(
                    &write,
                    if is_learned {
                        Branch::Accepted
                    } else {
                        Branch::Pass
                    },
                );
                self.probe(
                    "own-after",
                    &own.read,
                    Check::Reflects {
                        since: own.before,
                        write,
                    },
                );
            }
            own => {
                // The foreign id may have been passed over, which only its owner's read can tell.
                if self.served.endpoint.behaviour.is_some() && !self.is_declared {
                    self.asks.insert(Fault::Admitted);
                }
                let write = self.probe("", &call, Check::Deny { like: None });
                self.after(&write, theirs.as_ref());
                self.branch(&write, Branch::Refused);
                self.unchanged("own-after", own);
                self.control_again("control", self.valid(owner, Some(item)));
            }
        }
        Ok(Proof::Decides)
    }

    /// Whether the listed objects are what is changed. Only then may a foreign id be passed over.
    fn acts_on(&self, item: &Field) -> bool {
        item.kind()
            .and_then(|kind| self.interface.reader(kind))
            .is_some()
            && self.served.subject.is_none()
            && !self.served.does(Action::Create)
    }

    /// The param's field or, of a list or struct, the first within it that names an object.
    pub fn object_field(&self, param: &Param) -> Result<&'a Field, Unplanned> {
        self.field_of(param)?
            .with_inner()
            .find(|field| field.kind().is_some())
            .ok_or(Unplanned::NoObject)
    }

    /// What lies within the victim's object is theirs too, or it would be refused for that.
    fn trespass(&self, intruder: &str, victim: &str, target: &Field) -> Call {
        let served = self.served;
        let lies_within = |field: &&Field| {
            let parent = served.param(field).and_then(|param| param.parent.as_ref());
            field.required && parent.is_some_and(|parent| parent.value == target.param)
        };
        let later = served
            .path_objects
            .iter()
            .copied()
            .skip_while(|&field| field != target);
        let within = served.objects.iter().copied().filter(lies_within);
        later
            .chain(within)
            .chain([target])
            .fold(Call::new(served, intruder), |call, field| {
                match field.object() {
                    Some((_, pick)) => call.with(
                        field,
                        Term::Object {
                            owner: victim.into(),
                            pick: pick.clone(),
                        },
                    ),
                    None => call,
                }
            })
    }

    /// A real id shows the form that the service takes, which the type may not.
    pub fn missing_id(&self, field: &Field) -> Term {
        let param = self
            .served
            .param(field)
            .filter(|_| self.served.endpoint.behaviour.is_none());
        let built = param.and_then(|param| {
            Input::Nonexistent
                .build(self.served.operation, param)
                .ok()?
                .to_json()
        });
        built.map_or(Term::Unused, |id| Term::Json(id.to_string()))
    }

    pub fn ask_for_missing(&mut self, call: &Call, field: &Field) -> String {
        let label = format!("{}/{}-missing", field.param, call.actor);
        self.require(
            &label,
            &call.clone().with(field, self.missing_id(field)),
            Check::Survive,
        )
    }

    /// An object that is private to read must not show in the other actor's list either.
    fn lists_show_only_own(&mut self, target: &Field) {
        let is_private_read = !self.served.writes()
            && self.served.subject == Some(target)
            && self.audience(target) == Audience::Owner;
        let list = self
            .interface
            .list_above(self.served)
            .filter(|list| is_private_read && list.role().is_none());
        let (Some(list), Some(kind)) = (list, target.kind()) else {
            return;
        };
        let [owner, stranger] = &self.plan.policy.actors;
        for (actor, other) in [(owner, stranger), (stranger, owner)] {
            let call = Call::new(list, actor);
            let check = Check::OwnList {
                owner: other.into(),
                kind: kind.into(),
            };
            self.add(call.control_id(), &call, check, Some(self.case.clone()));
            self.gate = None;
        }
    }
}

pub fn is_refusal(oracle: Oracle) -> bool {
    matches!(
        oracle,
        Oracle::Reject | Oracle::NotFound | Oracle::Deny | Oracle::Conceal
    )
}
