//! Trials of an object's life: made with the least, updated, referred to, deleted, never there.

use adversarial_model::config::Method;
use adversarial_model::input::Input;
use adversarial_model::operation::{Action, Param};
use adversarial_model::oracle::Oracle;

use super::context::Call;
use super::script::{Proof, Script};
use super::served::Served;
use super::unplanned::Unplanned;
use crate::format::{Branch, Check, Fault, Field, Pick, Term};

/// How many other operations one trial calls on its object.
const MOST_OTHERS: usize = 6;

impl Script<'_> {
    /// Names an object that does not exist.
    pub fn nonexistent(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let (field, owner) = (self.field_of(param)?, self.owner());
        if field.kind().is_none() {
            // Where the client chooses the id, a new one is as valid as any.
            let oracle = if self.is_declared {
                oracle
            } else {
                Oracle::Survive
            };
            return self.value(&Input::Nonexistent, param, oracle, None);
        }
        let valid = self.valid(owner, Some(field));
        let call = valid.clone().with(field, self.missing_id(field));
        self.control(&valid);
        if !self.served.does(Action::Delete) {
            return Ok(self.expect(&call, None, oracle));
        }
        // However it is answered, it must delete nothing else.
        let list = self
            .interface
            .list_above(self.served)
            .map(|list| Call::new(list, owner));
        let own = self
            .read_back(owner, &valid, Some(field))
            .filter(|own| Some(own) != list.as_ref());
        let reads = [("list", list), ("own", own)].map(|(label, read)| Some((label, read?)));
        let watches = reads.map(|read| {
            read.map(|(label, read)| {
                (
                    label,
                    self.watch_by(&format!("reads-{label}-before"), read, Check::Control),
                )
            })
        });
        let proof = self.expect_watched(&call, None, oracle);
        let (probe, mut is_watched) = (self.last_step(), false);
        for (label, watch) in watches.into_iter().flatten() {
            self.branch(&probe, Branch::Pass);
            self.unchanged(&format!("after-{label}"), Some(watch));
            is_watched = true;
        }
        // This also shows that the owner's object is still there.
        self.control_again("control", valid);
        Ok(if is_watched || oracle != Oracle::Accept {
            proof
        } else {
            Proof::Survives
        })
    }

    /// Deletes the object that the param names, and then names it.
    pub fn deleted(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let target = self.object_field(param)?;
        let valid = self.valid(self.owner(), Some(target));
        let delete = self.deletion_of(target)?;
        let since = self.control(&valid);
        let write = self.require(
            &format!("deletes+{}", target.param),
            &delete,
            Check::Control,
        );
        let read = self.read_back(self.owner(), &valid, None);
        let watch = read.map(|read| self.watch_by("reads-after-delete", read, Check::Survive));
        let proof = self.expect_watched(&valid, watch, oracle);
        // A bin may still show what is in it, but not as it was.
        let reader = target.kind().and_then(|kind| self.interface.reader(kind));
        if !self.asks.is_empty()
            && !self.is_declared
            && reader.is_some_and(|reader| reader.name == self.served.name)
        {
            // One that only its name calls a delete may clear a part of the object.
            let is_delete = self.plan.operations[&delete.operation].method == Method::Delete;
            self.asks.extend((!is_delete).then_some(Fault::NoEffect));
            self.branch(&self.last_step(), Branch::Accepted);
            self.probe("again", &valid, Check::TakesEffect { since, write });
        }
        Ok(proof)
    }

    pub fn deletion_of(&self, target: &Field) -> Result<Call, Unplanned> {
        let (kind, pick) = target.object().ok_or(Unplanned::NoObject)?;
        let object = Term::Object {
            owner: self.owner().into(),
            pick: pick.clone(),
        };
        self.deletion(self.interface.deleter(kind), object)
    }

    pub fn deletion(&self, deleter: Option<&Served<'_>>, object: Term) -> Result<Call, Unplanned> {
        let (deleter, id) = deleter
            .and_then(|deleter| Some((deleter, deleter.subject?)))
            .ok_or(Unplanned::NoDeleter)?;
        Ok(Call::new(deleter, self.owner()).with(id, object))
    }

    /// Deletes an object once others refer to it, and then reads what they were listed in.
    pub fn has_children(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let (target, owner) = (self.object_field(param)?, self.owner());
        let kind = target.kind().unwrap_or_default();
        let makers = self
            .interface
            .taking(kind)
            .filter(|other| other.writes() && other.does(Action::Create));
        let makers = Vec::from_iter(makers.take(MOST_OTHERS));
        if makers.is_empty() {
            return Err(Unplanned::NoChildren);
        }
        let valid = self.valid(owner, Some(target));
        self.control(&valid);
        for maker in &makers {
            let mut references = maker
                .objects
                .iter()
                .filter(|field| field.kind() == Some(kind));
            let child = references
                .next()
                .into_iter()
                .fold(Call::new(maker, owner), |call, field| {
                    call.with(field, Term::Valid)
                });
            // Whether any child was made shows only in the answers.
            let check = if oracle.is_decisive() {
                Check::Control
            } else {
                Check::Survive
            };
            self.require(&format!("child+{}", maker.name), &child, check);
        }
        let proof = self.expect_watched(&valid, None, oracle);
        for maker in makers {
            if let Some(read) = self.interface.witness(maker, None) {
                self.probe(
                    &format!("reads+{}", maker.name),
                    &Call::new(read, owner),
                    Check::Survive,
                );
            }
        }
        Ok(proof)
    }

    /// Updates one object to a value, and then another to the same.
    pub fn taken(&mut self, param: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let (field, owner) = (self.field_of(param)?, self.owner());
        let call = self.valid(owner, Some(field)).with(field, Term::Other);
        let other = match self.served.subject.filter(|subject| !self.is_user(subject)) {
            Some(subject) => call.clone().with(
                subject,
                Term::Object {
                    owner: owner.into(),
                    pick: Pick::Nth(1),
                },
            ),
            None => Call {
                actor: self.served.caller(self.second_user()?),
                ..call.clone()
            },
        };
        self.require(&format!("takes+{}", field.param), &other, Check::Control);
        Ok(self.expect(&call, None, oracle))
    }

    /// Updates an object to values, and then to the very same ones.
    pub fn same_values(&mut self, oracle: Oracle) -> Proof {
        let call = self.valid(self.owner(), None);
        self.require("first", &call, Check::Control);
        self.expect_watched(&call, None, oracle)
    }

    /// Creates an object with every optional left out, and makes every read of it.
    pub fn minimal(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let owner = self.owner();
        let proof = self.expect_watched(&self.without_optionals(), None, oracle);
        let create = self.last_step();
        let below = self
            .interface
            .reader_below(self.served)
            .and_then(|reader| reader.subject?.kind());
        let learned = self
            .plan
            .learned
            .iter()
            .flat_map(|learned| &learned.objects);
        let mut made = learned.filter(|(_, object)| {
            object
                .binding
                .as_ref()
                .is_some_and(|binding| binding.operation == self.served.name)
        });
        let kind = made
            .next()
            .map(|(kind, _)| &**kind)
            .or(below.filter(|_| self.plan.learned.is_none()));
        let of_it = kind
            .into_iter()
            .flat_map(|kind| self.interface.reads_of(kind))
            .take(MOST_OTHERS);
        let of_it = of_it.filter_map(|read| {
            Some(Call::new(read, owner).with(read.subject?, Term::Created(create.clone())))
        });
        let list = self
            .interface
            .witness(self.served, None)
            .map(|list| Call::new(list, owner));
        let reads = Vec::from_iter(of_it.chain(list));
        if reads.is_empty() {
            return Err(Unplanned::NoWitness);
        }
        for read in reads {
            self.branch(&create, Branch::Accepted);
            self.probe(&format!("reads+{}", read.operation), &read, Check::Survive);
        }
        Ok(proof)
    }
}
