//! The value of a constant expression, where plain arithmetic gives it.

use syn::{BinOp, Expr, Lit};

use super::{Code, Def, Resolved};
use crate::file::outline::Sort;
use crate::file::{self, syntax};
use adversarial_model::operation::Number;

/// How many constants one value may draw on. It also ends cycles.
const STEP_LIMIT: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Number(Number),
    Text(String),
}

impl<'a> Code<'a> {
    /// The value of an expression's text, where `within` writes it.
    pub fn constant(&self, text: &str, within: Def<'a>) -> Option<Constant> {
        self.evaluate(&file::parse(text).ok()?, within)
    }

    /// The value of an expression, where `within` writes it.
    pub fn evaluate(&self, expr: &Expr, within: Def<'a>) -> Option<Constant> {
        Evaluation {
            code: self,
            steps: 0,
        }
        .of(expr, within)
    }

    /// The value of an expression, if that is a number.
    pub fn number(&self, expr: &Expr, within: Def<'a>) -> Option<Number> {
        match self.evaluate(expr, within)? {
            Constant::Number(number) => Some(number),
            Constant::Text(_) => None,
        }
    }
}

struct Evaluation<'c, 'a> {
    code: &'c Code<'a>,
    steps: usize,
}

impl<'a> Evaluation<'_, 'a> {
    fn of(&mut self, expr: &Expr, within: Def<'a>) -> Option<Constant> {
        let integer = |value| Constant::Number(Number::Integer(value));
        match expr {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Int(value) => value.base10_parse().ok().map(integer),
                Lit::Float(value) => {
                    Some(Constant::Number(Number::Float(value.base10_parse().ok()?)))
                }
                Lit::Str(text) => Some(Constant::Text(text.value())),
                _ => None,
            },
            Expr::Paren(inner) => self.of(&inner.expr, within),
            Expr::Cast(cast) => self.of(&cast.expr, within),
            Expr::Reference(reference) => self.of(&reference.expr, within),
            Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Neg(_)) => arithmetic(
                integer(0),
                BinOp::Sub(Default::default()),
                self.of(&unary.expr, within)?,
            ),
            Expr::Binary(binary) => arithmetic(
                self.of(&binary.left, within)?,
                binary.op,
                self.of(&binary.right, within)?,
            ),
            // `NonZeroU32::new(5).unwrap()`, and `LIMIT.get()`
            Expr::MethodCall(call)
                if ["unwrap", "expect", "get", "into"]
                    .iter()
                    .any(|it| call.method == it) =>
            {
                self.of(&call.receiver, within)
            }
            Expr::Call(call) if call.args.len() == 1 => {
                let Expr::Path(function) = &*call.func else {
                    return None;
                };
                let names = syntax::segments(&function.path);
                names
                    .iter()
                    .any(|name| name.starts_with("NonZero"))
                    .then(|| self.of(&call.args[0], within))?
            }
            Expr::Path(path) => self.named(&syntax::segments(&path.path), within),
            _ => None,
        }
    }

    fn named(&mut self, path: &[String], within: Def<'a>) -> Option<Constant> {
        self.steps += 1;
        match self
            .code
            .resolve_value(within, path)
            .filter(|_| self.steps < STEP_LIMIT)?
        {
            Resolved::Item(def) if def.sort() == Sort::Const => {
                self.of(&file::parse(def.code()).ok()?, def)
            }
            Resolved::Outside(path) => {
                let [.., ty, end] = &path[..] else {
                    return None;
                };
                integer_limit(ty, end).map(|value| Constant::Number(Number::Integer(value)))
            }
            _ => None,
        }
    }
}

/// `u16::MAX` and its like.
fn integer_limit(ty: &str, end: &str) -> Option<i128> {
    let (sign, width) = ty.split_at_checked(1)?;
    let bits: u32 = if width == "size" {
        64
    } else {
        width.parse().ok().filter(|bits| (8..=64).contains(bits))?
    };
    match (sign, end) {
        ("u", "MIN") => Some(0),
        ("u", "MAX") => Some((1 << bits) - 1),
        ("i", "MIN") => Some(-(1 << (bits - 1))),
        ("i", "MAX") => Some((1 << (bits - 1)) - 1),
        _ => None,
    }
}

fn arithmetic(left: Constant, op: BinOp, right: Constant) -> Option<Constant> {
    let (Constant::Number(left), Constant::Number(right)) = (left, right) else {
        return None;
    };
    let number = match (left, right) {
        (Number::Integer(left), Number::Integer(right)) => Number::Integer(match op {
            BinOp::Add(_) => left.checked_add(right)?,
            BinOp::Sub(_) => left.checked_sub(right)?,
            BinOp::Mul(_) => left.checked_mul(right)?,
            BinOp::Div(_) => left.checked_div(right)?,
            BinOp::Shl(_) => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?)?,
            _ => return None,
        }),
        _ => Number::Float(match op {
            BinOp::Add(_) => left.as_f64() + right.as_f64(),
            BinOp::Sub(_) => left.as_f64() - right.as_f64(),
            BinOp::Mul(_) => left.as_f64() * right.as_f64(),
            BinOp::Div(_) => left.as_f64() / right.as_f64(),
            _ => return None,
        }),
    };
    number
        .as_f64()
        .is_finite()
        .then_some(Constant::Number(number))
}
