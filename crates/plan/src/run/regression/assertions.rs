//! Each of the plan's checks, as assertions on the reply in a variable.

use super::Test;
use crate::run::render::Ask;
use crate::{Branch, Check, Halt, Pick, Step, When};

impl Test<'_> {
    pub(super) fn assertions(
        &mut self,
        step: &Step,
        check: &Check,
        it: &str,
    ) -> Result<Vec<String>, Halt> {
        let hidden = self.hidden(check, it)?;
        let lens = match &self.plan.policy.volatile {
            volatile if volatile.is_empty() => "Lens::default()".to_owned(),
            volatile => format!("Lens::new({:?})", Vec::from_iter(volatile)),
        };
        let settled = format!("{lens}.ignoring_marks()");
        let of = |step: &String| self.names.get(&**step).cloned().unwrap_or_default();
        let holds = |condition: String| format!("assert!({condition}, \"{{{it}:?}}\");");
        let equal = |left: String, right: &str| format!("assert_eq!({left}, {right});");
        let change = |lens: &str, since| format!("{lens}.change(&{}, &{it})", of(since));
        let new_body = |first| format!("{lens}.change_in_body(&{}, &{it})", of(first));
        let alike = |like| {
            holds(format!(
                "{lens}.look_alike(&{it}.exchange(), &{}.exchange())",
                of(like)
            ))
        };
        let successes = format!("{it}.iter().filter(|it| it.is_success()).count()");
        let accepted = holds(format!("{it}.is_success()"));
        let is_many = step.copies.is_some();

        let lines = match check {
            Check::Survive if is_many => {
                vec![holds(format!("{it}.iter().all(|it| it.status < 500)"))]
            }
            Check::Accept if is_many => vec![equal(successes, &format!("{it}.len()"))],
            Check::Survive => vec![holds(format!("{it}.status < 500"))],
            Check::Control | Check::Accept => vec![accepted],
            Check::Whole { member } => {
                vec![
                    accepted,
                    holds(format!("!is_cut_short(&{it}.exchange(), {member:?})")),
                ]
            }
            Check::Reject => vec![holds(format!("{it}.is_client_error()"))],
            Check::Deny { like } => {
                let denied = holds(format!("matches!({it}.status, 300..500)"));
                [denied]
                    .into_iter()
                    .chain(like.iter().map(alike))
                    .chain(self.unlike_grants(it))
                    .collect()
            }
            Check::OwnList { .. } => vec![accepted, hidden],
            Check::Spare { .. } => vec![holds(format!("{it}.status < 500")), hidden],
            Check::Withhold { like, .. } if self.plan.policy.hide_existence => vec![alike(like)],
            Check::Withhold { like, .. } => {
                vec![format!("if !{it}.is_client_error() {{ {} }}", alike(like))]
            }
            Check::SameAnswer { first } => vec![accepted, equal(new_body(first), "None")],
            Check::OtherAnswer { first } => {
                vec![holds(format!(
                    "{it}.is_client_error() || {}.is_some()",
                    new_body(first)
                ))]
            }
            Check::Single => vec![equal(successes, "1")],
            Check::Overlap { repeat } => {
                vec![holds(format!(
                    "{}.is_success() || {successes} == 1",
                    of(repeat)
                ))]
            }
            Check::Unchanged { since } => vec![equal(change(&lens, since), "None")],
            Check::Settled { since } => vec![equal(change(&settled, since), "None")],
            Check::Keeps { since, members } => {
                let values = |of: &str, member| format!("{lens}.values_of(&{of}, {member:?})");
                members
                    .iter()
                    .map(|name| equal(values(it, name), &values(&of(since), name)))
                    .collect()
            }
            Check::Reflects { since, write } | Check::TakesEffect { since, write } => {
                vec![equal(
                    change(&settled, since) + ".is_some()",
                    &(of(write) + ".is_success()"),
                )]
            }
            Check::AsOnce { since, single, .. } => {
                let ([before, after], start) = (single.each_ref().map(of), of(since));
                let multiplied =
                    format!("{lens}.multiplied([&{before}, &{after}], [&{start}, &{it}])");
                vec![
                    equal(multiplied, "None"),
                    holds(change(&settled, since) + ".is_some()"),
                ]
            }
        };
        Ok(self.guarded(step, lines))
    }

    /// That the reply does not show the object which the check names.
    fn hidden(&mut self, check: &Check, it: &str) -> Result<String, Halt> {
        let (Check::OwnList { owner, kind } | Check::Spare { owner, kind }) = check else {
            return Ok(String::new());
        };
        let id = self.variable(
            Ask::Object {
                owner,
                kind,
                pick: Pick::Nth(0),
            },
            0,
        )?;
        Ok(format!(
            "assert!(!shows(&{it}, {kind:?}, &{}.json()));",
            id.unwrap_or_default()
        ))
    }

    /// That a refusal is not what a control was shown.
    fn unlike_grants(&self, it: &str) -> Option<String> {
        let is_control = |id: &str| {
            self.step(id)
                .is_some_and(|step| step.oracle == Check::Control)
        };
        let controls = self.names.iter().filter(|(id, _)| is_control(id));
        let bodies = Vec::from_iter(controls.map(|(_, name)| format!("&{name}.body"))).join(", ");
        (!bodies.is_empty()).then(|| {
            format!("assert!({it}.body.json().is_none() || ![{bodies}].contains(&&{it}.body));")
        })
    }

    /// Puts the assertions under the step's condition, where an earlier one has not settled it.
    fn guarded(&self, step: &Step, lines: Vec<String>) -> Vec<String> {
        let Some(When {
            step: earlier,
            outcome,
        }) = &step.when
        else {
            return lines;
        };
        let may_succeed = self
            .step(earlier)
            .is_some_and(|it| it.oracle == Check::Survive);
        let not = match outcome {
            Branch::Accepted => "",
            Branch::Refused if may_succeed => "!",
            _ => return lines,
        };
        let earlier = self.names.get(&**earlier).cloned().unwrap_or_default();
        vec![format!(
            "if {not}{earlier}.is_success() {{ {} }}",
            lines.join(" ")
        )]
    }

    fn step(&self, id: &str) -> Option<&Step> {
        self.plan.steps.iter().find(|step| step.id == id)
    }
}
