//! The names that each module defines and imports, and the crates that it can name.

use super::{Code, Def, Program};
use crate::file::outline::Sort;
use crate::file::uses;
use crate::memo::Memo;
use crate::workspace::TargetKind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// Types, traits and modules.
    Type,
    /// Functions and constants.
    Value,
}

#[derive(Clone, PartialEq)]
pub enum Resolved<'a> {
    Module(usize),
    Item(Def<'a>),
    /// A path that starts with the name of a package outside the workspace, or with `std`.
    Outside(Arc<[String]>),
}

impl<'a> Resolved<'a> {
    /// What lies under this name at a path outside the workspace.
    pub(super) fn below(path: &[String], name: &str) -> Self {
        Self::Outside(path.iter().cloned().chain([name.into()]).collect())
    }

    pub fn item(self) -> Option<Def<'a>> {
        match self {
            Self::Item(def) => Some(def),
            _ => None,
        }
    }
}

/// The names of each module.
pub struct Scopes<'a> {
    modules: Vec<OnceLock<Scope<'a>>>,
    /// By crate: the crates that it can name.
    externs: Vec<OnceLock<FxHashMap<String, Resolved<'a>>>>,
    /// By package: the root module of its library.
    libraries: FxHashMap<usize, usize>,
    pub known: Libraries,
    /// Which of a name's variants under different `cfg`s it means.
    pub variant: usize,
    /// The most variants that any type has had so far.
    pub type_variants: AtomicUsize,
}

/// What is known of libraries without their source.
#[derive(Clone, Copy)]
pub struct Libraries {
    /// Whether a package has a name, which a glob import leaves open.
    pub exports: fn(&str, &str) -> bool,
    /// Whether a package goes by what is known of it, even where its source is at hand.
    pub is_known: fn(&str) -> bool,
}

#[derive(Default)]
pub struct Scope<'a> {
    pub names: FxHashMap<&'a str, Vec<Binding<'a>>>,
    pub globs: Vec<(Vec<&'a str>, bool)>,
    /// Whether a `cfg` decides which of the globs a build has.
    pub has_conditional_globs: bool,
    /// Searches through globs are slow, and most end at the prelude. With the number of variants.
    pub found: Memo<(String, Namespace), (Option<Resolved<'a>>, usize)>,
}

pub struct Binding<'a> {
    pub public: bool,
    pub target: Target<'a>,
}

pub enum Target<'a> {
    Module(usize),
    Item(Def<'a>),
    Import(Vec<&'a str>),
}

impl<'a> Scopes<'a> {
    pub fn new(program: &'a Program<'a>, known: Libraries) -> Self {
        let libraries = program
            .crates
            .iter()
            .filter(|it| it.target.id.kind == TargetKind::Lib);
        Self {
            modules: program.modules.iter().map(|_| OnceLock::new()).collect(),
            externs: program.crates.iter().map(|_| OnceLock::new()).collect(),
            libraries: libraries.map(|it| (it.package_index, it.root)).collect(),
            known,
            variant: 0,
            type_variants: AtomicUsize::new(1),
        }
    }
}

impl<'a> Scope<'a> {
    fn bind(&mut self, name: &'a str, public: bool, target: Target<'a>) {
        let bindings = self.names.entry(name).or_default();
        // An import of the same name as an item is of a macro, as `delete` may be beside `fn delete`.
        let is_import = |target: &Target| matches!(target, Target::Import(_));
        let first_import = bindings
            .iter()
            .position(|binding| is_import(&binding.target));
        let at = first_import
            .filter(|_| !is_import(&target))
            .unwrap_or(bindings.len());
        bindings.insert(at, Binding { public, target });
    }
}

pub fn namespace_of(sort: Sort) -> Option<Namespace> {
    match sort {
        Sort::Data | Sort::Alias | Sort::Trait => Some(Namespace::Type),
        Sort::Function | Sort::Const => Some(Namespace::Value),
        _ => None,
    }
}

impl<'a> Code<'a> {
    pub(super) fn extern_crate(&self, module: usize, name: &str) -> Option<Resolved<'a>> {
        let externs = self.scopes.externs[self.modules[module].krate].get_or_init(|| {
            let krate = self.crate_of(module);
            let library = |package| self.scopes.libraries.get(&package).copied();
            let outside = |package: &str| Resolved::Outside([package.replace('-', "_")].into());
            let mut externs = FxHashMap::default();
            externs.extend(["std", "core", "alloc"].map(|name| (name.to_owned(), outside("std"))));
            for dependency in &krate.package.dependencies {
                let member = self
                    .workspace
                    .index_of(dependency)
                    .and_then(library)
                    .filter(|_| {
                        !(self.scopes.known.is_known)(&dependency.package.replace('-', "_"))
                    });
                let own_name = member.map_or(&dependency.package, |root| &self.crate_of(root).name);
                let name = dependency
                    .rename
                    .as_ref()
                    .unwrap_or(own_name)
                    .replace('-', "_");
                externs.insert(
                    name,
                    member.map_or_else(|| outside(&dependency.package), Resolved::Module),
                );
            }
            if let Some(root) = library(krate.package_index) {
                externs
                    .entry(self.crate_of(root).name.clone())
                    .or_insert(Resolved::Module(root));
            }
            // An `extern crate` at the root serves the whole crate.
            for item in self
                .items(krate.root)
                .filter(|item| item.sort() == Sort::ExternCrate)
            {
                for import in uses::imports(item.head()) {
                    let own = || Some(Resolved::Module(krate.root));
                    let target = import
                        .path
                        .get(1)
                        .map_or_else(own, |it| externs.get(*it).cloned());
                    externs.extend(target.map(|target| (import.name.to_owned(), target)));
                }
            }
            externs
        });
        externs.get(name).cloned()
    }

    pub(super) fn scope(&self, module: usize) -> &Scope<'a> {
        self.scopes.modules[module].get_or_init(|| {
            let mut scope = Scope::default();
            // Of two items under opposite `cfg`s, the one that the tests see comes first.
            let mut off = Scope::default();
            self.gather(module, &mut scope, &mut off, true);
            for (name, bindings) in off.names {
                scope.names.entry(name).or_default().extend(bindings);
            }
            scope.has_conditional_globs |= off.has_conditional_globs;
            scope.globs.append(&mut off.globs);
            let mut seen = FxHashSet::default();
            scope.globs.retain(|glob| seen.insert(glob.clone()));
            scope
        })
    }

    fn gather(&self, part: usize, on: &mut Scope<'a>, off: &mut Scope<'a>, part_is_on: bool) {
        let program = self.program;
        let options = program.test_options(program.crate_of(part).package_index);
        let is_on = |conditions: &[String]| {
            part_is_on
                && !super::load::only_in_tests(conditions)
                && conditions.iter().all(|it| options.holds(it) != Some(false))
        };
        for &child in &program.modules[part].children {
            let module = &program.modules[child];
            let Some(name) = &module.name else {
                self.gather(child, on, off, is_on(&module.conditions));
                continue;
            };
            let scope = if is_on(&module.conditions) {
                &mut *on
            } else {
                &mut *off
            };
            scope.bind(name, module.public, Target::Module(child));
        }
        for def in program.items(part) {
            let conditions = def.conditions();
            let scope = if is_on(&conditions) {
                &mut *on
            } else {
                &mut *off
            };
            let public = def.item().public;
            if namespace_of(def.sort()).is_some() {
                scope.bind(def.name(), public, Target::Item(def));
            } else if matches!(def.sort(), Sort::Use | Sort::ExternCrate) {
                for import in uses::imports(def.head()) {
                    match import.name {
                        "*" => {
                            scope.has_conditional_globs |=
                                !conditions.is_empty() && def.in_production();
                            scope.globs.push((import.path, public));
                        }
                        name => scope.bind(name, public, Target::Import(import.path)),
                    }
                }
            }
        }
    }
}
