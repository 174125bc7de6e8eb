//! Follows a param's way through a request to what was sent for it.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::parts::{Parts, is_withheld};
use super::routes::decode;
use adversarial_exchange::is_file_name_key;
use adversarial_model::input::Sent;
use adversarial_model::operation::{Operation, Param, ParamKind, Source, Step};

/// What a request held for a param. Within a list there is one value for each item.
#[derive(Default)]
pub struct Held<'a> {
    values: Vec<Cow<'a, Value>>,
    bytes: Option<&'a [u8]>,
    /// What would hold it was there, and it was not.
    pub absent: bool,
    /// Something may have been sent for it that cannot be read.
    pub unsure: bool,
}

/// Every key that an operation is known to read, at any depth.
pub struct Keys<'o>(FxHashSet<(Source, &'o str)>);

impl<'o> Keys<'o> {
    pub fn of(operation: &'o Operation) -> Self {
        let mut keys = FxHashSet::default();
        for param in &operation.params {
            let on_the_way = param.wire.iter().filter_map(|step| match step {
                Step::Field(key)
                | Step::Variant {
                    tag: Some((key, _)),
                    ..
                } => Some(key),
                _ => None,
            });
            keys.extend(
                on_the_way
                    .chain(&param.reading.aliases)
                    .map(|key| (param.source, &**key)),
            );
        }
        Self(keys)
    }
}

impl<'a> Held<'a> {
    pub fn of(operation: &Operation, keys: &Keys, param: &Param, parts: &'a Parts<'a>) -> Self {
        let mut search = Search {
            operation,
            keys,
            param,
            held: Self::default(),
        };
        match (param.source, &param.wire[..], parts.get(param.source)) {
            (Source::Body, [], _) if parts.bytes().is_some() => search.held.bytes = parts.bytes(),
            (Source::Path, [Step::Position(position)], _) => match parts.captures.get(*position) {
                Some(capture) => search.take(Cow::Owned(decode(capture.value).into())),
                None => search.held.unsure = true,
            },
            (.., Some(root)) => search.follow(root, 0),
            (.., None) => search.held.unsure = true,
        }
        search.held
    }

    pub fn sent(&self) -> impl Iterator<Item = Sent<'_>> {
        let values = self.values.iter().map(|value| Sent::Value(value));
        values
            .chain(self.bytes.map(Sent::Bytes))
            .chain(self.absent.then_some(Sent::Absent))
    }
}

struct Search<'o, 'a> {
    operation: &'o Operation,
    keys: &'o Keys<'o>,
    param: &'o Param,
    held: Held<'a>,
}

impl<'a> Search<'_, 'a> {
    /// Goes on from `value`, which lies at the end of this many steps.
    fn follow(&mut self, value: &'a Value, steps: usize) {
        let Some(step) = self.param.wire.get(steps) else {
            return self.take(Cow::Borrowed(value));
        };
        let next = steps + 1;
        match (step, value) {
            (Step::Field(name), Value::Object(members)) => match self.member(members, name, next) {
                Some(member) => self.follow(member, next),
                None if self.may_lie_elsewhere(members, steps) => self.held.unsure = true,
                None => self.held.absent |= next == self.param.wire.len(),
            },
            (Step::Item, Value::Array(items)) => {
                for item in items {
                    self.follow(item, next);
                }
            }
            (Step::Item, Value::Object(map)) => {
                for item in map.values() {
                    self.follow(item, next);
                }
            }
            (Step::Position(at), Value::Array(items)) if *at < items.len() => {
                self.follow(&items[*at], next);
            }
            (
                Step::Variant {
                    tag: Some((key, name)),
                    ..
                },
                _,
            ) if value[&**key] != **name => {}
            (Step::Variant { .. }, _) if !self.param.shadowed => self.follow(value, next),
            (_, Value::Null) => {}
            _ => self.held.unsure = true,
        }
    }

    /// The member that is read under this key, which ends the way after so many steps.
    fn member(
        &self,
        members: &'a Map<String, Value>,
        key: &str,
        steps: usize,
    ) -> Option<&'a Value> {
        let mut lineage =
            std::iter::successors(Some(self.param), |param| self.operation.holder(param));
        let reading = lineage
            .find(|param| param.wire.len() == steps)
            .map(|param| &param.reading);
        let aliases = reading.iter().flat_map(|reading| &reading.aliases);
        let mut keys = std::iter::once(key).chain(aliases.map(|alias| &**alias));
        if self.param.source == Source::Header
            || reading.is_some_and(|reading| reading.ignores_case)
        {
            keys.find_map(|key| {
                Some(
                    members
                        .iter()
                        .find(|(sent, _)| sent.eq_ignore_ascii_case(key))?
                        .1,
                )
            })
        } else {
            keys.find_map(|key| members.get(key))
        }
    }

    fn take(&mut self, value: Cow<'a, Value>) {
        let is_text = !matches!(self.param.source, Source::Json | Source::Argument);
        let is_list = matches!(self.param.kind, ParamKind::Collection(_));
        match &*value {
            Value::String(text) if is_withheld(text) => self.held.unsure = true,
            // How a list is written in text differs between parsers, unless it has one item.
            Value::String(text) if is_text && is_list => {
                if text.is_empty() || text.contains([',', ' ', '|', '[']) {
                    self.held.unsure = true;
                } else {
                    self.held
                        .values
                        .push(Cow::Owned(vec![value.into_owned()].into()));
                }
            }
            _ => self.held.values.push(value),
        }
    }

    /// Whether a missing member proves nothing: the scan does not know what an unknown key stands for, which
    /// untagged variant was meant, or where an argument of a plain function comes from.
    fn may_lie_elsewhere(&self, members: &Map<String, Value>, steps: usize) -> bool {
        let Param { source, wire, .. } = self.param;
        let known =
            |name: &String| is_file_name_key(name) || self.keys.0.contains(&(*source, name));
        match source {
            Source::Header | Source::Cookie => false,
            Source::Path | Source::Argument | Source::Unknown => true,
            _ => {
                matches!(wire[..steps].last(), Some(Step::Variant { tag: None, .. }))
                    || !members.keys().all(known)
            }
        }
    }
}
