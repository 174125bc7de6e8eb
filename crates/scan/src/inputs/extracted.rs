//! Arguments that an extractor fills.

use adversarial_model::operation::{Blind, ParamKind, Presence, Source, Step};
use adversarial_source::file::syntax::Argument;
use adversarial_source::program::Type;
use heck::ToSnakeCase;

use super::Inputs;
use crate::caller::Caller;
use crate::request::Extent;
use crate::shape::Slot;
use crate::shape::layout::{Layout, Parser};
use crate::web::Convention;
use crate::web::extractor::{self, Role};

impl<'a> Inputs<'_, '_, 'a> {
    pub(super) fn extracted(&mut self, name: &str, argument: &Argument, ty: &Type<'a>) {
        let plain = self.extractors.code.unalias(ty);
        let optional = plain
            .arguments()
            .first()
            .filter(|_| plain.is_standard("Option"));
        let role = self
            .extractors
            .role(ty)
            .or_else(|| match (optional, &plain) {
                (_, Type::Slice(..)) => Some(Role::Raw(Source::Body)),
                _ if plain.is_standard("Vec") => Some(Role::Raw(Source::Body)),
                _ if plain.is_standard("String") || plain.is_standard("str") => {
                    Some(Role::Input(Source::Body, plain.clone()))
                }
                (Some(inner), _) => Some(Role::Optional(extractor::by_name(inner)?.into())),
                (None, _) => extractor::by_name(ty).or_else(|| extractor::by_name(&plain)),
            });
        match role {
            Some(role) => self.role(name, argument, role, Presence::Required),
            None => self
                .shapes
                .emit_blind(name, Blind::Type(optional.unwrap_or(&plain).name().into())),
        }
    }

    pub(super) fn role(
        &mut self,
        name: &str,
        argument: &Argument,
        role: Role<'a>,
        presence: Presence,
    ) {
        if matches!(role, Role::Raw(Source::Body) | Role::Input(Source::Body, _)) {
            self.deserialized(name);
        }
        match role {
            Role::Plumbing => {}
            Role::Optional(role) => self.role(name, argument, *role, Presence::Optional),
            Role::Several(roles) => {
                for (name, role) in roles {
                    self.role(&name, argument, role, presence);
                }
            }
            Role::Caller(caller) => Caller {
                optional: caller.optional || presence == Presence::Optional,
                ..caller
            }
            .note(self.operation),
            Role::Header(key) => self.header(&key, presence),
            Role::Whole(extent) => self.whole(name, argument, extent),
            Role::Raw(Source::Query) => self.whole(name, argument, Extent::Query),
            Role::Raw(Source::Multipart) => self.multipart(name),
            Role::Raw(Source::Form) => self.shapes.emit_blind(name, Blind::HandParsed),
            Role::Raw(source) => {
                self.note_encoding(source, false);
                self.shapes
                    .emit(Slot::whole(name, source), ParamKind::Bytes);
            }
            Role::Input(source, ty)
                if self.handler.convention == Convention::OpenApiExtractors
                    && matches!(
                        source,
                        Source::Path | Source::Query | Source::Header | Source::Cookie
                    ) =>
            {
                let layout = Layout::of(&argument.attributes, Parser::PoemOpenApi);
                let mut slot = Slot::named(name, source)
                    .read_by(Parser::PoemOpenApi)
                    .laid_out(&layout);
                slot.param.wire = vec![Step::Field(layout.field_name(name, None).into())];
                self.shapes.add(&ty, slot);
            }
            Role::Input(
                source @ (Source::Path | Source::Query | Source::Header | Source::Cookie),
                ty,
            ) if self.handler.convention == Convention::NamedExtractors => {
                let key = argument.bindings.first().map_or(name, String::as_str);
                self.keyed(name, key, source, presence, &ty);
            }
            Role::Input(Source::Path, ty) => self.path(name, argument, &ty),
            Role::Input(source, ty) => {
                let routes = &self.operation.routes;
                let is_get = !routes.is_empty()
                    && routes
                        .iter()
                        .all(|route| matches!(&*route.method, "GET" | "HEAD"));
                let convention = &self.handler.convention;
                let source = match source {
                    Source::Json if *convention == Convention::FormBody => Source::Form,
                    Source::Form if is_get && self.habits.reads_query_on_get => Source::Query,
                    _ => source,
                };
                let parser = match (convention, source) {
                    (Convention::Rocket { .. }, Source::Form) => Parser::Rocket,
                    (Convention::OpenApiExtractors, Source::Json | Source::Multipart) => {
                        Parser::PoemOpenApi
                    }
                    (_, Source::Multipart) => Parser::Multipart,
                    _ => Parser::Serde,
                };
                self.note_encoding(source, true);
                let mut slot = Slot::whole(name, source).read_by(parser);
                // An optional body is there whole or not at all. A query's keys go one by one.
                slot.param.presence = if source == Source::Query {
                    presence
                } else {
                    Presence::Required
                };
                self.shapes.add(&ty, slot);
            }
        }
    }

    pub(super) fn header(&mut self, key: &str, presence: Presence) {
        let mut slot = Slot::named(
            &key.trim_start_matches("x-").to_snake_case(),
            Source::Header,
        );
        slot.param.wire = vec![Step::Field(key.into())];
        slot.param.presence = presence;
        self.shapes.add(&Type::standard("String"), slot);
    }
}
