//! What the interpreter keeps of a function while it is within it.

use super::value::Value;
use adversarial_source::file::body::{Body, LocalId};
use adversarial_source::program::{Bindings, Def};

/// What `Self` and the type parameters stand for in a call.
#[derive(Clone, Default)]
pub struct Generics<'a> {
    pub of_self: Option<Def<'a>>,
    pub bound: Bindings<'a>,
}

pub(super) struct Frame<'a> {
    pub def: Def<'a>,
    pub generics: Generics<'a>,
    pub variables: Vec<Variable<'a>>,
    /// The values that variables had before the open branches changed them.
    pub changed: Vec<(LocalId, Value<'a>)>,
    /// The `use` items within the body: the name, or `*`, and the path.
    pub imports: Vec<(String, Vec<String>)>,
    /// In the text that a macro gives: that text, and the line of its call.
    pub expansion: Option<(String, u32)>,
    pub returned: Option<Value<'a>>,
}

pub(super) struct Variable<'a> {
    pub name: String,
    pub value: Value<'a>,
    /// Within how many branches it was bound, once it has been.
    pub branches: Option<usize>,
}

impl<'a> Frame<'a> {
    pub fn new(def: Def<'a>, generics: Generics<'a>, body: &Body) -> Self {
        let variable = |name: &String| Variable {
            name: name.clone(),
            value: Value::default(),
            branches: None,
        };
        Self {
            def,
            generics,
            variables: body
                .locals
                .iter()
                .map(|local| variable(&local.name))
                .collect(),
            changed: Vec::new(),
            imports: body.imports.clone(),
            expansion: None,
            returned: None,
        }
    }

    /// The variable with this name that was bound last.
    pub fn named(&self, name: &str) -> Option<LocalId> {
        self.variables
            .iter()
            .rposition(|variable| variable.branches.is_some() && variable.name == name)
    }
}
