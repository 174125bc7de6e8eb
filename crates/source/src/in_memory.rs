//! A whole workspace from one string, so that a test needs neither a folder nor cargo.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::file::lexer::{Lexer, Token};
use crate::workspace::{Dependency, Package, Target, TargetId, TargetKind, Workspace, normalize};
use adversarial_model::overlay::Overlay;

const ROOT: &str = "/in-memory";

impl Workspace {
    /// The workspace whose files are in this text, each below a line `//- path`. Text above the
    /// first such line is `src/lib.rs`.
    ///
    /// Each `Cargo.toml` with a `[package]` is a member, unless its path starts with `..`.
    /// Without any, the one package is `app`,
    /// and depends on every crate that its paths start with.
    ///
    /// # Panics
    ///
    /// If a manifest is no TOML.
    pub fn from_text(text: &str) -> Self {
        let root = PathBuf::from(ROOT);
        let mut overlay = Overlay::default();
        for (name, contents) in split(text) {
            overlay.insert(normalize(&root.join(name)), &contents);
        }
        if !overlay.paths().any(|path| path.ends_with("Cargo.toml")) {
            overlay.insert(root.join("Cargo.toml"), &implied_manifest(text));
        }
        let manifests = overlay.paths().filter(|path| path.ends_with("Cargo.toml"));
        let mut packages: Vec<_> = manifests
            .filter(|manifest| manifest.starts_with(&root))
            .filter_map(|manifest| package(manifest, &overlay))
            .collect();
        packages.sort_by(|a, b| a.name.cmp(&b.name));
        let mut workspace = Self {
            path_dependencies: Vec::new(),
            target_directory: root.join("target"),
            root,
            packages,
            overlay: overlay.clone(),
            read_ahead: Default::default(),
        };
        workspace.add_path_dependencies(|manifest| Vec::from_iter(package(manifest, &overlay)));
        workspace
    }
}

fn split(text: &str) -> Vec<(&str, String)> {
    let mut files = Vec::new();
    for line in text.split_inclusive('\n') {
        match (line.trim().strip_prefix("//- "), files.last_mut()) {
            (Some(name), _) => files.push((name, String::new())),
            (None, Some((_, contents))) => contents.push_str(line),
            (None, None) if line.trim().is_empty() => {}
            (None, None) => files.push(("src/lib.rs", line.to_owned())),
        }
    }
    files
}

fn implied_manifest(text: &str) -> String {
    let tokens: Vec<Token> = Lexer::new(text).collect();
    let mut crates = BTreeSet::new();
    let mut local = BTreeSet::from(["app", "crate", "self", "super", "std", "core"]);
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |before| tokens[before].text);
        let opens_a_path = text[token.start + token.text.len()..].starts_with("::");
        if before == "mod" {
            local.insert(token.text);
        } else if opens_a_path
            && token.text.starts_with(char::is_lowercase)
            && !before.ends_with(['.'])
            && !text[..token.start].ends_with("::")
        {
            crates.insert(token.text);
        }
    }
    let mut manifest = String::from("[package]\nname = \"app\"\n[dependencies]\n");
    for name in crates.difference(&local) {
        manifest += &format!("{:?} = \"*\"\n", name.replace('_', "-"));
    }
    manifest
}

fn package(path: &Path, overlay: &Overlay) -> Option<Package> {
    let text = overlay.read(path, u64::MAX).ok()?;
    let manifest: Table = text.parse().expect("a manifest is TOML");
    let folder = path.parent()?;
    let name = manifest.get("package")?.get("name")?.as_str()?;
    let entries = |key: &str| manifest.get(key)?.as_table();
    let mut dependencies = Vec::new();
    for (table, development) in [("dependencies", false), ("dev-dependencies", true)] {
        for (key, entry) in entries(table).into_iter().flatten() {
            let text = |key: &str| entry.get(key)?.as_str();
            let optional = entry.get("optional").and_then(Value::as_bool) == Some(true);
            dependencies.push(Dependency {
                package: text("package").unwrap_or(key).to_owned(),
                rename: text("package").map(|_| key.clone()),
                path: text("path").map(|path| normalize(&folder.join(path))),
                development,
                conditional: optional,
                optional,
                version: entry.as_str().or(text("version")).and_then(|version| {
                    let mut numbers = version.split('.').map_while(|number| number.parse().ok());
                    Some((numbers.next()?, numbers.next().unwrap_or(0)))
                }),
                features: strings(entry.get("features")),
            });
        }
    }
    let features = entries("features").into_iter().flatten();
    Some(Package {
        name: name.to_owned(),
        manifest: path.to_owned(),
        targets: (overlay.paths())
            .filter_map(|file| target(name, file, folder, &manifest))
            .collect(),
        has_build_script: overlay.exists(&folder.join("build.rs")),
        dependencies,
        features: features
            .map(|(name, enabled)| (name.clone(), strings(Some(enabled))))
            .collect(),
    })
}

/// The target whose root is this file, in cargo's usual layout.
fn target(package: &str, file: &Path, folder: &Path, manifest: &Table) -> Option<Target> {
    let relative = file.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
    let parts: Vec<_> = relative.strip_suffix(".rs")?.split('/').collect();
    let (kind, table, name) = match parts[..] {
        ["src", "lib"] => (TargetKind::Lib, "lib", package),
        ["src", "main"] => (TargetKind::Bin, "bin", package),
        ["src", "bin", name] | ["src", "bin", name, "main"] => (TargetKind::Bin, "bin", name),
        ["tests", name] | ["tests", name, "main"] => (TargetKind::Test, "test", name),
        ["examples", name] => (TargetKind::Example, "example", name),
        ["benches", name] => (TargetKind::Bench, "bench", name),
        _ => return None,
    };
    let settings = manifest.get(table).and_then(|listed| match listed {
        Value::Array(all) => all.iter().find(|one| one["name"].as_str() == Some(name)),
        only => Some(only),
    });
    let setting = |key: &str| settings?.get(key);
    let tested = setting("test").and_then(Value::as_bool);
    Some(Target {
        id: TargetId {
            package: package.to_owned(),
            kind,
            name: name.to_owned(),
        },
        root: file.to_owned(),
        edition: "2024",
        tested: tested.unwrap_or(kind <= TargetKind::Test),
        required_features: strings(setting("required-features")),
    })
}

fn strings(list: Option<&Value>) -> Vec<String> {
    let items = list.and_then(Value::as_array).into_iter().flatten();
    items.filter_map(Value::as_str).map(String::from).collect()
}
