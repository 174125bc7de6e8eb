//! Where a file's text names cases, before anything is known about the tests.

use adversarial_syntax::IdPattern;
use rustc_hash::FxHashMap;

use super::regions;
use crate::marker::Void;
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_source::file::File;
use adversarial_source::file::attribute::Attribute;
use adversarial_source::file::lexer::{Kind, Lexer, Token};
use adversarial_source::program::Report;

pub const ATTRIBUTE: &str = "adversarial_case";
pub const COMMENT: &str = "adversarial-case:";

/// One id in a Rust file.
pub struct Site {
    pub id: IdPattern,
    pub location: Location,
    pub in_comment: bool,
    /// The item that it is on or in.
    pub item: u32,
    /// Why it cannot speak for that item.
    pub void: Option<Void>,
    /// The `cfg` predicates on the marker itself, or on its row.
    pub conditions: Vec<String>,
}

/// `is_alias` says whether the path of an attribute is another name of ours.
pub fn find<'f>(
    file: &'f File,
    is_alias: impl Fn(&[&'f str]) -> bool,
    report: &Report,
) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut regions_by_item = FxHashMap::default();
    let mut lexer = Lexer::new(&file.text);
    // The start of the last token that is no comment.
    let mut previous = None;
    let mut path = Vec::new();
    while let Some(token) = lexer.token_or_comment() {
        let (first, offset) = (sites.len(), token.start as u32);
        let mut subject = None;
        match token.kind {
            Kind::Word
                if previous.is_some_and(|at| file.text.as_bytes()[..=at].ends_with(b"::")) =>
            {
                path.push(token.text)
            }
            Kind::Word => path = vec![token.text],
            _ => {}
        }
        if token.kind == Kind::Word
            && (token.text == ATTRIBUTE || is_alias(&path) && attribute_at(file, offset).is_some())
            && lexer.eat("(")
        {
            let Ok(list) = lexer.skip_group() else { break };
            sites.extend(in_attribute(file, offset, file.slice(list), report));
            // Directly before a row of rstest, a marker speaks for that row.
            subject = lexer.clone().nth(1).map(|next| next.start as u32);
        } else if let Some(ids) = claim_in(token) {
            let beside = previous.filter(|&at| !file.text[at..token.start].contains('\n'));
            subject = beside
                .or_else(|| code_below(&file.text, lexer.clone()))
                .map(|at| at as u32);
            let item = file.outline.item_at(subject.unwrap_or(offset));
            let is_after_it = file.outline.items[item as usize].whole.end <= offset;
            let (location, void) = (
                file.location(file.offset_of(ids)),
                (subject.is_none() || is_after_it).then_some(Void::Detached),
            );
            let site = |(id, location)| Site {
                id,
                location,
                in_comment: true,
                item,
                void: void.clone(),
                conditions: Vec::new(),
            };
            sites.extend(ids_in_comment(ids, &location, report).into_iter().map(site));
        }
        for site in &mut sites[first..] {
            let regions = regions_by_item
                .entry(site.item)
                .or_insert_with(|| regions::of_item(file, site.item));
            for region in regions
                .iter()
                .filter(|region| subject.is_some_and(|at| region.span.contains(at)))
            {
                match &region.condition {
                    Ok(condition) => site.conditions.push(condition.clone()),
                    Err(void) => site.void = Some(void.clone()),
                }
            }
        }
        previous = if token.kind == Kind::Comment {
            previous
        } else {
            Some(token.start)
        };
    }
    sites
}

/// What follows `adversarial-case:`, where that opens a comment.
fn claim_in(token: Token<'_>) -> Option<&str> {
    (token.kind == Kind::Comment).then(|| token.text[2..].trim_start().strip_prefix(COMMENT))?
}

/// Where the code starts that a comment on its own line is about. After an empty line or another
/// comment, that code may well have been deleted or commented out.
fn code_below(text: &str, mut lexer: Lexer) -> Option<usize> {
    loop {
        let from = lexer.at;
        let next = lexer
            .token_or_comment()
            .filter(|next| text[from..next.start].matches('\n').count() < 2)?;
        match next.kind {
            Kind::Comment if claim_in(next).is_some() || next.text.starts_with("///") => {}
            Kind::Comment | Kind::Close => return None,
            _ => return Some(next.start),
        }
    }
}

/// The attribute of an item whose name starts at this byte.
fn attribute_at(file: &File, offset: u32) -> Option<Attribute<'_>> {
    let item = &file.outline.items[file.outline.item_at(offset) as usize];
    let mut named = file
        .attributes(item)
        .filter(|attribute| !attribute.meta.name.is_empty());
    named.find(|attribute| file.offset_of(attribute.meta.name) == offset)
}

fn in_attribute(file: &File, offset: u32, list: &str, report: &Report) -> Vec<Site> {
    let index = file.outline.item_at(offset);
    let attribute = attribute_at(file, offset);
    let start = file.offset_of(list);
    let marker = match adversarial_source::file::parse::<adversarial_syntax::Marker>(list) {
        Ok(marker) => marker,
        // Elsewhere it may be a macro's pattern, or a function of that name.
        Err(_) if attribute.is_none() => return Vec::new(),
        Err(fault) => {
            report.add(bad_marker(
                fault.message,
                file.location(start + fault.offset),
            ));
            return Vec::new();
        }
    };
    let conditions: Vec<_> = attribute
        .iter()
        .flat_map(|attribute| &attribute.conditions)
        .map(|&condition| condition.to_owned())
        .collect();
    let site = |(id, literal): (IdPattern, syn::LitStr)| Site {
        id,
        location: {
            // Within the quotes.
            let (bytes, quote) = (literal.span().byte_range(), 1);
            file.location_of(start + bytes.start as u32 + quote..start + bytes.end as u32 - quote)
        },
        in_comment: false,
        item: index,
        void: attribute.is_none().then_some(Void::NotATest),
        conditions: conditions.clone(),
    };
    marker.ids.into_iter().map(site).collect()
}

/// The ids that follow `adversarial-case:`. Any remark after them is left alone.
pub fn ids_in_comment(text: &str, start: &Location, report: &Report) -> Vec<(IdPattern, Location)> {
    let line = text.lines().next().unwrap_or(text);
    let words = line
        .split([' ', '\t', '\r', ','])
        .filter(|word| !word.is_empty() && *word != "*/");
    let mut ids = Vec::new();
    for word in words.chain([&line[line.len()..]]) {
        let within = (word.as_ptr().addr() - line.as_ptr().addr()) as u32;
        let column = start.columns.map_or(0, |columns| columns.start) + within;
        let location = start.clone().between(column, column + word.len() as u32);
        match word.parse::<IdPattern>() {
            Ok(id) => ids.push((id, location)),
            Err(_) if !ids.is_empty() && word.matches('/').count() < 2 => break,
            Err(error) => {
                report.add(bad_marker(error.to_string(), location));
                break;
            }
        }
    }
    ids
}

fn bad_marker(message: String, location: Location) -> Diagnostic {
    Diagnostic::error(
        "bad-marker",
        format!("this marker names no case: {message}"),
    )
    .at(location)
    .help("copy the id from `cargo adversarial report --all`")
}
