//! The planner: from a package's operations and cases to its plan. It is deterministic.

mod access;
mod fields;
mod inputs;
mod interface;
mod objects;
mod outcomes;
mod script;
mod select;
mod sequences;
mod unplanned;

use std::collections::BTreeMap;

use self::interface::{Interface, Served};
use self::objects::Kinds;
pub use self::objects::kind_name;
use self::outcomes::Outcomes;
pub(super) use self::outcomes::names;
use self::script::{Proof, Script, Steps};
use self::select::Draft;
use self::unplanned::Unplanned;
use super::frozen::SCHEMA;
use super::{Caller, Choice, Declared, ORACLE_VERSION, Plan, Scope, Template, Trial};
use adversarial_core::case::Case;
use adversarial_model::config::Config;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::input::Input;
use adversarial_model::oracle::Oracle;

/// What steers the selection, beside the policy. None of it can add to what a plan may do.
#[derive(Clone, Debug, Default)]
pub struct Steering {
    /// A budget below the policy's.
    pub budget: Option<u32>,
    /// The choices that had findings in earlier evidence.
    pub history: Vec<Choice>,
    /// The choices that an outside source suggests.
    pub proposal: Vec<Choice>,
}

/// Plans the cases of a scope. The same input gives the same plan.
pub fn make(scope: &Scope<'_>, config: &Config, steering: Steering) -> Result<Plan, Diagnostic> {
    let policy = config.plan.policy(scope.package);
    policy.validate().map_err(|(key, fault)| {
        Diagnostic::fatal("config", format!("`{key}` under `[plan]` {fault}"))
            .at(config.location_of(key))
    })?;
    let outcomes = Outcomes::new(config, scope.package)?;
    let kinds = Kinds::of(scope.members.iter().map(|member| member.operation));
    let served = scope
        .members
        .iter()
        .map(|it| Served::new(&it.name, it.operation, &policy, &kinds));
    let served = Vec::from_iter(served);
    let interface = Interface::new(served.iter().flatten());

    let (mut steps, mut drafts, mut unplanned) = (Steps::default(), Vec::new(), BTreeMap::new());
    for (member, served) in scope.members.iter().zip(&served) {
        let cases = member.cases.iter().map(|&(_, case)| case);
        let cases =
            Vec::from_iter(cases.map(|case| (case, outcomes.declared(member.operation, case))));
        for &(case, declared) in &cases {
            let id = member.id(case);
            let draft = served.as_ref().map_err(Clone::clone).and_then(|served| {
                if case.skip_reason(member.operation).is_some()
                    || declared == Some(Declared::Unplanned)
                {
                    return Err(Unplanned::SetAside);
                }
                let at_min = cases.iter().find(|&&(other, declared)| {
                    (other.param, other.input()) == (case.param, &Input::AtMin)
                        && (other.oracle(), declared) == (Oracle::Accept, None)
                });
                let (interface, policy, steps) = (&interface, &policy, &mut steps);
                let (order, gate, fresh, valid) = Default::default();
                let mut script = Script {
                    interface,
                    policy,
                    served,
                    case: id.clone(),
                    steps,
                    order,
                    gate,
                    fresh,
                    valid,
                };
                let oracle = outcomes::oracle(served, case, declared);
                let proof = script.write(case, oracle, at_min.map(|(case, _)| member.id(case)))?;
                Ok(script.into_draft(case, proof))
            });
            match draft {
                Ok(draft) => drafts.push(draft),
                Err(reason) => _ = unplanned.insert(id, reason.to_string()),
            }
        }
    }

    let Steering {
        budget,
        mut history,
        mut proposal,
    } = steering;
    for choices in [&mut history, &mut proposal] {
        choices.sort();
        choices.dedup();
    }
    let mut plan = Plan {
        schema: SCHEMA,
        package: scope.package.to_owned(),
        budget: budget.map_or(policy.budget, |budget| budget.min(policy.budget)),
        oracle_version: ORACLE_VERSION,
        provenance: scope.provenance(),
        operations: served
            .iter()
            .flatten()
            .map(|it| (it.name.to_owned(), it.endpoint.clone()))
            .collect(),
        policy,
        history,
        proposal,
        unplanned,
        decisions: Vec::new(),
        steps: Vec::new(),
        trials: Vec::new(),
    };
    select::fill(&mut plan, drafts, steps.all);
    Ok(plan)
}

impl Script<'_> {
    /// Writes the steps that the case's input calls for.
    fn write(
        &mut self,
        case: &Case,
        oracle: Oracle,
        at_min: Option<String>,
    ) -> Result<Proof, Unplanned> {
        use Input::*;
        let has_role = self.served.role().is_some();
        let keeps = oracle == Oracle::Preserve && self.served.writes();
        match (case.input(), case.param(self.served.operation)) {
            (WrongTenant | MixedTenant | ReplayOtherCaller, _) if has_role => {
                Err(Unplanned::TwoWithRole)
            }
            (InternalUrl, _) => Err(Unplanned::ReachesOut),
            (Unresolved, _) => Err(Unplanned::Unseen),
            (Anonymous, _) => Ok(self.as_caller(Caller::Anonymous, oracle)),
            (BadCredentials, _) => Ok(self.as_caller(Caller::Impostor, oracle)),
            (WrongRole, _) => self.wrong_role(oracle),
            (WrongTenant, Some(param)) => self.wrong_tenant(param, oracle),
            (MixedTenant, Some(param)) => self.mixed_tenant(param, oracle),
            (WrongParent, Some(param)) => self.wrong_parent(param, oracle),
            (Deleted, Some(param)) => self.deleted(param, oracle),
            (WrongState, _) => self.wrong_state(oracle),
            (DoubleSubmit | ReplaySame, _) => self.twice(oracle),
            (ConcurrentSubmit, _) => self.at_once(oracle),
            (ReplayChanged, _) => self.changed(oracle),
            (ReplayDeleted, _) => self.after_deletion(oracle),
            (ReplayOtherCaller, _) => self.other_caller(oracle),
            (ExtraField, _) => self.extra_field(oracle),
            (Absent | AllAbsent, param) if keeps => self.keeps(param),
            (AllAbsent, _) => {
                self.control(&self.valid(self.owner(), None));
                Ok(self.expect(&self.without_optionals(), None, oracle))
            }
            (input, Some(param)) => self.value(input, param, oracle, at_min),
            (_, None) => Err(Unplanned::Situational),
        }
    }

    fn into_draft(self, case: &Case, proof: Proof) -> Draft {
        let on_object = self.served.endpoint.path_objects().next().is_some();
        let trial = Trial {
            template: Template::of(case.input(), case.param(self.served.operation), on_object),
            decides: proof == Proof::Decides,
            steps: self
                .order
                .iter()
                .map(|&step| self.steps.all[step].id.clone())
                .collect(),
            case: self.case,
        };
        Draft {
            trial,
            severity: case.severity,
            steps: self.order,
        }
    }
}
