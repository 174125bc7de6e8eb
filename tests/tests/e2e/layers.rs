//! No modules of ours use each other in a circle.
//!
//! A module and those within it are one whole, so only neighbours are compared: `a::x` that names
//! anything in `b::y` makes `a` use `b`. A name counts where it is defined, not where it is exported.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use adversarial_tests::{Project, published_packages};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

type ItemPath = Vec<String>;

#[derive(Default)]
struct Module {
    defined: BTreeSet<String>,
    /// By the name that each gets here.
    imports: BTreeMap<String, ItemPath>,
    globs: Vec<ItemPath>,
    /// Every path that it writes.
    paths: Vec<ItemPath>,
    children: Vec<String>,
}

impl Module {
    fn import(&mut self, mut path: ItemPath, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(outer) => {
                path.push(outer.ident.to_string());
                return self.import(path, &outer.tree);
            }
            UseTree::Group(group) => {
                return (group.items.iter()).for_each(|tree| self.import(path.clone(), tree));
            }
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(last) => (&last.ident, &last.ident),
            UseTree::Rename(last) => (&last.ident, &last.rename),
        };
        path.push(last.to_string());
        self.paths.push(path.clone());
        self.imports.insert(name.to_string(), path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Mod(inner) if inner.attrs.iter().any(is_for_tests) => return,
            Item::Mod(inner) if inner.content.is_none() => {
                return self.children.push(inner.ident.to_string());
            }
            Item::Use(import) => return self.import(Vec::new(), &import.tree),
            Item::Const(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Fn(item) => Some(&item.sig.ident),
            Item::Mod(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            Item::Trait(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            _ => None,
        };
        self.defined.extend(name.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|part| part.ident.to_string());
        self.paths
            .extend((path.segments.len() > 1).then(|| names.collect()));
        visit::visit_path(self, path);
    }
}

fn is_for_tests(attribute: &Attribute) -> bool {
    let condition = attribute.meta.require_list();
    attribute.path().is_ident("cfg")
        && condition.is_ok_and(|list| list.tokens.to_string().contains("test"))
}

#[derive(Default)]
struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    fn read(&mut self, source: &Path, path: ItemPath) {
        let stem = source.join(path.join("/"));
        let files = match path.is_empty() {
            true => [stem.join("lib.rs"), stem.join("main.rs")],
            false => [stem.join("mod.rs"), stem.with_extension("rs")],
        };
        let text = files.iter().find_map(|file| fs::read_to_string(file).ok());
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(&text.expect("a module has a file")).unwrap());
        for child in &module.children {
            self.read(source, [&path[..], std::slice::from_ref(child)].concat());
        }
        self.0.insert(path, module);
    }

    /// The module that defines what `path` names from within `from`, if it is one of this crate.
    fn home(&self, from: &[String], path: &[String]) -> Option<ItemPath> {
        let Some((first, rest)) = path.split_first() else {
            return Some(from.into());
        };
        let module = &self.0[from];
        match first.as_str() {
            "crate" => self.home(&[], rest),
            "self" => self.home(from, rest),
            "super" => self.home(from.split_last()?.1, rest),
            _ if module.children.contains(first) => self.home(&[from, &path[..1]].concat(), rest),
            _ if module.defined.contains(first) => Some(from.into()),
            _ => match module.imports.get(first) {
                Some(import) if import[0] == *first => None,
                Some(import) => self.home(from, &[import, rest].concat()),
                None => (module.globs.iter().filter(|glob| glob[0] == "self"))
                    .find_map(|glob| self.home(from, &[glob, path].concat())),
            },
        }
    }

    /// Each use of one module by its neighbour that is part of a circle.
    fn circles(&self) -> Vec<String> {
        let mut uses = BTreeMap::<ItemPath, BTreeMap<ItemPath, String>>::new();
        for (from, module) in &self.0 {
            for path in module.paths.iter().chain(&module.globs) {
                let home = self.home(from, path).unwrap_or_default();
                if let Some(fork) = from.iter().zip(&home).position(|(a, b)| a != b) {
                    let used = uses.entry(from[..=fork].into()).or_default();
                    let example = || format!("{} uses {}", from.join("::"), path.join("::"));
                    used.entry(home[..=fork].into()).or_insert_with(example);
                }
            }
        }
        let leads_to = |start: &ItemPath, goal: &ItemPath| {
            let (mut pending, mut seen) = (vec![start], BTreeSet::new());
            while let Some(module) = pending.pop() {
                let used = uses.get(module).into_iter().flat_map(BTreeMap::keys);
                pending.extend(used.filter(|next| seen.insert(*next)));
            }
            seen.contains(goal)
        };
        let all = uses
            .iter()
            .flat_map(|(user, used)| used.iter().map(move |used| (user, used)));
        all.filter(|(user, (used, _))| leads_to(used, user))
            .map(|(_, (_, example))| example.clone())
            .collect()
    }
}

fn circles_in(source: &Path) -> Vec<String> {
    let mut modules = Crate::default();
    modules.read(source, Vec::new());
    modules.circles()
}

#[test]
fn no_crate_has_a_circle() {
    let mut found = Vec::new();
    for (name, folder) in published_packages() {
        let circles = circles_in(&folder.join("src"));
        found.extend(circles.iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_an_export() {
    let project = Project::empty();
    project
        .write("lib.rs", "mod a; mod b; mod c; pub use self::a::*;")
        .write("a.rs", "pub struct A(crate::b::inner::B);")
        .write("b/mod.rs", "pub mod inner;")
        .write("b/inner.rs", "use crate::{A, c}; pub struct B;")
        .write("c.rs", "#[cfg(test)] mod tests { use crate::A; }");
    assert_eq!(
        circles_in(project.root()),
        ["a uses crate::b::inner::B", "b::inner uses crate::A"]
    );
}
