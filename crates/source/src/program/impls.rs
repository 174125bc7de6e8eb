//! The impls outside tests, found by their type or by their trait.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Code, Def, Namespace, Type};
use crate::file::outline::Sort;
use crate::file::syntax::Parsed;
use adversarial_model::sort::Order;

/// Names narrow the search, so that only a few impls have to be parsed and resolved.
#[derive(Default)]
pub struct Impls<'a> {
    by_crate_and_type: FxHashMap<(usize, &'a str), Blocks<'a, Members<'a>>>,
    by_trait: FxHashMap<&'a str, Blocks<'a, Bodies<'a>>>,
}

/// Some impls, and an index of their members that is built on first use.
type Blocks<'a, Index> = (Vec<Def<'a>>, OnceLock<Index>);

/// By name.
type Members<'a> = FxHashMap<&'a str, Vec<Def<'a>>>;

/// By trait and name, the fullest body that any impl gives a function.
type Bodies<'a> = FxHashMap<(Def<'a>, &'a str), Def<'a>>;

impl<'a> Code<'a> {
    fn impls(&self) -> &Impls<'a> {
        self.impls.get_or_init(|| {
            let mut impls = Impls::default();
            let modules = (0..self.modules.len()).filter(|&id| self.modules[id].in_production);
            for block in modules
                .flat_map(|id| self.items(id))
                .filter(|it| it.sort() == Sort::Impl)
            {
                impls
                    .by_crate_and_type
                    .entry((block.module().krate, block.name()))
                    .or_default()
                    .0
                    .push(block);
                impls
                    .by_trait
                    .entry(block.trait_name())
                    .or_default()
                    .0
                    .push(block);
            }
            impls
        })
    }

    /// The function or `const` with this name of a struct or enum, or that a trait gives it.
    pub fn find_member(&self, data: Def<'a>, name: &str) -> Option<Def<'a>> {
        self.members(data, name).into_iter().next().or_else(|| {
            let (blocks, _) = self
                .impls()
                .by_crate_and_type
                .get(&(data.module().krate, data.name()))?;
            let of_traits = blocks.iter().filter(|block| !block.trait_name().is_empty());
            of_traits
                .filter(|&&block| self.self_type(block).def() == Some(data))
                .flat_map(|&block| self.trait_of(block).into_iter().flat_map(Def::children))
                .find(|member| member.name() == name)
        })
    }

    /// The functions or `const`s with this name in the impls for a struct or enum.
    pub(super) fn members(&self, data: Def<'a>, name: &str) -> Vec<Def<'a>> {
        let Some(of_type) = self
            .impls()
            .by_crate_and_type
            .get(&(data.module().krate, data.name()))
        else {
            return Vec::new();
        };
        let members = of_type.1.get_or_init(|| {
            let mut members = Members::default();
            for member in of_type.0.iter().flat_map(|block| block.children()) {
                members.entry(member.name()).or_default().push(member);
            }
            members
        });
        let is_of_this = |member: &Def<'a>| {
            member
                .owner()
                .is_some_and(|block| self.self_type(block).def() == Some(data))
        };
        let named = members.get(name).into_iter().flatten();
        named.copied().filter(is_of_this).collect()
    }

    /// The impl of one of these traits for a struct or enum.
    pub fn find_impl(&self, data: Def<'a>, traits: &[&str]) -> Option<Def<'a>> {
        let (blocks, _) = self
            .impls()
            .by_crate_and_type
            .get(&(data.module().krate, data.name()))?;
        let mut candidates = blocks
            .iter()
            .copied()
            .filter(|block| traits.contains(&block.trait_name()));
        candidates.find(|&block| self.self_type(block).def() == Some(data))
    }
    /// The type that an impl is for.
    pub fn self_type(&self, block: Def<'a>) -> Type<'a> {
        match block.parsed() {
            Some(Parsed::Impl(generics, written, _)) => {
                self.type_of(written, block, &self.bind(generics, &[], block))
            }
            _ => Type::unknown(block.name()),
        }
    }

    /// The workspace's trait that an impl is of.
    pub fn trait_of(&self, block: Def<'a>) -> Option<Def<'a>> {
        let Parsed::Impl(_, _, path) = block.parsed()? else {
            return None;
        };
        self.resolve(block.module, path, Namespace::Type)?.item()
    }

    /// The function itself, or for a trait's declaration the fullest body that an impl gives it.
    pub fn implementation(&self, function: Def<'a>) -> Def<'a> {
        let implemented = function
            .owner()
            .filter(|_| function.body().is_empty())
            .and_then(|owner| {
                let (blocks, bodies) = self.impls().by_trait.get(owner.name())?;
                bodies
                    .get_or_init(|| self.bodies(blocks))
                    .get(&(owner, function.name()))
                    .copied()
            });
        implemented.unwrap_or(function)
    }

    fn bodies(&self, blocks: &[Def<'a>]) -> Bodies<'a> {
        let mut members = Vec::new();
        for (block, of) in blocks
            .iter()
            .filter_map(|&block| Some((block, self.trait_of(block)?)))
        {
            members.extend(block.children().map(|member| ((of, member.name()), member)));
        }
        members.order_by_key(|(_, member)| member.body().len());
        members.into_iter().collect()
    }
}
