//! What a path means in a module, through imports, globs, re-exports and other crates.

use std::sync::atomic::Ordering;

use rustc_hash::FxHashMap;

use super::scope::{Binding, Namespace, Resolved, Target, namespace_of};
use super::{Code, Def};

/// How many imports a name may pass through.
const DEPTH_LIMIT: usize = 256;

const PRELUDE: [&str; 22] = [
    "String", "Vec", "Option", "Result", "Box", "str", "bool", "char", "f32", "f64", "u8", "u16",
    "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
];

/// The state of one question, which ends cycles and spares repeated work.
#[derive(Default)]
struct Search<'a, 'n> {
    /// A name that is still being looked up has no answer yet.
    answers: FxHashMap<(usize, &'n str, Namespace, bool), Option<Resolved<'a>>>,
    depth: usize,
    /// Which to take, of a name's variants under different `cfg`s.
    variant: usize,
    /// The most variants that a name on the way had.
    variants: usize,
}

impl<'a> Code<'a> {
    /// What the path means in the module. A leading `::` is an empty first segment.
    pub fn resolve(
        &self,
        module: usize,
        path: &[impl AsRef<str>],
        namespace: Namespace,
    ) -> Option<Resolved<'a>> {
        self.resolve_variant(module, path, namespace, self.scopes.variant)
            .0
    }

    /// One of the things that a path means under different `cfg`s, and how many there may be.
    pub(super) fn resolve_variant(
        &self,
        module: usize,
        path: &[impl AsRef<str>],
        namespace: Namespace,
        variant: usize,
    ) -> (Option<Resolved<'a>>, usize) {
        let module = self.modules[module].home;
        let path: Vec<&str> = path.iter().map(AsRef::as_ref).collect();
        let search = || {
            let mut search = Search {
                variant,
                ..Search::default()
            };
            let found = self.follow(module, &path, namespace, &mut search);
            if namespace == Namespace::Type && !matches!(found, Some(Resolved::Module(_))) {
                self.scopes
                    .type_variants
                    .fetch_max(search.variants, Ordering::Relaxed);
            }
            (found, search.variants)
        };
        if variant == self.scopes.variant {
            self.scope(module)
                .found
                .get((path.join("::"), namespace), search)
        } else {
            search()
        }
    }

    /// The name that something has where it is defined, given the one it is imported under.
    pub fn original_name(&self, module: usize, name: &'a str) -> &'a str {
        match self
            .scope(self.modules[module].home)
            .names
            .get(name)
            .and_then(|it| it.first())
        {
            Some(Binding {
                target: Target::Import(path),
                ..
            }) => path.last().unwrap_or(&name),
            _ => name,
        }
    }

    /// The function or constant that a path means inside the body of `within`.
    pub fn resolve_value(&self, within: Def<'a>, path: &[impl AsRef<str>]) -> Option<Resolved<'a>> {
        let (last, before) = path.split_last()?;
        let owner = match before {
            [only] if only.as_ref() == "Self" => {
                let block = within.owner()?;
                match block
                    .children()
                    .find(|sibling| sibling.name() == last.as_ref())
                {
                    Some(sibling) => return Some(Resolved::Item(sibling)),
                    None => self.self_type(block).def()?,
                }
            }
            [] => return self.resolve(within.module, path, Namespace::Value),
            _ => match self.resolve(within.module, before, Namespace::Type)? {
                Resolved::Item(owner) => owner,
                _ => return self.resolve(within.module, path, Namespace::Value),
            },
        };
        self.find_member(owner, last.as_ref()).map(Resolved::Item)
    }

    fn follow<'n>(
        &self,
        module: usize,
        path: &[&'n str],
        namespace: Namespace,
        search: &mut Search<'a, 'n>,
    ) -> Option<Resolved<'a>>
    where
        'a: 'n,
    {
        let krate = self.crate_of(module);
        let namespace_at = |index: usize| {
            if index + 1 == path.len() {
                namespace
            } else {
                Namespace::Type
            }
        };
        let (mut at, taken) = match *path {
            [""] | ["crate", ..] => (Resolved::Module(krate.root), 1),
            ["", name, ..] => (self.extern_crate(module, name)?, 2),
            ["self" | "super", ..] => (Resolved::Module(module), 0),
            [name, ..] => {
                let in_scope = self.lookup(module, name, namespace_at(0), true, search);
                let is_type = namespace_at(0) == Namespace::Type;
                let first =
                    in_scope.or_else(|| self.extern_crate(module, name).filter(|_| is_type));
                let prelude = || Resolved::Outside(["std".into(), name.into()].into());
                let first = first.or_else(|| PRELUDE.contains(&name).then(prelude));
                // In Rust 2015, an import starts at the crate's root.
                let is_2015 = krate.target.edition == "2015";
                let at_root = || self.lookup(krate.root, name, namespace_at(0), true, search);
                (first.or_else(|| is_2015.then(at_root).flatten())?, 1)
            }
            [] => return None,
        };
        for (index, &segment) in path.iter().enumerate().skip(taken) {
            at = match (at, segment) {
                (at, "self") => at,
                (Resolved::Module(inner), "super") => {
                    Resolved::Module(self.modules[self.modules[inner].parent?].home)
                }
                (Resolved::Module(inner), name) => {
                    // A route attribute can make its private function public.
                    let (namespace, is_within) =
                        (namespace_at(index), self.is_within(module, inner));
                    self.lookup(inner, name, namespace, is_within, search)
                        .or_else(|| self.lookup(inner, name, namespace, true, search))?
                }
                (Resolved::Outside(path), name) => Resolved::below(&path, name),
                (Resolved::Item(_), _) => return None,
            };
        }
        Some(at)
    }

    fn lookup<'n>(
        &self,
        module: usize,
        name: &'n str,
        namespace: Namespace,
        sees_private: bool,
        search: &mut Search<'a, 'n>,
    ) -> Option<Resolved<'a>>
    where
        'a: 'n,
    {
        let key = (module, name, namespace, sees_private);
        if let Some(answer) = search.answers.get(&key) {
            return answer.clone();
        }
        if search.depth == DEPTH_LIMIT {
            return None;
        }
        search.answers.insert(key, None);
        search.depth += 1;
        let scope = self.scope(module);
        let bindings = scope.names.get(name).into_iter().flatten();
        let mut answers: Vec<_> = bindings
            .filter(|binding| binding.public || sees_private)
            .filter_map(|binding| match &binding.target {
                Target::Module(inner) => {
                    (namespace == Namespace::Type).then_some(Resolved::Module(*inner))
                }
                Target::Item(def) => {
                    (namespace_of(def.sort()) == Some(namespace)).then_some(Resolved::Item(*def))
                }
                Target::Import(path) => self.follow(module, path, namespace, search),
            })
            .collect();
        if answers.is_empty() {
            let globs = scope
                .globs
                .iter()
                .filter(|(_, public)| *public || sees_private);
            let found = globs.filter_map(|(path, _)| {
                match self.follow(module, path, Namespace::Type, search)? {
                    Resolved::Module(inner) => self.lookup(
                        inner,
                        name,
                        namespace,
                        self.is_within(module, inner),
                        search,
                    ),
                    Resolved::Outside(path) => (!PRELUDE.contains(&name)
                        && (self.scopes.known.exports)(&path[0], name))
                    .then(|| Resolved::below(&path, name)),
                    Resolved::Item(_) => None,
                }
            });
            answers.extend(found.take(if scope.has_conditional_globs {
                usize::MAX
            } else {
                1
            }));
        }
        self.keep_variants(&mut answers);
        search.variants = search.variants.max(answers.len());
        let answer = answers.into_iter().take(search.variant + 1).next_back();
        search.depth -= 1;
        search.answers.insert(key, answer.clone());
        answer
    }

    fn is_within(&self, module: usize, outer: usize) -> bool {
        self.ancestors(module)
            .any(|ancestor| ancestor.home == outer)
    }
}
