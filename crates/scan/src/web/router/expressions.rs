//! What each sort of expression in router code stands for.

use super::control::variable_under;
use super::entry::Target;
use super::interpreter::Interpreter;
use super::text::Texts;
use super::value::{UnseenSource, Value};
use crate::web::handler::Inline;
use adversarial_source::file::body::{Closure, Expr, Literal, LocalId};

impl<'a> Interpreter<'_, 'a> {
    pub(super) fn all(&mut self, exprs: &[Expr]) -> Vec<Value<'a>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Value<'a> {
        if !self.spend(1) {
            return Value::default();
        }
        self.deeper(|this| this.simple(expr))
    }

    fn simple(&mut self, expr: &Expr) -> Value<'a> {
        match expr {
            Expr::Literal(Literal::Text(text)) => Value::of_text(Texts::whole(text)),
            Expr::Literal(Literal::Number(number)) => Value::of_text(Texts::whole(number)),
            Expr::Local { id, .. } => self.variable(*id),
            Expr::Path(path) => self.path(path),
            Expr::Call(callee, arguments) => self.function_call(callee, arguments),
            Expr::Method(call) => self.chain(call),
            Expr::Macro(call) => self.macro_call(call),
            Expr::Closure(closure) => self.closure(closure, None, &[]),
            Expr::Block(statements) => self.block(statements),
            Expr::Try(inner) | Expr::Cast(inner, _) | Expr::Loop(inner) => self.expr(inner),
            Expr::Binary(left, "+", right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                let mut sum = Value::of_text(left.text.then(&right.text));
                sum.hold(&Value::of_entries([left.entries, right.entries].concat()));
                sum
            }
            _ => self.compound(expr),
        }
    }

    /// Apart from the rest, to keep the frames of long chains small.
    fn compound(&mut self, expr: &Expr) -> Value<'a> {
        match expr {
            Expr::Tuple(items) | Expr::Array(items) => Value::of_items(self.all(items)),
            Expr::Struct(path, fields) => {
                let fields = fields
                    .iter()
                    .map(|(name, field)| (name.clone(), self.expr(field)));
                let Value { entries, parts, .. } = Value::of_parts(fields.collect());
                let mut value = self.instance(&path.segments, path.line);
                value.unseen.retain(|_| entries.is_empty());
                Value {
                    entries,
                    parts,
                    ..value
                }
            }
            Expr::Field(whole, name) => {
                let whole = self.expr(whole);
                whole
                    .part(name)
                    .cloned()
                    .unwrap_or_else(|| self.field(&whole, name))
            }
            Expr::Index(list, position) => {
                let (list, position) = (self.expr(list), self.expr(position));
                let item = position
                    .text
                    .known()
                    .and_then(|position| list.part(position));
                item.cloned().unwrap_or_else(|| list.any_part())
            }
            Expr::For(pattern, list, body) => {
                let list = self.expr(list);
                for element in self.elements(&list) {
                    self.bind(pattern, element);
                    self.expr(body);
                }
                Value::default()
            }
            Expr::Let(pattern, value) => {
                let value = self.expr(value);
                self.bind(pattern, value);
                Value::default()
            }
            Expr::If(condition, then, otherwise) => {
                self.expr(condition);
                let sides = [Some(then), otherwise.as_ref()];
                self.branches(2, |this, side| {
                    sides[side].map(|expr| this.expr(expr)).unwrap_or_default()
                })
            }
            Expr::Match(matched, arms) => {
                let matched = self.expr(matched);
                self.choose(&matched, arms)
            }
            Expr::Assign(place, value) => {
                let mut value = self.expr(value);
                if let Some(local) = variable_under(place) {
                    if !matches!(**place, Expr::Local { .. }) {
                        value = self.with_field(local, place, value);
                    }
                    self.assign(local, value);
                }
                Value::default()
            }
            Expr::Return(Some(value)) => {
                let value = self.expr(value);
                let earlier = self.frame_mut().returned.take();
                self.frame_mut().returned = Some(earlier.into_iter().fold(value, Value::or));
                Value::default()
            }
            _ => {
                for child in expr.children() {
                    self.expr(child);
                }
                Value::default()
            }
        }
    }

    /// The variable's value, with a new one for the field at this place.
    fn with_field(&self, local: LocalId, place: &Expr, field: Value<'a>) -> Value<'a> {
        let mut whole = self.frame().variables[local].value.clone();
        if let Expr::Field(_, name) = place {
            whole
                .entries
                .retain(|&index| !self.run.entries[index].replaced);
            whole.hold(&Value::of_entries(field.entries.clone()));
            let parts = std::rc::Rc::make_mut(&mut whole.parts);
            parts.retain(|(other, _)| other != name);
            parts.push((name.clone(), field));
        }
        whole
    }

    pub(super) fn variable(&mut self, local: LocalId) -> Value<'a> {
        let variable = &self.frame().variables[local];
        let (name, value) = (variable.name.clone(), variable.value.clone());
        self.spend((value.entries.len() + value.targets.len() + value.unseen.len()) / 64);
        match value.function.as_deref() {
            Some(Expr::Closure(closure)) => self.closure(closure, Some(name), &[]),
            // A function of the body may be named above its definition.
            _ if self.frame().variables[local].branches.is_none() => {
                self.unseen(vec![name], 1, false, UnseenSource::Workspace)
            }
            _ => value,
        }
    }

    /// A closure may be a handler, may build a router, or may fill the one that it is given.
    pub(super) fn closure(
        &mut self,
        closure: &Closure,
        name: Option<String>,
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        let result = self.apply(closure, arguments);
        if result
            .entries
            .iter()
            .any(|&index| self.run.entries[index].target.is_some())
        {
            return result;
        }
        let inline = Inline {
            name: name.filter(|_| closure.is_function),
            is_function: closure.is_function,
            location: self.location(closure.line),
            signature: Some(closure.signature.clone()),
            nth_unseen: None,
        };
        Value {
            targets: vec![Target::Inline(self.frame().def, inline.into())],
            entries: result.entries,
            ..Value::of_text(result.text)
        }
    }
}
