//! Many open cases, read as a few gaps with many sites.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Entry;
use super::view::rank;
use crate::operation::holds;
use crate::text::Count;

/// The cases of one kind that stand alike.
#[derive(Clone, Debug)]
pub struct Gap<'a> {
    /// Where it is open. A shared field that makes up a tenth of it or more comes first.
    pub sites: Vec<Site<'a>>,
}

/// One case, or the cases of one field of a type that several operations take.
#[derive(Clone, Debug)]
pub struct Site<'a> {
    /// Never empty.
    pub cases: Vec<Entry<'a>>,
}

impl<'a> Gap<'a> {
    /// Groups these cases, the worst first.
    pub fn group(cases: &[Entry<'a>]) -> Vec<Self> {
        let mut load = FxHashMap::<_, usize>::default();
        cases
            .iter()
            .for_each(|entry| *load.entry(entry.case.operation).or_default() += 1);
        let gap = |mut cases: Vec<Entry<'a>>| {
            // The example that leads is an operation that writes, and has much else open.
            cases.sort_by_key(|it| {
                Reverse((holds(&it.operation.mutates), load[&it.case.operation]))
            });
            let total = cases.len();
            let field = |entry: &Entry<'a>| declared_as(*entry).ok_or(entry.index);
            let mut sites: Vec<_> = group_by(cases, field).map(|cases| Site { cases }).collect();
            let large =
                |site: &Site| Some(site.cases.len()).filter(|&it| it > 1 && it * 10 >= total);
            sites.sort_by_key(|site| Reverse(large(site)));
            Self { sites }
        };
        let alike = |entry: &Entry<'a>| {
            (
                entry.status(),
                entry.breach(),
                entry.case.severity,
                entry.kind(),
            )
        };
        let mut gaps: Vec<_> = group_by(cases.iter().copied(), alike).map(gap).collect();
        gaps.sort_by_cached_key(|gap| (rank(gap.first()), Reverse(gap.cases())));
        gaps
    }

    /// For each field in these gaps, its site with the most cases. The widest comes first.
    pub fn widest_sites<'g>(gaps: &[&'g Self]) -> Vec<&'g Site<'a>> {
        let mut sites: Vec<_> = gaps.iter().flat_map(|gap| &gap.sites).collect();
        sites.sort_by_key(|site| Reverse(site.cases.len()));
        group_by(sites, |site| declared_as(site.cases[0]))
            .map(|sites| sites[0])
            .collect()
    }

    /// The case that stands for it.
    pub fn first(&self) -> Entry<'a> {
        self.sites[0].cases[0]
    }

    /// How many cases it has.
    pub fn cases(&self) -> usize {
        self.sites.iter().map(|site| site.cases.len()).sum()
    }
}

impl<'a> Site<'a> {
    /// `Type::field`, where several cases share it.
    pub fn shared_field(&self) -> Option<&'a str> {
        let path = declared_as(self.cases[0]).filter(|_| self.cases.len() > 1)?;
        Some(super::lookup::suffixes(path).nth(1).unwrap_or(path))
    }

    /// `Page::limit in 31 places`, where several cases share it.
    pub fn shared_label(&self) -> Option<String> {
        Some(format!(
            "{} in {} places",
            self.shared_field()?,
            Count(self.cases.len())
        ))
    }
}

fn declared_as(entry: Entry<'_>) -> Option<&str> {
    entry.param()?.declared_as.as_deref()
}

/// The items with equal keys, in the order in which each key first comes.
fn group_by<T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> std::vec::IntoIter<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), FxHashMap::default());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups.into_iter()
}
