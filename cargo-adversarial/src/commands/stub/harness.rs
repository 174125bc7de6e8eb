//! Stubs as trials in a package's harness target, one file for each operation.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use adversarial_core::pipeline::Feature;
use adversarial_core::scan::HarnessTarget;
use adversarial_core::workspace::{Package, TargetKind, Workspace};
use anyhow::Result;

use super::draft::Stub;
use super::edits::Edits;
use super::manifest::{self, RUNTIME};
use super::rustfmt::Rustfmt;
use super::source::{MARKER, RustFile, path_to};
use super::{executor, modules};
use crate::invocation;

/// A harness target, which may be yet to be set up.
pub struct HarnessFiles<'a> {
    workspace: &'a Workspace,
    package: &'a Package,
    name: String,
    root: PathBuf,
}

impl<'a> HarnessFiles<'a> {
    /// The package's own harness, or one in a package that depends on it, or else a new one.
    /// There is none for a package whose code a harness could not import.
    pub fn of(
        workspace: &'a Workspace,
        harnesses: &[HarnessTarget],
        package: &'a Package,
    ) -> Option<Self> {
        let existing = |fits: &dyn Fn(&Package) -> bool| {
            harnesses.iter().find_map(|HarnessTarget { id, root, .. }| {
                let package = workspace
                    .package(&id.package)
                    .filter(|holder| fits(holder))?;
                Some(Self {
                    workspace,
                    package,
                    name: id.name.clone(),
                    root: root.clone(),
                })
            })
        };
        existing(&|holder| holder.name == package.name)
            .or_else(|| existing(&|holder| manifest::crate_name(holder, &package.name).is_some()))
            .or_else(|| Self::new(workspace, package))
    }

    fn new(workspace: &'a Workspace, package: &'a Package) -> Option<Self> {
        let mut targets = package.targets.iter();
        targets.find(|target| target.id.kind == TargetKind::Lib && target.edition != "2015")?;
        let names = (2..).map(|number| format!("adversarial_{number}"));
        std::iter::once("adversarial".to_owned())
            .chain(names)
            .find_map(|name| {
                let mut tests = package
                    .targets
                    .iter()
                    .filter(|target| target.id.kind == TargetKind::Test);
                let root = match tests.find(|target| target.id.name == name) {
                    None => package
                        .manifest
                        .with_file_name("tests")
                        .join(&name)
                        .join("main.rs"),
                    // An interrupted run left it, or a feature keeps it from running.
                    Some(target) if calls_harness(&target.root) => target.root.clone(),
                    Some(_) => return None,
                };
                Some(Self {
                    workspace,
                    package,
                    name,
                    root,
                })
            })
    }

    /// Adds the stubs that are not there yet, and gives their number.
    pub fn add(
        &self,
        drafts: &[Stub<'_>],
        features: &[Feature],
        edits: &mut Edits,
    ) -> Result<usize> {
        let installed = manifest::crate_name(self.package, RUNTIME);
        let runtime = installed
            .clone()
            .unwrap_or_else(|| RUNTIME.replace('-', "_"));
        let target = self
            .package
            .targets
            .iter()
            .find(|target| target.root == self.root);
        let edition = target
            .or(self.package.targets.first())
            .map_or("2024", |target| target.edition);
        let rustfmt = Rustfmt {
            beside: &self.root,
            edition,
        };

        let mut root = RustFile::read(edits, self.workspace, &self.root)?;
        if root.text.trim().is_empty() {
            root = RustFile::parse(rustfmt.format(vec![self.main(&runtime)]).concat())?;
        }
        let mut modules = modules::Modules::new(&self.root, root);
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for draft in drafts {
            by_file
                .entry(modules.file_for(draft.subject()))
                .or_default()
                .push(draft);
        }

        let asyncness = if modules.root.mentions("runtime") {
            "async "
        } else {
            ""
        };
        let (mut files, mut pieces, mut added) = (Vec::new(), Vec::new(), 0);
        for (path, drafts) in by_file {
            let mut source = RustFile::read(edits, self.workspace, &path)?;
            let drafts = Vec::from_iter(
                drafts
                    .iter()
                    .filter_map(|draft| draft.missing_from(&source)),
            );
            if !drafts.is_empty() {
                added += drafts.len();
                pieces.push(trials(&drafts, &mut source, &runtime, asyncness));
                files.push((path, source));
            }
        }
        for ((path, source), piece) in files.iter().zip(rustfmt.format(pieces)) {
            edits.set(path, source.appended(&piece))?;
        }
        edits.set(&self.root, modules.declared(&rustfmt))?;

        if installed.is_none() {
            manifest::add_dependency(edits, self.workspace, self.package, RUNTIME)?;
        }
        let features = Vec::from_iter(features.iter().map(|feature| feature.name));
        manifest::add_features(edits, self.package, RUNTIME, &features)?;
        if target.is_none_or(|target| target.id.kind == TargetKind::Test) {
            manifest::add_harness(edits, self.package, &self.name)?;
        }
        Ok(added)
    }

    /// The command that runs it.
    pub fn command(&self) -> String {
        invocation::cargo("test", ["-p", &self.package.name, "--test", &self.name])
    }

    fn main(&self, runtime: &str) -> String {
        let calls = match executor::runtime(self.package) {
            Some(driver) => {
                format!("\n        .runtime(|trial| {driver}.block_on(trial))\n        .run()")
            }
            None => ".run()".into(),
        };
        format!(
            "//! Runs each function that takes a `Case`, and lists the open cases.\n\n\
             fn main() {{\n    {runtime}::Harness::new(){calls};\n}}\n"
        )
    }
}

fn calls_harness(root: &Path) -> bool {
    Edits::default()
        .read(root)
        .is_ok_and(|text| text.contains("Harness::new()"))
}

fn trials(drafts: &[Stub<'_>], source: &mut RustFile, runtime: &str, asyncness: &str) -> String {
    let is_new = source.text.trim().is_empty();
    let header = is_new.then(|| format!("use {runtime}::{{Case, {MARKER}}};\n"));
    let [marker, case] = [MARKER, "Case"].map(|name| match is_new {
        true => name.into(),
        false => path_to(name, runtime, &source.syntax.items),
    });
    let trial = |draft: &Stub<'_>| {
        let task = match draft.has_value() {
            true => "send `case.value()`, assert the outcome",
            false => "test it, then call `case.handled()`",
        };
        let (marker, name, comments) = (
            draft.marker(&marker),
            source.new_name(&draft.words()),
            draft.comments(),
        );
        format!(
            "{marker}\n{asyncness}fn {name}(case: {case}) {{\n\
             {comments}    todo!(\"{{case}}: {task}\")\n}}\n"
        )
    };
    header
        .into_iter()
        .chain(drafts.iter().map(trial))
        .collect::<Vec<_>>()
        .join("\n")
}
