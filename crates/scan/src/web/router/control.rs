//! Statements, variables and branches. Each side of a branch is read, and then they are joined.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::interpreter::Interpreter;
use super::value::Value;
use adversarial_source::file::body::{
    Arm, Closure, Expr, LocalId, Pattern, Statement, StatementKind,
};
use adversarial_source::program::cfg;

impl<'a> Interpreter<'_, 'a> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Value<'a> {
        let mut last = Value::default();
        for statement in statements {
            let is_conditional = !statement.conditions.is_empty();
            let ships = !statement
                .conditions
                .iter()
                .any(|condition| cfg::only_in_tests(condition));
            match &statement.kind {
                StatementKind::Let(Pattern::Bind(local), expr, _) if is_conditional => {
                    // In the other builds, the name keeps its earlier meaning.
                    let earlier = self.frame().named(&self.frame().variables[*local].name);
                    let earlier =
                        earlier.map(|earlier| self.frame().variables[earlier].value.clone());
                    let value = self.branches(2, |this, side| match side {
                        0 if ships => this.expr(expr),
                        _ => earlier.clone().unwrap_or_default(),
                    });
                    self.bind(&Pattern::Bind(*local), value);
                }
                _ if !ships => {}
                StatementKind::Let(pattern, expr, otherwise) => {
                    let value = self.deferred(expr);
                    if let Some(otherwise) = otherwise {
                        self.perhaps(|this| this.expr(otherwise));
                    }
                    self.bind(pattern, value);
                }
                StatementKind::Effect(expr) if is_conditional => {
                    _ = self.perhaps(|this| this.effect(expr))
                }
                StatementKind::Effect(expr) => last = self.effect(expr),
                StatementKind::Value(expr) if is_conditional => {
                    last = self.perhaps(|this| this.expr(expr)).or(last)
                }
                StatementKind::Value(expr) => last = self.expr(expr),
            }
        }
        last
    }

    /// A function in a variable is read at each use, since its arguments may be routes.
    fn deferred(&mut self, expr: &Arc<Expr>) -> Value<'a> {
        match **expr {
            Expr::Closure(_) => Value {
                function: Some(expr.clone()),
                ..Value::default()
            },
            _ => self.expr(expr),
        }
    }

    /// `config.service(..);` and `routes.push(..);` change their variable.
    fn effect(&mut self, expr: &Expr) -> Value<'a> {
        let value = self.expr(expr);
        if let (Expr::Method(call), Some(local)) = (expr, variable_under(expr))
            && (value.is_router()
                || ["push", "push_str", "append", "extend"].contains(&&*call.name))
        {
            self.assign(local, value);
        }
        Value::default()
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value<'a>) {
        match pattern {
            Pattern::Bind(local) => {
                let branches = Some(self.branches.len());
                let variable = &mut self.frame_mut().variables[*local];
                (variable.value, variable.branches) = (value, branches);
            }
            Pattern::Wrapped(_, inner) => self.bind(inner, value),
            Pattern::Parts(parts) => {
                for (name, inner) in parts {
                    self.bind(
                        inner,
                        value
                            .part(name)
                            .cloned()
                            .unwrap_or_else(|| value.any_part()),
                    );
                }
            }
            Pattern::Either(cases) => {
                for case in cases {
                    self.bind(case, value.clone());
                }
            }
            Pattern::Equals(_) | Pattern::Any => {}
        }
    }

    pub(super) fn assign(&mut self, local: LocalId, value: Value<'a>) {
        let branches = self.branches.len();
        let frame = self.frame_mut();
        let variable = &mut frame.variables[local];
        let earlier = std::mem::replace(&mut variable.value, value);
        if variable.branches.is_some_and(|outer| outer < branches) {
            frame.changed.push((local, earlier));
        }
    }

    /// Reads each side from the same start. Afterwards a variable holds what any side left in it.
    pub(super) fn branches(
        &mut self,
        sides: usize,
        mut read: impl FnMut(&mut Self, usize) -> Value<'a>,
    ) -> Value<'a> {
        let mut results = Vec::new();
        let mut left = BTreeMap::<_, Vec<_>>::new();
        for side in 0..sides {
            let mark = self.frame().changed.len();
            self.branches.push(self.run.entries.len());
            results.push(read(self, side));
            self.branches.pop();
            let frame = self.frame_mut();
            let originals: BTreeMap<_, _> = frame.changed.drain(mark..).rev().collect();
            for (local, original) in originals {
                let value = std::mem::replace(&mut frame.variables[local].value, original);
                left.entry(local).or_default().push(value);
            }
        }
        for (local, mut values) in left {
            if values.len() < sides {
                values.push(self.frame().variables[local].value.clone());
            }
            let joined = self.join(values);
            self.assign(local, joined);
        }
        self.join(results)
    }

    fn perhaps(&mut self, mut read: impl FnMut(&mut Self) -> Value<'a>) -> Value<'a> {
        self.branches(2, |this, side| {
            if side == 0 {
                read(this)
            } else {
                Value::default()
            }
        })
    }

    /// Routes that one side nests and the other keeps as they are can be served both ways.
    pub(super) fn join(&mut self, sides: Vec<Value<'a>>) -> Value<'a> {
        let is_a_choice = sides.len() > 1;
        let joined = sides.into_iter().reduce(Value::or).unwrap_or_default();
        if is_a_choice && self.spend(joined.entries.len() / 64) {
            for &index in &joined.entries {
                self.run.entries[index].replaced = false;
            }
        }
        joined
    }

    pub(super) fn choose(&mut self, matched: &Value<'a>, arms: &[Arm]) -> Value<'a> {
        let known = matched.variant.as_ref().and_then(|variant| {
            arms.iter()
                .find(|arm| arm.guard.is_none() && takes_variant(&arm.pattern, variant))
        });
        let arms = known.map_or(arms, std::slice::from_ref);
        self.branches(arms.len(), |this, side| {
            this.bind(&arms[side].pattern, matched.clone());
            this.expr(&arms[side].body)
        })
    }

    /// The items that a loop goes through, or else one that stands for them all.
    pub(super) fn elements(&self, list: &Value<'a>) -> Vec<Value<'a>> {
        match list.parts.is_empty() {
            true => vec![list.clone()],
            false => list.items().cloned().collect(),
        }
    }

    /// The value of a function's body, or of any `return` in it.
    pub(super) fn returning(&mut self, body: &Expr) -> Value<'a> {
        let outer = self.frame_mut().returned.take();
        let last = self.expr(body);
        let returned = std::mem::replace(&mut self.frame_mut().returned, outer);
        self.join(returned.into_iter().chain([last]).collect())
    }

    /// Calls a closure. What it adds to an argument that it borrows is part of the result.
    pub(super) fn apply(&mut self, closure: &Closure, arguments: &[Value<'a>]) -> Value<'a> {
        self.deeper(|this| {
            for (position, pattern) in closure.parameters.iter().enumerate() {
                let mut value = arguments.get(position).cloned().unwrap_or_default();
                if let Some(written) = closure.signature.arguments.get(position) {
                    this.note_type(&mut value, written);
                }
                this.bind(pattern, value);
            }
            let mut result = this.returning(&closure.body);
            for (position, pattern) in closure.parameters.iter().enumerate() {
                let Pattern::Bind(local) = pattern else {
                    continue;
                };
                let argument = &this.frame().variables[*local].value;
                if argument.router.is_borrowed
                    || position >= arguments.len() && result.entries.is_empty()
                {
                    result.hold(&Value::of_entries(argument.entries.clone()));
                }
            }
            result
        })
    }
}

/// The variable that a chain of calls or fields starts from.
pub fn variable_under(mut expr: &Expr) -> Option<LocalId> {
    loop {
        expr = match expr {
            Expr::Method(call) => &call.receiver,
            Expr::Field(whole, _) => whole,
            Expr::Local { id, .. } => return Some(*id),
            _ => return None,
        }
    }
}

fn takes_variant(pattern: &Pattern, variant: &str) -> bool {
    match pattern {
        Pattern::Equals(expr) => matches!(&**expr, Expr::Path(path) if path.name() == variant),
        Pattern::Either(cases) => cases.iter().any(|case| takes_variant(case, variant)),
        Pattern::Wrapped(..) | Pattern::Parts(_) => false,
        Pattern::Bind(_) | Pattern::Any => true,
    }
}
