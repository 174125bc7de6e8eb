//! Bounds and formats from the attributes of validation and schema crates.

use adversarial_model::operation::{
    Bound, Fact, Number, Numeric, Param, ParamKind, Presence, TextFormat, tree,
};
use adversarial_source::file::attribute::Meta;
use adversarial_source::file::syntax::Attributes;
use adversarial_source::program::{Code, Constant, Def};

/// validator and serde_valid, garde, schemars, utoipa, poem-openapi and Rocket.
const FAMILIES: [&str; 7] = [
    "validate", "garde", "schemars", "schema", "param", "oai", "field",
];

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Min,
    Max,
}

/// Records a bound, unless a declared or a tighter one is there.
pub fn tighten(param: &mut Param, end: End, mut bound: Bound, reason: String) {
    let is_float = matches!(param.kind, ParamKind::Number(numeric) if !matches!(numeric, Numeric::Integer { .. }));
    if let (true, false, Number::Integer(value)) = (bound.exclusive, is_float, bound.value) {
        let inside = value.saturating_add(if end == End::Min { 1 } else { -1 });
        bound = Bound {
            value: Number::Integer(inside),
            exclusive: false,
            ..bound
        };
    }
    let slot = if end == End::Min {
        &mut param.min
    } else {
        &mut param.max
    };
    let is_looser = |known: &Fact<Bound>| {
        let (known_value, value) = (known.value.value.as_f64(), bound.value.as_f64());
        !known.is_declared()
            && if end == End::Min {
                known_value < value
            } else {
                known_value > value
            }
    };
    if slot.as_ref().is_none_or(is_looser) {
        *slot = Some(Fact::inferred(bound, reason));
    }
}

/// Applies what the attributes of a field or an argument say about the param with this index,
/// and about its items.
pub fn apply<'a>(
    code: &Code<'a>,
    within: Def<'a>,
    attributes: &Attributes,
    params: &mut [Param],
    index: usize,
) {
    for attribute in attributes
        .iter()
        .filter(|meta| FAMILIES.contains(&meta.name))
    {
        let item = tree::item_of(params, index);
        let (before, rest) = params.split_at_mut(index + 1);
        let (param, item) = (
            &mut before[index],
            item.map(|item| &mut rest[item - index - 1]),
        );
        let mut rules = Rules {
            code,
            within,
            family: attribute.name,
            param,
            item,
        };
        attribute.arguments().for_each(|rule| rules.apply(rule));
    }
}

struct Rules<'c, 'a> {
    code: &'c Code<'a>,
    within: Def<'a>,
    family: &'c str,
    param: &'c mut Param,
    item: Option<&'c mut Param>,
}

impl Rules<'_, '_> {
    fn apply(&mut self, rule: Meta) {
        let is_text = matches!(self.param.kind, ParamKind::String(_));
        match rule.name {
            "length" | "range" => {
                let is_chars = rule
                    .arguments()
                    .any(|mode| matches!(mode.name, "chars" | "graphemes" | "utf16"));
                let counts_bytes = self.family == "garde" && rule.name == "length" && !is_chars;
                rule.arguments()
                    .for_each(|end| self.bound(end.name, end.value, counts_bytes));
            }
            "validator" => rule
                .arguments()
                .filter(|it| it.name != "validator")
                .for_each(|inner| self.apply(inner)),
            // Within an `Option`, the inner value is the param itself.
            "inner" => self.on_item(|rules| {
                rule.arguments()
                    .filter(|it| it.name != "inner")
                    .for_each(|inner| rules.apply(inner))
            }),
            "validate" => self.rocket_range(Meta::read(rule.value)),
            "email" if is_text => self.param.kind = ParamKind::String(Some(TextFormat::Email)),
            "ip" | "ipv4" if is_text => self.param.kind = ParamKind::String(Some(TextFormat::Ip)),
            "url" if is_text => self.param.kind = ParamKind::Url,
            "regex" | "pattern" if self.param.kind == ParamKind::String(None) => {
                self.param.kind = ParamKind::String(Some(TextFormat::Parsed));
            }
            "required" if matches!(self.family, "validate" | "garde") => {
                self.param.presence = Presence::Required
            }
            key => match rule.get("value") {
                Some(value) if rule.get("exclusive").is_some() => {
                    self.bound(&format!("exclusive_{key}"), value.value, false)
                }
                value => self.bound(key, value.unwrap_or(rule).value, false),
            },
        }
    }

    fn on_item(&mut self, apply: impl FnOnce(&mut Rules)) {
        let param = self.item.as_deref_mut().unwrap_or(self.param);
        apply(&mut Rules {
            code: self.code,
            within: self.within,
            family: self.family,
            param,
            item: None,
        });
    }

    /// `len(1..=20)` or `range(..10)`
    fn rocket_range(&mut self, call: Meta) {
        let Some((low, high)) = call
            .list
            .split_once("..")
            .filter(|_| matches!(call.name, "len" | "range"))
        else {
            return;
        };
        self.bound("min", low, call.name == "len");
        let (key, high) = high
            .strip_prefix('=')
            .map_or(("exclusive_max", high), |high| ("max", high));
        self.bound(key, high, call.name == "len");
    }

    fn bound(&mut self, key: &str, text: &str, counts_bytes: bool) {
        let ends: &[End] = match key.trim_start_matches("exclusive_") {
            "min" | "minimum" | "min_length" | "min_items" => &[End::Min],
            "max" | "maximum" | "max_length" | "max_items" => &[End::Max],
            "equal" => &[End::Min, End::Max],
            _ => return,
        };
        let is_collection = matches!(self.param.kind, ParamKind::Collection(_));
        // On a list, these speak of its items.
        if is_collection && (key.ends_with("imum") || key.ends_with("_length")) {
            if self.item.is_some() {
                self.on_item(|rules| rules.bound(key, text, false));
            }
            return;
        }
        // Older releases of these crates take the expression in quotes.
        let value = match self.code.constant(text, self.within) {
            Some(Constant::Text(quoted)) => self.code.constant(&quoted, self.within),
            value => value,
        };
        let Some(Constant::Number(value)) = value else {
            return;
        };
        let exclusive = key.starts_with("exclusive_");
        let bound = Bound {
            exclusive,
            counts_bytes: counts_bytes && !is_collection,
            ..value.into()
        };
        for &end in ends {
            tighten(
                self.param,
                end,
                bound,
                format!("`#[{}]` says `{key} = {}`", self.family, text.trim()),
            );
        }
    }
}
