//! The scan skips most of what it reads. These show that skipping changes no result.
//!
//! They run on this workspace, and on any whose manifests `MORE_WORKSPACES` lists, as `PATH` would.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use syn::spanned::Spanned;

use super::*;
use adversarial_model::operation::{Fact, Param};
use adversarial_source::file::outline::{Outline, Sort};
use adversarial_source::file::{File, attribute, macro_rules, syntax, uses};

/// Scans the workspace that [`Workspace::from_text`] makes of this text.
pub fn scan_text(text: &str) -> Scan {
    scan_text_with(text, Options::default())
}

pub fn scan_text_with(text: &str, options: Options) -> Scan {
    let workspace = Workspace::from_text(text);
    let config = Config::load_through(&workspace.overlay, &workspace.root).unwrap();
    scan(&workspace, &config, options)
}

/// ` name=value`, if the fact is known.
fn fact<T: std::fmt::Debug>(name: &str, fact: &Option<Fact<T>>) -> String {
    let shown = fact.iter().map(|fact| format!(" {name}={:?}", fact.value));
    shown.collect()
}

/// What is known of an operation as a whole.
pub fn facts(operation: &Operation) -> String {
    let facts = [
        fact("mutates", &operation.mutates),
        fact("action", &operation.action),
        fact("auth", &operation.auth),
        fact("role", &operation.role),
    ];
    facts.concat().trim().to_owned()
}

/// The names of its params, each with what is known of it.
pub fn params(operation: &Operation) -> String {
    let line = |param: &Param| {
        let mut line = param.name.clone();
        for (name, bound) in [("min", &param.min), ("max", &param.max)] {
            line.extend(
                bound
                    .iter()
                    .map(|bound| format!(" {name}={}", bound.value.value)),
            );
        }
        line + &fact("tenant_scoped", &param.tenant_scoped) + &fact("parent", &param.parent)
    };
    Vec::from_iter(operation.params.iter().map(line)).join(", ")
}

fn workspaces() -> Vec<Workspace> {
    let more = std::env::var_os("MORE_WORKSPACES");
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
    let manifests = more.iter().flat_map(std::env::split_paths).chain([own]);
    manifests
        .map(|manifest| Workspace::load(Some(&manifest)).unwrap())
        .collect()
}

/// The name and the end of each item that the scan could need, as syn finds them.
fn items_by_syn(items: &[syn::Item], found: &mut Vec<(String, usize)>) {
    let entry = |ident, span: proc_macro2::Span| (syntax::name(ident), span.byte_range().end);
    for item in items {
        match item {
            syn::Item::Fn(syn::ItemFn {
                sig: syn::Signature { ident, .. },
                ..
            })
            | syn::Item::Struct(syn::ItemStruct { ident, .. })
            | syn::Item::Enum(syn::ItemEnum { ident, .. }) => found.push(entry(ident, item.span())),
            syn::Item::Mod(syn::ItemMod {
                content: Some((_, inner)),
                ..
            }) => items_by_syn(inner, found),
            syn::Item::Impl(block) => {
                found.extend(block.items.iter().filter_map(|member| match member {
                    syn::ImplItem::Fn(function) => Some(entry(&function.sig.ident, member.span())),
                    _ => None,
                }))
            }
            _ => {}
        }
    }
}

fn items_by_outline(file: &File, parent: u32, found: &mut Vec<(String, usize)>) {
    for index in file.outline.children(parent) {
        let item = &file.outline.items[index as usize];
        match item.sort {
            Sort::Function | Sort::Data => {
                found.push((file.slice(item.name).into(), item.whole.end as usize))
            }
            Sort::InlineModule | Sort::Impl => items_by_outline(file, index, found),
            _ => {}
        }
    }
}

#[test]
fn parsing_every_file_in_full_changes_no_result() {
    for workspace in workspaces() {
        let config = Config::load(&workspace.root).unwrap();
        let exhaustive = on_large_stacks(|| {
            let mut program = Program::load(&workspace, &config);
            program.is_exhaustive = true;
            for module in program
                .modules
                .iter()
                .filter(|it| it.item == 0 && it.file.expanded_at.is_none())
            {
                let (mut expected, mut found) = (Vec::new(), Vec::new());
                items_by_syn(
                    &syn::parse_str::<syn::File>(&module.file.text)
                        .unwrap()
                        .items,
                    &mut expected,
                );
                items_by_outline(&module.file, 0, &mut found);
                assert_eq!(found, expected, "{}", module.file.name);
            }
            let files = Files::walk(&workspace, &config);
            scan_program(&program, &|| &files, Options::default())
        });
        assert!(!exhaustive.operations.is_empty());
        assert!(
            exhaustive == scan(&workspace, &config, Options::default()),
            "{:?}",
            workspace.root
        );
    }
}

const PIECES: [&str; 48] = [
    "fn",
    "mod",
    "impl",
    "use",
    "struct",
    "pub",
    "for",
    "as",
    "if",
    "else",
    "macro_rules",
    "cfg_attr",
    "a",
    "é",
    "r",
    "b",
    "1",
    "ty",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "#",
    "!",
    "$",
    "*",
    ",",
    ";",
    ":",
    "::",
    "=",
    "=>",
    "->",
    "---",
    "\"",
    "'",
    "\\",
    "//",
    "/*",
    "*/",
    "r#",
    " ",
    "\n",
    "\r\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_outlined_within_its_bounds_or_refused(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..40)) {
        let text = pieces.concat();
        match Outline::of(&text) {
            Ok(outline) => {
                for item in &outline.items {
                    prop_assert!([item.name, item.head, item.body, item.whole].iter().all(|it| text.get(it.range()).is_some()));
                }
            }
            Err(fault) => prop_assert!(fault.offset as usize <= text.len()),
        }
        prop_assert!(attribute::read(&text).all(|it| it.meta.arguments().all(|it| text.contains(it.text))));
        let item = format!("use {text}");
        prop_assert!(uses::imports(&item).len() <= text.len());
        if let Some(given) = macro_rules::expand("{ ($($any:tt)*) => { $($any)* } }", &format!("({text}\n)")) {
            prop_assert!(given.len() <= 2 * text.len() + 2);
        }
    }
}

#[test]
fn a_workspace_in_memory_gives_places_with_columns() {
    let scan = scan_text(
        r#"
use axum::{Router, routing::get};
mod api;
pub fn app() -> Router { Router::new().route("/", get(api::list)) }
//- src/api.rs
pub async fn list() {}
//- tests/api.rs
#[test]
#[adversarial_case("list/-/a")]
// adversarial-case: list/-/b, list/-/cc
fn lists() { assert!(app::run()); }
"#,
    );
    let place = |location: &adversarial_model::diagnostic::Location| {
        let columns = location.columns.unwrap();
        format!("{location}:{}-{}", columns.start, columns.end)
    };
    assert_eq!(place(&scan.operations[0].location), "src/api.rs:1:13-17");
    assert_eq!(
        Vec::from_iter(scan.markers.iter().map(|marker| place(&marker.location))),
        [
            "tests/api.rs:2:20-28",
            "tests/api.rs:3:21-29",
            "tests/api.rs:3:31-40"
        ]
    );
}
