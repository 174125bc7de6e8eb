//! The files of the workspace that no module tree leads to, as far as the scan has a use for them.

use std::path::{Path, PathBuf};

use adversarial_model::config::Config;
use adversarial_model::sort::Order;
use adversarial_source::workspace::{Workspace, normalize};

/// Languages and formats that API tests are written in. Prose is left out: it only quotes ids.
const FOREIGN: [&str; 29] = [
    "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "go", "rb", "java", "kt", "scala",
    "cs", "php", "swift", "dart", "ex", "exs", "lua", "sh", "bats", "hurl", "http", "bru",
    "feature", "yaml", "yml",
];

/// The files that git does not ignore, sorted.
#[derive(Default)]
pub struct Files {
    pub rust: Vec<PathBuf>,
    pub protos: Vec<PathBuf>,
    pub foreign: Vec<PathBuf>,
    /// The folders that hold a `Cargo.toml`.
    pub packages: Vec<PathBuf>,
}

impl Files {
    pub fn walk(workspace: &Workspace, config: &Config) -> Self {
        let mut files = Self::default();
        let saved = saved(workspace, &claim_folders(workspace, config));
        // A buffer whose file exists is found, or ignored, as that file is.
        let unsaved = workspace.overlay.paths().filter(|path| !path.exists());
        for mut path in saved.chain(unsaved.map(Path::to_owned)) {
            let extension = path
                .extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_ascii_lowercase();
            match extension.as_str() {
                "rs" => files.rust.push(path),
                "proto" => files.protos.push(path),
                "toml" if path.ends_with("Cargo.toml") && path.pop() => files.packages.push(path),
                other if FOREIGN.contains(&other) => files.foreign.push(path),
                _ => {}
            }
        }
        for list in [&mut files.protos, &mut files.foreign, &mut files.packages] {
            list.order();
            list.dedup();
        }
        files
    }

    /// The folder of the nearest manifest above a file.
    pub fn package_of<'p>(&self, file: &'p Path) -> Option<&'p Path> {
        file.ancestors().find(|folder| {
            self.packages
                .binary_search_by(|it| it.as_path().cmp(folder))
                .is_ok()
        })
    }
}

#[cfg(feature = "walk")]
fn saved(workspace: &Workspace, folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = ignore::WalkBuilder::new(&workspace.root);
    for folder in folders {
        walk.add(folder);
    }
    let build_output = workspace.target_directory.clone();
    walk.standard_filters(false)
        .hidden(true)
        .git_ignore(true)
        .parents(true)
        .require_git(false);
    walk.filter_entry(move |entry| {
        entry.file_name() != "node_modules" && entry.path() != build_output
    });
    (walk.build().flatten())
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
}

/// No case may depend on these files, but through a feature that the pipeline insists on.
#[cfg(not(feature = "walk"))]
fn saved(_: &Workspace, _: &[PathBuf]) -> impl Iterator<Item = PathBuf> + use<> {
    std::iter::empty()
}

/// The folders that `[claims] paths` names.
pub fn claim_folders(workspace: &Workspace, config: &Config) -> Vec<PathBuf> {
    config
        .claims
        .paths
        .iter()
        .map(|folder| normalize(&workspace.root.join(folder)))
        .collect()
}
