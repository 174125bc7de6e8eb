//! The oracles: from redacted answers to a verdict. Live runs and replays share them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Outcome;
use super::compare::{Lens, is_cut_short, shows};
use crate::{Check, Policy};
use adversarial_exchange::{Exchange, Response};

/// Why a step did not pass.
pub struct Objection {
    pub outcome: Outcome,
    pub reason: String,
}

type Ruling<T = ()> = Result<T, Objection>;

fn fail<T>(reason: impl Into<String>) -> Ruling<T> {
    Err(Objection {
        outcome: Outcome::Fail,
        reason: reason.into(),
    })
}

fn unsure<T>(reason: impl Into<String>) -> Ruling<T> {
    Err(Objection {
        outcome: Outcome::Inconclusive,
        reason: reason.into(),
    })
}

/// Judges one step of a trial.
pub struct Judge<'a> {
    pub policy: &'a Policy,
    /// The exchanges of the trial's steps so far, by id.
    pub seen: &'a BTreeMap<&'a str, Vec<Exchange>>,
    /// The step in question.
    pub step: &'a str,
    /// The id of the object that the check names, if it names one.
    pub foreign: Option<Value>,
}

impl Judge<'_> {
    /// Whether the check holds.
    pub fn rule(&self, check: &Check) -> Ruling {
        let answers = self.answers(self.step)?;
        if let Some(error) = answers.iter().find(|answer| answer.status >= 500) {
            return fail(format!("the service answered {}", error.status));
        }
        let is_impatient = |answer: &&&Response| matches!(answer.status, 408 | 429);
        if let Some(answer) = answers.iter().find(is_impatient) {
            return unsure(format!(
                "the answer, {}, is about timing and not about the request",
                answer.status
            ));
        }
        let (answer, lens) = (answers[0], Lens::new(&self.policy.volatile));
        match check {
            Check::Survive => Ok(()),
            Check::Control => control(answer),
            Check::Accept => answers.into_iter().try_for_each(accepted),
            Check::Whole { member } => {
                accepted(answer)?;
                let is_cut = is_cut_short(&self.exchanges(self.step)?[0], member);
                if is_cut {
                    fail(format!("`{member}` was accepted, and cut short"))
                } else {
                    Ok(())
                }
            }
            Check::Reject => refused(answer, "the request was accepted"),
            Check::Deny { like } => self.denied(like.as_deref(), &lens),
            Check::OwnList { owner, kind } => {
                control(answer).and_then(|()| self.hides(owner, kind))
            }
            Check::Spare { .. } if !answer.is_success() => refused(answer, ""),
            Check::Spare { owner, kind } => self.hides(owner, kind),
            Check::Withhold { like, unlike } => self.withheld(like, unlike.as_deref(), &lens),
            Check::SameAnswer { first } => {
                accepted(answer)?;
                let change = lens.change_in_body(self.whole(first)?, self.whole(self.step)?);
                change.map_or(Ok(()), |change| {
                    fail(format!("the repeat got another answer: {change}"))
                })
            }
            Check::OtherAnswer { first } => {
                let is_same = lens
                    .change_in_body(self.whole(first)?, self.whole(self.step)?)
                    .is_none();
                if answer.is_success() && is_same {
                    fail("the other caller got the first one's answer")
                } else {
                    Ok(())
                }
            }
            Check::Single => self.overlapped(true),
            Check::Overlap { repeat } => self.overlapped(!self.answers(repeat)?[0].is_success()),
            Check::Unchanged { since } => {
                self.same(since, &lens, "the object was changed all the same")
            }
            Check::Settled { since } => {
                self.same(since, &lens.ignoring_marks(), "the repeat took effect")
            }
            Check::Keeps { since, members } => self.kept(since, members, &lens),
            Check::Reflects { since, write } | Check::TakesEffect { since, write } => {
                if self.successes(write)? == 0 {
                    return self.same(since, &lens, "the refused request took effect");
                }
                match lens
                    .ignoring_marks()
                    .change(self.whole(since)?, self.whole(self.step)?)
                {
                    Some(_) => Ok(()),
                    None if matches!(check, Check::Reflects { .. }) => {
                        unsure("this read does not show what the request did, so it cannot tell")
                    }
                    None => fail("the request was answered with success, and had no effect"),
                }
            }
            Check::AsOnce {
                since,
                write,
                single,
            } => self.as_once(since, write, single, &lens),
        }
    }

    fn exchanges(&self, step: &str) -> Ruling<&[Exchange]> {
        let seen = self
            .seen
            .get(step)
            .filter(|exchanges| !exchanges.is_empty());
        seen.map_or_else(
            || unsure(format!("`{step}` was not sent")),
            |exchanges| Ok(&exchanges[..]),
        )
    }

    fn answers(&self, step: &str) -> Ruling<Vec<&Response>> {
        let answers = self
            .exchanges(step)?
            .iter()
            .map(|exchange| exchange.response.as_ref());
        answers
            .collect::<Option<_>>()
            .map_or_else(|| unsure(format!("`{step}` got no answer")), Ok)
    }

    fn successes(&self, step: &str) -> Ruling<usize> {
        Ok(self
            .answers(step)?
            .iter()
            .filter(|answer| answer.is_success())
            .count())
    }

    /// The start of a body proves nothing about the rest.
    fn whole(&self, step: &str) -> Ruling<&Response> {
        match self.answers(step)?[0] {
            answer if answer.body.truncated => {
                unsure("an answer is longer than `max_response_bytes`")
            }
            answer => Ok(answer),
        }
    }

    fn denied(&self, like: Option<&str>, lens: &Lens) -> Ruling {
        let answer = self.answers(self.step)?[0];
        // The valid request succeeded outright, so a redirect is the way to a login.
        if answer.is_success() {
            return fail(format!("the caller was let through with {}", answer.status));
        }
        let mut granted = self
            .seen
            .values()
            .flatten()
            .filter_map(|it| it.response.as_ref());
        let is_object = answer
            .body
            .json()
            .is_some_and(|body| body.to_string().len() > "[]".len());
        if is_object && granted.any(|it| it.is_success() && it.body == answer.body) {
            return fail(format!(
                "the refusal, {}, holds what the owner is shown",
                answer.status
            ));
        }
        like.map_or(Ok(()), |like| self.resembles(like, lens))
    }

    fn resembles(&self, like: &str, lens: &Lens) -> Ruling {
        let (answer, missing) = (self.whole(self.step)?, self.whole(like)?);
        if lens.look_alike(&self.exchanges(self.step)?[0], &self.exchanges(like)?[0]) {
            return Ok(());
        }
        let how = if answer.status == missing.status {
            "another body".into()
        } else {
            missing.status.to_string()
        };
        fail(format!(
            "the answer, {}, shows that the object exists: a missing one gets {how}",
            answer.status
        ))
    }

    fn withheld(&self, like: &str, unlike: Option<&str>, lens: &Lens) -> Ruling {
        if !self.answers(self.step)?[0].is_success() {
            return self.denied(Some(like).filter(|_| self.policy.hide_existence), lens);
        }
        self.resembles(like, lens)?;
        let Some(unlike) = unlike else { return Ok(()) };
        match lens.change(self.whole(unlike)?, self.whole(self.step)?) {
            Some(_) => Ok(()),
            None => {
                unsure("the owner gets this very answer too: give their object something to show")
            }
        }
    }

    fn hides(&self, owner: &str, kind: &str) -> Ruling {
        match &self.foreign {
            Some(id) if !shows(self.whole(self.step)?, kind, id) => Ok(()),
            _ => fail(format!("the answer shows {owner}'s {kind}")),
        }
    }

    fn overlapped(&self, only_one: bool) -> Ruling {
        match self.successes(self.step)? {
            0 => unsure("none of the copies succeeded"),
            count if count > 1 && only_one => fail(format!(
                "{count} copies succeeded at once, though a repeat is to be refused"
            )),
            _ => Ok(()),
        }
    }

    fn same(&self, since: &str, lens: &Lens, fault: &str) -> Ruling {
        let change = lens.change(self.whole(since)?, self.whole(self.step)?);
        change.map_or(Ok(()), |change| fail(format!("{fault}: {change}")))
    }

    fn kept(&self, since: &str, members: &[String], lens: &Lens) -> Ruling {
        let (before, after) = (self.whole(since)?, self.whole(self.step)?);
        let is_set = |value: &Value| {
            !matches!(
                &*value.to_string(),
                "null" | "false" | "0" | "\"\"" | "[]" | "{}"
            )
        };
        let shown = members
            .iter()
            .map(|member| (member, lens.values_of(before, member)));
        let shown = Vec::from_iter(shown.filter(|(_, values)| values.iter().any(is_set)));
        if shown.is_empty() {
            return unsure(format!(
                "this read does not show `{}`, so it cannot tell",
                members.join("` or `")
            ));
        }
        match shown
            .into_iter()
            .find(|(member, values)| lens.values_of(after, member) != *values)
        {
            Some((member, _)) => fail(format!("`{member}` was left out, and lost its value")),
            None => Ok(()),
        }
    }

    fn as_once(&self, since: &str, write: &str, single: &[String; 2], lens: &Lens) -> Ruling {
        let single = [self.whole(&single[0])?, self.whole(&single[1])?];
        let many = [self.whole(since)?, self.whole(self.step)?];
        if let Some(growth) = lens.multiplied(single, many) {
            return fail(format!("the copies took effect more than once: {growth}"));
        }
        let lens = lens.ignoring_marks();
        if lens.change(many[0], many[1]).is_none() && lens.change(single[0], single[1]).is_some() {
            return fail("the copies undid each other, or had no effect");
        }
        let accepted = Vec::from_iter(
            self.answers(write)?
                .into_iter()
                .filter(|it| it.is_success()),
        );
        let differ = accepted
            .windows(2)
            .any(|pair| lens.change_in_body(pair[0], pair[1]).is_some());
        if differ && lens.growth(single[0], single[1]).is_empty() {
            return unsure(
                "copies succeeded with different answers, and this read has nothing to count",
            );
        }
        Ok(())
    }
}

fn control(answer: &Response) -> Ruling {
    if answer.is_success() {
        return Ok(());
    }
    unsure(format!(
        "a request that should be valid got {}",
        answer.status
    ))
}

fn accepted(answer: &Response) -> Ruling {
    if answer.is_client_error() {
        return fail(format!(
            "a valid request was refused with {}",
            answer.status
        ));
    }
    if answer.is_success() {
        Ok(())
    } else {
        redirected(answer)
    }
}

fn refused(answer: &Response, fault: &str) -> Ruling {
    if answer.is_success() {
        return fail(format!("{fault} with {}", answer.status));
    }
    if answer.is_client_error() {
        Ok(())
    } else {
        redirected(answer)
    }
}

fn redirected(answer: &Response) -> Ruling {
    unsure(format!(
        "{} may mean yes or no, and redirects are not followed",
        answer.status
    ))
}
