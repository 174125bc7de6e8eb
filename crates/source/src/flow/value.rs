//! What the walk knows of a value.

use std::rc::Rc;

use crate::file::body::{Closure, Expr};
use crate::program::{Code, Constant, Def};

/// How many comparisons one condition may hold. Variables could double them without end.
const COMPARISON_LIMIT: usize = 64;

/// How many tuples and structs may lie around a value that is followed.
const PARTS_LIMIT: u8 = 16;

#[derive(Clone, Default)]
pub enum Value<'a, H> {
    #[default]
    Unknown,
    /// Something that the reader follows.
    Held(H),
    /// What may be a constant.
    Fixed(Fixed<'a>),
    /// A tuple or a struct with something in it that is followed, and how deep such values nest.
    Parts(Rc<[(String, Self)]>, u8),
    /// A condition: what holds if it is true, and what holds if it is false.
    Test(Vec<Comparison<'a, H>>, Vec<Comparison<'a, H>>),
    Closure(&'a Closure, Def<'a>),
}

/// An expression of literals and names, not yet evaluated, since few are ever asked for.
#[derive(Clone, Copy)]
pub struct Fixed<'a> {
    pub expr: &'a Expr,
    pub within: Def<'a>,
}

impl<'a> Fixed<'a> {
    pub fn value(self, code: &Code<'a>) -> Option<Constant> {
        code.constant_in_body(self.expr, self.within)
    }
}

/// `held operator with`
#[derive(Clone)]
pub struct Comparison<'a, H> {
    pub held: H,
    /// `==`, `!=`, `<`, `<=`, `>` or `>=`.
    pub operator: &'static str,
    pub with: Fixed<'a>,
}

/// Each operator, its opposite, and the one that says the same of swapped sides.
const OPERATORS: [[&str; 3]; 6] = [
    ["==", "!=", "=="],
    ["!=", "==", "!="],
    ["<", ">=", ">"],
    ["<=", ">", ">="],
    [">", "<=", "<"],
    [">=", "<", "<="],
];

impl<'a, H: Clone> Comparison<'a, H> {
    /// The comparison of two values, if one is followed and the other may be a constant.
    pub(super) fn of(left: &Value<'a, H>, operator: &str, right: &Value<'a, H>) -> Option<Self> {
        let [operator, _, swapped] = OPERATORS.into_iter().find(|row| row[0] == operator)?;
        let (held, operator, with) = match (left, right) {
            (Value::Held(held), Value::Fixed(with)) => (held, operator, *with),
            (Value::Fixed(with), Value::Held(held)) => (held, swapped, *with),
            _ => return None,
        };
        Some(Self {
            held: held.clone(),
            operator,
            with,
        })
    }

    pub(super) fn into_test(self) -> Value<'a, H> {
        let row = OPERATORS.into_iter().find(|row| row[0] == self.operator);
        let opposite = row.map(|[_, operator, _]| Self {
            operator,
            ..self.clone()
        });
        Value::Test(vec![self], opposite.into_iter().collect())
    }
}

impl<'a, H> Value<'a, H> {
    pub fn held(&self) -> Option<&H> {
        match self {
            Self::Held(held) => Some(held),
            _ => None,
        }
    }

    pub fn fixed(&self) -> Option<Fixed<'a>> {
        match self {
            Self::Fixed(fixed) => Some(*fixed),
            _ => None,
        }
    }

    /// Whether it is followed, or holds something that is.
    pub fn is_followed(&self) -> bool {
        matches!(self, Self::Held(_) | Self::Parts(..))
    }

    pub fn of_parts(parts: Vec<(String, Self)>) -> Self {
        let depths = parts.iter().filter_map(|(_, part)| match part {
            Self::Held(_) => Some(1),
            Self::Parts(_, depth) => Some(depth + 1),
            _ => None,
        });
        match depths.max() {
            Some(depth @ ..=PARTS_LIMIT) => Self::Parts(parts.into(), depth),
            _ => Self::Unknown,
        }
    }

    /// The value of code that gives this on one branch, and that on another.
    pub(super) fn or(self, other: Self) -> Self {
        [self, other]
            .into_iter()
            .find(Self::is_followed)
            .unwrap_or_default()
    }

    /// What holds if it is true, and if it is false.
    pub(super) fn outcomes(self) -> (Vec<Comparison<'a, H>>, Vec<Comparison<'a, H>>) {
        match self {
            Self::Test(if_true, if_false) => (if_true, if_false),
            _ => Default::default(),
        }
    }

    pub(super) fn negated(self) -> Self {
        let (if_true, if_false) = self.outcomes();
        Self::Test(if_false, if_true)
    }

    pub(super) fn and(self, other: Self) -> Self {
        let mut both = self.outcomes().0;
        both.extend(other.outcomes().0);
        both.truncate(COMPARISON_LIMIT);
        Self::Test(both, Vec::new())
    }
}

impl<H> From<Option<H>> for Value<'_, H> {
    fn from(held: Option<H>) -> Self {
        held.map_or(Self::Unknown, Self::Held)
    }
}
