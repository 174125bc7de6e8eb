//! The params of the workspace's own enums.

use std::sync::Arc;

use adversarial_model::operation::{Blind, Doubt, Number, ParamKind, Spelling, Step};
use adversarial_source::file::syntax::Variant;
use adversarial_source::program::Constant;

use super::data::{Instance, sole_field};
use super::layout::Layout;
use super::{Shapes, Slot};

/// A variant that can be sent.
struct Choice<'a> {
    variant: &'a Variant,
    wire_name: String,
    layout: Layout,
}

impl<'a> Shapes<'_, 'a> {
    pub(super) fn add_enum(&mut self, instance: &Instance<'a>, mut slot: Slot) {
        if instance.data.attributes.derives(&["Deserialize_repr"]) {
            return self.add_numbered(instance, slot);
        }
        let layout = &instance.layout;
        let choice = |variant: &'a Variant| {
            let own = Layout::of(&variant.attributes, slot.parser);
            let wire_name = own.variant_name(&variant.name, layout.rename_all.as_deref());
            (!own.skip).then_some(Choice {
                variant,
                wire_name,
                layout: own,
            })
        };
        let choices: Vec<_> = instance.data.variants.iter().filter_map(choice).collect();
        let (first, name) = (self.params.len(), slot.param.name.clone());
        if !layout.untagged {
            let units = unit_names(&choices);
            let is_open = choices
                .iter()
                .any(|choice| choice.layout.catch_all || choice.layout.untagged);
            let all_bare = choices
                .iter()
                .all(|choice| choice.variant.fields.is_empty());
            let mut selector = match &layout.tag {
                Some(tag) if all_bare => self.open(slot.clone()).field(tag, tag),
                _ if !slot.has_room() && units.is_empty() => {
                    return self.emit(slot, ParamKind::Unresolved(Blind::Cut));
                }
                _ => slot.clone(),
            };
            if is_open {
                selector
                    .param
                    .reading
                    .doubt(Doubt::Lenient, "one variant takes every other name");
            }
            // Under a tag, a variant without data is still an object, and no bare name.
            let units = match layout.tag.as_deref().filter(|_| !all_bare) {
                Some(tag) => {
                    let tags = units.iter().map(|unit| (tag.into(), unit.clone()));
                    selector.param.reading.bare_tags = tags.collect();
                    Arc::default()
                }
                None => units,
            };
            let holder = self.emit_holder(selector, ParamKind::Enum { units });
            slot = slot.within(holder);
        }
        for (index, choice) in choices.iter().enumerate() {
            self.add_variant(instance, index, choice, &slot);
        }
        if layout.untagged && choices.len() > 1 {
            let reason = "another untagged variant may take it";
            self.doubt(
                self.span(first, &name),
                &[Doubt::Lenient],
                &[Doubt::Forgiven],
                reason,
            );
        }
    }

    fn add_variant(
        &mut self,
        instance: &Instance<'a>,
        index: usize,
        choice: &Choice<'a>,
        slot: &Slot,
    ) {
        let (layout, variant) = (&instance.layout, choice.variant);
        let untagged = layout.untagged || choice.layout.untagged;
        if variant.fields.is_empty() || !(untagged || slot.has_room()) {
            return;
        }
        let tag = layout.tag.as_ref().filter(|_| !untagged);
        let step = Step::Variant {
            index,
            tag: tag.map(|tag| (tag.as_str().into(), choice.wire_name.as_str().into())),
        };
        let mut inner = if untagged {
            slot.clone()
        } else {
            slot.field(&variant.name, "")
        };
        inner.param.wire = [&slot.param.wire[..], &[step]].concat();
        if !untagged {
            let member = if tag.is_some() {
                layout.content.as_ref()
            } else {
                Some(&choice.wire_name)
            };
            inner
                .param
                .wire
                .extend(member.map(|member| Step::Field(member.as_str().into())));
            inner.transparent = Some(inner.prefix());
        }
        let rule = choice
            .layout
            .rename_all
            .as_ref()
            .or(layout.rename_all_fields.as_ref());
        match sole_field(variant, false, slot.parser) {
            Some(field) => self.add_field(instance, field, inner),
            None => self.add_fields(instance, variant, rule.map(String::as_str), inner),
        }
    }

    /// serde_repr reads a variant by its discriminant.
    fn add_numbered(&mut self, instance: &Instance<'a>, mut slot: Slot) {
        let (mut units, mut next) = (Vec::new(), Some(0_i128));
        for variant in &instance.data.variants {
            if let Some(written) = &variant.discriminant {
                next = match self.code.constant(written, instance.def) {
                    Some(Constant::Number(Number::Integer(number))) => Some(number),
                    _ => None,
                };
            }
            if next.is_none() || Layout::of(&variant.attributes, slot.parser).catch_all {
                let reason = format!("any number may stand for `{}`", variant.name);
                slot.param.reading.doubt(Doubt::Lenient, reason);
            }
            units.extend(next.map(|number| number.to_string().into()));
            next = next.and_then(|number| number.checked_add(1));
        }
        slot.param.reading.spelling = Spelling::Numbered;
        self.emit(
            slot,
            ParamKind::Enum {
                units: units.into(),
            },
        );
    }
}

/// The names of the variants that hold no data, and then their aliases.
fn unit_names(choices: &[Choice]) -> Arc<[Arc<str>]> {
    let is_bare = |choice: &&Choice| choice.variant.fields.is_empty() && !choice.layout.catch_all;
    let bare = choices.iter().filter(is_bare);
    let aliases = bare.clone().flat_map(|choice| &choice.layout.aliases);
    let names = bare.map(|choice| &choice.wire_name).chain(aliases);
    names.map(|name| name.as_str().into()).collect()
}
