//! Follows `mod` items from a crate's root to its files, as rustc does.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::Report;
use super::cfg::{self, TestOptions};
use crate::file::outline::{Item, Sort};
use crate::file::{File, attribute};
use crate::parallel;
use crate::workspace::{Workspace, normalize};
use adversarial_model::diagnostic::Diagnostic;

/// How many modules a workspace may have. `#[path]` lets a few files spell out billions.
const MODULE_LIMIT: usize = 200_000;

/// How many files may lie between a crate's root and a module.
const DEPTH_LIMIT: usize = 128;

/// A module, or a part of one: an included file, a macro's input or an arm of `cfg_if!`.
pub struct Node {
    /// A part has no name.
    pub name: Option<String>,
    pub public: bool,
    pub file: Arc<File>,
    /// The item of the file whose children are its items.
    pub item: u32,
    /// The `cfg` predicates on it, without those of its ancestors.
    pub conditions: Vec<String>,
    pub children: Vec<Node>,
    pub folder: Folder,
}

/// Where the files of a module's children lie.
#[derive(Clone, Default)]
pub struct Folder {
    /// What `#[path]` is relative to.
    base: PathBuf,
    /// The folder below `base` that holds the children, in a file that is no `mod.rs`.
    stem: Option<String>,
}

type Slot = Arc<OnceLock<Result<Arc<File>, Diagnostic>>>;

pub struct Loader<'a> {
    workspace: &'a Workspace,
    report: &'a Report,
    files: Mutex<FxHashMap<PathBuf, Slot>>,
    modules: AtomicUsize,
}

/// Where the search for child modules stands.
#[derive(Clone)]
struct Place<'a> {
    folder: Folder,
    options: &'a TestOptions<'a>,
    /// The files on the way here.
    trail: Vec<&'a File>,
    /// Whether rustc is sure to load it. Only then is a missing file a fault.
    certain: bool,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, report: &'a Report) -> Self {
        Self {
            workspace,
            report,
            files: Mutex::default(),
            modules: AtomicUsize::new(0),
        }
    }

    pub fn load_crate(&self, root: &Path, options: &TestOptions) -> Option<Node> {
        let place = Place {
            folder: Folder::default(),
            options,
            trail: Vec::new(),
            certain: true,
        };
        self.load_file(root, None, &place)
    }

    /// The text that a macro gives, with the files of the modules that it declares.
    pub fn load_expansion(
        &self,
        file: &Arc<File>,
        conditions: Vec<String>,
        folder: &Folder,
        options: &TestOptions,
    ) -> Node {
        let place = Place {
            folder: folder.clone(),
            options,
            trail: Vec::new(),
            certain: false,
        };
        self.node(file, 0, conditions, place)
    }

    fn read(&self, path: &Path) -> Result<Arc<File>, Diagnostic> {
        let slot = self
            .files
            .lock()
            .unwrap()
            .entry(path.to_owned())
            .or_default()
            .clone();
        let read = || self.workspace.read_source(path);
        slot.get_or_init(|| read().map(Arc::new)).clone()
    }

    fn load_file(&self, path: &Path, stem: Option<&str>, from: &Place) -> Option<Node> {
        let file = self
            .read(path)
            .map_err(|fault| self.report.add(fault))
            .ok()?;
        let is_this = |earlier: &&File| {
            let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
            earlier.text == file.text && real(&earlier.path) == real(path)
        };
        if from.trail.len() > DEPTH_LIMIT || from.trail.iter().any(is_this) {
            let message = format!(
                "`{}` includes itself, or lies {DEPTH_LIMIT} files deep",
                file.name
            );
            let fault = Diagnostic::fatal("module-cycle", message).at(file.location(0));
            self.report
                .add(fault.help("correct the `mod`, `#[path]` or link that leads back to it"));
            return None;
        }
        let place = Place {
            folder: Folder {
                base: path.parent()?.to_owned(),
                stem: stem.map(str::to_owned),
            },
            trail: [&from.trail[..], &[&*file]].concat(),
            ..*from
        };
        Some(self.node(&file, 0, conditions(&file, &file.outline.items[0]), place))
    }

    fn node(&self, file: &Arc<File>, index: u32, conditions: Vec<String>, place: Place) -> Node {
        let place = place.under(&conditions);
        let mut declared = Vec::new();
        let mut earlier_arms = Vec::new();
        for child in file.outline.children(index) {
            let item = &file.outline.items[child as usize];
            let includes = item.sort == Sort::Macro
                && (item.next > child + 1 || file.slice(item.name) == "include");
            if includes || matches!(item.sort, Sort::InlineModule | Sort::FileModule) {
                declared.push((child, self::conditions(file, item)));
            } else if item.sort == Sort::Branch {
                let own = self::conditions(file, item);
                if file.slice(item.head).starts_with("if") {
                    earlier_arms.clear();
                }
                declared.push((child, [&earlier_arms[..], &own].concat()));
                earlier_arms.extend(own.iter().map(|condition| format!("not({condition})")));
            }
        }
        if self.modules.fetch_add(declared.len(), Ordering::Relaxed) > MODULE_LIMIT {
            let message = format!("the workspace has more than {MODULE_LIMIT} modules");
            self.report.add(Diagnostic::fatal("limit", message));
            declared.clear();
        }
        let child = |(child, conditions)| self.child(file, child, conditions, &place);
        let children = parallel::flat_map(declared, child);
        Node {
            name: None,
            public: true,
            file: file.clone(),
            item: index,
            conditions,
            children,
            folder: place.folder,
        }
    }

    fn child(
        &self,
        file: &Arc<File>,
        index: u32,
        conditions: Vec<String>,
        place: &Place,
    ) -> Option<Node> {
        let item = &file.outline.items[index as usize];
        let name = file.slice(item.name);
        let (given_path, on_path) = given_path(file, item, place.options).unzip();
        let conditions = [conditions, on_path.unwrap_or_default()].concat();
        let folder = place
            .folder
            .base
            .join(place.folder.stem.as_deref().unwrap_or_default());
        let named = |node| Node {
            name: Some(name.to_owned()),
            public: item.public,
            ..node
        };
        let (path, stem) = match (item.sort, given_path) {
            (Sort::InlineModule, given) => {
                let base =
                    given.map_or_else(|| folder.join(name), |given| place.folder.base.join(given));
                let place = Place {
                    folder: Folder { base, stem: None },
                    ..place.clone()
                };
                return Some(named(self.node(file, index, conditions, place)));
            }
            (Sort::FileModule, Some(given)) => (normalize(&place.folder.base.join(given)), None),
            (Sort::FileModule, None) => match folder.join(format!("{name}.rs")) {
                beside if self.workspace.has_file(&beside) => (beside, Some(name)),
                _ => (folder.join(name).join("mod.rs"), None),
            },
            (Sort::Macro, _) if name == "include" => {
                let given = attribute::Meta::read(file.slice(item.body))
                    .arguments()
                    .next()?
                    .string()?;
                (normalize(&file.path.parent()?.join(given)), None)
            }
            (sort, _) => {
                let certain = place.certain && (sort == Sort::Branch || name == "cfg_if");
                return Some(self.node(
                    file,
                    index,
                    conditions,
                    Place {
                        certain,
                        ..place.clone()
                    },
                ));
            }
        };
        let place = place.clone().under(&conditions);
        if stem.is_none() && !self.workspace.has_file(&path) {
            if place.certain {
                let tried = self.workspace.relative(&path).replace("/mod.rs", ".rs");
                let fault =
                    Diagnostic::fatal("missing-module", format!("there is no file for `{name}`"))
                        .at(file.location(item.head.start))
                        .help(format!(
                            "create `{tried}`, run what generates it, or remove this line"
                        ));
                self.report.add(fault);
            }
            return None;
        }
        let mut node = self.load_file(&path, stem, &place)?;
        node.conditions.extend(conditions);
        Some(if item.sort == Sort::FileModule {
            named(node)
        } else {
            node
        })
    }
}

impl Place<'_> {
    fn under(self, conditions: &[String]) -> Self {
        let holds = |condition: &String| self.options.holds(condition) == Some(true);
        Self {
            certain: self.certain && conditions.iter().all(holds),
            ..self
        }
    }
}

/// What `#[path]` says, and on which conditions. One that is sure to apply comes first.
fn given_path(file: &File, item: &Item, options: &TestOptions) -> Option<(String, Vec<String>)> {
    let with = |allowed: fn(Option<bool>) -> bool| {
        let mut paths = file.attributes(item).filter(|it| it.meta.name == "path");
        paths.find(|it| {
            it.conditions
                .iter()
                .all(|condition| allowed(options.holds(condition)))
        })
    };
    let path = with(|holds| holds == Some(true)).or_else(|| with(|holds| holds != Some(false)))?;
    Some((
        path.meta.string()?,
        path.conditions.into_iter().map(String::from).collect(),
    ))
}

/// The predicates that must hold for the item to exist.
pub fn conditions(file: &File, item: &Item) -> Vec<String> {
    let predicate = |cfg: attribute::Attribute| match &cfg.conditions[..] {
        [] => cfg.meta.list.to_owned(),
        outer => format!("any(not(all({})), {})", outer.join(", "), cfg.meta.list),
    };
    file.cfgs(item).map(predicate).collect()
}

/// Whether any of the predicates confines an item to tests.
pub fn only_in_tests(conditions: &[String]) -> bool {
    conditions
        .iter()
        .any(|condition| cfg::only_in_tests(condition))
}
