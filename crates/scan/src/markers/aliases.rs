//! The other names that `#[adversarial_case]` is imported under.

use std::collections::BTreeSet;

use super::sites::ATTRIBUTE;
use adversarial_source::file::File;
use adversarial_source::file::outline::Sort;
use adversarial_source::file::uses;
use adversarial_source::program::{Code, Namespace, Resolved};

/// How many times over the attribute may be renamed.
const RENAMING_LIMIT: usize = 8;

/// Every name that some module gives it. Another module may mean something else by that name.
pub struct Aliases<'a>(BTreeSet<&'a str>);

impl<'a> Aliases<'a> {
    pub fn find(code: &Code<'a>) -> Self {
        let mut aliases = Self(BTreeSet::new());
        for _ in 0..RENAMING_LIMIT {
            let known = aliases.0.len();
            let modules = (0..code.modules.len()).filter(|&module| {
                code.mentions_us(module) || aliases.occur_in(&code.modules[module].file)
            });
            let items = modules.flat_map(|module| code.items(module));
            let imports = items
                .filter(|def| def.sort() == Sort::Use && def.head().contains("as"))
                .flat_map(|def| uses::imports(def.head()));
            let is_renamed =
                |original: &&str| *original == ATTRIBUTE || aliases.0.contains(original);
            let found: Vec<_> = imports
                .filter(|import| import.path.last().is_some_and(is_renamed))
                .map(|import| import.name)
                .collect();
            aliases.0.extend(
                found
                    .into_iter()
                    .filter(|name| !matches!(*name, ATTRIBUTE | "_")),
            );
            if aliases.0.len() == known {
                break;
            }
        }
        aliases
    }

    pub fn occur_in(&self, file: &File) -> bool {
        file.expanded_at.is_none() && self.0.iter().any(|alias| file.text.contains(alias))
    }

    /// Whether this path, in one of these modules, is another name of the attribute.
    pub fn mean_it(&self, code: &Code<'a>, modules: &[usize], path: &[&'a str]) -> bool {
        let Some(&name) = path.last().filter(|name| self.0.contains(*name)) else {
            return false;
        };
        modules.iter().any(
            |&module| match code.resolve(module, path, Namespace::Value) {
                Some(Resolved::Outside(path)) => path.last().is_some_and(|last| last == ATTRIBUTE),
                Some(Resolved::Item(def)) => def.name() == ATTRIBUTE,
                _ => code.original_name(module, name) == ATTRIBUTE,
            },
        )
    }
}
