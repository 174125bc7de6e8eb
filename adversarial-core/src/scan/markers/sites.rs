//! Where a file's text names cases, before anything is known about the tests.

use adversarial_syntax::IdPattern;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Location};
use crate::scan::program::Report;
use crate::scan::source::File;
use crate::scan::source::lexer::{Kind, Lexer, Span};

pub const ATTRIBUTE: &str = "adversarial_case";
pub const COMMENT: &str = "adversarial-case:";

/// One id in a Rust file.
pub struct Site {
    pub id: IdPattern,
    pub location: Location,
    pub in_comment: bool,
    /// The item that it is on or in.
    pub item: u32,
    /// Whether it can speak for that item, and is not on something nested in it.
    pub attached: bool,
    /// The conditions of the `cfg_attr`s around it.
    pub conditions: Vec<String>,
}

pub fn find(file: &File, report: &Report) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut nested_by_item = FxHashMap::default();
    let mut lexer = Lexer::new(&file.text);
    while let Some(token) = lexer.token_or_comment() {
        let offset = token.start as u32;
        if token.text == ATTRIBUTE && lexer.eat("(") {
            let Ok(list) = lexer.skip_group() else { break };
            sites.extend(in_attribute(file, offset, file.slice(list), report));
        } else if token.kind == Kind::Comment && !token.text.starts_with("///") {
            let Some(ids) = token.text[2..].trim_start().strip_prefix(COMMENT) else { continue };
            // A comment above a function speaks for it, as its attributes do.
            let inside = file.outline.item_at(offset);
            let is_above = file.text[..token.start].trim_end_matches([' ', '\t']).ends_with('\n')
                || offset == 0;
            let next = lexer
                .clone()
                .next()
                .filter(|_| is_above)
                .map(|next| file.outline.item_at(next.start as u32));
            let (item, location) = (next.unwrap_or(inside).max(inside), file.location(offset));
            let nested = nested_by_item.entry(item).or_insert_with(|| nested_functions(file, item));
            let attached = !nested.iter().any(|body| body.contains(offset));
            for id in ids_in_comment(ids, &location, report) {
                sites.push(Site {
                    id,
                    location: location.clone(),
                    in_comment: true,
                    item,
                    attached,
                    conditions: Vec::new(),
                });
            }
        }
    }
    sites
}

/// The bodies of the functions within an item's body. Nothing need ever call those.
fn nested_functions(file: &File, item: u32) -> Vec<Span> {
    let body = file.outline.items[item as usize].body;
    let mut lexer = Lexer::new(&file.text[..body.end as usize]);
    lexer.at = body.start as usize;
    let (mut bodies, mut in_head) = (Vec::new(), false);
    while let Some(token) = lexer.next() {
        match token.text {
            "fn" => in_head = lexer.upcoming() != "(",
            "{" if std::mem::take(&mut in_head) => bodies.extend(lexer.skip_group().ok()),
            _ => {}
        }
    }
    bodies
}

fn in_attribute(file: &File, offset: u32, list: &str, report: &Report) -> Vec<Site> {
    let index = file.outline.item_at(offset);
    let attribute = (file.attributes(&file.outline.items[index as usize]))
        .find(|it| it.meta.name == ATTRIBUTE && file.offset_of(it.meta.name) == offset);
    let start = file.offset_of(list);
    let marker = match crate::scan::source::parse::<adversarial_syntax::Marker>(list) {
        Ok(marker) => marker,
        // Elsewhere it may be a macro's pattern, or a function of that name.
        Err(_) if attribute.is_none() => return Vec::new(),
        Err(fault) => {
            report.add(bad_marker(fault.message, file.location(start + fault.offset)));
            return Vec::new();
        }
    };
    let conditions: Vec<_> =
        attribute.iter().flat_map(|it| &it.conditions).map(|&it| it.to_owned()).collect();
    let site = |(id, literal): (IdPattern, syn::LitStr)| Site {
        id,
        location: file.location(start + literal.span().byte_range().start as u32),
        in_comment: false,
        item: index,
        attached: attribute.is_some(),
        conditions: conditions.clone(),
    };
    marker.ids.into_iter().map(site).collect()
}

/// The ids that follow `adversarial-case:`. Any remark after them is left alone.
pub fn ids_in_comment(text: &str, location: &Location, report: &Report) -> Vec<IdPattern> {
    let line = text.lines().next().unwrap_or_default();
    let words = line.split([' ', '\t', '\r', ',']).filter(|word| !word.is_empty() && *word != "*/");
    let mut ids = Vec::<IdPattern>::new();
    for word in words.chain([""]) {
        match word.parse::<IdPattern>() {
            Ok(id) => ids.push(id),
            Err(_) if !ids.is_empty() && word.matches('/').count() < 2 => break,
            Err(error) => {
                report.add(bad_marker(error.to_string(), location.clone()));
                break;
            }
        }
    }
    ids
}

fn bad_marker(message: String, location: Location) -> Diagnostic {
    Diagnostic::error("bad-marker", format!("this marker names no case: {message}"))
        .at(location)
        .help("copy the id from `cargo adversarial report --all`")
}
