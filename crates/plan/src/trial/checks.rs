//! Which of the judge's rules each check of a plan stands for.

use serde_json::Value;

use crate::format::{Check, Plan, Step};
use crate::judge::{Judge, Reply, Ruling};

/// One rule of the [`Judge`], with the earlier steps that it compares with.
pub enum Rule<'a> {
    Survived,
    Works,
    Accepted,
    AcceptedWhole(&'a str),
    Refused,
    Denied,
    Conceals(&'a str),
    PassesOver(&'a str),
    MindsId(&'a str),
    Differs(&'a str),
    Hides {
        owner: &'a str,
        kind: &'a str,
    },
    SameAnswer(&'a str),
    OtherAnswer(&'a str),
    /// Only one copy may succeed, unless this sequential repeat did.
    Overlapped(Option<&'a str>),
    Unchanged(&'a str),
    Untouched(&'a str),
    Settled(&'a str),
    Keeps(&'a str, &'a [String]),
    Reflects(&'a str, &'a str),
    TakesEffect(&'a str, &'a str),
    AsOnce {
        since: &'a str,
        write: &'a str,
        single: &'a [String; 2],
    },
}

/// The rules that a check applies to a request that `succeeded`, or did not.
pub fn rules<'a>(check: &'a Check, succeeded: bool, plan: &Plan) -> Vec<Rule<'a>> {
    use Rule::*;
    let denial = |like: Option<&'a String>| {
        [Denied]
            .into_iter()
            .chain(like.map(|like| Conceals(like)))
            .collect()
    };
    match check {
        Check::Survive => vec![Survived],
        Check::Control => vec![Works],
        Check::Accept => vec![Accepted],
        Check::Whole { member } => vec![AcceptedWhole(member)],
        Check::Reject => vec![Refused],
        Check::Deny { like } => denial(like.as_ref()),
        Check::OwnList { owner, kind } => vec![Works, Hides { owner, kind }],
        Check::Spare { owner, kind } if succeeded => vec![Hides { owner, kind }],
        Check::Spare { .. } => vec![Refused],
        Check::Withhold { like, unlike } if succeeded => match unlike {
            Some(owners) => vec![Conceals(like), Differs(owners)],
            None => vec![PassesOver(like)],
        },
        Check::Bar { like } if succeeded => vec![MindsId(like), Denied],
        Check::Bar { like } | Check::Withhold { like, .. } => {
            denial(Some(like).filter(|_| plan.policy.hide_existence))
        }
        Check::SameAnswer { first } => vec![SameAnswer(first)],
        Check::OtherAnswer { first } => vec![OtherAnswer(first)],
        Check::Single => vec![Overlapped(None)],
        Check::Overlap { repeat } => vec![Overlapped(Some(repeat))],
        Check::Unchanged { since } => vec![Unchanged(since)],
        Check::Untouched { since } => vec![Untouched(since)],
        Check::Settled { since } => vec![Settled(since)],
        Check::Keeps { since, members } => vec![Keeps(since, members)],
        Check::Reflects { since, write } => vec![Reflects(since, write)],
        Check::TakesEffect { since, write } => vec![TakesEffect(since, write)],
        Check::AsOnce {
            since,
            write,
            single,
        } => vec![AsOnce {
            since,
            write,
            single,
        }],
    }
}

/// The members that are left out when the answers of a step are compared.
pub fn volatile<'a>(plan: &'a Plan, step: &Step) -> impl Iterator<Item = &'a String> + use<'a> {
    let behaviour = plan
        .operations
        .get(&step.operation)
        .and_then(|endpoint| endpoint.behaviour.as_ref());
    plan.policy.volatile.iter().chain(
        behaviour
            .into_iter()
            .flat_map(|behaviour| &behaviour.volatile),
    )
}

/// What a rule is applied to.
pub struct Replies<'a> {
    /// Those to the step in question.
    pub own: &'a [Reply],
    /// Those to an earlier step.
    pub of: &'a dyn Fn(&str) -> Ruling<Vec<Reply>>,
    /// Those to the trial's controls.
    pub granted: &'a dyn Fn() -> Vec<Reply>,
    /// The id of the object that the check names.
    pub foreign: &'a Value,
}

impl Rule<'_> {
    pub fn apply(&self, judge: &Judge, replies: &Replies<'_>) -> Ruling {
        let (all, reply) = (replies.own, &replies.own[0]);
        let one = |step: &str| (replies.of)(step).map(|mut replies| replies.swap_remove(0));
        all.iter().try_for_each(|reply| judge.survived(reply))?;
        match *self {
            Self::Survived => Ok(()),
            Self::Works => judge.works(reply),
            Self::Accepted => all.iter().try_for_each(|reply| judge.accepted(reply)),
            Self::AcceptedWhole(member) => judge.accepted_whole(reply, member),
            Self::Refused => judge.refused(reply),
            Self::Denied => judge.denied(reply, &Vec::from_iter(&(replies.granted)())),
            Self::Conceals(missing) => judge.conceals(reply, &one(missing)?),
            Self::PassesOver(missing) => judge.passes_over(reply, &one(missing)?),
            Self::MindsId(missing) => judge.minds_id(&one(missing)?),
            Self::Differs(owners) => judge.differs(reply, &one(owners)?),
            Self::Hides { kind, .. } => judge.hides(reply, kind, replies.foreign),
            Self::SameAnswer(first) => judge.same_answer(reply, &one(first)?),
            Self::OtherAnswer(first) => judge.other_answer(reply, &one(first)?),
            Self::Overlapped(None) => judge.overlapped(all, true),
            Self::Overlapped(Some(repeat)) => judge.overlapped(all, !one(repeat)?.succeeded()),
            Self::Unchanged(since) => judge.unchanged(reply, &one(since)?),
            Self::Untouched(since) => judge.untouched(reply, &one(since)?),
            Self::Settled(since) => judge.settled(reply, &one(since)?),
            Self::Keeps(since, members) => judge.keeps(reply, &one(since)?, members),
            Self::Reflects(since, write) => judge.reflects(reply, &one(since)?, &one(write)?),
            Self::TakesEffect(since, write) => {
                judge.takes_effect(reply, &one(since)?, &one(write)?)
            }
            Self::AsOnce {
                since,
                write,
                single,
            } => judge.as_once(
                [&one(since)?, reply],
                [&one(&single[0])?, &one(&single[1])?],
                &(replies.of)(write)?,
            ),
        }
    }
}
