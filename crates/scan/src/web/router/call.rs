//! A call in router code, as a framework is shown it.

use super::value::Value;
use crate::web::path::METHODS;
use adversarial_model::operation::Route;
use adversarial_model::vocabulary::Words;
use adversarial_source::file::body::Expr;
use adversarial_source::program::Type;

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
