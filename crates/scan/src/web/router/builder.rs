//! How a framework tells the interpreter what its builder calls do.

use super::interpreter::Interpreter;
use super::value::Value;
use crate::web::handler::Convention;
use crate::web::path::{METHODS, Syntax};
use adversarial_model::operation::Route;
use adversarial_model::vocabulary::Words;
use adversarial_source::file::body::Expr;
use adversarial_source::program::Type;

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

/// Whether a package is one of these, or a companion that is named after one.
pub fn is_among(packages: &[&str], package: &str) -> bool {
    let mut rests = packages
        .iter()
        .filter_map(|start| package.strip_prefix(start));
    rests.any(|rest| rest.is_empty() || rest.starts_with(['_', '-']))
}

/// Whether the name of a function suggests that it adds routes to a router that it is given.
pub fn speaks_of_routes(name: &str) -> bool {
    Words::of(name).has(&[
        "route",
        "routes",
        "mount",
        "nest",
        "endpoint",
        "endpoints",
        "handler",
        "handlers",
    ])
}

/// A call of a function or a method, with its arguments worked out.
pub struct Call<'e, 'a> {
    /// The package of a function, if that is known.
    pub package: &'e str,
    /// The type or module before a function's name.
    pub owner: &'e str,
    pub name: &'e str,
    pub types: Vec<Type<'a>>,
    pub arguments: Vec<Value<'a>>,
    pub written: &'e [Expr],
}

impl Call<'_, '_> {
    /// The HTTP method of `get`, `get_with` and `any`.
    pub fn http_method(&self) -> Option<String> {
        match self
            .name
            .trim_end_matches("_with")
            .trim_end_matches("_service")
        {
            "any" => Some(Route::ANY_METHOD.into()),
            name => METHODS.contains(&name).then(|| name.to_uppercase()),
        }
    }

    /// The last names of the paths in its first argument.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let exprs = self.written.first().into_iter().flat_map(Expr::descendants);
        exprs.filter_map(|expr| match expr {
            Expr::Path(path) => Some(path.name()),
            _ => None,
        })
    }

    /// The methods in a first argument such as `Method::GET` or `MethodFilter::GET.or(..)`.
    pub fn methods(&self) -> Vec<String> {
        let is_method = |name: &&str| METHODS.contains(&name.to_lowercase().as_str());
        self.names()
            .filter(is_method)
            .map(str::to_uppercase)
            .collect()
    }
}
