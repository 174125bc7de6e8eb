//! The planner: from a package's operations and cases to its plan. It is deterministic.

mod access;
mod callers;
mod consent;
mod context;
pub(crate) mod fields;
mod inputs;
mod interface;
mod lifecycle;
mod outcomes;
mod parents;
mod script;
mod select;
mod sequences;
mod served;
mod trials;
mod unplanned;

use std::collections::BTreeMap;

use adversarial_core::assessment::interface_digest;
use adversarial_core::case::Severity;
use adversarial_model::config::{Config, Declared, Policy};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::input::Input;
use adversarial_model::oracle::Oracle;
use rustc_hash::FxHashMap;

pub use self::consent::{is_named_by, sendable};
use self::context::Context;
use self::interface::Interface;
use self::script::{Script, Steps};
use self::select::Draft;
use self::served::Served;
pub use self::served::{other_routes, writes};
use self::trials::ORDINARY;
pub use self::trials::can_try;
pub use self::unplanned::Unplanned;
use crate::format::{Choice, Endpoint, Learned, ORACLE_VERSION, Plan, SCHEMA};
use crate::scope::{Member, Scope};

/// What steers the planner, beside the policy. None of it can add to what a plan may do.
#[derive(Clone, Debug, Default)]
pub struct Steering {
    /// A budget below the policy's.
    pub budget: Option<u32>,
    /// The choices that had findings in earlier evidence.
    pub history: Vec<Choice>,
    /// The choices that an outside source suggests.
    pub proposal: Vec<Choice>,
    /// What a run has learned of users and objects.
    pub learned: Option<Learned>,
    /// The valid requests that it found. One whose operation has changed since is passed over.
    pub recipes: BTreeMap<String, Endpoint>,
}

impl Steering {
    /// What steered this plan, so that it can be made again.
    pub fn of(plan: &Plan) -> Self {
        Self {
            budget: (plan.budget < plan.policy.budget).then_some(plan.budget),
            history: plan.history.clone(),
            proposal: plan.proposal.clone(),
            learned: plan.learned.clone(),
            recipes: plan.operations.clone(),
        }
    }
}

/// The policy of a package's plan, if a run could work with it.
pub fn policy(config: &Config, package: &str) -> Result<Policy, Diagnostic> {
    let policy = config.plan.policy(package);
    policy.validate().map_err(|(key, fault)| {
        Diagnostic::fatal("config", format!("`{key}` under `[plan]` {fault}"))
            .at(config.location_of(key))
    })?;
    Ok(policy)
}

/// A plan with no operation and no trial yet.
pub fn empty(scope: &Scope<'_>, policy: Policy, learned: Option<Learned>) -> Plan {
    Plan {
        schema: SCHEMA,
        package: scope.package.to_owned(),
        budget: policy.budget,
        oracle_version: ORACLE_VERSION,
        provenance: scope.provenance(),
        policy,
        history: Vec::new(),
        proposal: Vec::new(),
        decisions: Vec::new(),
        operations: BTreeMap::new(),
        learned,
        steps: Vec::new(),
        trials: Vec::new(),
        unplanned: BTreeMap::new(),
        index: Default::default(),
    }
}

/// Plans the cases of a scope. The same input gives the same plan.
pub fn make(scope: &Scope<'_>, config: &Config, steering: Steering) -> Result<Plan, Diagnostic> {
    let Steering {
        budget,
        mut history,
        mut proposal,
        learned,
        mut recipes,
    } = steering;
    for choices in [&mut history, &mut proposal] {
        choices.sort();
        choices.dedup();
    }
    let mut plan = Plan {
        history,
        proposal,
        ..empty(scope, policy(config, scope.package)?, learned)
    };
    plan.budget = plan.budget.min(budget.unwrap_or(u32::MAX));

    // A run tries the routes whose start the scan cannot see.
    let prefix = plan
        .policy
        .prefix
        .clone()
        .or(plan.learned.as_ref().map(|_| String::new()));
    let sendable = sendable(
        scope,
        config,
        &Policy {
            prefix,
            ..plan.policy.clone()
        },
    );
    for member in &scope.members {
        let is_current = |recipe: &Endpoint| {
            recipe.is(|known| known.interface == interface_digest(member.operation))
                && plan.policy.methods.contains(&recipe.method)
        };
        match sendable
            .get(&member.name)
            .unwrap_or(&Err(Unplanned::NoRoute))
        {
            Ok(endpoints) => {
                let recipe = recipes.remove(&member.name).filter(is_current);
                plan.operations.insert(
                    member.name.clone(),
                    recipe.unwrap_or_else(|| endpoints[0].clone()),
                );
            }
            Err(reason) => plan.unplanned.extend(
                member
                    .cases
                    .iter()
                    .map(|(_, case)| (member.id(case), reason.to_string())),
            ),
        }
    }
    let (drafts, steps, unplanned) = write_trials(scope, config, &plan, &sendable);
    plan.unplanned.extend(
        unplanned
            .into_iter()
            .map(|(case, reason)| (case, reason.to_string())),
    );
    select::fill(&mut plan, drafts, steps.all);
    Ok(plan)
}

fn write_trials(
    scope: &Scope<'_>,
    config: &Config,
    plan: &Plan,
    sendable: &BTreeMap<String, Result<Vec<Endpoint>, Unplanned>>,
) -> (Vec<Draft>, Steps, Vec<(String, Unplanned)>) {
    let outcomes = config.plan.outcomes(scope.package);
    let mut served = Vec::from_iter(scope.members.iter().filter_map(|member| {
        Some((
            member,
            Served::new(
                &member.name,
                member.operation,
                plan.operations.get(&member.name)?,
                sendable.get(&member.name)?.as_ref().ok()?,
            ),
        ))
    }));
    let mut at_address = FxHashMap::<_, usize>::default();
    for (_, one) in &served {
        *at_address.entry(one.address()).or_default() += 1;
    }
    for (_, one) in &mut served {
        one.has_twin = at_address[&one.address()] > 1;
    }
    let helpers = served
        .iter()
        .filter(|(member, _)| !member.is_unplanned(&outcomes));
    let interface = Interface::new(helpers.map(|(_, one)| one));

    let (mut steps, mut drafts, mut unplanned) = (Steps::default(), Vec::new(), Vec::new());
    for (member, served) in &served {
        let declared = Vec::from_iter(member.declared(&outcomes));
        let cases = || {
            member
                .cases
                .iter()
                .map(|&(_, case)| case)
                .zip(declared.iter().copied())
        };
        let least_values = least_values(member, &declared);
        let context = Context {
            interface: &interface,
            plan,
            served,
        };
        let stand_in = context.stand_in(
            cases()
                .filter(|(_, declared)| *declared != Some(Declared::Unplanned))
                .map(|(case, _)| case),
        );
        for (case, declared) in cases() {
            let script = Script::new(
                context,
                member.id(case),
                case.derived_severity(),
                &mut steps,
            );
            let draft = match declared {
                Some(Declared::Unplanned) => Err(Unplanned::SetAside),
                _ if stand_in.is_some_and(|stand_in| std::ptr::eq(stand_in, case)) => {
                    Ok(script.ordinary())
                }
                _ => script.write(case, declared, least_values.get(&case.param).cloned()),
            };
            match draft {
                Ok(draft) => drafts.push(draft),
                Err(reason) => unplanned.push((member.id(case), reason)),
            }
        }
        if context.always_fails() && stand_in.is_none() {
            let id = format!("{}/{ORDINARY}", member.name);
            drafts.push(Script::new(context, id, Severity::High, &mut steps).ordinary());
        }
    }
    (drafts, steps, unplanned)
}

/// The id of each param's `at-min` case, where that must pass.
fn least_values(
    member: &Member<'_>,
    declared: &[Option<Declared>],
) -> FxHashMap<Option<usize>, String> {
    let cases = member.cases.iter().map(|&(_, case)| case).zip(declared);
    let must_pass = cases.filter(|(case, declared)| {
        (case.input(), case.oracle(), *declared) == (&Input::AtMin, Oracle::Accept, &None)
    });
    must_pass
        .map(|(case, _)| (case.param, member.id(case)))
        .collect()
}
