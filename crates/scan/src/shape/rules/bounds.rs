//! Rules that limit a value or a length.

use adversarial_model::operation::{Bound, Doubt, Fact, Number, Numeric, Param, ParamKind, tree};
use adversarial_source::file::attribute::Meta;
use adversarial_source::program::Constant;

use super::Rules;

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

impl Rules<'_, '_> {
    /// `len(1..=20)` or `range(..10)`
    pub(super) fn rocket_range(&mut self, call: Meta) {
        let Some((low, high)) = call.list.split_once("..") else {
            return;
        };
        self.bound("min", low, call.name == "len");
        let (key, high) = high
            .strip_prefix('=')
            .map_or(("exclusive_max", high), |high| ("max", high));
        self.bound(key, high, call.name == "len");
    }

    pub(super) fn bound(&mut self, key: &str, text: &str, counts_bytes: bool) {
        let ends: &[End] = match key.trim_start_matches("exclusive_") {
            "min" | "minimum" | "min_length" | "min_items" => &[End::Min],
            "max" | "maximum" | "max_length" | "max_items" => &[End::Max],
            "equal" => &[End::Min, End::Max],
            _ => return,
        };
        let is_collection = matches!(self.param().kind, ParamKind::Collection(_));
        // On a list, these speak of its items.
        if is_collection && (key.ends_with("imum") || key.ends_with("_length")) {
            if let Some(item) = tree::item_of(self.params, self.index) {
                self.opened(item).bound(key, text, false);
            }
            return;
        }
        // Older releases of these crates take the expression in quotes.
        let value = match self.code.constant(text, self.within) {
            Some(Constant::Text(quoted)) => self.code.constant(&quoted, self.within),
            value => value,
        };
        let Some(Constant::Number(value)) = value else {
            if !text.trim().is_empty() {
                self.doubt(Doubt::Check, key);
            }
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
                &mut self.params[self.index],
                end,
                bound,
                format!("`#[{}]` says `{key} = {}`", self.family, text.trim()),
            );
        }
    }
}
