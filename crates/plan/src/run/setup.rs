//! What a plan needs of its fixture, and the words for each thing that may be lacking.

use std::collections::BTreeMap;

use super::Halt;
use super::cast::Binding;
use super::render::Recipe;
use crate::{Caller, Pick, Plan, Step, Term};

/// Where an answer gives the id of what was created.
pub const CREATED_ID: &str = "/id";

impl Plan {
    /// The actor whose objects a step is about, unless it says otherwise.
    pub(super) fn owner_of<'p>(&'p self, step: &'p Step) -> &'p str {
        match &step.actor {
            Caller::Actor(name) if self.policy.actors.contains(name) => name,
            _ => &self.policy.actors[0],
        }
    }

    pub(super) fn recipe<'p>(&'p self, step: &'p Step) -> Result<Recipe<'p>, Halt> {
        let Step { operation, set, .. } = step;
        let endpoint = self
            .operations
            .get(operation)
            .ok_or_else(|| no_operation(operation))?;
        Ok(Recipe {
            operation,
            endpoint,
            set,
            owner: self.owner_of(step),
            serial: 0,
        })
    }

    /// What it creates must not clash with what a step does, so its serial is far from theirs.
    pub(super) fn binding_recipe<'p>(
        &'p self,
        binding: &Binding,
        owner: &'p str,
        turn: usize,
    ) -> Result<Recipe<'p>, Halt> {
        static VALID: BTreeMap<String, Term> = BTreeMap::new();
        let suffix = format!("::{}", binding.operation);
        let named = self.operations.get_key_value(&binding.operation);
        let found = named.or_else(|| {
            self.operations
                .iter()
                .find(|(_, it)| format!("::{}", it.path).ends_with(&suffix))
        });
        let (operation, endpoint) = found.ok_or_else(|| no_operation(&binding.operation))?;
        Ok(Recipe {
            operation,
            endpoint,
            set: &VALID,
            owner,
            serial: 100 + turn,
        })
    }
}

fn no_operation(name: &str) -> Halt {
    Halt::Stop(format!(
        "the plan has no operation `{name}`: check the name, and `methods` under `[plan]`"
    ))
}

pub fn no_actor(name: &str) -> Halt {
    Halt::Stop(format!(
        "the fixture has no actor `{name}`: add `.actor(Actor::new({name:?}))`"
    ))
}

pub fn no_credentials(name: &str) -> Halt {
    Halt::Stop(format!(
        "{name} has no credentials to leave out or forge: give some, or declare `auth = \"none\"`"
    ))
}

pub fn no_object(owner: &str, kind: &str, pick: &Pick) -> Halt {
    let states = |states: &[String]| states.join("` or `");
    let (what, how) = match pick {
        Pick::Nth(0) => (format!("a `{kind}`"), "owns"),
        Pick::Nth(nth) => (format!("at least {} of `{kind}`", nth + 1), "owns"),
        Pick::InState(allowed) => (
            format!("a `{kind}` that is `{}`", states(allowed)),
            "owns_in_state",
        ),
        Pick::NotInState(allowed) => (
            format!("a `{kind}` that is not `{}`", states(allowed)),
            "owns_in_state",
        ),
    };
    Halt::Stop(format!(
        "{owner} needs {what}: add `.{how}({kind:?}, ..)` to the actor"
    ))
}

pub fn same_objects(plan: &Plan, kind: &str) -> Halt {
    let [one, other] = &plan.policy.actors;
    Halt::Stop(format!(
        "{one} and {other} have the same `{kind}`: give each their own, or declare `tenant_scoped = false`"
    ))
}

/// The depth of a binding that another waits on, as a task does on its project.
pub fn deeper(binding: &Binding, depth: usize) -> Result<usize, Halt> {
    const DEEPEST: usize = 8;
    let endless = || {
        Halt::Stop(format!(
            "`{}` needs the very value that it binds",
            binding.operation
        ))
    };
    (depth < DEEPEST).then_some(depth + 1).ok_or_else(endless)
}
