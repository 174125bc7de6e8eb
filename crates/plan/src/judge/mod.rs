//! The one judge: from replies to a ruling. Runs, replays and printed tests all use it.

mod compare;
mod effects;
mod meaning;
#[cfg(test)]
mod tests;

use std::fmt;

use serde_json::Value;

pub use self::compare::{Comparison, is_cut_short, shows};
pub use self::meaning::{
    ELSEWHERE, Meaning, Reply, beside, content, cookies_set_by, destination, leads_to, page_digest,
};
use crate::format::Fault;

/// Why a reply does not pass.
#[derive(Clone, PartialEq, Eq)]
pub struct Objection {
    /// What the service did wrong. Without one, the reply only cannot tell.
    pub fault: Option<Fault>,
    /// In a sentence.
    pub reason: String,
}

/// A test that returns it prints only the reason.
impl fmt::Debug for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

/// Whether a reply passes.
pub type Ruling<T = ()> = Result<T, Objection>;

fn fail<T>(fault: Fault, reason: impl Into<String>) -> Ruling<T> {
    Err(Objection {
        fault: Some(fault),
        reason: reason.into(),
    })
}

pub(crate) fn unsure<T>(reason: impl Into<String>) -> Ruling<T> {
    Err(Objection {
        fault: None,
        reason: reason.into(),
    })
}

/// Judges replies. Under each of its rules a server error fails, and an answer that is not about
/// the request cannot tell.
#[derive(Clone, Debug, Default)]
pub struct Judge {
    comparison: Comparison,
}

impl Judge {
    /// One that leaves these members out of its comparisons.
    pub fn ignoring(volatile: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self {
            comparison: Comparison::new(volatile),
        }
    }

    /// Any answer of the handler's will do.
    pub fn survived(&self, reply: &Reply) -> Ruling {
        let status = reply.status;
        match reply.meaning {
            Meaning::ServerError => {
                fail(Fault::ServerError, format!("the service answered {status}"))
            }
            Meaning::Timing => unsure(format!(
                "the answer, {status}, is about timing and not about the request"
            )),
            Meaning::Misdirected => unsure(format!(
                "the answer, {status}, is about what is served, and not about the input"
            )),
            _ => Ok(()),
        }
    }

    /// A valid request succeeds, or else nothing can be learned from an invalid one.
    pub fn works(&self, reply: &Reply) -> Ruling {
        self.survived(reply)?;
        match reply.succeeded() {
            true => Ok(()),
            false => unsure(format!(
                "a request that should be valid got {}",
                reply.status
            )),
        }
    }

    /// The input is accepted.
    pub fn accepted(&self, reply: &Reply) -> Ruling {
        match self.is_accepted(reply)? {
            true => Ok(()),
            false => fail(
                Fault::Refused,
                format!("a valid request was refused with {}", reply.status),
            ),
        }
    }

    /// It is accepted, and where the answer shows this member, none of it is cut off.
    pub fn accepted_whole(&self, reply: &Reply, member: &str) -> Ruling {
        self.accepted(reply)?;
        match is_cut_short(&reply.exchange(), member) {
            true => fail(
                Fault::Cut,
                format!("`{member}` was accepted, and cut short"),
            ),
            false => Ok(()),
        }
    }

    /// The input is refused.
    pub fn refused(&self, reply: &Reply) -> Ruling {
        match self.is_accepted(reply)? {
            true => fail(
                Fault::Accepted,
                format!("the request was accepted with {}", reply.status),
            ),
            false => Ok(()),
        }
    }

    fn is_accepted(&self, reply: &Reply) -> Ruling<bool> {
        self.survived(reply)?;
        match reply.meaning {
            Meaning::Success => Ok(true),
            Meaning::Refusal => Ok(false),
            _ => unsure(format!(
                "{} may mean yes or no, and redirects are not followed",
                reply.status
            )),
        }
    }

    /// The caller is refused, and is shown nothing of what was `granted` to the owner.
    pub fn denied(&self, reply: &Reply, granted: &[&Reply]) -> Ruling {
        let status = reply.status;
        // Where the valid request succeeds outright, a redirect is the way to a login.
        if reply.meaning != Meaning::Redirect && self.is_accepted(reply)? {
            return fail(
                Fault::Admitted,
                format!("the caller was let through with {status}"),
            );
        }
        let is_object = reply
            .body
            .json()
            .is_some_and(|body| body.to_string().len() > "[]".len());
        let is_the_same =
            |grant: &&Reply| grant.meaning == Meaning::Success && grant.body == reply.body;
        match is_object && granted.iter().any(is_the_same) {
            true => fail(
                Fault::Shown,
                format!("the refusal, {status}, holds what the owner is shown"),
            ),
            false => Ok(()),
        }
    }

    /// The answer is like the one for an object that is `missing`.
    pub fn conceals(&self, reply: &Reply, missing: &Reply) -> Ruling {
        self.survived(reply)?;
        if self
            .comparison
            .look_alike(&whole(reply)?.exchange(), &whole(missing)?.exchange())
        {
            return Ok(());
        }
        let (fault, other) = match (reply.succeeded(), missing.succeeded()) {
            (true, false) => return self.denied(reply, &[]),
            (true, true) => (Fault::Admitted, "another body".into()),
            _ if reply.status == missing.status => (Fault::Revealed, "another body".into()),
            _ => (Fault::Revealed, missing.status.to_string()),
        };
        let status = reply.status;
        fail(
            fault,
            format!(
                "the answer, {status}, shows that the object exists: a missing one gets {other}"
            ),
        )
    }

    /// A write is answered as if the object were `missing`. Two that succeed may well differ, as
    /// in the ids of what they made, so only a read can show that a stranger got in.
    pub fn passes_over(&self, reply: &Reply, missing: &Reply) -> Ruling {
        self.conceals(reply, missing)
            .map_err(|objection| match objection.fault {
                Some(Fault::Admitted) if missing.succeeded() => Objection {
                    fault: Some(Fault::Revealed),
                    ..objection
                },
                _ => objection,
            })
    }

    /// The operation refuses a missing id. Otherwise it may do nothing for any id but the caller's.
    pub fn minds_id(&self, missing: &Reply) -> Ruling {
        match missing.succeeded() {
            true => unsure("it accepts a missing id too, and no read shows what it did"),
            false => Ok(()),
        }
    }

    /// The answer is not the one that the object's owner gets.
    pub fn differs(&self, reply: &Reply, owners: &Reply) -> Ruling {
        match self.comparison.change(whole(owners)?, whole(reply)?) {
            Some(_) => Ok(()),
            None => {
                unsure("the owner gets this very answer too: give their object something to show")
            }
        }
    }

    /// The answer does not show the object of this kind with this id, which is another user's.
    pub fn hides(&self, reply: &Reply, kind: &str, id: &Value) -> Ruling {
        self.survived(reply)?;
        match shows(whole(reply)?, kind, id) {
            true => fail(
                Fault::Shown,
                format!("the answer shows another user's {kind}"),
            ),
            false => Ok(()),
        }
    }

    /// The repeat gets the first answer again.
    pub fn same_answer(&self, reply: &Reply, first: &Reply) -> Ruling {
        self.accepted(reply)?;
        match self.comparison.change_in_body(whole(first)?, whole(reply)?) {
            Some(change) => fail(
                Fault::Repeated,
                format!("the repeat got another answer: {change}"),
            ),
            None => Ok(()),
        }
    }

    /// Another caller does not get the first one's answer.
    pub fn other_answer(&self, reply: &Reply, first: &Reply) -> Ruling {
        self.survived(reply)?;
        let change = self.comparison.change_in_body(whole(first)?, whole(reply)?);
        match reply.meaning == Meaning::Success && change.is_none() {
            true => fail(Fault::Shown, "the other caller got the first one's answer"),
            false => Ok(()),
        }
    }

    /// Some of the copies that were sent at once succeed, and with `only_one` no more than one.
    pub fn overlapped(&self, copies: &[Reply], only_one: bool) -> Ruling {
        copies.iter().try_for_each(|reply| self.survived(reply))?;
        match copies.iter().filter(|reply| reply.succeeded()).count() {
            0 => unsure("none of the copies succeeded"),
            2.. if only_one => fail(
                Fault::Raced,
                "several copies succeeded at once, though a repeat is to be refused",
            ),
            _ => Ok(()),
        }
    }
}

/// The start of a body proves nothing about the rest.
fn whole(reply: &Reply) -> Ruling<&Reply> {
    match reply.body.truncated {
        true => unsure("an answer is longer than `max_response_bytes`"),
        false => Ok(reply),
    }
}
