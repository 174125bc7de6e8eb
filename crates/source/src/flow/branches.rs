//! The walk through patterns and branches, and what they say of the values within them.

use super::walk::{Known, Walk};
use super::{Reach, Reader, Value};
use crate::file::body::{Arm, Expr, Literal, Pattern};

impl<'a, R: Reader<'a>> Walk<'_, 'a, R> {
    /// Gives the pattern's variables their values, and says what holds if it matches.
    pub fn bind(&mut self, pattern: &'a Pattern, value: Value<'a, R::Held>) -> Known<'a, R> {
        match pattern {
            Pattern::Bind(local) => {
                let body = self.site.within.model();
                let may_change = body.is_some_and(|body| body.locals[*local].is_mutable);
                let value = if may_change {
                    value.or(Value::Unknown)
                } else {
                    value
                };
                self.store(*local, value);
                Vec::new()
            }
            Pattern::Equals(constant) => {
                let constant = self.expr(constant);
                self.compare(&value, "==", &constant).outcomes().0
            }
            Pattern::Wrapped(variant, inner) if variant == "Err" => {
                self.bind(inner, Value::Unknown)
            }
            Pattern::Wrapped(_, inner) => self.bind(inner, value),
            Pattern::Parts(parts) => {
                let part = |(name, pattern): &'a (String, Pattern)| {
                    let part = self.field(&value, name);
                    self.bind(pattern, part)
                };
                parts.iter().flat_map(part).collect()
            }
            Pattern::Either(cases) => cases
                .iter()
                .flat_map(|case| self.bind(case, value.clone()))
                .collect(),
            Pattern::Any => Vec::new(),
        }
    }

    /// Walks code that runs only so often, and only where these hold.
    pub fn under<T>(
        &mut self,
        reach: Reach,
        known: Known<'a, R>,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = (self.site.reach, self.site.known.len());
        self.site.reach = reach.max(outer.0);
        self.site.known.extend(known);
        let value = walk(self);
        self.site.reach = outer.0;
        self.site.known.truncate(outer.1);
        value
    }

    pub(super) fn branch(
        &mut self,
        condition: &'a Expr,
        then: &'a Expr,
        otherwise: Option<&'a Expr>,
    ) -> Value<'a, R::Held> {
        let (reach, if_true, if_false) = match condition {
            Expr::Let(pattern, value) => {
                let value = self.expr(value);
                (
                    reach_of(pattern, &value),
                    self.bind(pattern, value),
                    Vec::new(),
                )
            }
            _ => {
                let (if_true, if_false) = self.expr(condition).outcomes();
                (Reach::Perhaps, if_true, if_false)
            }
        };
        let value = self.under(reach, if_true, |walk| walk.expr(then));
        self.reader.branch(&self.site, then, &if_false);
        let leaves = matches!(then.last(), Expr::Return(_) | Expr::Jump)
            || then.last().callee() == Some("bail");
        let Some(otherwise) = otherwise else {
            // The block around it drops these at its end.
            self.site
                .known
                .extend(if_false.into_iter().filter(|_| leaves));
            return value;
        };
        // After a branch that leaves, `else if` is as good as the next statement.
        let goes_on = leaves && matches!(otherwise, Expr::If(..));
        let reach = if goes_on {
            Reach::IfPresent
        } else {
            Reach::Perhaps
        };
        value.or(self.under(reach, if_false, |walk| walk.expr(otherwise)))
    }

    pub(super) fn choice(&mut self, value: &'a Expr, arms: &'a [Arm]) -> Value<'a, R::Held> {
        let value = self.expr(value);
        let (mut chosen, mut if_true) = (Value::Unknown, Vec::new());
        for arm in arms {
            let mut known = self.bind(&arm.pattern, value.clone());
            known.extend(
                arm.guard
                    .iter()
                    .flat_map(|guard| self.expr(guard).outcomes().0),
            );
            if matches!(arm.body, Expr::Literal(Literal::Boolean(true))) {
                if_true.extend(known.clone());
            }
            chosen = chosen.or(self.under(Reach::Perhaps, known, |walk| walk.expr(&arm.body)));
        }
        if if_true.is_empty() {
            chosen
        } else {
            Value::Test(if_true, Vec::new())
        }
    }
}

fn reach_of<H>(pattern: &Pattern, value: &Value<H>) -> Reach {
    match pattern {
        Pattern::Wrapped(variant, _) if variant == "Some" && value.is_followed() => {
            Reach::IfPresent
        }
        _ => Reach::Perhaps,
    }
}
