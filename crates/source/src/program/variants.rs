//! Items that share a name under different `cfg`s. Any of them may be the one that ships.

use std::sync::atomic::Ordering;

use rustc_hash::FxHashSet;

use super::{Code, Def, Namespace, Resolved};
use crate::file::syntax::{Parsed, Written};

/// How many variants of one name are read.
const VARIANT_LIMIT: usize = 16;

impl<'a> Code<'a> {
    /// The function or constant that a path means in the body of `within`, and then its variants.
    pub fn value_variants(&self, within: Def<'a>, path: &[impl AsRef<str>]) -> Vec<Def<'a>> {
        let Some(first) = self.resolve_value(within, path).and_then(Resolved::item) else {
            return Vec::new();
        };
        let mut variants = vec![first];
        let mut add = |def: Def<'a>| {
            if !variants.contains(&def) && def.in_production() {
                variants.push(def);
            }
        };
        if let Some(block) = first.owner() {
            let data = self
                .self_type(block)
                .def()
                .filter(|_| !first.conditions().is_empty());
            for member in data
                .into_iter()
                .flat_map(|data| self.members(data, first.name()))
            {
                if member
                    .owner()
                    .is_some_and(|other| other.trait_name() == block.trait_name())
                {
                    add(member);
                }
            }
        } else {
            let variant = |nth| self.resolve_variant(within.module, path, Namespace::Value, nth);
            for def in (1..variant(0).1).filter_map(|nth| variant(nth).0?.item()) {
                add(def);
            }
        }
        variants
    }

    /// The same program with the other variants of its types, as far as any has been asked for.
    pub fn other_variants(&self) -> Vec<Self> {
        let with = |variant| {
            let mut code = Self::new(self.program, self.scopes.known);
            code.scopes.variant = variant;
            code
        };
        (1..self.scopes.type_variants.load(Ordering::Relaxed))
            .map(with)
            .collect()
    }

    /// Whether any of these types, each where an item writes it, has variants or holds one that has.
    /// What nobody has parsed yet is of interest to nobody, and is left out.
    pub fn lead_to_variants(&self, mut pending: Vec<(Written, Def<'a>)>) -> bool {
        let mut seen = FxHashSet::default();
        while let Some((written, within)) = pending.pop() {
            let inner = match written {
                Written::Path(path, arguments) => {
                    let (found, variants) =
                        self.resolve_variant(within.module, &path, Namespace::Type, 0);
                    if variants > 1 {
                        return true;
                    }
                    if let Some(def) = found
                        .and_then(Resolved::item)
                        .filter(|&def| seen.insert(def))
                    {
                        match def.item().parsed.get().and_then(Option::as_deref) {
                            Some(Parsed::Alias(_, aliased)) => pending.push((aliased.clone(), def)),
                            Some(Parsed::Data(data)) => {
                                let fields =
                                    data.variants.iter().flat_map(|variant| &variant.fields);
                                pending.extend(fields.map(|field| (field.ty.clone(), def)));
                            }
                            _ => {}
                        }
                    }
                    arguments
                }
                Written::Tuple(items) => items,
                Written::Slice(item, _) => vec![*item],
                Written::Opaque(_) => Vec::new(),
            };
            pending.extend(inner.into_iter().map(|inner| (inner, within)));
        }
        false
    }

    /// Keeps the first meaning of a name, and those others that production can have in its place.
    pub(super) fn keep_variants(&self, meanings: &mut Vec<Resolved<'a>>) {
        for meaning in meanings.split_off(meanings.len().min(1)) {
            let ships = match &meaning {
                Resolved::Module(module) => self.modules[*module].in_production,
                Resolved::Item(def) => def.in_production(),
                Resolved::Outside(_) => false,
            };
            if ships && !meanings.contains(&meaning) && meanings.len() < VARIANT_LIMIT {
                meanings.push(meaning);
            }
        }
    }
}
