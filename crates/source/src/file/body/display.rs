//! Expressions as text: constants for the evaluator and for reasons, and calls for their words.

use std::fmt::{self, Display};

use super::{Body, Expr, Literal};
use crate::file::syntax::Written;

/// What a constant can be made of is written as Rust. Anything else is `_`.
impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: &[Self]| {
            items
                .iter()
                .map(Self::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        match self {
            Self::Literal(Literal::Text(text)) => write!(f, "{text:?}"),
            Self::Literal(Literal::Number(number)) => f.write_str(number),
            Self::Literal(Literal::Boolean(flag)) => write!(f, "{flag}"),
            Self::Path(path) => f.write_str(&path.segments.join("::")),
            Self::Unary(operator, value) => write!(f, "{operator}{}", Operand(value)),
            Self::Binary(left, operator, right) => match **left {
                Self::Binary(_, same, _) if same == *operator => {
                    write!(f, "{left} {operator} {}", Operand(right))
                }
                _ => write!(f, "{} {operator} {}", Operand(left), Operand(right)),
            },
            Self::Cast(value, ty) => write!(f, "{} as {ty}", Operand(value)),
            Self::Call(callee, arguments) => write!(f, "{callee}({})", list(arguments)),
            Self::Macro(call) => write!(f, "{}!({})", call.path.name(), list(&call.arguments)),
            Self::Method(call) => write!(
                f,
                "{}.{}({})",
                Operand(&call.receiver),
                call.name,
                list(&call.arguments)
            ),
            _ => f.write_str("_"),
        }
    }
}

struct Operand<'e>(&'e Expr);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Expr::Binary(..) | Expr::Cast(..) => write!(f, "({})", self.0),
            plain => plain.fmt(f),
        }
    }
}

impl Body {
    /// The names in a chain of calls, without their arguments: `AuthCheck::default.check`.
    pub fn spelling(&self, expr: &Expr) -> String {
        match expr {
            Expr::Local { id, .. } => self.locals[*id].name.clone(),
            Expr::Path(path) => path.segments.join("::"),
            Expr::Call(callee, _) => self.spelling(callee),
            Expr::Method(call) => self.spelling(&call.receiver) + "." + &call.name,
            Expr::Field(base, name) => self.spelling(base) + "." + name,
            _ => String::new(),
        }
    }
}

impl Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |types: &[Self]| {
            types
                .iter()
                .map(Self::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        };
        match self {
            Self::Path(path, arguments) if arguments.is_empty() => f.write_str(&path.join("::")),
            Self::Path(path, arguments) => write!(f, "{}<{}>", path.join("::"), list(arguments)),
            Self::Tuple(types) => write!(f, "({})", list(types)),
            Self::Slice(item, _) => write!(f, "[{item}]"),
            Self::Opaque(text) => f.write_str(text),
        }
    }
}
