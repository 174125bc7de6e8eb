//! Finding generator files, and what can go wrong between one generator and another.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use super::bind::fan_out;
use super::file::{Generator, INVALID, Syntax};
use super::format::{SIZE_LIMIT, Status};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Location};
use crate::text;
use adversarial_model::sort::Order;
use adversarial_source::parallel;

/// Where a project's own generators are, from the workspace root.
pub const FOLDER: &str = "adversarial/generators";

/// What the id of a built-in generator starts with.
const BUILT_IN_PREFIX: &str = "GEN-STD-";

/// Each file's name and content.
const BUILT_IN_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/kinds.rs"));

/// Parsed once a process, in the order of their ids. A test validates them.
static BUILT_IN: LazyLock<Vec<Arc<Generator>>> = LazyLock::new(|| {
    let parse = |&(name, text): &(&str, &str)| {
        let mut generator = Generator::parse(name, text.into(), Syntax::Toml)
            .unwrap_or_else(|error| panic!("a built-in generator is broken: {error}"));
        generator.is_built_in = true;
        Arc::new(generator)
    };
    let mut generators: Vec<_> = BUILT_IN_FILES.iter().map(parse).collect();
    generators.order_by(|left, right| left.definition.id.cmp(&right.definition.id));
    generators
});

/// The valid generators that were found, and what was wrong with the others.
#[derive(Clone, Debug)]
pub struct Library {
    /// The built-in ones first.
    pub generators: Vec<Arc<Generator>>,
    /// Errors for invalid generators, and fatal ones for what could not be read.
    pub diagnostics: Vec<Diagnostic>,
    pub(super) reads_yaml: bool,
    root: PathBuf,
    seen: FxHashSet<PathBuf>,
    /// The generator that gives each of the project's own kinds, and each built-in one.
    owners: FxHashMap<String, Arc<Generator>>,
}

impl Library {
    /// The built-in generators. Files that are added later are named relative to `root`.
    pub fn built_in(root: &Path) -> Self {
        let generators = BUILT_IN.clone();
        let owned = generators.iter().flat_map(|generator| {
            generator
                .definition
                .cases
                .iter()
                .map(|entry| (entry.kind.clone(), generator.clone()))
        });
        let owners = owned.collect();
        Self {
            generators,
            diagnostics: Vec::new(),
            reads_yaml: false,
            root: root.into(),
            seen: FxHashSet::default(),
            owners,
        }
    }

    /// The built-in generators, those in [`FOLDER`], and those in the configured folders.
    pub fn load(root: &Path, config: &Config) -> Self {
        let mut library = Self::built_in(root);
        for path in &config.generators.paths {
            if root.join(path).exists() {
                library.add_path(&root.join(path));
            } else {
                let error = Diagnostic::fatal("config", format!("there is no folder `{path}`"))
                    .at(config.location(&["generators", "paths", path]))
                    .help("`[generators] paths` are absolute, or start at the workspace root");
                library.diagnostics.push(error);
            }
        }
        if root.join(FOLDER).exists() {
            library.add_path(&root.join(FOLDER));
        }
        library
    }

    /// Adds a file, or every generator file below a folder. None is read twice.
    pub fn add_path(&mut self, path: &Path) {
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut files = Vec::new();
        for entry in walk.into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) if !entry.file_type().is_file() => {}
                Ok(entry) if entry.depth() > 0 && Syntax::of(entry.path()).is_none() => {}
                Ok(entry) => files.push(entry.into_path()),
                Err(error) => self
                    .diagnostics
                    .push(Diagnostic::fatal(INVALID, error.to_string())),
            }
        }
        files.retain(|file| {
            self.seen
                .insert(file.canonicalize().unwrap_or_else(|_| file.clone()))
        });
        self.reads_yaml |= (files.iter()).any(|file| Syntax::of(file) == Some(Syntax::Yaml));

        let read = parallel::map(&files, |file| self.read(file));
        for generator in read {
            match generator {
                Ok(generator) => self.add(generator),
                Err(error) => self.diagnostics.push(error),
            }
        }
    }

    fn read(&self, path: &Path) -> Result<Generator, Diagnostic> {
        let file = path
            .strip_prefix(&self.root)
            .unwrap_or(path)
            .to_string_lossy()
            .replace('\\', "/");
        let unreadable = |why: String| {
            Diagnostic::error(INVALID, format!("cannot read this generator: {why}"))
                .at(Location::new(file.as_str(), 1))
                .help(
                    "a generator is a UTF-8 file of up to 256 KiB, ending in .yaml, .yml or .toml",
                )
        };
        let syntax = Syntax::of(path).ok_or_else(|| unreadable("its ending is unknown".into()))?;
        let text = text::read(path, SIZE_LIMIT).map_err(|error| unreadable(error.to_string()))?;
        Generator::parse(&file, text, syntax)
    }

    /// Adds a generator if it is valid, and else says why it is not.
    pub fn add(&mut self, generator: Generator) {
        let mut faults = generator.faults();
        if faults.is_empty() {
            faults.extend(self.clash(&generator));
        }
        if !faults.is_empty() {
            return self.diagnostics.extend(faults);
        }
        let generator = Arc::new(generator);
        self.owners.extend(
            kind_names(&generator)
                .into_iter()
                .map(|name| (name, generator.clone())),
        );
        self.generators.push(generator);
    }

    /// The generator with this id. Of a built-in one and its replacement, the latter.
    pub fn find(&self, id: &str) -> Option<&Arc<Generator>> {
        self.generators
            .iter()
            .rfind(|generator| generator.definition.id.eq_ignore_ascii_case(id))
    }

    pub(super) fn owner(&self, kind: &str) -> Option<&Arc<Generator>> {
        self.owners.get(kind)
    }

    /// The active generator that takes the place of this one.
    pub fn replacement(&self, generator: &Generator) -> Option<&Arc<Generator>> {
        self.generators
            .iter()
            .filter(|_| generator.is_built_in)
            .find(|other| {
                other.definition.status == Status::Active
                    && other.definition.replaces.as_ref() == Some(&generator.definition.id)
            })
    }

    fn clash(&self, generator: &Generator) -> Option<Diagnostic> {
        let (id, replaces) = (&generator.definition.id, &generator.definition.replaces);
        let is_replaced = |other: &Generator| {
            other.is_built_in && replaces.as_ref() == Some(&other.definition.id)
        };
        let fault = |path, message: String, help: String| {
            Some(
                Diagnostic::error(INVALID, message)
                    .at(generator.location(path))
                    .help(help),
            )
        };
        let way_out = |other: &Generator, what| match other.is_built_in {
            true => format!(
                "choose another {what}, or write `replaces: {}`",
                other.definition.id
            ),
            false => format!("choose another {what}: {} has this one", other.file),
        };

        if let Some(old) = replaces
            .as_ref()
            .filter(|_| !BUILT_IN.iter().any(|it| is_replaced(it)))
        {
            let help = "`cargo adversarial generators list` shows their ids".into();
            return fault(
                "replaces",
                format!("`{old}` is no built-in generator"),
                help,
            );
        }
        match self.find(id) {
            Some(other) if !is_replaced(other) => {
                return fault(
                    "id",
                    format!("the id `{id}` is taken"),
                    way_out(other, "id"),
                );
            }
            None if id.starts_with(BUILT_IN_PREFIX) => {
                let message = format!("ids that start with `{BUILT_IN_PREFIX}` are reserved");
                return fault("id", message, "choose another id".into());
            }
            _ => {}
        }
        kind_names(generator).into_iter().find_map(|name| {
            let other = self.owner(&name).filter(|other| !is_replaced(other))?;
            fault(
                "cases",
                format!("the kind `{name}` is taken"),
                way_out(other, "name"),
            )
        })
    }
}

fn kind_names(generator: &Generator) -> Vec<String> {
    let definition = &generator.definition;
    if definition.status == Status::Archived {
        return Vec::new();
    }
    let fan = fan_out(&definition.used_variables());
    let entries = definition.entries();
    entries
        .iter()
        .flat_map(|entry| fan.iter().map(|choices| entry.name(choices)))
        .collect()
}
