//! The arithmetic of bounds: which number, or which length, an input stands for.

use std::ops::RangeInclusive;

use super::{Input, holds_text, numeric};
use crate::operation::{Bound, Collection, Fact, Number, Numeric, Param, ParamKind, Source};

impl Input {
    /// The value that it gives a number, or the length that it gives anything else.
    ///
    /// There is none where the input is not a matter of size, or the type rules that size out.
    pub fn measure(&self, param: &Param) -> Option<Number> {
        let scale = Scale::of(param)?;
        let is_number = numeric(param).is_some();
        let measure = match self {
            Self::AtMin => scale.inside(bound(&param.min)?, Side::Min),
            Self::UnderMin => scale.outside(bound(&param.min)?, Side::Min),
            Self::AtMax => scale.inside(bound(&param.max)?, Side::Max),
            Self::OverMax => scale.outside(bound(&param.max)?, Side::Max),
            Self::Huge => scale.huge(param),
            Self::Zero if is_number => scale.whole(0),
            Self::Negative if is_number => scale.whole(-1),
            Self::Empty if !is_number => scale.whole(0),
            Self::Single if matches!(param.kind, ParamKind::Collection(_)) => scale.whole(1),
            _ => return None,
        };
        scale.holds(measure, param).then_some(measure)
    }
}

fn bound(fact: &Option<Fact<Bound>>) -> Option<&Bound> {
    fact.as_ref().map(|fact| &fact.value)
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Min,
    Max,
}

impl Side {
    fn outward(self) -> i8 {
        if self == Self::Min { -1 } else { 1 }
    }
}

/// The sizes that a param's type can hold.
enum Scale {
    Whole(RangeInclusive<i128>),
    Fractional,
}

impl Scale {
    fn of(param: &Param) -> Option<Self> {
        Some(match (numeric(param), &param.kind) {
            (Some(Numeric::Integer { signed, bits }), _) => {
                // JSON, as it is commonly read, stops at 64 bits.
                let count = 1_i128 << bits.clamp(1, 64);
                Self::Whole(if signed {
                    -count / 2..=count / 2 - 1
                } else {
                    0..=count - 1
                })
            }
            (Some(_), _) => Self::Fractional,
            (_, ParamKind::Collection(Collection::Array(_))) => return None,
            (_, ParamKind::Collection(_) | ParamKind::Bytes | ParamKind::Url) => Self::lengths(),
            _ if holds_text(param) => Self::lengths(),
            _ => return None,
        })
    }

    fn lengths() -> Self {
        Self::Whole(0..=i64::MAX.into())
    }

    fn whole(&self, value: i128) -> Number {
        match self {
            Self::Whole(_) => Number::Integer(value),
            Self::Fractional => Number::Float(value as f64),
        }
    }

    /// The last size that the bound allows.
    fn inside(&self, bound: &Bound, side: Side) -> Number {
        let edge = match (self, bound.value) {
            (Self::Fractional, value) => Number::Float(value.as_f64()),
            (_, Number::Float(value)) if side == Side::Min => Number::Integer(value.ceil() as i128),
            (_, Number::Float(value)) => Number::Integer(value.floor() as i128),
            (_, whole) => whole,
        };
        let refused = bound.exclusive && edge.as_f64() == bound.value.as_f64();
        if refused {
            step(edge, -side.outward())
        } else {
            edge
        }
    }

    /// The first size that the bound refuses.
    fn outside(&self, bound: &Bound, side: Side) -> Number {
        match self {
            Self::Fractional if bound.exclusive => Number::Float(bound.value.as_f64()),
            _ => step(self.inside(bound, side), side.outward()),
        }
    }

    fn huge(&self, param: &Param) -> Number {
        // Servers refuse a long URL or header before any handler sees it.
        let in_head = matches!(
            param.source,
            Source::Path | Source::Query | Source::Header | Source::Cookie
        );
        match (self, numeric(param), &param.kind) {
            (Self::Whole(range), Some(_), _) => Number::Integer(*range.end()),
            (_, Some(Numeric::Float), _) => Number::Float(3e38),
            (_, Some(_), _) => Number::Float(1e28),
            (.., ParamKind::Collection(_)) => Number::Integer(if in_head { 1_000 } else { 10_000 }),
            (.., ParamKind::Bytes) if !in_head => Number::Integer(10_000_000),
            _ => Number::Integer(if in_head { 8_000 } else { 1_000_000 }),
        }
    }

    fn holds(&self, measure: Number, param: &Param) -> bool {
        let ruled_out = |fact, side| {
            bound(fact).is_some_and(|bound| bound.by_type && self.is_past(measure, bound, side))
        };
        let in_range = match (self, measure) {
            (Self::Whole(range), Number::Integer(value)) => range.contains(&value),
            _ => measure.as_f64().is_finite(),
        };
        in_range && !ruled_out(&param.min, Side::Min) && !ruled_out(&param.max, Side::Max)
    }

    fn is_past(&self, measure: Number, bound: &Bound, side: Side) -> bool {
        let edge = self.inside(bound, side);
        if side == Side::Min {
            is_less(measure, edge)
        } else {
            is_less(edge, measure)
        }
    }
}

/// Exact for integers, which `f64` cannot tell apart near `u64::MAX`.
pub(super) fn is_less(left: Number, right: Number) -> bool {
    match (left, right) {
        (Number::Integer(left), Number::Integer(right)) => left < right,
        _ => left.as_f64() < right.as_f64(),
    }
}

/// The neighbour of a number. A fraction moves in its third digit, which an `f32` keeps.
fn step(from: Number, direction: i8) -> Number {
    match from {
        Number::Integer(value) => Number::Integer(value.saturating_add(direction.into())),
        Number::Float(value) => {
            let magnitude = if value == 0.0 {
                0.0
            } else {
                value.abs().log10().floor()
            };
            let moved = value + f64::from(direction) * 10_f64.powf(magnitude - 2.0);
            Number::Float(format!("{moved:.11e}").parse().unwrap_or(moved))
        }
    }
}

/// The size nearest to `wanted` that the param's type and bounds allow.
pub(super) fn nearest_allowed(param: &Param, wanted: i128) -> Number {
    let Some(scale) = Scale::of(param) else {
        return Number::Integer(wanted);
    };
    let mut size = match &scale {
        Scale::Whole(range) => Number::Integer(wanted.clamp(*range.start(), *range.end())),
        Scale::Fractional => scale.whole(wanted),
    };
    for (fact, side) in [(&param.max, Side::Max), (&param.min, Side::Min)] {
        if let Some(bound) = bound(fact).filter(|bound| scale.is_past(size, bound, side)) {
            size = scale.inside(bound, side);
        }
    }
    size
}

/// Whether the param's maximum counts the bytes of a string, and not its characters.
pub(super) fn counts_bytes(param: &Param) -> bool {
    bound(&param.max)
        .or(bound(&param.min))
        .is_some_and(|bound| bound.counts_bytes)
}
