//! Pairs a route's placeholders with the arguments that take them.

use super::Inputs;
use crate::shape::Slot;
use adversarial_model::operation::{Presence, Source, Step};
use adversarial_model::vocabulary::objects::VAGUE;
use adversarial_source::file::syntax::Argument;
use adversarial_source::program::{Def, Type};
use heck::ToSnakeCase;

impl<'a> Inputs<'_, '_, 'a> {
    /// `Path<T>`, whose values fill the route's placeholders by position unless `T` has fields.
    pub(super) fn path(&mut self, name: &str, argument: &Argument, ty: &Type<'a>) {
        let plain = self.extractors.code.unalias(ty);
        let has_fields = plain.def().and_then(Def::data).is_some_and(|data| {
            !data.is_enum
                && data
                    .variants
                    .iter()
                    .flat_map(|variant| &variant.fields)
                    .any(|field| field.name.is_some())
        });
        if has_fields {
            return self.shapes.add(ty, Slot::whole(name, Source::Path));
        }
        let types = if let Type::Tuple(types) = &plain {
            &types[..]
        } else {
            std::slice::from_ref(ty)
        };
        let placeholders = self.placeholders();
        if types.len() == 1
            && matches!(plain.name(), "HashMap" | "BTreeMap" | "Vec")
            && !placeholders.is_empty()
        {
            return;
        }
        for (position, ty) in types.iter().enumerate() {
            // An unknown prefix may hold the first ones. actix-web lets a tuple leave out the last.
            let unseen = types.len().saturating_sub(placeholders.len());
            let unread = if matches!(plain, Type::Tuple(_)) {
                0
            } else {
                placeholders.len().saturating_sub(1)
            };
            let placeholder = (position + unread)
                .checked_sub(unseen)
                .map(|at| &placeholders[at]);
            let bound = argument
                .bindings
                .get(position)
                .filter(|_| argument.bindings.len() == types.len());
            let name = match (
                bound.filter(|name| !VAGUE.contains(&name.as_str())),
                placeholder,
            ) {
                (Some(bound), _) => bound.trim_start_matches('_').to_owned(),
                (None, Some(placeholder)) if placeholder != "_" => placeholder.to_snake_case(),
                _ if types.len() == 1 => name.to_owned(),
                _ => format!("{name}_{position}"),
            };
            let mut slot = Slot::named(&name, Source::Path);
            slot.param.wire = vec![placeholder.map_or(Step::Position(position), |name| {
                Step::Field(name.as_str().into())
            })];
            self.shapes.add(ty, slot);
        }
    }

    pub(super) fn placeholders(&self) -> Vec<String> {
        let routes = self
            .operation
            .routes
            .iter()
            .map(|route| route.placeholders().map(String::from).collect::<Vec<_>>());
        routes.min_by_key(Vec::len).unwrap_or_default()
    }

    /// A placeholder that no argument takes is still input: a guard or the body reads it.
    /// It gives the index of the first that it adds.
    pub(super) fn unread_placeholders(&mut self) -> usize {
        // Handlers can share a path struct whose optional fields only some routes have.
        let routes = &self.operation.routes;
        let can_hold = |key| {
            routes.is_empty()
                || routes.iter().any(|route| {
                    route.unknown_prefix || route.placeholders().any(|name| Some(name) == key)
                })
        };
        let absent = self.shapes.params.iter().filter(|param| {
            param.source == Source::Path
                && param.presence != Presence::Required
                && !can_hold(param.wire_name())
        });
        for name in absent.map(|param| param.name.clone()).collect::<Vec<_>>() {
            self.shapes.remove(&name);
        }
        let first = self.shapes.params.len();
        for placeholder in self.placeholders().into_iter().filter(|name| name != "_") {
            let is_read = self.shapes.params.iter().any(|param| {
                param.source == Source::Path
                    && param.wire_name().is_none_or(|key| key == placeholder)
            });
            let mut slot = Slot::named(&placeholder.to_snake_case(), Source::Path);
            if !is_read && !slot.param.name.is_empty() && !self.shapes.has(&slot.param.name) {
                slot.param.wire = vec![Step::Field(placeholder.into())];
                self.shapes.add(&Type::standard("String"), slot);
            }
        }
        first
    }
}
