//! Finds the objects that a session's requests name, and makes those that are not given.

use serde_json::Value;

use super::ids::Answered;
use super::lacks;
use super::record::Halt;
use super::render::Recipe;
use super::session::{BoundKey, Session};
use super::setup::{Made, Origin};
use crate::format::{Binding, Caller, Pick, Plan, Step};

impl Session<'_> {
    /// The id of one of an actor's objects, which is made if need be.
    pub fn object(&mut self, owner: &str, kind: &str, pick: &Pick) -> Result<Value, Halt> {
        if *pick == Pick::Peer {
            return self.object(self.plan.peer_of(owner), kind, &Pick::Nth(0));
        }
        if self.plan.learned.is_some() && !self.setup.gives(owner, kind) {
            self.actor(owner)?;
        }
        let (binding, nth) = match self.setup.find_object(owner, kind, pick) {
            Some(Origin::Outright { value, .. }) => return Ok(value.clone()),
            Some(Origin::Bound { binding, nth }) => (binding.clone(), nth),
            None => return Err(lacks::object(owner, kind, pick)),
        };
        let is_it = |made: &&Made| (&*made.owner, &*made.kind, made.nth) == (owner, kind, nth);
        if let Some(made) = self.setup.made.iter().find(is_it) {
            return Ok(made.id.clone());
        }
        let id = self.bind(owner, &binding, nth)?;
        self.note_made(owner, &binding, nth);
        Ok(id)
    }

    /// One answer may give the ids of several kinds, which belong together.
    fn note_made(&mut self, owner: &str, source: &Binding, nth: usize) {
        let is_sibling = |(_, other): &(&String, &Binding)| {
            (&other.operation, &other.after) == (&source.operation, &source.after)
        };
        for (kind, binding) in self.setup.bindings.iter().filter(is_sibling) {
            if let Some(id) = self.bound_value(owner, binding, nth) {
                let made = Made {
                    owner: owner.into(),
                    kind: kind.clone(),
                    nth,
                    id,
                };
                self.counterpart.made(&made);
                self.setup.made.push(made);
            }
        }
    }

    fn bound_value(&self, owner: &str, binding: &Binding, nth: usize) -> Option<Value> {
        let (turn, pointer) = binding.locate(nth);
        let (answered, marks) = self.bound.get(&bound_key(owner, binding, turn))?;
        answered.id(
            binding.place,
            &pointer,
            &Vec::from_iter(marks.iter().map(String::as_str)),
        )
    }

    pub(super) fn bind(
        &mut self,
        owner: &str,
        binding: &Binding,
        nth: usize,
    ) -> Result<Value, Halt> {
        let (turn, pointer) = binding.locate(nth);
        let key = bound_key(owner, binding, turn);
        if !self.bound.contains_key(&key) {
            self.binding_depth = lacks::deeper(binding, self.binding_depth)?;
            let answered = self.ask_for(owner, binding);
            self.binding_depth -= 1;
            self.bound.insert(key, answered?);
        }
        let lacks = || {
            Halt::Stop(format!(
                "{owner}'s answer from `{}` has no `{pointer}`",
                binding.operation
            ))
        };
        self.bound_value(owner, binding, nth).ok_or_else(lacks)
    }

    /// The answer that holds a binding's value, and the texts that mark the new item in it.
    fn ask_for(&mut self, owner: &str, binding: &Binding) -> Result<(Answered, Vec<String>), Halt> {
        let made = binding
            .after
            .as_ref()
            .map(|maker| self.send_valid(owner, maker))
            .transpose()?;
        let marks = made
            .iter()
            .flat_map(Answered::marks)
            .map(str::to_owned)
            .collect();
        Ok((self.send_valid(owner, &binding.operation)?, marks))
    }

    fn send_valid(&mut self, owner: &str, name: &str) -> Result<Answered, Halt> {
        let step = self.plan.binding_step(name, owner)?;
        let endpoint = &self.plan.operations[&step.operation];
        // What it creates must not clash with what a step does, or another binding.
        let (count, serial) = match self.setup.serial {
            0 => (100 + self.requests, 0),
            serial => (0, serial + 1 + self.requests + self.binding_depth),
        };
        let recipe = Recipe {
            endpoint,
            set: &step.set,
            owner,
            count,
            serial,
        };
        let rendered = recipe.render(&mut |need| self.supply(&step, need))?;
        let answered = self.send(&step, rendered, usize::MAX)?;
        let refusal = format!("the request to {} got {}", step.id, answered.reply().status);
        match answered.reply() {
            reply if reply.succeeded() => Ok(answered),
            // A learned recipe has worked before, so its failure says nothing of this trial's case.
            reply if reply.is_server_error() && self.plan.learned.is_none() => {
                Err(Halt::Crash(refusal))
            }
            _ => Err(Halt::Stop(refusal)),
        }
    }
}

impl Plan {
    /// The valid request with which a binding's operation is called for this owner.
    pub(crate) fn binding_step(&self, name: &str, owner: &str) -> Result<Step, Halt> {
        let (operation, endpoint) = self
            .operation_named(name)
            .ok_or_else(|| lacks::operation(name))?;
        let caller = Caller::Actor(endpoint.special_caller().unwrap_or(owner).to_owned());
        Ok(Step {
            id: format!("bind from {name}"),
            ..Step::valid(operation, caller)
        })
    }
}

fn bound_key(owner: &str, binding: &Binding, turn: usize) -> BoundKey {
    (
        owner.into(),
        binding.maker().into(),
        binding.operation.clone(),
        turn,
    )
}
