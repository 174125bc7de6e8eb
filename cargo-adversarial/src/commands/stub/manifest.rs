//! Additions to a package's manifest, which keep its formatting.

use adversarial_core::workspace::{Package, Workspace};
use anyhow::{Context, Result};
use toml_edit::{
    Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value, value,
};

use super::edits::Edits;
use super::origin::Origin;

/// The package that holds the two attributes.
pub const MACROS: &str = "adversarial-macros";
/// The package that holds the harness, and the marker again.
pub const RUNTIME: &str = "adversarial-runtime";

/// What the package's tests call this dependency, if they always have it.
pub fn crate_name(package: &Package, dependency: &str) -> Option<String> {
    let found = package
        .dependencies
        .iter()
        .find(|used| used.package == dependency && !used.conditional);
    found.map(|used| {
        used.rename
            .as_ref()
            .unwrap_or(&used.package)
            .replace('-', "_")
    })
}

/// Makes one of our packages a development dependency.
pub fn add_dependency(
    edits: &mut Edits,
    workspace: &Workspace,
    package: &Package,
    dependency: &str,
) -> Result<()> {
    let root: DocumentMut = edits.read(&workspace.root.join("Cargo.toml"))?.parse()?;
    let shared = root
        .get("workspace")
        .and_then(|shared| shared.get("dependencies")?.get(dependency));
    let source = if shared.is_some() {
        let mut inherited = InlineTable::from_iter([("workspace", true)]);
        inherited.set_dotted(true);
        inherited.into()
    } else {
        Origin::of_this_binary().dependency(dependency)?
    };
    edit(edits, package, |manifest| {
        // Editions before 2024 also take the other spelling, but not both at once.
        let old = "dev_dependencies";
        let key = if manifest.contains_key(old) {
            old
        } else {
            "dev-dependencies"
        };
        let table = manifest
            .entry(key)
            .or_insert(last_table().into())
            .as_table_like_mut()?;
        let sorted = table.iter().map(|(name, _)| name).is_sorted();
        table.entry(dependency).or_insert(Item::Value(source));
        if sorted {
            table.sort_values();
        }
        Some(())
    })
}

/// Turns on features of one of our packages, under whatever name the manifest has it.
pub fn add_features(
    edits: &mut Edits,
    package: &Package,
    dependency: &str,
    features: &[&str],
) -> Result<()> {
    let declared = (package.dependencies.iter())
        .find(|declared| declared.package == dependency && !declared.conditional);
    let is_on =
        |feature: &&str| declared.is_some_and(|ours| ours.features.iter().any(|on| on == feature));
    let missing = Vec::from_iter(features.iter().copied().filter(|feature| !is_on(feature)));
    if missing.is_empty() {
        return Ok(());
    }
    let name = declared.and_then(|ours| ours.rename.as_deref());
    let name = name.unwrap_or(dependency);
    edit(edits, package, |manifest| {
        let tables = ["dev-dependencies", "dev_dependencies", "dependencies"];
        let entry = |table: &&str| {
            manifest
                .get(table)
                .and_then(|table| table.get(name))
                .is_some()
        };
        let table = tables.into_iter().find(entry)?;
        let entry = &mut manifest[table][name];
        if let Some(version) = entry.as_str() {
            *entry = value(InlineTable::from_iter([("version", version)]));
        }
        let listed = entry.as_table_like_mut()?.entry("features");
        let listed = listed.or_insert(value(Array::new())).as_array_mut()?;
        listed.extend(missing);
        if let Some(inline) = entry.as_inline_table_mut() {
            inline.fmt();
        }
        Some(())
    })
}

/// Declares a test target that brings its own `main`.
pub fn add_harness(edits: &mut Edits, package: &Package, name: &str) -> Result<()> {
    let is_ours = |test: &dyn TableLike| test.get("name").and_then(Item::as_str) == Some(name);
    let mut new = last_table();
    new.extend([("name", value(name)), ("harness", value(false))]);
    edit(edits, package, |manifest| {
        match manifest
            .entry("test")
            .or_insert(ArrayOfTables::new().into())
        {
            Item::ArrayOfTables(tests) if !tests.iter().any(|test| is_ours(test)) => {
                tests.push(new);
            }
            Item::Value(Value::Array(tests))
                if !tests
                    .iter()
                    .filter_map(Value::as_inline_table)
                    .any(|test| is_ours(test)) =>
            {
                tests.push(new.into_inline_table());
            }
            _ => {}
        }
        Some(())
    })
}

/// A table that goes to the end of the file, and so never between two that belong together.
fn last_table() -> Table {
    let mut table = Table::new();
    table.set_position(Some(isize::MAX));
    table
}

fn edit(
    edits: &mut Edits,
    package: &Package,
    change: impl FnOnce(&mut DocumentMut) -> Option<()>,
) -> Result<()> {
    let cannot = || format!("cannot edit `{}`", package.manifest.display());
    let mut manifest: DocumentMut = edits
        .read(&package.manifest)?
        .parse()
        .with_context(cannot)?;
    change(&mut manifest).with_context(cannot)?;
    edits.set(&package.manifest, manifest.to_string())
}
