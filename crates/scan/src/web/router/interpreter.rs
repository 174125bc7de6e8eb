//! Enters the functions of router code, and asks the frameworks what their calls do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::call::{Call, is_among};
use super::entry::Entry;
use super::finder::Finder;
use super::frame::{Frame, Generics};
use super::value::{UnseenSource, Value};
use crate::web::handler::{Convention, Handler};
use crate::web::path::Syntax;
use adversarial_source::file::lexer::Lexer;
use adversarial_source::file::syntax::{Argument, Written};
use adversarial_source::memo::Memo;
use adversarial_source::program::{Bindings, Code, Def, Type};

/// How deeply expressions may nest, through all the functions and macros that are entered.
const DEPTH_LIMIT: usize = 1500;

/// How much work one run may take. Functions that call each other twice over would otherwise take
/// for ever.
pub const STEP_LIMIT: usize = 500_000;

/// The calls with which one framework puts routes together. Each function gives `None` for a call
/// that is not its framework's. A project's wrappers that borrow the words are read alike.
pub struct Builder {
    pub framework: &'static str,
    /// How the names of its packages start, with `_` for `-`.
    pub packages: &'static [&'static str],
    pub convention: Convention,
    pub syntax: Syntax,
    /// Whether the first route that matches a request serves it, and not the most specific.
    pub is_ordered: bool,
    /// Whether attributes or traits declare all its handlers, and its calls only mount them.
    pub declares_all: bool,
    /// Types that hold routes. A function whose signature names one is entered.
    pub routers: &'static [&'static str],
    /// Methods that only a router has. A function that calls one is a starting point.
    pub registering: &'static [&'static str],
    /// Names that only router code has. A function that holds one is a starting point too.
    pub marks: &'static [&'static str],
    /// Its methods that lists and options have too, such as `map`.
    pub shared: &'static [&'static str],
    /// Its methods that lend a router to a closure, to be filled.
    pub lending: &'static [&'static str],
    /// What a call such as `get(handler)` gives.
    pub function: for<'a> fn(&mut Interpreter<'_, 'a>, &Call<'_, 'a>) -> Option<Value<'a>>,
    /// What a call such as `.route(..)` does to its receiver.
    pub method: for<'a> fn(&mut Interpreter<'_, 'a>, &mut Value<'a>, &Call<'_, 'a>) -> Option<()>,
    /// What a macro with this name and this input gives.
    pub macro_call: for<'a> fn(&mut Interpreter<'_, 'a>, &str, &str) -> Option<Value<'a>>,
}

impl Builder {
    /// What a framework's file does not say.
    pub const PLAIN: Self = Self {
        framework: "",
        packages: &[],
        convention: Convention::Extractors,
        syntax: Syntax::ANY,
        is_ordered: false,
        declares_all: false,
        routers: &[],
        registering: &[],
        marks: &[],
        shared: &[],
        lending: &[],
        function: |_, _| None,
        method: |_, _, _| None,
        macro_call: |_, _, _| None,
    };

    pub fn owns(&self, package: &str) -> bool {
        is_among(self.packages, package)
    }
}

pub struct Interpreter<'c, 'a> {
    pub code: &'c Code<'a>,
    /// By package: those of all frameworks in use, its own first.
    builders: &'c [Vec<&'static Builder>],
    pub(super) finder: &'c Finder,
    /// That of the framework whose call is being read.
    pub(super) builder: &'static Builder,
    /// The handlers that have a route attribute, by the item that a router names them with.
    pub(super) declared: FxHashMap<Def<'a>, Vec<&'c Handler<'a>>>,
    /// The functions that another one calls, and that are therefore no starting point.
    pub(super) entered: FxHashSet<Def<'a>>,
    pub(super) helpers: FxHashSet<Def<'a>>,
    /// By name, the methods that handle routers. Hundreds of others may share a name such as `get`.
    pub(super) router_methods: Memo<String, Vec<Def<'a>>>,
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

impl<'c, 'a> Interpreter<'c, 'a> {
    pub(super) fn new(
        code: &'c Code<'a>,
        builders: &'c [Vec<&'static Builder>],
        finder: &'c Finder,
        declared: FxHashMap<Def<'a>, Vec<&'c Handler<'a>>>,
    ) -> Self {
        Self {
            code,
            finder,
            builders,
            builder: &Builder::PLAIN,
            declared,
            entered: FxHashSet::default(),
            helpers: FxHashSet::default(),
            router_methods: Memo::default(),
            run: Run::default(),
            frames: Vec::new(),
            branches: Vec::new(),
            depth: 0,
        }
    }

    /// A glob import hides whose `Router` it is, so the package's own frameworks come first.
    pub(super) fn builders(&self) -> &'c [&'static Builder] {
        &self.builders[self.code.crate_of(self.frame().def.module).package_index]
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
            value.router.framework = self.maker_of_type(&ty);
            value.router.is_borrowed = value.router.framework.is_some() && argument.by_reference;
        }
    }

    /// The framework whose routers have this type.
    pub(super) fn maker_of_type(&self, ty: &Type) -> Option<&'static str> {
        let package = ty.outside().map(|(package, _)| package);
        let mut builders = self.builders().iter().filter(|builder| {
            ty.def().is_none() && package.is_none_or(|package| builder.owns(package))
        });
        // The name of an `impl Trait` is its whole text.
        let maker = builders
            .find(|builder| Lexer::new(ty.name()).any(|word| builder.routers.contains(&word.text)));
        maker.map(|builder| builder.framework)
    }

    /// What the type parameters of a function and of its impl stand for, by those that a path gives.
    pub fn bound(&self, def: Def<'a>, given: &[Type<'a>]) -> Bindings<'a> {
        let (of_impl, own) = def.type_parameters();
        let is_for_impl = !of_impl.is_empty() && given.len() != own.len();
        let mut given = given.iter().cloned();
        let outer = self
            .frames
            .last()
            .map_or(&[][..], |frame| &frame.generics.bound);
        let mut bound = Bindings::new();
        for (name, _) in of_impl {
            let inherited = || {
                outer
                    .iter()
                    .find(|(other, _)| other == name)
                    .map(|(_, ty)| ty.clone())
            };
            let ty = if is_for_impl { given.next() } else { None };
            bound.push((
                name,
                ty.or_else(inherited).unwrap_or_else(|| Type::unknown(name)),
            ));
        }
        for (name, _) in own {
            bound.push((name, given.next().unwrap_or_else(|| Type::unknown(name))));
        }
        bound
    }
}
