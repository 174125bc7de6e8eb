//! The workspace's source as rustc would see it: crates, modules, items and what names mean.

mod calls;
pub mod cfg;
mod constant;
mod expand;
mod features;
mod impls;
mod item;
mod load;
mod resolve;
mod scope;
mod types;
mod variants;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

pub(crate) use self::calls::SAME_TYPE;
use self::cfg::TestOptions;
pub use self::constant::Constant;
use self::impls::Impls;
pub use self::item::Def;
use self::load::{Folder, Loader, Node};
use self::scope::Scopes;
pub use self::scope::{Libraries, Namespace, Resolved};
pub use self::types::{Bindings, Type};
use crate::file::File;
use crate::file::outline::Sort;
use crate::parallel;
use crate::workspace::{Package, Target, TargetKind, Workspace};
use adversarial_model::config::Config;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::sort::Order;

/// Collects diagnostics from every thread.
#[derive(Default)]
pub struct Report(Mutex<BTreeSet<Diagnostic>>);

impl Report {
    pub fn add(&self, diagnostic: Diagnostic) {
        self.0.lock().unwrap().insert(diagnostic);
    }

    /// In order, without repeats.
    pub fn take(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut *self.0.lock().unwrap())
            .into_iter()
            .collect()
    }
}

/// Every crate of the workspace, outlined.
pub struct Program<'a> {
    pub workspace: &'a Workspace,
    pub config: &'a Config,
    pub report: Report,
    pub crates: Vec<Crate<'a>>,
    /// Each before its children.
    pub modules: Vec<Module>,
    /// By package.
    pub features: Vec<BTreeSet<String>>,
    /// Whether to take no shortcut, for the test that shows them to change nothing.
    pub is_exhaustive: bool,
    pub rustflags: String,
    /// The `macro_rules!` macros outside tests, by name: the module and the item of each.
    macros: FxHashMap<String, Vec<(usize, u32)>>,
}

pub struct Crate<'a> {
    /// As in paths, with `_` for `-`.
    pub name: String,
    pub package: &'a Package,
    pub package_index: usize,
    pub target: &'a Target,
    pub root: usize,
}

/// A module, or a part of one: an included file, a macro's input or an arm of `cfg_if!`.
pub struct Module {
    /// A part has no name.
    pub name: Option<String>,
    pub public: bool,
    pub krate: usize,
    pub parent: Option<usize>,
    /// Itself, or the module that it is a part of.
    pub home: usize,
    pub children: Vec<usize>,
    pub file: Arc<File>,
    /// The item of the file whose children are its items.
    pub item: u32,
    /// The `cfg` predicates on it, without those of its ancestors.
    pub conditions: Vec<String>,
    /// Whether a library or a program can hold it outside tests.
    pub in_production: bool,
    /// Whether it lies in the input of a macro that could do anything with it.
    pub in_macro: bool,
    /// Where the files of the modules that it declares lie.
    folder: Folder,
}

/// A [`Program`], and the indexes that borrow from it. Each is built when it is first needed.
pub struct Code<'a> {
    program: &'a Program<'a>,
    scopes: Scopes<'a>,
    impls: OnceLock<Impls<'a>>,
    methods: OnceLock<calls::Methods<'a>>,
}

impl<'a> Program<'a> {
    pub fn load(workspace: &'a Workspace, config: &'a Config) -> Self {
        let mut program = Self {
            workspace,
            config,
            report: Report::default(),
            crates: Vec::new(),
            modules: Vec::new(),
            macros: FxHashMap::default(),
            is_exhaustive: false,
            rustflags: cfg::rustflags(workspace),
            features: features::resolve(workspace, &config.tests),
        };
        let packages = workspace.readable().enumerate();
        let mut targets: Vec<_> = packages
            .flat_map(|(index, package)| package.targets.iter().map(move |target| (index, target)))
            .collect();
        // A file that several targets share belongs to the first, so libraries lead.
        targets.order_by_key(|(_, target)| (target.id.kind, &target.id));
        let report = Report::default();
        let loader = Loader::new(workspace, &report);
        let load = |&(package, target): &(usize, &Target)| {
            loader.load_crate(&target.root, &program.test_options(package))
        };
        let roots = parallel::map(&targets, load);
        for ((package_index, target), root) in targets.into_iter().zip(roots) {
            let Some(root) = root else { continue };
            let name = target.id.name.replace('-', "_");
            let root = Node {
                name: Some(name.clone()),
                ..root
            };
            let package = workspace.readable_at(package_index);
            let first = program.modules.len();
            program.crates.push(Crate {
                name,
                package,
                package_index,
                target,
                root: first,
            });
            program.add_module(root, None, program.crates.len() - 1);
        }
        expand::add_expansions(&mut program, &loader);
        workspace.read_ahead.clear();
        Self { report, ..program }
    }

    fn add_module(&mut self, node: Node, parent: Option<usize>, krate: usize) {
        let id = self.modules.len();
        let above = parent.map(|parent| &self.modules[parent]);
        let is_built = matches!(
            self.crates[krate].target.id.kind,
            TargetKind::Lib | TargetKind::Bin
        );
        let item = &node.file.outline.items[node.item as usize];
        let is_macro = item.sort == Sort::Macro
            && !matches!(node.file.slice(item.name), "cfg_if" | "proptest");
        self.modules.push(Module {
            home: above
                .filter(|_| node.name.is_none())
                .map_or(id, |above| above.home),
            in_production: above.map_or(is_built, |above| above.in_production)
                && !load::only_in_tests(&node.conditions),
            in_macro: is_macro
                || node.file.expanded_at.is_some()
                || above.is_some_and(|above| above.in_macro),
            name: node.name,
            public: node.public,
            krate,
            parent,
            children: Vec::new(),
            file: node.file,
            item: node.item,
            conditions: node.conditions,
            folder: node.folder,
        });
        if let Some(parent) = parent {
            self.modules[parent].children.push(id);
        }
        node.children
            .into_iter()
            .for_each(|child| self.add_module(child, Some(id), krate));
    }

    pub fn test_options(&self, package: usize) -> TestOptions<'_> {
        TestOptions {
            features: &self.features[package],
            configured: &self.config.tests.cfg,
            rustflags: &self.rustflags,
            has_build_script: self.workspace.readable_at(package).has_build_script,
        }
    }

    /// Whether the module's file could hold one of our attributes or comments.
    pub fn mentions_us(&self, module: usize) -> bool {
        let file = &self.modules[module].file;
        (file.mentions_us || self.is_exhaustive && file.expanded_at.is_none())
            && self.is_in_member(module)
    }

    /// Whether the module belongs to a member, and not to a path dependency.
    pub fn is_in_member(&self, module: usize) -> bool {
        self.crate_of(module).package_index < self.workspace.packages.len()
    }

    pub fn crate_of(&self, module: usize) -> &Crate<'a> {
        &self.crates[self.modules[module].krate]
    }

    /// The module and those around it, innermost first.
    pub fn ancestors(&self, module: usize) -> impl Iterator<Item = &Module> {
        let parent = |module: &&Module| Some(&self.modules[module.parent?]);
        std::iter::successors(Some(&self.modules[module]), parent)
    }

    /// The names from the crate's down to the module's.
    pub fn module_path(&self, module: usize) -> Vec<&str> {
        let mut names: Vec<_> = self
            .ancestors(module)
            .filter_map(|it| it.name.as_deref())
            .collect();
        names.reverse();
        names
    }

    /// The module's own items.
    pub fn items(&'a self, module: usize) -> impl Iterator<Item = Def<'a>> {
        Def::new(self, module, self.modules[module].item).children()
    }

    /// The module's functions, and those of its impls and traits.
    pub fn functions(&'a self, module: usize) -> impl Iterator<Item = Def<'a>> {
        let with_members = |def: Def<'a>| {
            let has_members = matches!(def.sort(), Sort::Impl | Sort::Trait);
            std::iter::once(def).chain(def.children().take_while(move |_| has_members))
        };
        self.items(module)
            .flat_map(with_members)
            .filter(|def| def.sort() == Sort::Function)
    }
}

impl<'a> Code<'a> {
    pub fn new(program: &'a Program<'a>, libraries: Libraries) -> Self {
        Self {
            program,
            scopes: Scopes::new(program, libraries),
            impls: OnceLock::new(),
            methods: OnceLock::new(),
        }
    }
}

impl<'a> std::ops::Deref for Code<'a> {
    type Target = &'a Program<'a>;

    fn deref(&self) -> &Self::Target {
        &self.program
    }
}
