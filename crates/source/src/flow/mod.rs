//! Follows a function's arguments through its body, and into the functions that it calls.
//!
//! The walk knows variables, patterns, closures, conditions and calls. What a value *is*, and what
//! becomes of it, is for a [`Reader`] to say: a request has headers, a param has a length.

mod branches;
mod calls;
mod value;
mod walk;

pub use self::calls::keeps_value;
pub use self::value::{Comparison, Fixed, Value};
use self::walk::Walk;
use crate::file::body::Expr;
use crate::file::syntax::Written;
use crate::program::{Code, Def};

/// What one question makes of the values that it follows.
pub trait Reader<'a> {
    /// What a value that is followed stands for.
    type Held: Clone;

    /// A field of it. That of a tuple is named by its position.
    fn field(&mut self, held: &Self::Held, name: &str) -> Option<Self::Held>;

    /// An item of it, in a loop or an iterator.
    fn item(&mut self, _held: &Self::Held) -> Option<Self::Held> {
        None
    }

    /// Sees each call that it is the receiver or an argument of. An index is a call of `index`.
    fn call(
        &mut self,
        site: &Site<'a, Self::Held>,
        call: &Call<'a, Self::Held>,
    ) -> Next<Self::Held>;

    /// Sees each call that was to be followed, and leads out of sight. It gives the call's value.
    fn lost(
        &mut self,
        _site: &Site<'a, Self::Held>,
        _call: &Call<'a, Self::Held>,
    ) -> Option<Self::Held> {
        None
    }

    /// Sees each variable or parameter that it is put in, where the type of that is written.
    fn stored(&mut self, _site: &Site<'a, Self::Held>, _held: &Self::Held, _ty: &'a Written) {}

    /// Whether a method could be the one that is called on a receiver of unknown type. It is
    /// followed if no other of its name could.
    fn could_be_called(&self, _method: Def<'a>) -> bool {
        false
    }

    /// Sees each comparison with a constant, in a condition or a pattern.
    fn compared(&mut self, _site: &Site<'a, Self::Held>, _comparison: &Comparison<'a, Self::Held>) {
    }

    /// Sees the first branch of each `if`, and what holds where that branch is not taken.
    fn branch(
        &mut self,
        _site: &Site<'a, Self::Held>,
        _then: &'a Expr,
        _unless: &[Comparison<'a, Self::Held>],
    ) {
    }
}

/// What to do with a call.
pub enum Next<H> {
    /// Go no further: its value is this.
    Gives(Option<H>),
    /// Go through `unwrap`, `map` and their like, or into the workspace's function.
    Follow,
}

/// Where the walk stands.
pub struct Site<'a, H> {
    pub within: Def<'a>,
    /// How many calls lie between here and the start.
    pub depth: usize,
    pub reach: Reach,
    /// The type that is written on the `let` around it.
    pub assigned_type: Option<&'a Written>,
    /// What the conditions around it say. Of several equalities, only one need hold.
    pub known: Vec<Comparison<'a, H>>,
}

/// When a piece of code runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Always,
    /// Whenever a value that is followed is there: `if let Some(limit) = query.limit`.
    IfPresent,
    Perhaps,
}

/// A call of a function or a method.
pub struct Call<'a, H> {
    pub expr: &'a Expr,
    /// Its last name.
    pub name: &'a str,
    pub type_arguments: &'a [Written],
    pub receiver: Option<Value<'a, H>>,
    /// A closure among them has not run yet.
    pub arguments: Vec<Value<'a, H>>,
}

impl<H> Call<'_, H> {
    /// What the receiver stands for, if it is followed.
    pub fn on(&self) -> Option<&H> {
        self.receiver.as_ref()?.held()
    }

    /// The names in its chain of calls, without their arguments: `AuthCheck::default.check`.
    pub fn spelling(&self, within: Def) -> String {
        let body = within.model();
        body.map(|body| body.spelling(self.expr))
            .unwrap_or_default()
    }
}

/// Walks a function whose arguments, without `self`, stand for these.
pub fn follow<'a, R: Reader<'a>>(
    code: &Code<'a>,
    function: Def<'a>,
    arguments: Vec<Value<'a, R::Held>>,
    reader: &mut R,
) {
    Walk::new(code, function, reader).enter(function, None, arguments);
}
