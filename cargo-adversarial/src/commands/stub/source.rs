//! A Rust file that stubs are added to.

use std::collections::HashSet;
use std::path::Path;
use std::{panic, thread};

use adversarial_core::diagnostic::{Diagnostic, Location};
use adversarial_core::scan;
use adversarial_core::workspace::Workspace;
use anyhow::Result;
use heck::ToSnakeCase;
use proc_macro2::{LineColumn, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Attribute, Item, UseTree};

use super::edits::Edits;

pub struct RustFile {
    pub text: String,
    pub syntax: syn::File,
    /// Every identifier in it, so that a new name shadows nothing.
    names: HashSet<String>,
}

impl RustFile {
    /// A file that does not exist yet is empty. Call this within [`with_deep_stack`].
    pub fn read(edits: &Edits, workspace: &Workspace, path: &Path) -> Result<Self> {
        let (text, file) = (edits.read(path)?, workspace.relative(path));
        scan::check_nesting(&text, &file)?;
        Self::parse(text).map_err(|error| {
            let line = error.span().start().line.max(1) as u32;
            Diagnostic::fatal("syntax", format!("cannot parse this file: {error}"))
                .at(Location::new(file, line))
                .help("fix it, and run this again")
                .into()
        })
    }

    pub fn parse(text: String) -> syn::Result<Self> {
        let syntax = syn::parse_file(&text)?;
        let code = text.strip_prefix(syntax.shebang.as_deref().unwrap_or_default());
        let mut names = HashSet::new();
        collect_names(code.unwrap_or(&text).parse()?, &mut names);
        Ok(Self {
            text,
            syntax,
            names,
        })
    }

    /// Whether a marker in it already spells this id, as an attribute or as a comment.
    pub fn marks(&self, id: &str) -> bool {
        let in_attribute = |(at, _)| {
            let opened = self.text[..at].rsplit_once('(');
            opened.is_some_and(|(name, ids)| name.ends_with(MARKER) && !ids.contains(')'))
        };
        self.text
            .match_indices(&format!("{id:?}"))
            .any(in_attribute)
            || self.text.contains(&format!("adversarial-case: {id}\n"))
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Takes an identifier that the file does not hold yet, made from these words.
    pub fn new_name(&mut self, words: &str) -> String {
        let stem = identifier(words);
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}_{n}")));
        names
            .find(|name| self.names.insert(name.clone()))
            .unwrap_or(stem)
    }

    /// The byte at this place.
    pub fn offset(&self, place: LineColumn) -> usize {
        let line: usize = self
            .text
            .split_inclusive('\n')
            .take(place.line - 1)
            .map(str::len)
            .sum();
        line + self.text[line..]
            .chars()
            .take(place.column)
            .map(char::len_utf8)
            .sum::<usize>()
    }

    /// The text with these items at its end.
    pub fn appended(&self, items: &str) -> String {
        let text = &self.text;
        let gap = match text.len() - text.trim_end_matches('\n').len() {
            _ if text.is_empty() => "",
            0 => "\n\n",
            1 => "\n",
            _ => "",
        };
        format!("{text}{gap}{items}")
    }
}

/// Runs a job on a stack that holds the deepest source that is not refused.
pub fn with_deep_stack<T: Send>(job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .stack_size(scan::STACK_SIZE)
            .spawn_scoped(scope, job)?;
        thread
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// The attribute's name.
pub const MARKER: &str = "adversarial_case";

/// How code among these items can name something of ours: by itself if they import it.
pub fn path_to(name: &str, in_crate: &str, items: &[Item]) -> String {
    fn imports(tree: &UseTree, name: &str) -> bool {
        match tree {
            UseTree::Path(path) => imports(&path.tree, name),
            UseTree::Group(group) => group.items.iter().any(|tree| imports(tree, name)),
            UseTree::Name(last) => last.ident == name,
            UseTree::Rename(_) | UseTree::Glob(_) => false,
        }
    }
    let imported = items.iter().any(|item| {
        matches!(item, Item::Use(import) if import.attrs.is_empty() && imports(&import.tree, name))
    });
    if imported {
        name.into()
    } else {
        format!("{in_crate}::{name}")
    }
}

/// Whether one of these is a plain `#[cfg(test)]`.
pub fn has_cfg_test(attributes: &[Attribute]) -> bool {
    let mut conditions = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.any(|cfg| {
        cfg.parse_args::<syn::Ident>()
            .is_ok_and(|name| name == "test")
    })
}

/// Snake case, ASCII and no keyword: only such a name raises no lint, and can name a module's file.
pub fn identifier(words: &str) -> String {
    let name = words
        .replace(|c: char| !c.is_ascii_alphanumeric(), " ")
        .to_snake_case();
    let reserved = ["gen", "main", "open", "plan"].contains(&name.as_str());
    if reserved || syn::parse_str::<syn::Ident>(&name).is_err() {
        return format!("case {name}").to_snake_case();
    }
    name
}

fn collect_names(tokens: TokenStream, names: &mut HashSet<String>) {
    for token in tokens {
        match token {
            TokenTree::Ident(name) => drop(names.insert(name.unraw().to_string())),
            TokenTree::Group(group) => collect_names(group.stream(), names),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_new_name_is_valid_and_free() {
        let mut source = RustFile::parse("fn ids_empty() {}".into()).unwrap();
        let names = [
            "ids empty",
            "items[].qty zero",
            "move",
            "2fa",
            "名前",
            "Store::get",
        ];
        assert_eq!(
            names.map(|words| source.new_name(words)),
            [
                "ids_empty_2",
                "items_qty_zero",
                "case_move",
                "case_2fa",
                "case",
                "store_get"
            ]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_words_give_an_identifier(words in ".{0,12}") {
            prop_assert!(syn::parse_str::<syn::Ident>(&identifier(&words)).is_ok());
        }
    }
}
