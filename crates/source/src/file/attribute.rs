//! Other crates' attributes. Each has a grammar of its own, so they are split and never refused.

use super::lexer::{Kind, Lexer};

/// How deeply `cfg_attr` is opened.
const DEPTH_LIMIT: usize = 16;

/// `path`, `path = value` or `path(list)`: an attribute, or one of its arguments.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meta<'a> {
    /// All of it. An argument that is no path, such as a string, has only this.
    pub text: &'a str,
    /// The first segment of its path.
    pub root: &'a str,
    /// The last segment of its path.
    pub name: &'a str,
    pub value: &'a str,
    pub list: &'a str,
}

/// An attribute, and the conditions of the `cfg_attr`s around it.
#[derive(Clone, Debug)]
pub struct Attribute<'a> {
    pub meta: Meta<'a>,
    pub conditions: Vec<&'a str>,
}

/// Reads what stands between `#[` and `]`.
pub fn read(text: &str) -> impl Iterator<Item = Attribute<'_>> {
    let attribute = Attribute {
        meta: Meta::read(text),
        conditions: Vec::new(),
    };
    let mut opened = Vec::new();
    let plain = open(attribute, &mut opened);
    plain.into_iter().chain(opened)
}

/// Gives back an attribute that is no `cfg_attr`, so that the common case allocates nothing.
fn open<'a>(attribute: Attribute<'a>, opened: &mut Vec<Attribute<'a>>) -> Option<Attribute<'a>> {
    if attribute.meta.name != "cfg_attr" || attribute.conditions.len() == DEPTH_LIMIT {
        return Some(attribute);
    }
    let mut arguments = attribute.meta.arguments();
    let conditions = [&attribute.conditions[..], &[arguments.next()?.text]].concat();
    for meta in arguments {
        let inner = open(
            Attribute {
                meta,
                conditions: conditions.clone(),
            },
            opened,
        );
        opened.extend(inner);
    }
    None
}

impl<'a> Meta<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut meta = Self {
            text,
            ..Self::default()
        };
        let mut lexer = Lexer::new(text);
        while let Some(token) = lexer.next() {
            match (token.kind, token.text) {
                (Kind::Word, word) => {
                    meta.name = word;
                    meta.root = if meta.root.is_empty() {
                        word
                    } else {
                        meta.root
                    };
                    continue;
                }
                (_, ":") => continue,
                (_, "=") => meta.value = text[token.end()..].trim(),
                (Kind::Open, _) => meta.list = lexer.skip_group().map_or("", |list| list.of(text)),
                _ => {}
            }
            break;
        }
        meta
    }

    /// What its list holds.
    pub fn arguments(&self) -> impl Iterator<Item = Meta<'a>> + use<'a> {
        split(self.list).map(Meta::read)
    }

    /// The argument with this name.
    pub fn get(&self, name: &str) -> Option<Meta<'a>> {
        self.arguments().find(|argument| argument.name == name)
    }

    /// The string after `=`, or the string that it is.
    pub fn string(&self) -> Option<String> {
        string(if self.name.is_empty() {
            self.text
        } else {
            self.value
        })
    }
}

/// The pieces between commas that stand outside any brackets.
pub fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut lexer = Lexer::new(list);
    std::iter::from_fn(move || {
        let mut extent = None;
        while let Some(token) = lexer.next().filter(|token| token.text != ",") {
            if token.kind == Kind::Open {
                lexer.skip_group().ok()?;
            }
            extent = Some(extent.map_or(token.start, |it: std::ops::Range<_>| it.start)..lexer.at);
        }
        Some(&list[extent?])
    })
}

/// The value of a string literal.
pub fn string(literal: &str) -> Option<String> {
    let plain = literal
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    match plain {
        Some(plain) if !plain.contains(['\\', '"', '\r']) => Some(plain.to_owned()),
        _ if literal.ends_with(['"', '#']) => {
            Some(super::parse::<syn::LitStr>(literal).ok()?.value())
        }
        _ => None,
    }
}
