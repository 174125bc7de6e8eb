//! A function's body, as every reader of bodies sees it.
//!
//! It is made from syn's tree once, on first use. Unlike that tree it can cross threads, each use
//! of a variable leads to its declaration, and what changes no value is gone: parentheses, `&`,
//! `*` and `.await`.

mod display;
mod lower;
mod macros;
mod patterns;
mod statements;

use std::sync::Arc;

use super::syntax::{Signature, Written};

pub struct Body {
    /// `self` first where there is one, as a [`Pattern::Bind`].
    pub parameters: Vec<Pattern>,
    pub value: Expr,
    pub locals: Vec<Local>,
    /// The `use` items within it: the name, or `*`, and the path.
    pub imports: Vec<(String, Vec<String>)>,
}

/// An index into [`Body::locals`]. Each `let` makes a new one, also under an old name.
pub type LocalId = usize;

/// A variable, or a `const` or a function that is declared within the body.
pub struct Local {
    pub name: String,
    pub is_mutable: bool,
    /// The whole that its pattern takes apart.
    pub origin: Origin,
    /// The fields on the way from that whole to it. `Some(..)` and its like count for none.
    pub fields: Vec<String>,
}

#[derive(Clone)]
pub enum Origin {
    Receiver,
    /// Something whose type is written out, such as an argument.
    Typed(Arc<Written>),
    Value(Arc<Expr>),
    Unknown,
}

pub enum Expr {
    Literal(Literal),
    Local {
        id: LocalId,
        /// Whether it stands behind `&`.
        is_borrowed: bool,
    },
    Path(Path),
    /// A field of a tuple is named by its position.
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Method(Box<Method>),
    Macro(Box<Macro>),
    /// A closure, or a function within the body.
    Closure(Box<Closure>),
    Struct(Path, Vec<(String, Expr)>),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    /// With the operator as it is written.
    Unary(&'static str, Box<Expr>),
    Binary(Box<Expr>, &'static str, Box<Expr>),
    Cast(Box<Expr>, Box<Written>),
    /// Its start, `..` or `..=`, and its end.
    Range(Option<Box<Expr>>, &'static str, Option<Box<Expr>>),
    Assign(Box<Expr>, Box<Expr>),
    Try(Box<Expr>),
    /// An `async` or `unsafe` one too.
    Block(Vec<Statement>),
    /// `ensure!(..)` is one too, around a `bail!`.
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    /// A `let` within a condition.
    Let(Pattern, Arc<Expr>),
    /// `matches!(..)` is one too.
    Match(Arc<Expr>, Vec<Arm>),
    For(Pattern, Arc<Expr>, Box<Expr>),
    /// `while` is a loop around an `if`.
    Loop(Box<Expr>),
    Return(Option<Box<Expr>>),
    /// `break` or `continue`.
    Jump,
    Other,
}

#[derive(Clone, PartialEq)]
pub enum Literal {
    Text(String),
    /// As it is written.
    Number(String),
    Boolean(bool),
    Other,
}

pub struct Path {
    /// A leading `::` is an empty first segment.
    pub segments: Vec<String>,
    /// Those of all its segments.
    pub type_arguments: Vec<Written>,
    /// Counted from 1, at the body's opening brace.
    pub line: u32,
}

pub struct Method {
    pub receiver: Expr,
    pub name: String,
    pub type_arguments: Vec<Written>,
    pub arguments: Vec<Expr>,
}

pub struct Macro {
    pub path: Path,
    /// None unless its input is a list of expressions.
    pub arguments: Vec<Expr>,
    /// Its input, as bytes of the function's [code](crate::program::Def::code).
    pub input: super::lexer::Span,
}

pub struct Closure {
    /// Whether it is written as `fn`.
    pub is_function: bool,
    pub signature: Signature,
    pub parameters: Vec<Pattern>,
    pub body: Expr,
    pub line: u32,
}

pub struct Statement {
    pub kind: StatementKind,
    /// The `cfg` predicates on it.
    pub conditions: Vec<String>,
}

pub enum StatementKind {
    /// With its `else`. The items of a block are `let`s too, and stand before all else.
    Let(Pattern, Arc<Expr>, Option<Expr>),
    /// It ends with `;`.
    Effect(Expr),
    /// It has no `;`, so the last one gives the block its value.
    Value(Expr),
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

pub enum Pattern {
    Bind(LocalId),
    /// A literal, a constant, or a variant with no fields.
    Equals(Box<Expr>),
    /// A variant or a struct around one value, by its last name: `Some(..)`, `Json(..)`.
    Wrapped(String, Box<Pattern>),
    /// The fields of a struct, or the positions of a tuple.
    Parts(Vec<(String, Pattern)>),
    Either(Vec<Pattern>),
    Any,
}

impl Path {
    pub fn name(&self) -> &str {
        self.segments.last().map_or("", String::as_str)
    }
}

impl Pattern {
    /// The variables that it binds, in order.
    pub fn locals(&self) -> Vec<LocalId> {
        match self {
            Self::Bind(local) => vec![*local],
            Self::Wrapped(_, inner) => inner.locals(),
            Self::Parts(parts) => parts.iter().flat_map(|(_, part)| part.locals()).collect(),
            Self::Either(cases) => cases.iter().flat_map(Self::locals).collect(),
            Self::Equals(_) | Self::Any => Vec::new(),
        }
    }
}

impl Statement {
    /// The expression that it always evaluates.
    pub fn expr(&self) -> &Expr {
        match &self.kind {
            StatementKind::Let(_, value, _) => value,
            StatementKind::Effect(expr) | StatementKind::Value(expr) => expr,
        }
    }

    /// The `else` of a `let`.
    pub fn otherwise(&self) -> Option<&Expr> {
        match &self.kind {
            StatementKind::Let(_, _, otherwise) => otherwise.as_ref(),
            _ => None,
        }
    }
}

impl Expr {
    /// The expressions directly within it, in the order in which they run.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Literal(_) | Self::Local { .. } | Self::Path(_) | Self::Jump | Self::Other => {
                vec![]
            }
            Self::Field(inner, _)
            | Self::Unary(_, inner)
            | Self::Cast(inner, _)
            | Self::Try(inner)
            | Self::Loop(inner) => vec![inner],
            Self::Index(left, right) | Self::Binary(left, _, right) | Self::Assign(right, left) => {
                vec![left, right]
            }
            Self::Call(callee, arguments) => [&**callee].into_iter().chain(arguments).collect(),
            Self::Method(call) => [&call.receiver]
                .into_iter()
                .chain(&call.arguments)
                .collect(),
            Self::Macro(call) => call.arguments.iter().collect(),
            Self::Closure(closure) => vec![&closure.body],
            Self::Struct(_, fields) => fields.iter().map(|(_, value)| value).collect(),
            Self::Tuple(items) | Self::Array(items) => items.iter().collect(),
            Self::Range(start, _, end) => start.iter().chain(end).map(Box::as_ref).collect(),
            Self::Block(statements) => {
                let mut children = Vec::new();
                for statement in statements {
                    children.push(statement.expr());
                    children.extend(statement.otherwise());
                }
                children
            }
            Self::If(condition, then, otherwise) => {
                let children = [condition, then].into_iter().chain(otherwise);
                children.map(Box::as_ref).collect()
            }
            Self::Let(_, value) => vec![value],
            Self::Match(value, arms) => {
                let arms = arms
                    .iter()
                    .flat_map(|arm| arm.guard.iter().chain([&arm.body]));
                [&**value].into_iter().chain(arms).collect()
            }
            Self::For(_, items, body) => vec![items, body],
            Self::Return(value) => value.as_deref().into_iter().collect(),
        }
    }

    /// Itself and all that is within it, outermost first.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        self.walk(Self::children)
    }

    /// Those of its descendants that lie on no branch, in no loop and in no closure.
    pub fn always_evaluated(&self) -> impl Iterator<Item = &Self> {
        self.walk(|expr| match expr {
            Self::If(first, ..) | Self::Binary(first, "&&" | "||", _) => vec![first],
            Self::Match(first, _) | Self::For(_, first, _) => vec![first],
            Self::Loop(_) | Self::Closure(_) => Vec::new(),
            Self::Block(statements) => statements.iter().map(Statement::expr).collect(),
            _ => expr.children(),
        })
    }

    fn walk(&self, children: fn(&Self) -> Vec<&Self>) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(children(next).into_iter().rev());
            Some(next)
        })
    }

    /// The last name of the function, method or macro that it calls.
    pub fn callee(&self) -> Option<&str> {
        match self {
            Self::Call(callee, _) => match &**callee {
                Self::Path(path) => Some(path.name()),
                _ => None,
            },
            Self::Method(call) => Some(&call.name),
            Self::Macro(call) => Some(call.path.name()),
            _ => None,
        }
    }

    /// What a branch ends with, if that may end the call: not a plain call before a `;`.
    pub fn exit(&self) -> Option<&Self> {
        let Self::Block(statements) = self else {
            return Some(self);
        };
        match &statements.last()?.kind {
            StatementKind::Value(last) => last.exit(),
            StatementKind::Effect(last @ (Self::Return(_) | Self::Try(_) | Self::Macro(_))) => {
                Some(last)
            }
            _ => None,
        }
    }

    /// What a block ends with, through all blocks within it.
    pub fn last(&self) -> &Self {
        match self {
            Self::Block(statements) => statements.last().map_or(self, |last| last.expr().last()),
            _ => self,
        }
    }
}
