//! The params of the workspace's own structs and enums.

use std::sync::Arc;

use super::doubts::HIDDEN;
use super::layout::{Layout, Parser};
use super::response;
use super::{Shapes, Slot, known, rules};
use adversarial_model::operation::{
    Blind, Doubt, Numeric, ParamKind, Presence, Source, TextFormat,
};
use adversarial_source::file;
use adversarial_source::file::lexer::{Kind, Lexer};
use adversarial_source::file::syntax::{Data, Field, Variant, Written};
use adversarial_source::program::{Bindings, Def, Namespace, Resolved, Type};

/// A struct or an enum, with its generics filled in.
pub(super) struct Instance<'a> {
    pub def: Def<'a>,
    pub data: &'a Data,
    pub layout: Layout,
    pub bindings: Bindings<'a>,
}

impl<'a> Shapes<'_, 'a> {
    pub(super) fn add_data(&mut self, def: Def<'a>, arguments: &[Type<'a>], mut slot: Slot) {
        let Some(data) = def.data() else {
            return self.emit(slot, ParamKind::Unresolved(Blind::Type(def.name().into())));
        };
        if self.is_response && !response::is_derived(&data.attributes) {
            return self.emit(slot, ParamKind::Any);
        }
        // A generic wrapper may come round again with another argument, and is no cycle.
        if arguments.is_empty() && self.trail.contains(&def) {
            return self.emit(slot, ParamKind::Unresolved(Blind::Cut));
        }
        slot.parser = slot
            .parser
            .derived_by(&data.attributes)
            .unwrap_or(slot.parser);
        let bindings = self.code.bind(&data.generics, arguments, def);
        let mut instance = Instance {
            def,
            data,
            layout: Layout::of(&data.attributes, slot.parser),
            bindings,
        };
        let mut options = data.attributes.arguments(&["oai"]);
        instance.layout.untagged |= slot.parser == Parser::PoemOpenApi
            && data.attributes.derives(&["Union"])
            && !options
                .any(|option| matches!(option.name, "discriminator_name" | "externally_tagged"));
        instance
            .bindings
            .push(("Self", Type::Local(def, arguments.into())));
        self.trail.push(def);
        let (first, name) = (self.params.len(), slot.param.name.clone());
        let is_by_hand =
            slot.param.source != Source::Argument && self.is_read_by_hand(&instance, slot.parser);
        self.add_instance(&instance, is_by_hand, slot);
        let span = self.span(first, &name);
        if is_by_hand || instance.layout.is_fallible || def.attribute("nutype").is_some() {
            let reason = format!("`{}` is made by code of its own", def.name());
            let is_text = |index: usize| {
                matches!(
                    self.params[index].kind,
                    ParamKind::String(_) | ParamKind::Identifier(_)
                )
            };
            match (is_by_hand, span.own.is_some_and(is_text)) {
                (_, true) => self.doubt(span, &[Doubt::Check, Doubt::Lenient], &[], &reason),
                (true, _) => self.doubt(span, &[Doubt::Parser], HIDDEN, &reason),
                _ => self.doubt(span, &[Doubt::Check], &[Doubt::CrossCheck], &reason),
            }
        }
        if let Some(reason) = rules::whole_check(&data.attributes) {
            self.doubt(span, &[], &[Doubt::CrossCheck], &reason);
        }
        self.trail.pop();
    }

    fn add_instance(&mut self, instance: &Instance<'a>, is_by_hand: bool, mut slot: Slot) {
        let Instance {
            def,
            data,
            layout,
            bindings,
        } = instance;
        let on_the_wire = slot.param.source != Source::Argument;
        let read_as = layout.read_as.as_ref().filter(|_| on_the_wire);
        if let Some(written) = read_as.and_then(|text| file::parse::<syn::Type>(text).ok()) {
            slot.format = slot
                .format
                .or(layout.is_fallible.then_some(TextFormat::Parsed));
            return self.add(&self.code.type_of(&(&written).into(), *def, bindings), slot);
        }
        let only_field = match &data.variants[..] {
            [only] if !data.is_enum => sole_field(only, layout.transparent, slot.parser),
            _ => None,
        };
        let has_payloads = data
            .variants
            .iter()
            .any(|variant| !variant.fields.is_empty());
        if is_by_hand && has_payloads && self.parses_text(instance) {
            match only_field {
                Some(_) => slot.format = slot.format.or(Some(TextFormat::Parsed)),
                None => return self.emit(slot, ParamKind::String(Some(TextFormat::Parsed))),
            }
        }
        if is_by_hand
            && has_payloads
            && only_field.is_none()
            && let Some(source) = self.read_through(instance)
        {
            let parsed = source.is_standard("String").then_some(TextFormat::Parsed);
            slot.format = slot.format.or(parsed);
            return self.add(&source, slot);
        }
        match (only_field, data.variants.first()) {
            (Some(field), _) => self.add_field(instance, field, slot),
            _ if data.is_enum && slot.id_reason.is_some() && has_payloads => {
                self.emit(slot, ParamKind::String(Some(TextFormat::Parsed)));
            }
            _ if data.is_enum => self.add_enum(instance, slot),
            (_, Some(variant)) => {
                self.add_fields(instance, variant, layout.rename_all.as_deref(), slot)
            }
            (_, None) => {}
        }
    }

    pub(super) fn add_fields(
        &mut self,
        instance: &Instance<'a>,
        variant: &'a Variant,
        rule: Option<&str>,
        slot: Slot,
    ) {
        if variant.fields.iter().any(|field| field.name.is_none()) {
            let type_of = |field: &Field| {
                self.code
                    .type_of(&field.ty, instance.def, &instance.bindings)
            };
            return self.add_tuple(
                &variant.fields.iter().map(type_of).collect::<Vec<_>>(),
                slot,
            );
        }
        if !slot.has_room() && !variant.fields.is_empty() {
            return self.emit(slot, ParamKind::Unresolved(Blind::Cut));
        }
        let slot = self.open(slot);
        let (path, first) = (instance.def.path(), self.params.len());
        let is_message = instance.data.attributes.derives(&["Message"]);
        let all_optional = slot.transparent.is_some() && slot.param.presence == Presence::Optional;
        for field in &variant.fields {
            let (name, layout) = (
                field.name.as_deref().unwrap_or_default(),
                Layout::of(&field.attributes, slot.parser),
            );
            if layout.skip && slot.param.source != Source::Argument {
                continue;
            }
            let mut inner = slot
                .field(name, &layout.field_name(name, rule))
                .laid_out(&layout);
            inner.param.declared_as = Some(format!("{path}::{name}").into());
            if instance.layout.default == Some(true) || is_message || all_optional {
                inner.param.presence = Presence::Defaulted;
            }
            if layout.flatten {
                inner.param.wire.pop();
                inner.transparent = Some(slot.prefix());
            }
            self.add_field(instance, field, inner);
        }
        rules::follow_the_stricter(&mut self.params[first..]);
        // Rocket needs no key of a struct whose fields all have defaults.
        if let Some(own) = slot
            .param
            .node
            .holder
            .filter(|_| slot.transparent.is_none() && slot.parser == Parser::Rocket)
        {
            let mut fields = self.params[own].node.children.iter();
            if self.params[own].presence == Presence::Required
                && fields.all(|&field| self.params[field].presence != Presence::Required)
            {
                self.params[own].presence = Presence::Defaulted;
            }
        }
    }

    pub(super) fn add_field(&mut self, instance: &Instance<'a>, field: &Field, slot: Slot) {
        if self.is_response && response::is_never_written(&field.attributes) {
            return;
        } else if self.is_response && !response::is_symmetric(&field.attributes) {
            return self.emit(slot, ParamKind::Any);
        }
        let (first, name) = (self.params.len(), slot.param.name.clone());
        let ty = self
            .code
            .type_of(&field.ty, instance.def, &instance.bindings);
        let (layout, depth) = (
            Layout::of(&field.attributes, slot.parser),
            slot.param.depth(),
        );
        let (on_the_wire, presence) = (slot.param.source != Source::Argument, slot.param.presence);
        self.add(&ty, slot);
        let span = self.span(first, &name);
        if let Some(path) = layout.with.filter(|_| on_the_wire) {
            self.adapt_with(&path, instance.def, span);
            // serde makes `None` of a missing field only where it reads the `Option` itself.
            if let (Some(own), Presence::Required) = (span.own, presence) {
                self.params[own].presence = presence;
            }
        }
        if on_the_wire {
            self.adapt_as(&field.attributes, span);
        }
        if let Some(own) = span.own {
            rules::apply(
                self.code,
                instance.def,
                &field.attributes,
                &ty,
                &mut self.params,
                own,
            );
        }
        if let Some(reason) = rules::unchecked(&instance.data.attributes, field) {
            let inner = self.params[first..]
                .iter_mut()
                .filter(|param| param.node.depth > depth);
            for param in inner.filter(|param| rules::has_rules(param)) {
                param.reading.doubt(Doubt::Parser, &reason);
            }
        }
        // prost holds an enum in an `i32`, and names it in the attribute.
        let enumeration = field
            .attributes
            .arguments(&["prost"])
            .find(|option| option.name == "enumeration");
        if let Some(path) = enumeration.and_then(|option| option.string()) {
            let units = self.units_of(&path, instance.def);
            for param in &mut self.params[first..] {
                if param.kind == ParamKind::Number(known::integer("i32").unwrap_or(Numeric::I64)) {
                    param.kind = ParamKind::Enum {
                        units: units.clone(),
                    };
                }
            }
        }
    }

    fn units_of(&self, path: &str, within: Def<'a>) -> Arc<[Arc<str>]> {
        let path: Vec<_> = Lexer::new(path)
            .filter(|token| token.kind == Kind::Word)
            .map(|token| token.text)
            .collect();
        let Some(Resolved::Item(def)) = self.code.resolve(within.module, &path, Namespace::Type)
        else {
            return Arc::default();
        };
        def.data()
            .iter()
            .flat_map(|data| &data.variants)
            .map(|variant| variant.name.as_str().into())
            .collect()
    }
}

/// The field that a newtype stands for.
pub(super) fn sole_field(variant: &Variant, transparent: bool, parser: Parser) -> Option<&Field> {
    let is_marker = |field: &&Field| matches!(&field.ty, Written::Path(path, _) if path.ends_with(&["PhantomData".into()]));
    let mut fields = variant
        .fields
        .iter()
        .filter(|field| !is_marker(field) && !Layout::of(&field.attributes, parser).skip);
    fields
        .next()
        .filter(|first| (transparent || first.name.is_none()) && fields.next().is_none())
}
