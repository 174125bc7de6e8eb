//! Working out which clues hold for an operation and for each of its params.

use std::borrow::Cow;
use std::cmp::Reverse;

use adversarial_model::vocabulary::values;
use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clue::{Clue, Clues};
use super::naming;
use super::traits::{self, is_declared, is_in_body};
use crate::operation::{
    Action, Auth, Fact, Idle, Operation, Param, ParamKind, Presence, Route, Source, Step,
    Transport, holds, tree,
};
use adversarial_model::sort::Order;

/// How many params of one kind and level are [`Clue::AmongFirst`].
const FIRST_FEW: usize = 3;
/// How many fields are [`Clue::Precious`].
const MOST_PRECIOUS: usize = 2;

/// An operation as a whole, or one of its params.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    /// The index of the param.
    pub param: Option<usize>,
    /// What holds for it. Those of a param include those of its operation.
    pub clues: Clues,
    /// The index of the param whose `skip` covers it.
    pub skipped_by: Option<usize>,
}

/// The whole operation, then each param that gives cases.
pub(super) fn targets(operation: &Operation, setting: Clues) -> Vec<Target> {
    let params = &operation.params;
    let mut seen = FxHashSet::default();
    let mut target_of = vec![None::<usize>; params.len()];
    let mut peers = FxHashMap::<_, usize>::default();
    let mut worths = Vec::new();
    let mut targets = vec![Target {
        param: None,
        clues: Clues::default(),
        skipped_by: None,
    }];
    let envelope = envelope(params);
    let parents: FxHashSet<_> = params
        .iter()
        .filter_map(|param| Some(&param.parent.as_ref()?.value))
        .collect();
    let optional = params
        .iter()
        .filter(|param| param.presence != Presence::Required);
    let optional: FxHashSet<_> = optional.map(|param| &param.name).collect();

    for (index, param) in params.iter().enumerate() {
        if param.shadowed || !seen.insert(&param.name) {
            continue;
        }
        let holder = param.node.holder.and_then(|holder| target_of[holder]);
        let name = snake_case(param.field_name());
        let words: Vec<&str> = name.split('_').collect();
        let mut clues = traits::of(param) | naming::clues(param, &words);

        let in_envelope = envelope.contains(&index);
        let depth = param.depth().saturating_sub(in_envelope.into());
        clues.add(Clue::TopLevel, depth == 0);
        clues.add(Clue::Deep, depth > 1);
        clues.add(Clue::Parent, parents.contains(&param.name));
        clues.add(Clue::Addressed, is_addressed(param, operation));
        clues.add(Clue::Unused, param.is_unused);
        clues.add(
            Clue::NewId,
            naming::is_of_what_it_creates(operation, &words),
        );
        let is_plain = |item: usize| {
            matches!(
                params[item].kind,
                ParamKind::String(_) | ParamKind::Enum { .. } | ParamKind::Boolean
            )
        };
        clues.add(
            Clue::Labels,
            tree::item_of(params, index).is_some_and(is_plain),
        );
        clues.add(
            Clue::Alternative,
            param.parent.as_ref().is_some_and(|parent| {
                !parent.is_declared()
                    && optional.contains(&param.name)
                    && optional.contains(&parent.value)
            }),
        );
        let earlier = peers
            .entry((param.kind.name(), depth, param.is_item()))
            .or_default();
        clues.add(Clue::AmongFirst, *earlier < FIRST_FEW);
        *earlier += 1;

        if let Some(list) = holder.filter(|_| param.is_item()) {
            for clue in [Clue::TenantScoped, Clue::DeclaredTenantScoped] {
                targets[list].clues.add(clue, clues.has(clue));
            }
        }
        if is_optional_field(clues) && !clues.has(Clue::Boolean) {
            worths.push((values::worth(&words), targets.len()));
        }
        let inherited_skip = holder.and_then(|holder| targets[holder].skipped_by);
        let skipped_by = param.skip.as_ref().map(|_| index).or(inherited_skip);
        target_of[index] = Some(targets.len());
        targets.push(Target {
            param: Some(index),
            clues,
            skipped_by,
        });
    }

    worths.order_by_key(|&(worth, _)| Reverse(worth));
    for &(worth, at) in worths.iter().take(MOST_PRECIOUS) {
        let clues = &mut targets[at].clues;
        let is_all_there_is = worths.len() <= MOST_PRECIOUS && clues.has(Clue::String);
        clues.add(Clue::Precious, worth > 0 || is_all_there_is);
    }
    let shared = setting | of_operation(operation) | of_params(&targets);
    for target in &mut targets {
        target.clues = target.clues | shared;
    }
    targets
}

/// The struct that is all there is to the body, as `user` is in `{"user": {..}}`, and its fields.
fn envelope(params: &[Param]) -> FxHashSet<usize> {
    let mut outermost =
        (0..params.len()).filter(|&at| is_in_body(&params[at]) && params[at].depth() == 0);
    match (outermost.next(), outermost.next()) {
        (Some(only), None) if params[only].kind == ParamKind::Object => {
            tree::subtree(params, only).into_iter().collect()
        }
        _ => FxHashSet::default(),
    }
}

fn snake_case(name: &str) -> Cow<'_, str> {
    if name.contains(char::is_uppercase) {
        name.to_snake_case().into()
    } else {
        name.into()
    }
}

fn is_addressed(param: &Param, operation: &Operation) -> bool {
    let is_last = |route: &Route| {
        route.path.ends_with('}') && route.placeholders().last() == param.wire_name()
    };
    param.source == Source::Path && operation.routes.iter().any(is_last)
}

fn is_optional_field(clues: Clues) -> bool {
    clues.meets(
        [Clue::TopLevel, Clue::InBody][..].into(),
        [Clue::Required, Clue::Item][..].into(),
    )
}

fn of_operation(operation: &Operation) -> Clues {
    let mutates = holds(&operation.mutates);
    let action = operation
        .action
        .as_ref()
        .filter(|_| mutates)
        .map(|fact| fact.value);
    let auth = operation.auth.as_ref().map(|fact| fact.value);
    let needs_caller = auth == Some(Auth::Required) || (auth.is_none() && operation.role.is_some());
    let has_fields = |param: &Param| {
        matches!(param.source, Source::Json | Source::Form) && param.wire_name().is_some()
    };

    let mut clues = naming::of_operation(operation);
    clues.add(Clue::Remote, operation.transport != Transport::Call);
    clues.add(Clue::Unmounted, operation.idle == Some(Idle::Unmounted));
    clues.add(
        Clue::Unimplemented,
        operation.idle == Some(Idle::Unimplemented),
    );
    clues.add(Clue::Routed, !operation.routes.is_empty());
    clues.add(Clue::Mutates, mutates);
    clues.add(Clue::DeclaredMutates, is_declared(&operation.mutates));
    clues.add(Clue::Creates, action == Some(Action::Create));
    clues.add(Clue::Updates, action == Some(Action::Update));
    clues.add(Clue::Deletes, action == Some(Action::Delete));
    clues.add(Clue::Idempotent, holds(&operation.idempotent));
    clues.add(Clue::DeclaredIdempotent, is_declared(&operation.idempotent));
    clues.add(Clue::Caller, needs_caller);
    clues.add(
        Clue::DeclaredCaller,
        needs_caller && operation.auth.iter().any(Fact::is_declared),
    );
    clues.add(Clue::OptionalCaller, auth == Some(Auth::Optional));
    clues.add(Clue::Public, auth == Some(Auth::None));

    clues.add(Clue::Role, operation.role.is_some());

    clues.add(Clue::Cookies, holds(&operation.ambient_credentials));
    clues.add(Clue::States, !operation.states.is_empty());
    let is_member =
        |param: &Param| param.source == Source::Json && matches!(param.wire[..], [Step::Field(_)]);
    clues.add(Clue::JsonObject, operation.roots().any(is_member));
    clues.add(Clue::BodyFields, operation.params.iter().any(has_fields));
    clues
}

/// What the params say about their operation.
fn of_params(targets: &[Target]) -> Clues {
    use Clue::{Collection, Identifier, InBody, InHeader, Item, Object, Required, Token, TopLevel};
    let count = |when: &[Clue], unless: &[Clue]| {
        targets
            .iter()
            .filter(|target| target.clues.meets(when.into(), unless.into()))
            .count()
    };
    let has_key = count(&[Clue::IdempotencyKey], &[]) > 0;
    let has_child = count(&[Clue::Child], &[]) > 0;
    let is_all_optional = count(&[TopLevel, Required], &[InHeader, Item]) == 0;

    let mut clues = Clues::default();
    clues.add(
        Clue::MayOmit,
        targets.iter().any(|target| is_optional_field(target.clues)),
    );
    let has_unique_name = count(&[Clue::Unique, TopLevel, Required], &[]) > 0;
    let has_new_password =
        count(&[Clue::Password, TopLevel, Required], &[]) == 1 && has_unique_name;
    clues.add(
        Clue::SignUp,
        has_new_password && count(&[Identifier, Clue::InPath], &[]) == 0,
    );
    clues.add(
        Clue::OnceOnly,
        has_key
            || count(&[Clue::Email, TopLevel, Required], &[]) > 0
            || count(&[Clue::Amount, TopLevel], &[]) > 0,
    );
    clues.add(Clue::Keyed, has_key);
    clues.add(Clue::Idempotent, has_key);
    clues.add(
        Clue::TakesToken,
        count(&[Token, TopLevel, Required], &[InHeader]) > 0,
    );
    clues.add(
        Clue::OptionalFields,
        targets
            .iter()
            .filter(|target| is_optional_field(target.clues))
            .count()
            > 1,
    );
    clues.add(
        Clue::RequiredFields,
        count(&[TopLevel, InBody, Required], &[Identifier, Object, Item]) > 0,
    );
    clues.add(
        Clue::OptionalFilters,
        is_all_optional && count(&[TopLevel], &[InHeader, Clue::Boolean]) > 0,
    );
    clues.add(
        Clue::NamesObject,
        count(&[Identifier, TopLevel, Required], &[]) > 0,
    );
    clues.add(
        Clue::TakesTenantId,
        count(
            &[Identifier, TopLevel, Clue::TenantScoped],
            &[Item, Clue::Communal],
        ) > 0,
    );
    clues.add(Clue::Batch, count(&[Collection, TopLevel], &[]) > 0);
    clues.add(
        Clue::Related,
        has_child || count(&[Identifier, TopLevel], &[]) > 1,
    );
    clues
}
