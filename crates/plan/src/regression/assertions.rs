//! Each of the plan's checks, as calls of the judge on the reply in a variable.

use super::Test;
use crate::format::{Branch, Check, Pick, Step, When};
use crate::trial::Halt;
use crate::trial::checks::{self, Rule};
use crate::trial::render::Need;

impl Test<'_> {
    pub(super) fn assertions(
        &mut self,
        step: &Step,
        check: &Check,
        reply: &str,
    ) -> Result<Vec<String>, Halt> {
        let mut calls = |succeeded| {
            let rules = checks::rules(check, succeeded, self.plan);
            rules
                .iter()
                .map(|rule| self.call(rule, step, reply))
                .collect::<Result<Vec<_>, _>>()
        };
        let (if_accepted, if_refused) = (calls(true)?, calls(false)?);
        if if_accepted == if_refused {
            return Ok(if_accepted);
        }
        Ok(vec![format!(
            "if {reply}.succeeded() {{ {} }} else {{ {} }}",
            if_accepted.join(" "),
            if_refused.join(" ")
        )])
    }

    fn call(&mut self, rule: &Rule<'_>, step: &Step, reply: &str) -> Result<String, Halt> {
        let foreign = match *rule {
            Rule::Hides { owner, kind } => self.variable(
                step,
                Need::Object {
                    owner,
                    kind,
                    pick: Pick::Nth(0),
                },
                0,
            )?,
            _ => None,
        };
        let of = |step: &str| self.names.get(step).cloned().unwrap_or_default();
        let each = step.copies.is_some()
            && matches!(rule, Rule::Survived | Rule::Accepted | Rule::Refused);
        let own = if each {
            "reply".into()
        } else {
            format!("&{reply}")
        };
        let (name, others) = match *rule {
            Rule::Survived => ("survived", String::new()),
            Rule::Works => ("works", String::new()),
            Rule::Accepted => ("accepted", String::new()),
            Rule::AcceptedWhole(member) => ("accepted_whole", format!(", {member:?}")),
            Rule::Refused => ("refused", String::new()),
            Rule::Denied => ("denied", format!(", &[{}]", self.granted().join(", "))),
            Rule::Conceals(missing) => ("conceals", format!(", &{}", of(missing))),
            Rule::PassesOver(missing) => ("passes_over", format!(", &{}", of(missing))),
            Rule::MindsId(missing) => return Ok(format!("judge.minds_id(&{})?;", of(missing))),
            Rule::Differs(owners) => ("differs", format!(", &{}", of(owners))),
            Rule::Hides { kind, .. } => (
                "hides",
                format!(", {kind:?}, &{}.json()", foreign.unwrap_or_default()),
            ),
            Rule::SameAnswer(first) => ("same_answer", format!(", &{}", of(first))),
            Rule::OtherAnswer(first) => ("other_answer", format!(", &{}", of(first))),
            Rule::Overlapped(None) => ("overlapped", ", true".into()),
            Rule::Overlapped(Some(repeat)) => {
                ("overlapped", format!(", !{}.succeeded()", of(repeat)))
            }
            Rule::Unchanged(since) => ("unchanged", format!(", &{}", of(since))),
            Rule::Untouched(since) => ("untouched", format!(", &{}", of(since))),
            Rule::Settled(since) => ("settled", format!(", &{}", of(since))),
            Rule::Keeps(since, members) => ("keeps", format!(", &{}, &{members:?}", of(since))),
            Rule::Reflects(since, write) => {
                ("reflects", format!(", &{}, &{}", of(since), of(write)))
            }
            Rule::TakesEffect(since, write) => {
                ("takes_effect", format!(", &{}, &{}", of(since), of(write)))
            }
            Rule::AsOnce {
                since,
                write,
                single,
            } => {
                let [before, after] = single.each_ref().map(|read| of(read));
                let (since, write) = (of(since), of(write));
                return Ok(format!(
                    "judge.as_once([&{since}, &{reply}], [&{before}, &{after}], &{write})?;"
                ));
            }
        };
        let call = format!("judge.{name}({own}{others})");
        Ok(if each {
            format!("{reply}.iter().try_for_each(|reply| {call})?;")
        } else {
            call + "?;"
        })
    }

    /// The replies to the controls so far.
    fn granted(&self) -> Vec<String> {
        let is_control = |id: &str| {
            self.plan.step(id).is_some_and(|step| {
                step.oracle == Check::Control
                    && step
                        .when
                        .as_ref()
                        .is_none_or(|when| when.outcome == Branch::Pass)
            })
        };
        let controls = self.names.iter().filter(|(id, _)| is_control(id));
        controls.map(|(_, name)| format!("&{name}")).collect()
    }

    /// Puts the assertions under the step's condition, where an earlier one has not settled it.
    pub(super) fn guarded(&self, step: &Step, lines: Vec<String>) -> Vec<String> {
        let Some(When {
            step: earlier,
            outcome,
        }) = &step.when
        else {
            return lines;
        };
        let earlier_step = self.plan.step(earlier);
        let must_be_refused = earlier_step
            .is_some_and(|step| matches!(step.oracle, Check::Reject | Check::Deny { .. }));
        let not = match outcome {
            Branch::Accepted => "",
            Branch::Refused if !must_be_refused => "!",
            _ => return lines,
        };
        let earlier = self.names.get(&**earlier).cloned().unwrap_or_default();
        vec![format!(
            "if {not}{earlier}.succeeded() {{ {} }}",
            lines.join(" ")
        )]
    }
}
