//! Enters the functions of router code, and keeps their variables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::entry::Entry;
use super::finder::Finder;
use super::value::{UnseenSource, Value};
use crate::web::handler::Handler;
use adversarial_source::file::body::{Body, LocalId};
use adversarial_source::file::lexer::Lexer;
use adversarial_source::file::syntax::{Argument, Written};
use adversarial_source::program::{Bindings, Code, Def, Type};

/// How deeply expressions may nest, through all the functions and macros that are entered.
const DEPTH_LIMIT: usize = 1500;

/// How much work one run may take. Functions that call each other twice over would otherwise take
/// for ever.
pub const STEP_LIMIT: usize = 500_000;

pub struct Interpreter<'c, 'a> {
    pub code: &'c Code<'a>,
    pub(super) finder: &'c Finder<'c>,
    /// That of the framework whose call is being read.
    pub(super) builder: &'static Builder,
    /// The handlers that have a route attribute, by the item that a router names them with.
    pub(super) declared: FxHashMap<Def<'a>, Vec<&'c Handler<'a>>>,
    /// The functions that another one calls, and that are therefore no starting point.
    pub(super) entered: FxHashSet<Def<'a>>,
    pub(super) helpers: FxHashSet<Def<'a>>,
    pub run: Run<'a>,
    pub(super) frames: Vec<Frame<'a>>,
    /// For each branch that is being read, how many entries there were before it.
    pub(super) branches: Vec<usize>,
    depth: usize,
}

/// What following one function gives.
#[derive(Default)]
pub struct Run<'a> {
    pub entries: Vec<Entry<'a>>,
    /// A segment that starts with `:` or `*` is no placeholder.
    pub has_literal_colons: bool,
    /// It nests a router of the workspace that could not be followed.
    pub(super) nests_the_unseen: bool,
    /// The function itself registers something, and not only those that it calls.
    pub(super) registers: bool,
    /// The paths that it mounts behind a setting.
    pub(super) behind_setting: FxHashSet<String>,
    pub(super) unseen_mounts: usize,
    pub(super) steps: usize,
}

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

impl<'c, 'a> Interpreter<'c, 'a> {
    pub(super) fn new(
        code: &'c Code<'a>,
        finder: &'c Finder,
        declared: FxHashMap<Def<'a>, Vec<&'c Handler<'a>>>,
    ) -> Self {
        Self {
            code,
            finder,
            builder: finder.builders[0],
            declared,
            entered: FxHashSet::default(),
            helpers: FxHashSet::default(),
            run: Run::default(),
            frames: Vec::new(),
            branches: Vec::new(),
            depth: 0,
        }
    }

    /// Counts work, and says whether to go on.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.run.steps += steps;
        self.run.steps <= STEP_LIMIT
    }

    pub(super) fn frame(&self) -> &Frame<'a> {
        self.frames
            .last()
            .expect("expressions are only read within a function")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames
            .last_mut()
            .expect("expressions are only read within a function")
    }

    /// Does the work, unless it nests too deeply. Then the run is past its limit.
    pub(super) fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == DEPTH_LIMIT {
            self.spend(STEP_LIMIT);
            return T::default();
        }
        self.depth += 1;
        let done = work(self);
        self.depth -= 1;
        done
    }

    /// Gives what the function returns, and what its arguments hold at its end. `self` is the first.
    pub fn call(
        &mut self,
        def: Def<'a>,
        arguments: &[Value<'a>],
        generics: Generics<'a>,
    ) -> (Value<'a>, Vec<Value<'a>>) {
        let is_recursive = self.frames.iter().any(|frame| frame.def == def);
        let Some(body) = def
            .model()
            .filter(|body| !is_recursive && self.spend(body.locals.len() / 8))
        else {
            return Default::default();
        };
        self.deeper(|this| {
            this.entered.extend(this.frames.first().map(|_| def));
            this.frames.push(Frame::new(def, generics, body));
            let written = def
                .signature()
                .map_or(&[][..], |signature| &signature.arguments);
            let receivers = body.parameters.len().saturating_sub(written.len());
            for (position, pattern) in body.parameters.iter().enumerate() {
                let name = pattern
                    .locals()
                    .first()
                    .map(|&local| body.locals[local].name.clone());
                let mut value = match arguments.get(position) {
                    Some(given) => given.clone(),
                    None => this.unseen(Vec::from_iter(name), 1, false, UnseenSource::Argument),
                };
                match position.checked_sub(receivers) {
                    Some(position) => this.note_type(&mut value, &written[position]),
                    None => value.data = value.data.or_else(|| this.type_of_self()),
                }
                this.bind(pattern, value);
            }
            let builder = this.builder;
            let last = this.returning(&body.value);
            this.builder = builder;
            let mut frame = this.frames.pop().expect("it was pushed above");
            let firsts = body
                .parameters
                .iter()
                .map(|pattern| pattern.locals().first().copied());
            let left = firsts
                .map(|local| local.map(|local| std::mem::take(&mut frame.variables[local].value)));
            (last, left.map(Option::unwrap_or_default).collect())
        })
    }

    /// What a type means here.
    pub fn type_of(&self, written: &Written) -> Type<'a> {
        let frame = self.frame();
        self.code.type_of(written, frame.def, &frame.generics.bound)
    }

    pub(super) fn type_of_self(&self) -> Option<Def<'a>> {
        let frame = self.frame();
        frame
            .generics
            .of_self
            .or_else(|| self.code.self_type(frame.def.owner()?).def())
    }

    /// Adds what the written type of an argument says of its value.
    pub(super) fn note_type(&self, value: &mut Value<'a>, argument: &Argument) {
        let Some(written) = &argument.ty else { return };
        let ty = self.code.unalias(&self.type_of(written));
        if let Some(data) = ty.def() {
            value.data.get_or_insert(data);
        } else if value.router.framework.is_none() {
            // The name of an `impl Trait` is its whole text.
            let mut words = Lexer::new(ty.name()).map(|token| token.text);
            let package = ty.outside().map(|(package, _)| package);
            let builder = words.find_map(|word| self.finder.maker_of(package, word));
            value.router.framework = builder.map(|builder| builder.framework);
            value.router.is_borrowed = builder.is_some() && argument.by_reference;
        }
    }
}
