//! Route attributes, under whatever name they are imported.

use crate::web::path::METHODS;
use adversarial_source::file::attribute::Meta;
use adversarial_source::program::{Code, Constant, Def, Namespace, Resolved};

/// The names of route attributes, beside those of the methods.
const NAMES: [&str; 4] = ["route", "path", "endpoint", "channel"];

/// The function's route attributes under their own names, each with its package where that shows.
pub fn route_attributes<'a>(
    code: &Code<'a>,
    def: Def<'a>,
) -> impl Iterator<Item = (Meta<'a>, Option<String>)> {
    let known = |name: &str| {
        METHODS
            .into_iter()
            .chain(NAMES)
            .find(|known| *known == name)
    };
    def.attributes().filter_map(move |attribute| {
        let meta = attribute.meta;
        if meta.list.is_empty()
            || known(meta.name).is_none() && !meta.list.contains("\"/") && meta.list != "\"\""
        {
            return None;
        }
        let written = meta
            .text
            .split(['(', '{', '['])
            .next()?
            .split("::")
            .map(str::trim);
        let outside = match code.resolve(def.module, &Vec::from_iter(written), Namespace::Value) {
            Some(Resolved::Outside(path)) => path,
            _ => [].into(),
        };
        let name = outside
            .last()
            .and_then(|name| known(name))
            .or_else(|| known(meta.name))?;
        Some((Meta { name, ..meta }, outside.first().cloned()))
    })
}

/// The path in `#[get("/path")]`, or in `#[get(PATH)]`.
pub fn text_of<'a>(code: &Code<'a>, def: Def<'a>, meta: Meta) -> Option<String> {
    let written = if meta.value.is_empty() {
        meta.text
    } else {
        meta.value
    };
    meta.string()
        .or_else(|| match code.constant(written, def)? {
            Constant::Text(text) => Some(text),
            Constant::Number(_) => None,
        })
}
