//! The words for each thing that a trial may lack.

use super::record::Halt;
use crate::format::{Binding, Pick, Plan};

pub fn operation(name: &str) -> Halt {
    Halt::Stop(format!(
        "the plan has no operation `{name}`: check the name, and `methods` and `never` under `[plan]`"
    ))
}

pub fn actor(name: &str) -> Halt {
    Halt::Stop(format!(
        "the fixture has no actor `{name}`: add `.actor(Actor::new({name:?}))`"
    ))
}

pub fn credentials(name: &str) -> Halt {
    Halt::Stop(format!(
        "{name} has no credentials to leave out or forge: give some, or declare `auth = \"none\"`"
    ))
}

pub fn object(owner: &str, kind: &str, pick: &Pick) -> Halt {
    let states = |states: &[String]| states.join("` or `");
    let (what, how) = match pick {
        Pick::Nth(0) | Pick::Peer => (format!("a `{kind}`"), "owns"),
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

pub fn own_objects(plan: &Plan, kind: &str) -> Halt {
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
