//! Types with their names resolved and their generics filled in.

use std::sync::Arc;

use super::{Code, Constant, Def, Namespace, Resolved};
use crate::file::outline::Sort;
use crate::file::syntax::{Generics, Parsed, Written};
use adversarial_model::operation::Number;

/// How many aliases may stand for one another in a row.
const ALIAS_LIMIT: usize = 64;

/// A resolved type. Aliases stay closed until asked for, so none can grow without bound.
#[derive(Clone)]
pub enum Type<'a> {
    /// A struct, enum or alias of the workspace.
    Local(Def<'a>, Arc<[Type<'a>]>),
    /// A type of another package, by its path from that package's name.
    Outside(Arc<[String]>, Arc<[Type<'a>]>),
    Tuple(Arc<[Type<'a>]>),
    /// A slice, or an array of this length.
    Slice(Arc<Type<'a>>, Option<usize>),
    /// A name that leads nowhere: a macro defines it, or it is a generic parameter.
    Unknown(Arc<str>, Arc<[Type<'a>]>),
}

/// What the generic parameters in scope stand for.
pub type Bindings<'a> = Vec<(&'a str, Type<'a>)>;

impl<'a> Type<'a> {
    pub fn unknown(name: &str) -> Self {
        Self::Unknown(name.into(), Arc::default())
    }

    pub fn standard(name: &str) -> Self {
        Self::Outside(["std".into(), name.into()].into(), Arc::default())
    }

    /// Its name without a path or arguments.
    pub fn name(&self) -> &str {
        match self {
            Self::Local(def, _) => def.name(),
            Self::Outside(path, _) => &path[path.len() - 1],
            Self::Tuple(_) => "tuple",
            Self::Slice(..) => "slice",
            Self::Unknown(name, _) => name,
        }
    }

    /// The package and the name of a type from outside the workspace.
    pub fn outside(&self) -> Option<(&str, &str)> {
        match self {
            Self::Outside(path, _) => Some((&path[0], self.name())),
            _ => None,
        }
    }

    pub fn is_standard(&self, name: &str) -> bool {
        self.outside() == Some(("std", name))
    }

    pub fn def(&self) -> Option<Def<'a>> {
        match self {
            Self::Local(def, _) => Some(*def),
            _ => None,
        }
    }

    pub fn arguments(&self) -> &[Self] {
        match self {
            Self::Local(_, arguments)
            | Self::Outside(_, arguments)
            | Self::Unknown(_, arguments) => arguments,
            Self::Tuple(_) | Self::Slice(..) => &[],
        }
    }

    /// Whether `suffix` is the end of its path.
    pub fn is_named(&self, suffix: &str) -> bool {
        match self {
            Self::Local(def, _) => def.is_named(suffix),
            Self::Outside(path, _) => {
                suffix.split("::").count() <= path.len()
                    && suffix
                        .rsplit("::")
                        .zip(path.iter().rev())
                        .all(|(a, b)| a == b)
            }
            _ => self.name() == suffix,
        }
    }
}

impl<'a> Code<'a> {
    /// What a type means where `within` writes it.
    pub fn type_of(
        &self,
        written: &Written,
        within: Def<'a>,
        bindings: &[(&str, Type<'a>)],
    ) -> Type<'a> {
        let each = |types: &[Written]| {
            types
                .iter()
                .map(|it| self.type_of(it, within, bindings))
                .collect()
        };
        match written {
            Written::Opaque(text) => Type::unknown(text),
            Written::Tuple(types) => Type::Tuple(each(types)),
            Written::Slice(item, length) => {
                let length = match length.as_ref().and_then(|it| self.constant(it, within)) {
                    Some(Constant::Number(Number::Integer(length))) => length.try_into().ok(),
                    _ => None,
                };
                Type::Slice(self.type_of(item, within, bindings).into(), length)
            }
            Written::Path(path, arguments) => {
                if let Some((_, bound)) = bindings.iter().find(|(name, _)| path == &[*name]) {
                    return bound.clone();
                }
                match self.resolve(within.module, path, Namespace::Type) {
                    Some(Resolved::Item(def)) if def.sort() != Sort::Trait => {
                        Type::Local(def, each(arguments))
                    }
                    Some(Resolved::Outside(path)) => Type::Outside(path, each(arguments)),
                    _ => Type::Unknown(path[path.len() - 1].as_str().into(), each(arguments)),
                }
            }
        }
    }

    /// Pairs generic parameters with arguments, or else with their defaults.
    pub fn bind(
        &self,
        generics: &'a Generics,
        arguments: &[Type<'a>],
        within: Def<'a>,
    ) -> Bindings<'a> {
        let mut bindings = Bindings::new();
        for (index, (name, default)) in generics.iter().enumerate() {
            let default = || {
                default
                    .as_ref()
                    .map(|it| self.type_of(it, within, &bindings))
            };
            let ty = arguments.get(index).cloned().or_else(default);
            bindings.push((name, ty.unwrap_or_else(|| Type::unknown(name))));
        }
        bindings
    }

    /// What an alias stands for.
    pub fn open_alias(&self, ty: &Type<'a>) -> Option<Type<'a>> {
        let def = ty.def().filter(|def| def.sort() == Sort::Alias)?;
        let Some(Parsed::Alias(generics, written)) = def.parsed() else {
            return Some(Type::unknown(def.name()));
        };
        Some(self.type_of(written, def, &self.bind(generics, ty.arguments(), def)))
    }

    /// The type itself, and then each one that it is an alias of.
    pub fn aliases(&self, ty: &Type<'a>) -> impl Iterator<Item = Type<'a>> {
        std::iter::successors(Some(ty.clone()), |ty| self.open_alias(ty)).take(ALIAS_LIMIT)
    }

    /// The type behind all aliases.
    pub fn unalias(&self, ty: &Type<'a>) -> Type<'a> {
        let last = self
            .aliases(ty)
            .last()
            .filter(|it| it.def().is_none_or(|def| def.sort() != Sort::Alias));
        last.unwrap_or_else(|| Type::unknown(ty.name()))
    }
}
