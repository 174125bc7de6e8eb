//! Finds every marker, and judges whether its test will run.

mod aliases;
#[cfg(feature = "walk")]
mod foreign;
mod harness;
mod helpers;
mod liveness;
mod regions;
mod sites;
mod substance;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use self::aliases::Aliases;
use self::liveness::Liveness;
use self::sites::Site;
use super::files::Files;
use super::{Options, Scan};
use crate::marker::{Marker, Test, TestKind, Void};
use adversarial_model::sort::Order;
use adversarial_model::vocabulary::testing::DATA_FOLDERS;
use adversarial_source::file;
use adversarial_source::file::outline::Sort;
use adversarial_source::parallel;
use adversarial_source::program::{Code, Def, Report};

/// The parts of a scan that are about tests.
pub fn scan<'a>(code: &Code<'a>, files: &Files, options: Options) -> Scan {
    let liveness = Liveness::new(code);
    let aliases = Aliases::find(code);
    let mut modules_by_file = BTreeMap::<&str, Vec<usize>>::new();
    for (id, module) in code
        .modules
        .iter()
        .enumerate()
        .filter(|(id, _)| code.is_in_member(*id))
        .filter(|(id, module)| code.mentions_us(*id) || aliases.occur_in(&module.file))
    {
        modules_by_file
            .entry(&module.file.name)
            .or_default()
            .push(id);
    }
    let in_file =
        |(_, modules): (_, Vec<usize>)| in_reached_file(code, &liveness, &aliases, &modules);
    let mut markers: Vec<_> = parallel::flat_map(modules_by_file, in_file);
    markers.extend(in_unreached_files(code, files));
    #[cfg(feature = "walk")]
    markers.extend(foreign::markers(code, files));
    markers.order_by(|a, b| a.location.cmp(&b.location));
    // `cargo test --workspace` runs no test of a path dependency that is no member.
    let modules = (0..code.modules.len()).filter(|&id| options.list_tests && code.is_in_member(id));
    Scan {
        markers,
        harnesses: (0..code.crates.len())
            .filter_map(|krate| liveness.harness(krate))
            .collect(),
        tests: parallel::flat_map(modules, |module| live_tests(code, &liveness, module)),
        #[cfg(feature = "walk")]
        foreign_test_folders: foreign::test_folders(code, files),
        ..Scan::default()
    }
}

fn live_tests<'a>(code: &Code<'a>, liveness: &Liveness<'_, 'a>, module: usize) -> Vec<Test> {
    (code.items(module))
        .filter(|def| {
            def.attributes()
                .any(|attribute| liveness.is_test_attribute(&attribute))
        })
        .filter(|&def| liveness.void(def, TestKind::Ordinary, &[]).is_none())
        .map(|def| liveness.test(def))
        .collect()
}

/// A file can be part of several targets. A marker claims once for each that runs its test.
fn in_reached_file<'a>(
    code: &Code<'a>,
    liveness: &Liveness<'_, 'a>,
    aliases: &Aliases<'a>,
    modules: &[usize],
) -> Vec<Marker> {
    let file = &code.modules[modules[0]].file;
    let mut modules_by_item = FxHashMap::<u32, Vec<usize>>::default();
    for &module in modules {
        modules_by_item
            .entry(code.modules[module].item)
            .or_default()
            .push(module);
    }
    let mut markers = Vec::new();
    let sites = sites::find(
        file,
        |path| aliases.mean_it(code, modules, path),
        &code.report,
    );
    // A table's rows share one test, which is judged once.
    for sites in
        sites.chunk_by(|a, b| (a.item, &a.void, &a.conditions) == (b.item, &b.void, &b.conditions))
    {
        let Site {
            item,
            void,
            conditions,
            ..
        } = &sites[0];
        let parent = |&index: &u32| (index > 0).then(|| file.outline.items[index as usize].parent);
        let around = std::iter::successors(Some(*item), parent)
            .find_map(|index| modules_by_item.get(&index));
        let judge = |&module: &usize| {
            let def = Def::new(code, module, *item);
            let test = liveness.test(def);
            let void = void
                .clone()
                .or_else(|| liveness.void(def, test.kind, conditions));
            (test, void)
        };
        let (live, void): (Vec<_>, Vec<_>) = around
            .into_iter()
            .flatten()
            .map(judge)
            .partition(|(_, void)| void.is_none());
        for (test, void) in if live.is_empty() {
            &void[..void.len().min(1)]
        } else {
            &live[..]
        } {
            markers.extend(sites.iter().map(|site| {
                // The harness registers a function by its attribute, and never sees a comment.
                let unseen =
                    (site.in_comment && test.kind == TestKind::Trial).then_some(Void::NotATest);
                site.marker(test.clone(), unseen.or(void.clone()))
            }));
        }
    }
    markers
}

fn in_unreached_files(code: &Code, files: &Files) -> Vec<Marker> {
    let reached: FxHashSet<&OsStr> = code
        .modules
        .iter()
        .map(|module| module.file.path.as_os_str())
        .collect();
    let members: FxHashSet<&Path> = code
        .workspace
        .packages
        .iter()
        .filter_map(|package| package.manifest.parent())
        .collect();
    let in_file = |path: &PathBuf| {
        let name = code.workspace.relative(path);
        let is_ours = files
            .package_of(path)
            .is_none_or(|folder| folder == code.workspace.root || members.contains(folder));
        let is_data = name.split('/').any(|folder| DATA_FOLDERS.contains(&folder));
        let has_marker =
            |text: String| text.contains(sites::ATTRIBUTE) || text.contains(sites::COMMENT);
        if !is_ours
            || is_data
            || !code
                .workspace
                .overlay
                .read(path, file::SIZE_LIMIT)
                .is_ok_and(has_marker)
        {
            return None;
        }
        let file = code.workspace.read_source(path).ok()?;
        let marker = |site: &Site| {
            let item = &file.outline.items[site.item as usize];
            let test = Test {
                name: if item.sort == Sort::Function {
                    file.slice(item.name)
                } else {
                    &file.name
                }
                .to_owned(),
                location: site.location.clone(),
                first_line: site.location.line,
                kind: if file.slice(item.head).contains("Case") {
                    TestKind::Trial
                } else {
                    TestKind::Ordinary
                },
                target: None,
                should_panic: false,
            };
            site.marker(test, Some(Void::Unreachable))
        };
        Some(
            sites::find(&file, |_| false, &Report::default())
                .iter()
                .map(marker)
                .collect::<Vec<_>>(),
        )
    };
    let unreached = files
        .rust
        .iter()
        .filter(|path| !reached.contains(path.as_os_str()));
    parallel::flat_map(unreached, |path| in_file(path).unwrap_or_default())
}

impl Site {
    fn marker(&self, test: Test, void: Option<Void>) -> Marker {
        Marker {
            id: self.id.clone(),
            location: self.location.clone(),
            in_comment: self.in_comment,
            test,
            void,
        }
    }
}
