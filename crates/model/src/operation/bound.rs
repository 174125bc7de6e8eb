//! Limits on a param's value or length.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A limit on a number, or on a length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bound {
    /// The limit itself.
    pub value: Number,
    /// The limit itself is refused. Never set for an integer, whose neighbour is used instead.
    pub exclusive: bool,
    /// A value past it is moved to it, and not refused.
    pub clamps: bool,
    /// It limits a string's bytes, and not its characters.
    pub counts_bytes: bool,
    /// The type itself cannot hold a value past it, as with `NonZeroU32`.
    pub by_type: bool,
}

impl From<Number> for Bound {
    fn from(value: Number) -> Self {
        Self {
            value,
            exclusive: false,
            clamps: false,
            counts_bytes: false,
            by_type: false,
        }
    }
}

/// The value of a bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Number {
    /// A whole number.
    Integer(i128),
    /// A fraction.
    Float(f64),
}

impl Number {
    /// The nearest `f64`.
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
        }
    }
}
