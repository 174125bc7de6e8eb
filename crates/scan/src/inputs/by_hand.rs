//! Params that only a handler's body shows.

use heck::ToSnakeCase;

use super::Inputs;
use crate::request::multipart::{self, Content};
use crate::request::{Extent, Taken, Usage};
use crate::shape::Slot;
use crate::web::extractor::{self, Role};
use adversarial_model::operation::{
    Blind, Collection, Param, ParamKind, Presence, Source, Step, file_name_key,
};
use adversarial_source::file::syntax::Argument;
use adversarial_source::program::Type;

impl<'a> Inputs<'_, '_, 'a> {
    /// Reads an argument that holds a request, or a part of one that is still to be parsed.
    pub(super) fn whole(&mut self, name: &str, argument: &Argument, extent: Extent) {
        let usage = self.usage(extent).unwrap_or_else(|| Usage {
            hand_parsed: extent == Extent::Request
                && argument.bindings.iter().any(|name| !name.starts_with('_')),
            ..Usage::default()
        });
        if usage.hand_parsed || extent == Extent::Query && usage.inputs.is_empty() {
            self.shapes.emit_blind(name, Blind::HandParsed);
        }
        self.add_usage(name, usage);
    }

    /// Adds the keys that are looked up in a cookie jar, or in a map of the whole query. `first`
    /// is the index of the first param that the argument gave.
    pub(super) fn looked_up(&mut self, name: &str, ty: &Type<'a>, first: usize) {
        let is_query_map = self.shapes.params.get(first).is_some_and(|param| {
            (param.source, &param.kind) == (Source::Query, &ParamKind::Collection(Collection::Map))
                && param.wire.is_empty()
        });
        // What is signed or encrypted is the service's own, and no input.
        let extent = match ty.name() {
            "CookieJar" | "Cookies" => Extent::Cookies,
            _ if is_query_map => Extent::Query,
            _ => return,
        };
        if let Some(usage) = self.usage(extent) {
            self.add_usage(name, usage);
        }
    }

    /// Adds the struct that a body of text or bytes is deserialized into.
    pub(super) fn deserialized(&mut self, name: &str) {
        if let Some(usage) = self.usage(Extent::Body) {
            self.add_usage(&format!("{name}_content"), usage);
        }
    }

    /// Reads an argument that holds a stream of parts.
    pub(super) fn multipart(&mut self, name: &str) {
        let parts = match self.handler.inline {
            None => multipart::parts(self.extractors.code, self.def(), self.position),
            Some(_) => Vec::new(),
        };
        if parts.is_empty() {
            self.shapes
                .emit(Slot::whole(name, Source::Multipart), ParamKind::Bytes);
        }
        for part in parts {
            let mut slot = optional(&part.name, Source::Multipart);
            slot.param.compared_with = part.media_types.into_iter().map(Into::into).collect();
            match part.content {
                Content::File => self.shapes.emit(slot, ParamKind::Bytes),
                Content::Json => self.shapes.emit(slot, ParamKind::Any),
                _ => self.shapes.add(&Type::standard("String"), slot),
            }
            if part.reads_file_name {
                let mut slot = optional(&format!("{} file name", part.name), Source::Multipart);
                slot.param.wire = vec![Step::Field(file_name_key(&part.name).into())];
                self.shapes.add(&Type::standard("String"), slot);
            }
        }
    }

    /// None for a closure, whose body is not read.
    fn usage(&self, extent: Extent) -> Option<Usage<'a>> {
        let usage = || Usage::of(self.extractors.code, self.def(), self.position, extent);
        self.handler.inline.is_none().then(usage)
    }

    fn add_usage(&mut self, name: &str, usage: Usage<'a>) {
        for caller in usage.callers {
            caller.note(self.operation);
        }
        for input in usage.inputs {
            match input.source {
                Source::Header => self.add_input(name, input),
                _ => self.taken.push((name.to_owned(), input)),
            }
        }
    }

    /// These come last, so that a param of the signature keeps its name.
    pub(super) fn add_taken(&mut self) {
        for (argument, input) in std::mem::take(&mut self.taken) {
            self.add_input(&argument, input);
        }
    }

    fn add_input(&mut self, argument: &str, Taken { source, key, ty }: Taken<'a>) {
        let Some(key) = key else {
            return self.shapes.add(&ty, Slot::whole(argument, source));
        };
        let mut slot = optional(&key, source);
        let is_input = match source {
            Source::Header => matches!(extractor::header(&key), Role::Header(_)),
            Source::Path => self.operation.routes.is_empty() || self.placeholders().contains(&key),
            _ => true,
        };
        if source == Source::Path {
            slot.param.presence = Presence::Required;
        }
        let is_known = |param: &Param| param.source == source && param.wire == slot.param.wire;
        if is_input && !slot.param.name.is_empty() && !self.shapes.params.iter().any(is_known) {
            self.shapes.add(&ty, slot);
        }
    }
}

/// No body shows for sure that it refuses a request without the key.
fn optional(key: &str, source: Source) -> Slot {
    let name = match source {
        Source::Header => key.trim_start_matches("x-"),
        _ => key,
    };
    let mut slot = Slot::named(&name.to_snake_case(), source);
    slot.param.wire = vec![Step::Field(key.into())];
    slot.param.presence = Presence::Optional;
    slot
}
