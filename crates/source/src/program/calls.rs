//! What the names in a body mean: the functions that it calls, and the types of their receivers.

use rustc_hash::FxHashMap;

use super::{Code, Constant, Def, Resolved, Type};
use crate::file::body::{Expr, Literal, Origin, Path};
use crate::file::outline::Sort;
use crate::file::syntax::Written;

/// How many expressions and variables may lie between a receiver and a type that is written out.
const DEPTH_LIMIT: usize = 24;

/// How many wrappers, such as `State<Arc<..>>`, are seen through.
const WRAPPER_LIMIT: usize = 6;

/// The functions of all impls and traits outside tests, by name.
pub(super) type Methods<'a> = FxHashMap<&'a str, Vec<Def<'a>>>;

impl<'a> Code<'a> {
    /// The function or constant that a path means in a body, with the body's own `use` items.
    pub fn resolve_in_body(&self, within: Def<'a>, path: &[String]) -> Option<Resolved<'a>> {
        let through = |(name, start): &(String, Vec<String>)| {
            let rest = match name.as_str() {
                "*" => path,
                _ => path.strip_prefix(std::slice::from_ref(name))?,
            };
            self.resolve_value(within, &[&start[..], rest].concat())
                .filter(|found| name != "*" || matches!(found, Resolved::Item(_)))
        };
        let mut imports = within.model().into_iter().flat_map(|body| &body.imports);
        imports
            .find_map(through)
            .or_else(|| self.resolve_value(within, path))
    }

    /// The value of an expression of a body, if it is a constant.
    pub fn constant_in_body(&self, expr: &Expr, within: Def<'a>) -> Option<Constant> {
        match expr {
            Expr::Literal(Literal::Text(text)) => Some(Constant::Text(text.clone())),
            _ => self.constant(&expr.to_string(), within),
        }
    }

    /// The workspace's function that a call in the body of `within` goes to.
    pub fn callee(&self, call: &Expr, within: Def<'a>) -> Option<Def<'a>> {
        self.callee_at(call, within, 0)
    }

    /// Every function of an impl or a trait that has this name.
    pub fn methods_named(&self, name: &str) -> &[Def<'a>] {
        let methods = self.methods.get_or_init(|| {
            let mut methods = Methods::default();
            let modules = (0..self.modules.len()).filter(|&id| self.modules[id].in_production);
            for def in modules.flat_map(|module| self.functions(module)) {
                if def.owner().is_some() {
                    methods.entry(def.name()).or_default().push(def);
                }
            }
            methods
        });
        methods.get(name).map_or(&[], Vec::as_slice)
    }

    fn callee_at(&self, call: &Expr, within: Def<'a>, depth: usize) -> Option<Def<'a>> {
        let found = match call {
            Expr::Call(callee, _) => match &**callee {
                Expr::Path(path) => self.resolve_in_body(within, &path.segments)?.item()?,
                _ => return None,
            },
            Expr::Method(call) if !self.methods_named(&call.name).is_empty() => {
                self.method(&self.type_at(&call.receiver, within, depth)?, &call.name)?
            }
            _ => return None,
        };
        (found.sort() == Sort::Function).then(|| self.implementation(found))
    }

    /// The type, and then what it wraps: most wrappers hand on fields and methods.
    fn unwrapped(&self, ty: &Type<'a>) -> impl Iterator<Item = Type<'a>> {
        let inner = |ty: &Type<'a>| {
            let only_field = || self.field_of(ty, "0");
            Some(self.unalias(&ty.arguments().first().cloned().or_else(only_field)?))
        };
        std::iter::successors(Some(self.unalias(ty)), inner).take(WRAPPER_LIMIT)
    }

    fn method(&self, receiver: &Type<'a>, name: &str) -> Option<Def<'a>> {
        self.unwrapped(receiver).find_map(|ty| {
            let own = ty.def().and_then(|data| self.find_member(data, name));
            // An extension trait, or a trait object of which only the name shows.
            let is_for_it = |method: &Def<'a>| {
                method.owner().is_some_and(|owner| match &ty {
                    Type::Local(..) => {
                        owner.name() == ty.name() && self.self_type(owner).def() == ty.def()
                    }
                    Type::Outside(..) => {
                        owner.name() == ty.name() && self.self_type(owner).outside().is_some()
                    }
                    _ => {
                        owner.sort() == Sort::Trait
                            && ty.name().split(' ').any(|word| word == owner.name())
                    }
                })
            };
            own.or_else(|| self.methods_named(name).iter().copied().find(is_for_it))
        })
    }

    fn field_of(&self, ty: &Type<'a>, name: &str) -> Option<Type<'a>> {
        if let Type::Tuple(types) = ty {
            return types.get(name.parse::<usize>().ok()?).cloned();
        }
        let def = ty.def()?;
        let data = def.data().filter(|data| !data.is_enum)?;
        let mut fields = data.variants.first()?.fields.iter().enumerate();
        let (_, field) = fields.find(|(position, field)| match &field.name {
            Some(own) => own == name,
            None => name.parse() == Ok(*position),
        })?;
        Some(self.type_of(
            &field.ty,
            def,
            &self.bind(&data.generics, ty.arguments(), def),
        ))
    }

    fn field(&self, ty: &Type<'a>, name: &str) -> Option<Type<'a>> {
        self.unwrapped(ty).find_map(|ty| self.field_of(&ty, name))
    }

    /// What a type means within a function, where `Self` has a meaning too.
    pub fn type_in_function(&self, written: &Written, within: Def<'a>) -> Type<'a> {
        let own = within.owner().map(|owner| ("Self", self.self_type(owner)));
        self.type_of(written, within, own.as_slice())
    }

    /// The type of an expression where the source shows it. `Option`, `Result` and `Vec` stay
    /// around it after it has been taken out of them.
    pub fn type_in_body(&self, expr: &Expr, within: Def<'a>) -> Option<Type<'a>> {
        self.type_at(expr, within, 0)
    }

    fn type_at(&self, expr: &Expr, within: Def<'a>, depth: usize) -> Option<Type<'a>> {
        if depth == DEPTH_LIMIT {
            return None;
        }
        let of = |inner: &Expr| self.type_at(inner, within, depth + 1);
        let named = |path: &Path, length: usize| {
            let written = Written::Path(
                path.segments[..length].to_vec(),
                path.type_arguments.clone(),
            );
            self.type_in_function(&written, within)
        };
        let returned = || {
            let callee = self.callee_at(expr, within, depth + 1)?;
            Some(self.type_in_function(&callee.output()?, callee))
        };
        match expr {
            Expr::Local { id, .. } => {
                let local = &within.model()?.locals[*id];
                let whole = match &local.origin {
                    Origin::Receiver => self.self_type(within.owner()?),
                    Origin::Typed(written) => self.type_in_function(written, within),
                    Origin::Value(value) => of(value)?,
                    Origin::Unknown => return None,
                };
                local
                    .fields
                    .iter()
                    .try_fold(whole, |ty, name| self.field(&ty, name))
            }
            Expr::Field(base, name) => self.field(&of(base)?, name),
            Expr::Try(inner) | Expr::Index(inner, _) => of(inner),
            Expr::Block(statements) => of(statements.last()?.expr()),
            Expr::Cast(_, written) => Some(self.type_in_function(written, within)),
            Expr::Struct(path, _) => Some(named(path, path.segments.len())),
            Expr::Method(call) if SAME_TYPE.contains(&call.name.as_str()) => of(&call.receiver),
            Expr::Method(_) => returned(),
            Expr::Call(callee, _) => returned().or_else(|| match &**callee {
                Expr::Path(path) if path.name().starts_with(char::is_uppercase) => {
                    Some(named(path, path.segments.len()))
                }
                Expr::Path(path)
                    if matches!(path.name(), "new" | "default" | "from")
                        && path.segments.len() > 1 =>
                {
                    Some(named(path, path.segments.len() - 1))
                }
                _ => None,
            }),
            _ => None,
        }
    }
}

/// Methods that give their receiver, or what it wraps.
#[rustfmt::skip]
pub const SAME_TYPE: [&str; 21] = [
    "as_deref", "as_mut", "as_ref", "borrow", "clone", "cloned", "context", "copied", "expect",
    "get_ref", "into_inner", "map_err", "ok", "ok_or", "ok_or_else", "to_owned", "unwrap",
    "unwrap_or", "unwrap_or_default", "unwrap_or_else", "with_context",
];
