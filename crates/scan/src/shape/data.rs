//! The params of the workspace's own structs and enums.

use std::sync::Arc;

use super::wire::Layout;
use super::{Shapes, Slot, known, rules};
use adversarial_model::operation::{Blind, Numeric, ParamKind, Presence, Source, Step, TextFormat};
use adversarial_source::file;
use adversarial_source::file::lexer::{Kind, Lexer};
use adversarial_source::file::syntax::{Data, Field, Variant, Written};
use adversarial_source::program::{Bindings, Def, Namespace, Resolved, Type};

/// Derives that read a type field by field.
const READERS: [&str; 10] = [
    "Deserialize",
    "FromForm",
    "Object",
    "Union",
    "Enum",
    "Multipart",
    "MultipartForm",
    "TryFromMultipart",
    "Message",
    "Oneof",
];

/// A struct or an enum, with its generics filled in.
struct Instance<'a> {
    def: Def<'a>,
    data: &'a Data,
    layout: Layout,
    bindings: Bindings<'a>,
}

impl<'a> Shapes<'_, 'a> {
    pub(super) fn add_data(&mut self, def: Def<'a>, arguments: &[Type<'a>], slot: Slot) {
        let Some(data) = def.data() else {
            return self.emit(slot, ParamKind::Unresolved(Blind::Type(def.name().into())));
        };
        // A generic wrapper may come round again with another argument, and is no cycle.
        if arguments.is_empty() && self.trail.contains(&def) {
            return self.emit(slot, ParamKind::Unresolved(Blind::Cut));
        }
        let bindings = self.code.bind(&data.generics, arguments, def);
        let mut instance = Instance {
            def,
            data,
            layout: Layout::of(&data.attributes),
            bindings,
        };
        instance.layout.untagged |=
            data.attributes.derives(&["Union"]) && instance.layout.tag.is_none();
        instance
            .bindings
            .push(("Self", Type::Local(def, arguments.into())));
        self.trail.push(def);
        self.add_instance(&instance, slot);
        self.trail.pop();
    }

    fn add_instance(&mut self, instance: &Instance<'a>, mut slot: Slot) {
        let Instance {
            def,
            data,
            layout,
            bindings,
        } = instance;
        let on_the_wire = slot.param.source != Source::Argument;
        let read_as = layout.read_as.as_ref().filter(|_| on_the_wire);
        if let Some(written) = read_as.and_then(|text| file::parse::<syn::Type>(text).ok()) {
            slot.format = slot.format.or(Some(TextFormat::Parsed));
            return self.add(&self.code.type_of(&(&written).into(), *def, bindings), slot);
        }
        let only_field = match &data.variants[..] {
            [only] if !data.is_enum => sole_field(only, layout.transparent),
            _ => None,
        };
        let has_payloads = data
            .variants
            .iter()
            .any(|variant| !variant.fields.is_empty());
        if on_the_wire
            && has_payloads
            && !data.attributes.derives(&READERS)
            && self.parses_itself(instance)
        {
            match only_field {
                Some(_) => slot.format = slot.format.or(Some(TextFormat::Parsed)),
                None => return self.emit(slot, ParamKind::String(Some(TextFormat::Parsed))),
            }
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

    /// Whether it is read from a string by code of its own, whatever its fields are.
    fn parses_itself(&self, instance: &Instance<'a>) -> bool {
        let has = |traits: &[&str]| self.code.find_impl(instance.def, traits).is_some();
        instance.data.attributes.derives(&["DeserializeFromStr"])
            || has(&["FromParam", "FromFormField"])
            || has(&["FromStr"]) && has(&["Deserialize"]) && !instance.layout.untagged
    }

    fn add_fields(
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
        let path = instance.def.path();
        let is_message = instance.data.attributes.derives(&["Message"]);
        let is_rocket_form =
            instance.data.attributes.derives(&["FromForm"]) && slot.param.source != Source::Json;
        let all_optional = slot.transparent.is_some() && slot.param.presence == Presence::Optional;
        for field in &variant.fields {
            let (name, layout) = (
                field.name.as_deref().unwrap_or_default(),
                Layout::of(&field.attributes),
            );
            if layout.skip && slot.param.source != Source::Argument {
                continue;
            }
            let mut inner = slot.field(name, &layout.field_name(name, rule));
            inner.param.declared_as = Some(format!("{path}::{name}").into());
            // Rocket fills in a missing flag or list by itself.
            let is_lenient = is_rocket_form
                && matches!(&field.ty, Written::Path(path, _) if path == &["bool"] || path == &["Vec"]);
            if layout.default || instance.layout.default || is_message || is_lenient || all_optional
            {
                inner.param.presence = Presence::Defaulted;
            }
            if layout.flatten {
                inner.param.wire.pop();
                inner.transparent = Some(slot.prefix());
            }
            self.add_field(instance, field, inner);
        }
    }

    fn add_field(&mut self, instance: &Instance<'a>, field: &Field, slot: Slot) {
        let (first, name) = (self.params.len(), slot.param.name.clone());
        let ty = self
            .code
            .type_of(&field.ty, instance.def, &instance.bindings);
        self.add(&ty, slot);
        if self
            .params
            .get(first)
            .is_some_and(|param| param.name == name)
        {
            rules::apply(
                self.code,
                instance.def,
                &field.attributes,
                &mut self.params,
                first,
            );
        }
        // prost holds an enum in an `i32`, and names it in the attribute.
        let enumeration = field
            .attributes
            .arguments(&["prost"])
            .find(|it| it.name == "enumeration");
        if let Some(path) = enumeration.and_then(|it| it.string()) {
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
            .filter(|it| it.kind == Kind::Word)
            .map(|it| it.text)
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

    fn add_enum(&mut self, instance: &Instance<'a>, mut slot: Slot) {
        let layout = &instance.layout;
        let variants: Vec<_> = (instance.data.variants.iter())
            .map(|variant| (variant, Layout::of(&variant.attributes)))
            .filter(|(_, own)| !own.skip)
            .map(|(variant, own)| {
                (
                    variant,
                    own.variant_name(&variant.name, layout.rename_all.as_deref()),
                    own,
                )
            })
            .collect();
        if !layout.untagged {
            // Under a tag, a variant without data is still an object, and no bare name.
            let is_bare = |(variant, _, own): &&(&Variant, _, Layout)| {
                variant.fields.is_empty() && !own.catch_all
            };
            let names: Arc<[Arc<str>]> = variants
                .iter()
                .filter(is_bare)
                .map(|(_, name, _)| name.as_str().into())
                .collect();
            let all_bare = variants
                .iter()
                .all(|(variant, ..)| variant.fields.is_empty());
            let units = match &layout.tag {
                Some(tag) if all_bare => {
                    let slot = self.open(slot);
                    return self.emit(slot.field(tag, tag), ParamKind::Enum { units: names });
                }
                _ if !slot.has_room() && names.is_empty() => {
                    return self.emit(slot, ParamKind::Unresolved(Blind::Cut));
                }
                Some(_) => Arc::default(),
                None => names,
            };
            let holder = self.emit_holder(slot.clone(), ParamKind::Enum { units });
            slot = slot.within(holder);
        }
        for (index, (variant, wire_name, own)) in variants.iter().enumerate() {
            let untagged = layout.untagged || own.untagged;
            if variant.fields.is_empty() || !(untagged || slot.has_room()) {
                continue;
            }
            let tag = layout.tag.as_ref().filter(|_| !untagged);
            let choice = Step::Variant {
                index,
                tag: tag.map(|tag| (tag.as_str().into(), wire_name.as_str().into())),
            };
            let mut inner = if untagged {
                slot.clone()
            } else {
                slot.field(&variant.name, "")
            };
            inner.param.wire = [&slot.param.wire[..], &[choice]].concat();
            if !untagged {
                let member = if tag.is_some() {
                    layout.content.as_ref()
                } else {
                    Some(wire_name)
                };
                inner
                    .param
                    .wire
                    .extend(member.map(|member| Step::Field(member.as_str().into())));
                inner.transparent = Some(inner.prefix());
            }
            let rule = own
                .rename_all
                .as_deref()
                .or(layout.rename_all_fields.as_deref());
            match sole_field(variant, false) {
                Some(field) => self.add_field(instance, field, inner),
                None => self.add_fields(instance, variant, rule, inner),
            }
        }
    }
}

/// The field that a newtype stands for.
fn sole_field(variant: &Variant, transparent: bool) -> Option<&Field> {
    let is_marker = |field: &&Field| matches!(&field.ty, Written::Path(path, _) if path.ends_with(&["PhantomData".into()]));
    let mut fields = variant
        .fields
        .iter()
        .filter(|field| !is_marker(field) && !Layout::of(&field.attributes).skip);
    fields
        .next()
        .filter(|first| (transparent || first.name.is_none()) && fields.next().is_none())
}
