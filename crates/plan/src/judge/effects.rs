//! The rules about what a write did, as a read before it and a read after it show.

use serde_json::Value;

use super::{Comparison, Judge, Reply, Ruling, fail, unsure, whole};
use crate::format::Fault;

impl Judge {
    /// A write that was refused, or that named nothing, changed nothing.
    pub fn unchanged(&self, after: &Reply, before: &Reply) -> Ruling {
        match self.change(&self.comparison, after, before)? {
            Some(change) => fail(
                Fault::TookEffect,
                format!("the object was changed all the same: {change}"),
            ),
            None => Ok(()),
        }
    }

    /// A write by someone else left the owner's object alone.
    pub fn untouched(&self, after: &Reply, before: &Reply) -> Ruling {
        match self.change(&self.comparison, after, before)? {
            Some(change) => fail(
                Fault::Tampered,
                format!("another user's object was changed: {change}"),
            ),
            None => Ok(()),
        }
    }

    /// A repeat changed nothing but the marks of a write, such as `updated_at`.
    pub fn settled(&self, after: &Reply, before: &Reply) -> Ruling {
        match self.change(&self.comparison.ignoring_marks(), after, before)? {
            Some(change) => fail(Fault::Repeated, format!("the repeat took effect: {change}")),
            None => Ok(()),
        }
    }

    /// These members were set, and still have their values.
    pub fn keeps(&self, after: &Reply, before: &Reply, members: &[impl AsRef<str>]) -> Ruling {
        self.survived(after)?;
        let (before, after) = (whole(before)?, whole(after)?);
        let is_set = |value: &Value| {
            !matches!(
                &*value.to_string(),
                "null" | "false" | "0" | "\"\"" | "[]" | "{}"
            )
        };
        let members = Vec::from_iter(members.iter().map(AsRef::as_ref));
        let shown = members
            .iter()
            .map(|member| (member, self.comparison.values_of(before, member)));
        let shown = Vec::from_iter(shown.filter(|(_, values)| values.iter().any(is_set)));
        if shown.is_empty() || !after.succeeded() {
            return unsure(format!(
                "this read does not show `{}`, so it cannot tell",
                members.join("` or `")
            ));
        }
        let is_lost =
            |(member, values): &(&&str, _)| self.comparison.values_of(after, member) != *values;
        match shown.into_iter().find(is_lost) {
            Some((member, _)) => fail(
                Fault::Wiped,
                format!("`{member}` was left out, and lost its value"),
            ),
            None => Ok(()),
        }
    }

    /// The read differs just if the write succeeded. One that shows no success is of no use.
    pub fn reflects(&self, after: &Reply, before: &Reply, write: &Reply) -> Ruling {
        self.takes_effect(after, before, write)
            .or_else(|objection| match objection.fault {
                Some(Fault::NoEffect) => {
                    unsure("this read does not show what the request did, so it cannot tell")
                }
                _ => Err(objection),
            })
    }

    /// The read differs just if the write succeeded.
    pub fn takes_effect(&self, after: &Reply, before: &Reply, write: &Reply) -> Ruling {
        if !write.succeeded() {
            return self.unchanged(after, before);
        }
        match self.change(&self.comparison.ignoring_marks(), after, before)? {
            Some(_) => Ok(()),
            None => fail(
                Fault::NoEffect,
                "the request was answered with success, and had no effect",
            ),
        }
    }

    /// The copies moved the `many` reads as far as one request moved the `single` ones.
    pub fn as_once(&self, many: [&Reply; 2], single: [&Reply; 2], copies: &[Reply]) -> Ruling {
        self.survived(many[1])?;
        let many = [&**whole(many[0])?, &**whole(many[1])?];
        let single = [&**whole(single[0])?, &**whole(single[1])?];
        if let Some(growth) = self.comparison.multiplied(single, many) {
            return fail(
                Fault::Repeated,
                format!("the copies took effect more than once: {growth}"),
            );
        }
        let settled = self.comparison.ignoring_marks();
        if settled.change(many[0], many[1]).is_none()
            && settled.change(single[0], single[1]).is_some()
        {
            if settled.change(many[0], single[1]).is_none() {
                return unsure("the copies found their work done by the single request");
            }
            return fail(
                Fault::NoEffect,
                "the copies undid each other, or had no effect",
            );
        }
        let accepted = Vec::from_iter(copies.iter().filter(|reply| reply.succeeded()));
        let differ = accepted
            .windows(2)
            .any(|pair| settled.change_in_body(pair[0], pair[1]).is_some());
        if differ && settled.growth(single[0], single[1]).is_empty() {
            return unsure(
                "copies succeeded with different answers, and this read has nothing to count",
            );
        }
        Ok(())
    }

    fn change(
        &self,
        comparison: &Comparison,
        after: &Reply,
        before: &Reply,
    ) -> Ruling<Option<String>> {
        self.survived(after)?;
        Ok(comparison.change(whole(before)?, whole(after)?))
    }
}
