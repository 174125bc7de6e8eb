//! Inputs that a route states, where no extractor's type does.

use heck::ToSnakeCase;

use super::Inputs;
use crate::caller::Caller;
use crate::shape::Slot;
use crate::shape::rules::{self, End};
use crate::web::extractor::{self, Role};
use crate::web::{Content, Stated};
use adversarial_model::operation::{Blind, Bound, Number, ParamKind, Presence, Source, Step};
use adversarial_model::vocabulary::Words;
use adversarial_source::program::Type;

impl<'a> Inputs<'_, '_, 'a> {
    pub(super) fn add_stated(&mut self) {
        let handler = self.handler;
        for stated in &handler.stated {
            let argument = stated
                .position
                .and_then(|position| handler.signature()?.arguments.get(position));
            let variable = argument.and_then(|argument| argument.bindings.first());
            let name = match (&stated.key, variable) {
                (Some(key), _) => key.trim_start_matches("x-").to_snake_case(),
                (None, Some(variable)) if variable != "_" => {
                    variable.trim_start_matches('_').to_owned()
                }
                _ if stated.source == Source::Query => "query".into(),
                _ => "body".into(),
            };
            let (first, taken) = (self.shapes.params.len(), self.shapes.begin_argument());
            self.stated(&name, stated);
            self.shapes.end_argument(&name, first, taken);
            if let (Some(variable), Some(param)) = (variable, self.shapes.params.get(first)) {
                let held = stated.key.as_ref().map(|_| param.name.clone());
                self.variables
                    .push((variable.clone(), held.unwrap_or_default()));
            }
        }
    }

    pub(super) fn stated(&mut self, name: &str, stated: &Stated<'a>) {
        let (source, key) = (stated.source, stated.key.as_deref());
        let presence = if stated.optional {
            Presence::Optional
        } else {
            Presence::Required
        };
        if let (Source::Header | Source::Cookie, Some(key)) = (source, key) {
            let words = Words::of(key);
            if words.is_about_authentication() {
                let caller = Caller::named(&words, format!("its route reads `{key}`"));
                return Caller {
                    optional: stated.optional,
                    ambient: source == Source::Cookie,
                    ..caller
                }
                .note(self.operation);
            }
            let is_fixed = matches!(stated.content, Content::Exactly(_))
                && !key.starts_with("content-")
                && key != "host";
            if source == Source::Header
                && !is_fixed
                && matches!(extractor::header(key), Role::Plumbing)
            {
                return;
            }
        }
        match (&stated.content, key) {
            (Content::Typed(ty), Some(key)) => self.keyed(name, key, source, presence, ty),
            (Content::Inferred, Some(key)) => {
                self.keyed(name, key, source, presence, &Type::standard("String"))
            }
            (Content::Typed(ty), None) => self.shapes.add(ty, Slot::whole(name, source)),
            (Content::Inferred, None) => self.shapes.emit_blind(name, Blind::Closure),
            (Content::Unparsed, _) if source == Source::Query => {
                self.shapes.emit_blind(name, Blind::HandParsed)
            }
            (Content::Unparsed, _) => match stated.position.filter(|_| source == Source::Multipart)
            {
                Some(position) => {
                    self.position = position;
                    self.multipart(name);
                }
                None => self
                    .shapes
                    .emit(Slot::whole(name, source), ParamKind::Bytes),
            },
            (Content::Exactly(value), key) => {
                let kind = ParamKind::Enum {
                    units: [value.as_str().into()].into(),
                };
                self.shapes.emit(
                    keyed_slot(name, key.unwrap_or(name), source, presence),
                    kind,
                );
            }
        }
    }

    /// One value, under a key of its own in its part of the request.
    pub(super) fn keyed(
        &mut self,
        name: &str,
        key: &str,
        source: Source,
        presence: Presence,
        ty: &Type<'a>,
    ) {
        self.shapes.add(ty, keyed_slot(name, key, source, presence));
    }

    /// A route matches only where the whole of a placeholder fits its pattern.
    pub(super) fn add_patterns(&mut self) {
        for (placeholder, pattern) in &self.handler.patterns {
            let mut params = self.shapes.params.iter_mut();
            if let Some(param) = params.find(|param| {
                param.source == Source::Path && param.wire_name() == Some(placeholder)
            }) {
                if let (ParamKind::Number(_), Some((least, most))) = (&param.kind, digits(pattern))
                {
                    let reason = format!("its route asks for `{pattern}`");
                    let bound = |value| Bound::from(Number::Integer(value));
                    if least > 1 {
                        rules::tighten(
                            param,
                            End::Min,
                            bound(10_i128.pow(least - 1)),
                            reason.clone(),
                        );
                    }
                    rules::tighten(param, End::Max, bound(10_i128.pow(most) - 1), reason);
                    continue;
                }
                let whole = format!("^(?:{pattern})$").into();
                if !param.reading.patterns.contains(&whole) {
                    param.reading.patterns.push(whole);
                }
            }
        }
    }
}

/// The least and the most digits of a pattern such as `\d{4}` or `[0-9]{1,3}`.
fn digits(pattern: &str) -> Option<(u32, u32)> {
    let counts = pattern
        .strip_prefix("\\d{")
        .or_else(|| pattern.strip_prefix("[0-9]{"))?
        .strip_suffix('}')?;
    let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
    let (least, most) = (least.parse().ok()?, most.parse().ok()?);
    (least <= most && most < 20).then_some((least, most))
}

fn keyed_slot(name: &str, key: &str, source: Source, presence: Presence) -> Slot {
    let mut slot = Slot::named(name, source);
    slot.param.wire = vec![Step::Field(key.into())];
    slot.param.presence = presence;
    slot
}
