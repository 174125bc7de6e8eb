//! Trials of who may reach what: other users' objects, missing credentials and roles.

use super::Unplanned;
use super::script::{Call, Proof, Script};
use crate::{Branch, Caller, Check, Field, Pick, Term};
use adversarial_model::input::Input;
use adversarial_model::operation::{Action, Param, Source};
use adversarial_model::oracle::Oracle;

impl<'a> Script<'a> {
    /// Sends the owner's valid request as someone else.
    pub fn as_caller(&mut self, caller: Caller, oracle: Oracle) -> Proof {
        let valid = self.valid(self.owner(), None);
        self.control(&valid);
        self.expect(&valid.by(caller), None, oracle)
    }

    /// Sends it as an ordinary actor, whose credentials are first shown to work.
    pub fn wrong_role(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let owner = self.owner();
        if self.served.role().is_none_or(|role| role == owner) {
            return Err(Unplanned::Situational);
        }
        let login = self.interface.needs_login.ok_or(Unplanned::NoLogin)?;
        self.control(&Call::new(login, owner));
        self.fresh = false;
        Ok(self.as_caller(Caller::Actor(owner.into()), oracle))
    }

    /// Each actor names the other's object.
    pub fn wrong_tenant(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let target = self.object_field(param)?;
        let (owner, stranger) = (self.owner(), self.stranger());
        if !is_refusal(oracle) {
            self.control(&self.valid(owner, Some(target)));
            return Ok(self.expect(&self.trespass(owner, stranger, target), None, oracle));
        }
        let is_filter = !self.served.writes() && target.source != Source::Path;
        let may_pass_over =
            self.served.writes() && target.param.ends_with("[]") && self.acts_on(target);
        let compares =
            is_filter || may_pass_over || self.policy.hide_existence && oracle == Oracle::Conceal;
        let missing = compares.then(|| self.missing_id(target)).transpose()?;

        self.lists_show_only_own(target);
        let controls =
            [owner, stranger].map(|actor| self.control(&self.valid(actor, Some(target))));
        for (intruder, victim, unlike) in [(stranger, owner, 0), (owner, stranger, 1)] {
            self.branch(&controls[1], Branch::Pass);
            self.start_over();
            let call = self.trespass(intruder, victim, target);
            let like = missing
                .clone()
                .map(|missing| self.ask_for_missing(&call, target, missing));
            let check = match like {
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
                let shows_it = Check::Reflects {
                    since: watch.before,
                    write,
                };
                self.probe(&format!("after-{victim}-control"), &watch.read, shows_it);
            }
            if self.policy.confirm && intruder == stranger {
                self.branch(&probe, Branch::Fail);
                self.start_over();
                self.probe("confirm", &call, check);
            }
        }
        Ok(Proof::Decides)
    }

    /// One list holds an object of the caller's, and one of the other actor's.
    pub fn mixed_tenant(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let (list, item) = (self.field_of(param)?, self.object_field(param)?);
        let (owner, stranger) = (self.owner(), self.stranger());
        if Input::AtMax
            .measure(param)
            .is_some_and(|max| max.as_f64() < 2.0)
        {
            return Err(Unplanned::Unsendable);
        }
        let count = Input::AtMin
            .measure(param)
            .map_or(2, |min| min.as_f64() as usize)
            .max(2);
        let call = self.trespass(owner, stranger, item);
        let call = call.with(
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
            let like = self.ask_for_missing(&call, item, self.missing_id(item)?);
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
                self.unchanged("after", theirs);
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
                self.probe("", &call, Check::Deny { like: None });
                self.unchanged("after", theirs);
                self.unchanged("own-after", own);
                self.control_again("control", self.valid(owner, Some(item)));
            }
        }
        Ok(Proof::Decides)
    }

    /// Names the owner's first child within their second parent.
    pub fn wrong_parent(&mut self, child: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let (endpoint, field) = (&self.served.endpoint, self.field_of(child)?);
        let declared = child.parent.as_ref().filter(|parent| parent.is_declared());
        let parent = match declared {
            Some(parent) => endpoint.field(&parent.value),
            None => endpoint
                .path_objects()
                .rev()
                .skip_while(|&it| it != field)
                .nth(1),
        };
        let parent = parent
            .filter(|it| it.kind().is_some())
            .ok_or(Unplanned::NoParent)?;
        let second = Term::Object {
            owner: self.owner().into(),
            pick: Pick::Nth(1),
        };
        let valid = self.valid(self.owner(), Some(field));
        self.control(&valid);
        if let Some(reader) = parent.kind().and_then(|kind| self.interface.reader(kind))
            && let Some(id) = reader.subject()
        {
            let read = Call::new(reader, self.owner()).with(id, second.clone());
            self.require("second-parent", &read, Check::Control);
        }
        let call = valid.with(parent, second);
        if !(self.policy.hide_existence && oracle == Oracle::Conceal) {
            return Ok(self.expect(&call, None, oracle));
        }
        let like = Some(self.ask_for_missing(&call, field, self.missing_id(field)?));
        let watch = self.watch(self.owner(), &call, None);
        self.probe("", &call, Check::Deny { like });
        self.unchanged("after", watch);
        self.control_again("control", self.valid(self.owner(), Some(field)));
        Ok(Proof::Decides)
    }

    /// Whether the listed objects are what is changed. Only then may a foreign id be passed over.
    fn acts_on(&self, item: &Field) -> bool {
        item.kind()
            .and_then(|kind| self.interface.reader(kind))
            .is_some()
            && self.served.subject().is_none()
            && !self.served.does(Action::Create)
    }

    /// The param's field or, of a list or struct, the first within it that names an object.
    pub fn object_field(&self, param: &Param) -> Result<&'a Field, Unplanned> {
        let mut fields = self.field_of(param)?.with_inner();
        fields
            .find(|field| field.kind().is_some())
            .ok_or(Unplanned::NoObject)
    }

    /// What lies within the victim's object is theirs too, or it would be refused for that.
    fn trespass(&self, intruder: &str, victim: &str, target: &Field) -> Call {
        let Self { served, .. } = self;
        let lies_within = |field: &&Field| {
            let parent = served
                .operation
                .find_param(&field.param)
                .and_then(|it| it.parent.as_ref());
            parent.is_some_and(|parent| parent.value == target.param)
        };
        let later = served
            .endpoint
            .path_objects()
            .skip_while(|&field| field != target);
        let within = served
            .endpoint
            .fields
            .iter()
            .filter(|field| field.required)
            .filter(lies_within);
        later
            .chain(within)
            .chain([target])
            .fold(Call::new(served, intruder), |call, field| {
                let Some((_, pick)) = field.object() else {
                    return call;
                };
                call.with(
                    field,
                    Term::Object {
                        owner: victim.into(),
                        pick: pick.clone(),
                    },
                )
            })
    }

    fn missing_id(&self, field: &Field) -> Result<Term, Unplanned> {
        let operation = self.served.operation;
        let param = operation
            .find_param(&field.param)
            .ok_or(Unplanned::NoMissingId)?;
        let built = Input::Nonexistent
            .build(operation, param)
            .ok()
            .and_then(|it| it.to_json());
        built
            .map(|id| Term::Json(id.to_string()))
            .ok_or(Unplanned::NoMissingId)
    }

    fn ask_for_missing(&mut self, call: &Call, field: &Field, missing: Term) -> String {
        let label = format!("{}/{}-missing", field.param, call.actor);
        self.require(&label, &call.clone().with(field, missing), Check::Survive)
    }

    /// An object that is private to read must not show in the other actor's list either.
    fn lists_show_only_own(&mut self, target: &Field) {
        let is_read = !self.served.writes() && self.served.subject() == Some(target);
        let list = self
            .interface
            .list_above(self.served)
            .filter(|it| is_read && it.role().is_none());
        let (Some(list), Some(kind)) = (list, target.kind()) else {
            return;
        };
        for (actor, other) in [
            (self.owner(), self.stranger()),
            (self.stranger(), self.owner()),
        ] {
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

fn is_refusal(oracle: Oracle) -> bool {
    matches!(
        oracle,
        Oracle::Reject | Oracle::NotFound | Oracle::Deny | Oracle::Conceal
    )
}
