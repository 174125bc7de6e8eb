//! The modules of a harness's root file: one for each operation.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use syn::spanned::Spanned;
use syn::{Expr, Item, ItemMod, Lit};

use super::rustfmt::Rustfmt;
use super::source::{RustFile, identifier};

pub struct Modules<'a> {
    pub root: RustFile,
    path: &'a Path,
    /// By the name that an operation asks for.
    files: BTreeMap<String, PathBuf>,
    new_declarations: Vec<String>,
}

impl<'a> Modules<'a> {
    pub fn new(path: &'a Path, root: RustFile) -> Self {
        Self {
            root,
            path,
            files: BTreeMap::new(),
            new_declarations: Vec::new(),
        }
    }

    /// The file of this operation's module, which gets declared if it is new.
    pub fn file_for(&mut self, operation: &str) -> PathBuf {
        let name = identifier(operation);
        if !self.files.contains_key(&name) {
            let file = self.existing(&name).unwrap_or_else(|| self.declare(&name));
            self.files.insert(name.clone(), file);
        }
        self.files[&name].clone()
    }

    /// A module under a `cfg` will not do, since its stubs might never be compiled.
    fn existing(&self, name: &str) -> Option<PathBuf> {
        let mut modules = self.root.syntax.items.iter().filter_map(declaration);
        let module = modules.find(|module| module.ident == name)?;
        let attribute = |name| {
            module
                .attrs
                .iter()
                .find(|attribute| attribute.path().is_ident(name))
        };
        if attribute("cfg").is_some() {
            return None;
        }
        if let Some(path) = attribute("path") {
            let Expr::Lit(path) = &path.meta.require_name_value().ok()?.value else {
                return None;
            };
            let Lit::Str(path) = &path.lit else {
                return None;
            };
            return Some(self.path.with_file_name(path.value()));
        }
        let nested = self.path.with_file_name(name).join("mod.rs");
        Some(if nested.is_file() {
            nested
        } else {
            self.path.with_file_name(format!("{name}.rs"))
        })
    }

    fn declare(&mut self, wanted: &str) -> PathBuf {
        let name = self.root.new_name(wanted);
        let (file, attribute) = match self.path.file_stem().unwrap_or_default().to_string_lossy() {
            stem if stem == "main" => (format!("{name}.rs"), String::new()),
            // Beside `tests/NAME.rs`, cargo would take the file for a test target of its own.
            stem => {
                let file = format!("{stem}/{name}.rs");
                let attribute = format!("#[path = {file:?}]\n");
                (file, attribute)
            }
        };
        self.new_declarations
            .push(format!("{attribute}mod {name};\n"));
        self.path.with_file_name(file)
    }

    /// The root's text with the new declarations, in the order that rustfmt wants.
    pub fn declared(mut self, rustfmt: &Rustfmt<'_>) -> String {
        if self.new_declarations.is_empty() {
            return self.root.text;
        }
        self.new_declarations.sort();
        let lines: Vec<&str> = self.root.text.lines().collect();
        let group = self.last_group().unwrap_or_else(|| self.top(&lines));
        let joined = |lines: &[&str]| {
            lines
                .iter()
                .flat_map(|line| [line, "\n"])
                .collect::<String>()
        };
        let appended = joined(&lines[group.clone()]) + &self.new_declarations.concat();
        let ordered = rustfmt.format(vec![appended.clone()]).concat();
        // rustfmt may move the user's lines, and not change them.
        let keeps = lines[group.clone()]
            .iter()
            .all(|line| ordered.lines().any(|kept| kept == *line));
        let gap = if group.is_empty() { "\n" } else { "" };
        let new = if keeps { &ordered } else { &appended };
        [
            &joined(&lines[..group.start]),
            new,
            gap,
            &joined(&lines[group.end..]),
        ]
        .concat()
    }

    /// The lines, counted from 0, of the last run of declarations that shares none with other items.
    fn last_group(&self) -> Option<Range<usize>> {
        let items = &self.root.syntax.items;
        let lines = |item: &Item| item.span().start().line - 1..item.span().end().line;
        let last = items.iter().rposition(|item| declaration(item).is_some())?;
        let mut group = lines(&items[last]);
        if items
            .get(last + 1)
            .is_some_and(|next| lines(next).start < group.end)
        {
            return None;
        }
        for item in items[..last].iter().rev() {
            match lines(item) {
                above if above.end > group.start => return None,
                above if above.end == group.start && declaration(item).is_some() => {
                    group.start = above.start;
                }
                _ => break,
            }
        }
        Some(group)
    }

    /// No lines, above the first item and the comments that belong to it.
    fn top(&self, lines: &[&str]) -> Range<usize> {
        let first = self
            .root
            .syntax
            .items
            .first()
            .map_or(lines.len(), |item| item.span().start().line - 1);
        let comments = lines[..first]
            .iter()
            .rev()
            .take_while(|line| line.starts_with("// "));
        let top = first - comments.count();
        top..top
    }
}

/// A `mod name;`, as opposed to a module with a body.
fn declaration(item: &Item) -> Option<&ItemMod> {
    match item {
        Item::Mod(module) if module.content.is_none() => Some(module),
        _ => None,
    }
}
