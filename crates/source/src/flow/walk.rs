//! The walk over expressions and statements.

use rustc_hash::FxHashMap;

use super::{Comparison, Fixed, Reach, Reader, Site, Value};
use crate::file::body::{Expr, LocalId, Origin, Statement, StatementKind};
use crate::file::syntax::Written;
use crate::program::{Code, Def};

/// How many expressions may lie within one another, over all calls. It keeps to the stack.
const NESTING_LIMIT: usize = 1_000;

/// How many expressions are walked before no more calls are followed. Functions that call each
/// other twice over would otherwise take for ever.
pub(super) const STEP_LIMIT: usize = 50_000;

pub(super) struct Walk<'w, 'a, R: Reader<'a>> {
    pub code: &'w Code<'a>,
    pub reader: &'w mut R,
    pub site: Site<'a, R::Held>,
    pub frame: Frame<'a, R::Held>,
    /// The functions on the way here.
    pub entered: Vec<Def<'a>>,
    pub steps: usize,
    nesting: usize,
}

/// The variables of one call, and what it has returned so far.
pub(super) struct Frame<'a, H> {
    pub locals: FxHashMap<LocalId, Value<'a, H>>,
    pub returned: Option<Value<'a, H>>,
}

impl<H> Default for Frame<'_, H> {
    fn default() -> Self {
        Self {
            locals: FxHashMap::default(),
            returned: None,
        }
    }
}

pub(super) type Known<'a, R> = Vec<Comparison<'a, <R as Reader<'a>>::Held>>;

impl<'w, 'a, R: Reader<'a>> Walk<'w, 'a, R> {
    pub fn new(code: &'w Code<'a>, within: Def<'a>, reader: &'w mut R) -> Self {
        let site = Site {
            within,
            depth: 0,
            reach: Reach::Always,
            assigned_type: None,
            known: Vec::new(),
        };
        Self {
            code,
            reader,
            site,
            frame: Frame::default(),
            entered: Vec::new(),
            steps: 0,
            nesting: 0,
        }
    }

    pub fn expr(&mut self, expr: &'a Expr) -> Value<'a, R::Held> {
        if self.nesting == NESTING_LIMIT {
            return Value::Unknown;
        }
        self.steps += 1;
        self.nesting += 1;
        let value = self.value_of(expr);
        self.nesting -= 1;
        value
    }

    pub fn fixed(&self, expr: &'a Expr) -> Value<'a, R::Held> {
        Value::Fixed(Fixed {
            expr,
            within: self.site.within,
        })
    }

    fn value_of(&mut self, expr: &'a Expr) -> Value<'a, R::Held> {
        match expr {
            Expr::Literal(_) | Expr::Path(_) => self.fixed(expr),
            Expr::Local { id, .. } => self.frame.locals.get(id).cloned().unwrap_or_default(),
            Expr::Field(base, name) => {
                let base = self.expr(base);
                self.field(&base, name)
            }
            Expr::Call(..) | Expr::Method(_) | Expr::Index(..) => self.call(expr),
            Expr::Closure(closure) => Value::Closure(closure, self.site.within),
            Expr::Struct(_, fields) => {
                let field =
                    |(name, value): &'a (String, Expr)| (name.clone(), self.argument(value));
                Value::of_parts(fields.iter().map(field).collect())
            }
            Expr::Tuple(items) => {
                let item =
                    |(position, item): (usize, _)| (position.to_string(), self.argument(item));
                Value::of_parts(items.iter().enumerate().map(item).collect())
            }
            Expr::Unary("!", test) => self.expr(test).negated(),
            Expr::Unary(_, inner) => self
                .expr(inner)
                .fixed()
                .map_or(Value::Unknown, |_| self.fixed(expr)),
            Expr::Cast(inner, _) => match self.expr(inner) {
                Value::Fixed(fixed) if std::ptr::eq(fixed.expr, &**inner) => self.fixed(expr),
                value => value,
            },
            Expr::Binary(left, operator, right) => self.binary(expr, left, operator, right),
            Expr::Try(inner) => self.expr(inner),
            Expr::Assign(place, value) => {
                if let (value, Expr::Local { id, .. }) = (self.argument(value), &**place)
                    && value.is_followed()
                {
                    self.store(*id, value);
                }
                Value::Unknown
            }
            Expr::Block(statements) => self.block(statements),
            Expr::If(condition, then, otherwise) => {
                self.branch(condition, then, otherwise.as_deref())
            }
            Expr::Let(pattern, value) => {
                let value = self.expr(value);
                Value::Test(self.bind(pattern, value), Vec::new())
            }
            Expr::Match(value, arms) => self.choice(value, arms),
            Expr::For(pattern, items, body) => {
                let items = self.expr(items);
                let item = items.held().and_then(|held| self.reader.item(held));
                self.bind(pattern, item.into());
                self.expr(body);
                Value::Unknown
            }
            Expr::Return(Some(value)) => {
                let value = self.argument(value);
                self.frame.returned =
                    Some(self.frame.returned.take().unwrap_or_default().or(value));
                Value::Unknown
            }
            _ => {
                for child in expr.children() {
                    self.argument(child);
                }
                match expr {
                    Expr::Range(..) | Expr::Array(_) => self.fixed(expr),
                    _ => Value::Unknown,
                }
            }
        }
    }

    /// The value of something that is handed on. A closure is taken to run.
    fn argument(&mut self, expr: &'a Expr) -> Value<'a, R::Held> {
        match self.expr(expr) {
            closure @ Value::Closure(..) => self.run(&closure, Vec::new()),
            value => value,
        }
    }

    pub fn field(&mut self, base: &Value<'a, R::Held>, name: &str) -> Value<'a, R::Held> {
        match base {
            Value::Held(held) => self.reader.field(held, name).into(),
            Value::Parts(parts, _) => {
                let part = parts.iter().find(|(own, _)| own == name);
                part.map(|(_, value)| value.clone()).unwrap_or_default()
            }
            _ => Value::Unknown,
        }
    }

    fn binary(
        &mut self,
        whole: &'a Expr,
        left: &'a Expr,
        operator: &str,
        right: &'a Expr,
    ) -> Value<'a, R::Held> {
        let (left, right) = (self.expr(left), self.expr(right));
        match (operator, &left, &right) {
            ("&&", ..) => left.and(right),
            ("||", ..) => left.negated().and(right.negated()).negated(),
            (_, Value::Fixed(_), Value::Fixed(_)) => self.fixed(whole),
            _ => self.compare(&left, operator, &right),
        }
    }

    pub fn compare(
        &mut self,
        left: &Value<'a, R::Held>,
        operator: &str,
        right: &Value<'a, R::Held>,
    ) -> Value<'a, R::Held> {
        let Some(comparison) = Comparison::of(left, operator, right) else {
            return Value::Unknown;
        };
        self.reader.compared(&self.site, &comparison);
        comparison.into_test()
    }

    fn block(&mut self, statements: &'a [Statement]) -> Value<'a, R::Held> {
        let (outer, mut last) = (self.site.known.len(), Value::Unknown);
        for statement in statements {
            last = Value::Unknown;
            match &statement.kind {
                StatementKind::Let(pattern, value, otherwise) => {
                    let written = pattern
                        .locals()
                        .first()
                        .and_then(|&local| self.written_type(local));
                    let outer = std::mem::replace(&mut self.site.assigned_type, written);
                    let is_forgiven = otherwise.is_none() && forgives_failure(value);
                    let reach = if is_forgiven {
                        Reach::Perhaps
                    } else {
                        Reach::Always
                    };
                    let value = self.under(reach, Vec::new(), |walk| walk.expr(value));
                    self.site.assigned_type = outer;
                    if let Some(otherwise) = otherwise {
                        self.under(Reach::Perhaps, Vec::new(), |walk| walk.expr(otherwise));
                    }
                    let known = self.bind(pattern, value);
                    self.site.known.extend(known);
                }
                StatementKind::Effect(expr) => drop(self.argument(expr)),
                StatementKind::Value(expr) => last = self.argument(expr),
            }
        }
        self.site.known.truncate(outer);
        last
    }

    pub fn store(&mut self, local: LocalId, value: Value<'a, R::Held>) {
        if let Some(held) = value.held()
            && let Some(written) = self.written_type(local)
        {
            self.reader.stored(&self.site, held, written);
        }
        self.frame.locals.insert(local, value);
    }

    fn written_type(&self, local: LocalId) -> Option<&'a Written> {
        match &self.site.within.model()?.locals[local].origin {
            Origin::Typed(written) => Some(written),
            _ => None,
        }
    }
}

/// `check(..).ok()`: whatever the function demands, the code after it does without.
fn forgives_failure(value: &Expr) -> bool {
    let mut result = match value {
        Expr::Method(call) if call.name == "ok" => &call.receiver,
        _ => return false,
    };
    while let Expr::Method(call) = result
        && call.name == "map"
    {
        result = &call.receiver;
    }
    matches!(result, Expr::Call(..))
}
