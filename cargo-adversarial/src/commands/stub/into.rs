//! Stubs as ordinary tests, at the end of a file's own.

use std::collections::HashMap;
use std::path::Path;

use adversarial_core::config::Config;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::scan::HarnessTarget;
use adversarial_core::workspace::{Package, Target, TargetKind, Workspace};
use anyhow::{Result, ensure};
use syn::{Item, ItemMod};

use super::draft::Stub;
use super::edits::Edits;
use super::executor;
use super::manifest::{self, MACROS, RUNTIME};
use super::rustfmt::Rustfmt;
use super::source::{MARKER, RustFile, has_cfg_test, path_to};
use super::style::TestStyle;
use crate::invocation;

/// The file that `--into` names.
pub struct TestFile<'a> {
    workspace: &'a Workspace,
    package: &'a Package,
    path: &'a Path,
}

/// The top level of a file, or a module with a body in it.
struct TestModule<'a> {
    items: &'a [Item],
    module: Option<&'a ItemMod>,
    depth: usize,
    /// Whether no ordinary build holds it, so that it may name a development dependency.
    only_in_tests: bool,
    styles: Vec<TestStyle>,
}

impl<'a> TestFile<'a> {
    pub fn new(
        workspace: &'a Workspace,
        harnesses: &[HarnessTarget],
        path: &'a Path,
    ) -> Result<Self> {
        let refusal = |problem, help| {
            Diagnostic::fatal("stub", format!("`{}` {problem}", workspace.relative(path)))
                .help(help)
        };
        let holders = workspace
            .packages
            .iter()
            .filter(|package| path.starts_with(folder(&package.manifest)));
        let package = holders
            .max_by_key(|package| package.manifest.components().count())
            .ok_or_else(|| {
                refusal(
                    "lies in no package of this workspace",
                    "name a file beside a package's tests",
                )
            })?;
        ensure!(
            path.extension().is_some_and(|extension| extension == "rs"),
            refusal("is no Rust file", "name a file that ends in `.rs`")
        );
        ensure!(
            !harnesses
                .iter()
                .any(|harness| belongs_to(path, &harness.root)),
            refusal(
                "is part of a harness, where `#[test]` does nothing",
                "leave out `--into`"
            )
        );
        ensure!(
            path.exists() || folder(path) == package.manifest.with_file_name("tests"),
            refusal(
                "does not exist",
                "create it and declare it with `mod`, or name a file in tests/"
            )
        );
        Ok(Self {
            workspace,
            package,
            path,
        })
    }

    /// Adds the stubs that are not there yet, and gives their number.
    pub fn add(&self, drafts: &[Stub<'_>], config: &Config, edits: &mut Edits) -> Result<usize> {
        let Self {
            workspace,
            package,
            path,
        } = *self;
        let mut source = RustFile::read(edits, workspace, path)?;
        let mut named = Vec::new();
        for draft in drafts
            .iter()
            .filter_map(|draft| draft.missing_from(&source))
            .collect::<Vec<_>>()
        {
            let name = source.new_name(&format!("{} {}", draft.subject(), draft.words()));
            named.push((draft, name));
        }
        let installed = [MACROS, RUNTIME]
            .iter()
            .find_map(|ours| manifest::crate_name(package, ours));
        if installed.is_none() {
            manifest::add_dependency(edits, workspace, package, MACROS)?;
        }
        if named.is_empty() {
            return Ok(0);
        }

        let new_module = source.new_name("tests");
        let scope = self.scope(&source, &config.attributes.test);
        let style = commonest(&scope.styles).cloned();
        let style = style.unwrap_or_else(|| TestStyle::plain(executor::test_attribute(package)));
        let ours = installed.unwrap_or_else(|| MACROS.replace('-', "_"));
        let wraps = !scope.only_in_tests && scope.styles.is_empty();
        let marker = path_to(MARKER, &ours, if wraps { &[] } else { scope.items });
        let cfg = if scope.only_in_tests || wraps {
            ""
        } else {
            "#[cfg(test)]\n"
        };
        let stubs = named.iter().map(|(draft, name)| {
            let table = draft.table();
            let marker = match table {
                // It has no attribute of ours to ignore it while it is a stub.
                Some(_) => r#"#[ignore = "still a stub"]"#.into(),
                None => draft.marker(&marker),
            };
            let test = style.stub(name, &draft.comments(), table.as_deref());
            format!("{cfg}{marker}\n{test}")
        });
        let mut stubs = stubs.collect::<Vec<_>>().join("\n");
        if wraps {
            stubs = format!("#[cfg(test)]\n{}", in_module(&new_module, &stubs));
        }

        let stubs = self.formatted(stubs, scope.depth);
        let text = match scope.module.and_then(|module| module.content.as_ref()) {
            None => source.appended(&stubs),
            Some((braces, items)) => {
                let close = source.offset(braces.span.close().start());
                let kept = source.text[..close].trim_end();
                let indentation = source.text[kept.len()..close]
                    .rsplit('\n')
                    .next()
                    .unwrap_or("");
                let gap = if items.is_empty() { "\n" } else { "\n\n" };
                [kept, gap, &stubs, indentation, &source.text[close..]].concat()
            }
        };
        edits.set(path, text)?;
        Ok(named.len())
    }

    /// The command that runs its tests.
    pub fn command(&self) -> String {
        invocation::cargo("test", ["-p", &self.package.name])
    }

    /// Where the most tests are. With none, a module for tests, or else the top level.
    fn scope<'s>(&self, source: &'s RustFile, test_attributes: &[String]) -> TestModule<'s> {
        let in_test_target = self
            .path
            .starts_with(self.package.manifest.with_file_name("tests"))
            || self
                .targets()
                .any(|target| target.id.kind == TargetKind::Test);
        let only_in_tests = in_test_target || has_cfg_test(&source.syntax.attrs);
        let mut pending = vec![(&source.syntax.items, None, 0, only_in_tests)];
        let mut scopes = Vec::new();
        while let Some((items, module, depth, only_in_tests)) = pending.pop() {
            let mut styles = Vec::new();
            for item in items {
                match item {
                    Item::Fn(function) => styles.extend(TestStyle::of(function, test_attributes)),
                    Item::Mod(
                        module @ ItemMod {
                            content: Some((_, items)),
                            attrs,
                            ..
                        },
                    ) => {
                        pending.push((
                            items,
                            Some(module),
                            depth + 1,
                            only_in_tests || has_cfg_test(attrs),
                        ));
                    }
                    _ => {}
                }
            }
            scopes.push(TestModule {
                items,
                module,
                depth,
                only_in_tests,
                styles,
            });
        }
        let rank = |scope: &TestModule<'_>| {
            (
                scope.styles.len(),
                scope.only_in_tests,
                std::cmp::Reverse(scope.depth),
            )
        };
        scopes
            .into_iter()
            .max_by_key(rank)
            .expect("the top level is a scope")
    }

    fn targets(&self) -> impl Iterator<Item = &Target> {
        self.package
            .targets
            .iter()
            .filter(|target| target.root == self.path)
    }

    /// Formats the code as it will stand, inside this many modules.
    fn formatted(&self, code: String, depth: usize) -> String {
        let target = self.targets().next().or(self.package.targets.first());
        let rustfmt = Rustfmt {
            beside: self.path,
            edition: target.map_or("2024", |target| target.edition),
        };
        let nested = (0..depth).fold(code, |code, _| in_module("outer", &code));
        let formatted = rustfmt.format(vec![nested]).concat();
        let lines: Vec<&str> = formatted.split_inclusive('\n').collect();
        lines[depth..lines.len() - depth].concat()
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Whether the file is this root, or lies where `stub` puts that root's modules.
fn belongs_to(file: &Path, root: &Path) -> bool {
    let modules = if root.ends_with("main.rs") {
        folder(root).into()
    } else {
        root.with_extension("")
    };
    file == root || file.starts_with(modules)
}

/// Of equally common ones, the last, which the stubs will follow.
fn commonest(styles: &[TestStyle]) -> Option<&TestStyle> {
    let mut counts = HashMap::<_, usize>::new();
    for style in styles {
        *counts.entry(style).or_default() += 1;
    }
    styles.iter().max_by_key(|style| counts[style])
}

fn in_module(name: &str, code: &str) -> String {
    let indent = |line: &str| {
        if line.is_empty() {
            "\n".into()
        } else {
            format!("    {line}\n")
        }
    };
    format!(
        "mod {name} {{\n{}}}\n",
        code.lines().map(indent).collect::<String>()
    )
}
