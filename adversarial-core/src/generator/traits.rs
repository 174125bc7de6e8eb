//! The clues that a param gives by itself, through its type and its facts.

use super::clue::{Clue, Clues};
use crate::operation::{
    Blind, Collection, Fact, IdForm, Param, ParamKind, Presence, Source, TextFormat, holds,
};

pub(super) fn of(param: &Param) -> Clues {
    of_type(param) | of_facts(param)
}

pub(super) fn is_in_body(param: &Param) -> bool {
    use Source::{Argument, Body, Form, Json, Message, Multipart};
    matches!(
        param.source,
        Json | Form | Multipart | Body | Message | Argument
    )
}

pub(super) fn is_declared(flag: &Option<Fact<bool>>) -> bool {
    flag.as_ref()
        .is_some_and(|fact| fact.value && fact.is_declared())
}

fn of_type(param: &Param) -> Clues {
    let (kind, detail) = match &param.kind {
        ParamKind::Collection(Collection::Map) => (Clue::Collection, Some(Clue::Map)),
        ParamKind::Collection(_) => (Clue::Collection, None),
        ParamKind::String(None | Some(TextFormat::Secret)) => (Clue::String, None),
        ParamKind::String(_) => (Clue::String, Some(Clue::Formatted)),
        ParamKind::Number(_) => (Clue::Number, None),
        ParamKind::Boolean => (Clue::Boolean, None),
        ParamKind::Identifier(form) => (
            Clue::Identifier,
            (form.value == IdForm::Text).then_some(Clue::TextId),
        ),
        ParamKind::Enum { .. } => (Clue::Enum, None),
        ParamKind::Url => (Clue::Url, None),
        ParamKind::Time(_) => (Clue::Time, None),
        ParamKind::Bytes => (Clue::Bytes, None),
        ParamKind::Object => (Clue::Object, None),
        ParamKind::Any => (Clue::Any, None),
        ParamKind::Unresolved(why) => (Clue::Unresolved, (*why == Blind::Cut).then_some(Clue::Cut)),
    };
    let presence = match param.presence {
        Presence::Required => Clue::Required,
        // Leaving out a protobuf scalar is the same message as sending it empty or zero.
        Presence::Defaulted if param.source == Source::Message => Clue::Required,
        Presence::Optional => Clue::Optional,
        Presence::Defaulted => Clue::Defaulted,
    };

    let mut clues: Clues = [kind, presence].into_iter().chain(detail).collect();
    let is_argument = param.source == Source::Argument && param.depth() == 0;
    clues.add(
        Clue::Whole,
        (is_argument || param.wire_name().is_none()) && !param.is_item(),
    );
    clues.add(Clue::Item, param.is_item());
    clues.add(Clue::InPath, param.source == Source::Path);
    clues.add(
        Clue::InHeader,
        matches!(param.source, Source::Header | Source::Cookie),
    );
    clues.add(Clue::InJson, param.source == Source::Json);
    clues.add(Clue::InBody, is_in_body(param));
    clues.add(
        Clue::Typed,
        matches!(param.source, Source::Argument | Source::Message),
    );
    clues
}

fn of_facts(param: &Param) -> Clues {
    let mut clues = Clues::default();
    if let Some(Fact { value: min, .. }) = &param.min {
        let excludes =
            |value| min.value.as_f64() > value || (min.exclusive && min.value.as_f64() == value);
        clues.add(Clue::HasMin, true);
        clues.add(Clue::ClampsMin, min.clamps);
        clues.add(Clue::ExcludesNegative, min.value.as_f64() >= 0.0);
        clues.add(Clue::ExcludesZero, excludes(0.0));
        clues.add(Clue::ExcludesOne, excludes(1.0));
    }
    if let Some(Fact { value: max, .. }) = &param.max {
        clues.add(Clue::HasMax, true);
        clues.add(Clue::DeclaredMax, param.max.iter().any(Fact::is_declared));
        clues.add(Clue::ClampsMax, max.clamps);
        clues.add(Clue::CountsBytes, max.counts_bytes);
    }
    clues.add(Clue::TenantScoped, holds(&param.tenant_scoped));
    clues.add(
        Clue::DeclaredTenantScoped,
        is_declared(&param.tenant_scoped),
    );
    clues.add(Clue::Child, param.parent.is_some());
    clues.add(Clue::IdempotencyKey, holds(&param.idempotency_key));
    clues
}
