//! From a step and what the service has given to the request that is sent.

use std::collections::BTreeMap;

use adversarial_exchange::{Encoding, Request, as_text, encode, file_name_key};
use adversarial_model::WHOLE_OPERATION;
use adversarial_model::input::place;
use adversarial_model::operation::{Source, Step as Way};
use serde_json::{Map, Value, json};

use super::record::Halt;
use crate::format::{Endpoint, Field, Pick, Term, Valid};
use crate::values::{counted_up, spelled, stamped};

/// The name under which a setup gives the day after the run.
pub const TOMORROW: &str = "(tomorrow)";

/// What a request needs that the plan cannot know.
pub enum Need<'a> {
    /// The value that is given for a param, if one is.
    Value { param: &'a str },
    /// A value of the caller's account.
    Own { name: &'a str },
    /// The id of an object.
    Object {
        owner: &'a str,
        kind: &'a str,
        pick: Pick,
    },
    /// An id of the same form as that one, which names nothing.
    Unused { kind: &'a str, pick: Pick },
    /// The id of what an earlier step created.
    Created { step: &'a str, kind: &'a str },
}

/// A request to be made, without its credentials.
pub struct Recipe<'a> {
    pub endpoint: &'a Endpoint,
    pub set: &'a BTreeMap<String, Term>,
    /// Whose objects fill it.
    pub owner: &'a str,
    /// How far its samples are counted up.
    pub count: usize,
    /// What is spelled in its samples, where trials share a service.
    pub serial: usize,
}

/// A request, and the plain values in it by param.
pub struct Rendered {
    pub request: Request,
    pub values: BTreeMap<String, Value>,
}

type Answer = Result<Option<Value>, Halt>;

impl Recipe<'_> {
    /// The request, with `supply` giving what the plan cannot know.
    pub fn render(&self, supply: &mut dyn FnMut(Need<'_>) -> Answer) -> Result<Rendered, Halt> {
        let endpoint = self.endpoint;
        let mut renderer = Renderer {
            recipe: self,
            supply,
            values: BTreeMap::new(),
        };
        let mut parts = Vec::<(Source, Encoding, Value)>::new();
        // Of two bodies that an operation takes, one is sent: that which the step changes, or else
        // the first that has a structure.
        let in_body = endpoint.fields.iter().filter(|field| field.is_in_body());
        let first = in_body
            .clone()
            .min_by_key(|field| {
                (
                    !renderer.is_set(field, Item::ONLY),
                    field.source == Source::Body,
                )
            })
            .map(|field| field.source)
            .filter(|&source| {
                in_body
                    .clone()
                    .next()
                    .is_some_and(|usual| usual.source != source)
            });
        for source in first
            .into_iter()
            .chain(endpoint.fields.iter().map(|field| field.source))
        {
            if parts.iter().any(|(done, ..)| *done == source) {
                continue;
            }
            let fields = endpoint
                .fields
                .iter()
                .filter(|field| field.source == source);
            let value = match (source, self.set.get(WHOLE_OPERATION)) {
                (Source::Json, Some(Term::Json(body))) => parse(body),
                _ => renderer.members(fields, Item::ONLY)?,
            };
            let own = endpoint.encodings.get(&source).cloned();
            if let Some(encoding) = own.or_else(|| source.usual_encoding()) {
                parts.push((
                    source,
                    encoding,
                    if source == Source::Body {
                        content(value)
                    } else {
                        value
                    },
                ));
            }
        }
        let parts = parts.iter().map(|(_, encoding, value)| (encoding, value));
        match encode(endpoint.method.name(), &endpoint.route, parts) {
            Ok(request) => Ok(Rendered {
                request,
                values: renderer.values,
            }),
            Err(error) => Err(Halt::Stop(format!("the request cannot be sent: {error}"))),
        }
    }
}

/// A raw body is the value of its one param.
fn content(part: Value) -> Value {
    match part {
        Value::Object(members) => members
            .into_iter()
            .next()
            .map_or("".into(), |(_, value)| content(value)),
        content => content,
    }
}

/// Which item of the enclosing list is being made.
#[derive(Clone, Copy)]
struct Item {
    nth: usize,
    is_last: bool,
}

impl Item {
    /// Outside a list.
    const ONLY: Self = Self {
        nth: 0,
        is_last: true,
    };
}

struct Renderer<'a> {
    recipe: &'a Recipe<'a>,
    supply: &'a mut dyn FnMut(Need<'_>) -> Answer,
    values: BTreeMap<String, Value>,
}

impl Renderer<'_> {
    fn is_set(&self, field: &Field, item: Item) -> bool {
        let set = self.recipe.set;
        item.is_last
            && !set.is_empty()
            && field
                .with_inner()
                .any(|inner| set.contains_key(&inner.param))
    }

    /// The fields that are required or set, of one variant of each enum.
    fn members<'f>(
        &mut self,
        fields: impl Iterator<Item = &'f Field>,
        item: Item,
    ) -> Result<Value, Halt> {
        let mut fields = Vec::from_iter(fields.map(|field| (!self.is_set(field, item), field)));
        fields.retain(|&(is_unset, field)| field.required || !is_unset);
        fields.sort_by_key(|&(is_unset, _)| is_unset);
        let (mut root, mut in_variants) = (json!({}), Vec::<&Field>::new());
        let mut file_names = Vec::new();
        for (_, field) in fields {
            let fork = field
                .way
                .iter()
                .rposition(|way| matches!(way, Way::Variant { .. }));
            if fork.is_some() {
                if in_variants
                    .iter()
                    .any(|other| are_rivals(&other.way, &field.way))
                {
                    continue;
                }
                in_variants.push(field);
            }
            match (self.value(field, item)?, fork) {
                (Some(value), _) => {
                    if field.fields.is_empty() && item.is_last {
                        self.values.insert(field.param.clone(), value.clone());
                    }
                    place(&mut root, &field.way, value);
                    if field.source == Source::Multipart {
                        file_names.extend(
                            (self.supply)(Need::Value {
                                param: &file_name_key(&field.param),
                            })?
                            .map(|name| (file_name_key(field.name()), name)),
                        );
                    }
                }
                // The variant is still the one that is meant.
                (None, Some(last)) => select_variant(&mut root, &field.way[..=last]),
                (None, None) => {}
            }
        }
        // A file that the user gives brings its name, unless the step is about that name.
        for (key, name) in file_names {
            let is_set = |param: &String| {
                self.recipe
                    .endpoint
                    .field(param)
                    .is_some_and(|field| field.name() == key)
            };
            if !self.recipe.set.keys().any(is_set) {
                place(&mut root, &[Way::Field(key.into())], name);
            }
        }
        Ok(root)
    }

    fn value(&mut self, field: &Field, item: Item) -> Answer {
        let twin = field
            .same_as
            .as_ref()
            .filter(|_| !self.recipe.set.contains_key(&field.param));
        if let Some(twin) = twin
            .and_then(|twin| self.recipe.endpoint.field(twin))
            .filter(|twin| twin.same_as.is_none())
        {
            return self.value(twin, item);
        }
        let kind = field.kind().unwrap_or_default();
        Ok(Some(
            match self.recipe.set.get(&field.param).filter(|_| item.is_last) {
                None | Some(Term::Valid) => return self.valid(field, item),
                Some(Term::Absent) => return Ok(None),
                Some(Term::Other) => {
                    let valid = self.valid(field, item)?;
                    let mut others =
                        (1..=2).filter_map(|next| self.sample(field, item.nth + next, next));
                    return Ok(others.find(|other| Some(other) != valid.as_ref()).or(valid));
                }
                Some(Term::Json(json)) => match parse(json) {
                    Value::String(text) => self.unique(text).into(),
                    value => value,
                },
                Some(term @ (Term::Padded { .. } | Term::Counted { .. })) => {
                    return Ok(term.long_text().map(|text| self.unique(text).into()));
                }
                Some(Term::Bytes(bytes)) => bytes.as_slice().into(),
                Some(&Term::Items { count, distinct }) => {
                    self.items(field, item, count, distinct)?
                }
                Some(Term::Object { owner, pick }) => {
                    return (self.supply)(Need::Object {
                        owner,
                        kind,
                        pick: pick.clone(),
                    });
                }
                Some(Term::Created(step)) => return (self.supply)(Need::Created { step, kind }),
                Some(Term::Unused) => {
                    let pick = field
                        .object()
                        .map_or(Pick::Nth(0), |(_, pick)| pick.clone());
                    return (self.supply)(Need::Unused { kind, pick });
                }
            },
        ))
    }

    /// A text that is only there for its length starts with `a`s, which may as well be a serial.
    fn unique(&self, text: String) -> String {
        let is_filler = text.starts_with("aa") || text == "a";
        if is_filler {
            spelled(&text, self.recipe.serial)
        } else {
            text
        }
    }

    fn valid(&mut self, field: &Field, item: Item) -> Answer {
        let owner = self.recipe.owner;
        match &field.valid {
            Valid::Object { kind, pick } => {
                let pick = if let Pick::Nth(nth) = pick {
                    Pick::Nth(nth + item.nth)
                } else {
                    pick.clone()
                };
                return (self.supply)(Need::Object { owner, kind, pick });
            }
            Valid::Tomorrow(time) => {
                let day = (self.supply)(Need::Value { param: TOMORROW })?;
                return Ok(day.map(|day| format!("{}{time}", as_text(&day)).into()));
            }
            Valid::Own(name) => return (self.supply)(Need::Own { name }),
            _ => {}
        }
        let is_altered = field.fields.iter().any(|inner| self.is_set(inner, item));
        // A given value would hide the objects within it from the reads that watch them.
        if !field.holds_objects()
            && !is_altered
            && let Some(given) = (self.supply)(Need::Value {
                param: &field.param,
            })?
        {
            return Ok(Some(given));
        }
        match field.valid {
            Valid::List(count) | Valid::Map(count) => {
                let count = count.max(is_altered.into());
                self.items(field, item, count, count).map(Some)
            }
            Valid::Text(_) | Valid::OneOf(_) if !is_altered => {
                let is_list_item = field.way.is_empty();
                Ok(self.sample(field, item.nth, if is_list_item { item.nth } else { 0 }))
            }
            _ => self.members(field.fields.iter(), item).map(Some),
        }
    }

    fn sample(&self, field: &Field, nth_text: usize, nth_choice: usize) -> Option<Value> {
        let Recipe { count, serial, .. } = *self.recipe;
        match &field.valid {
            Valid::Text(text) => Some(stamped(&counted_up(text, count + nth_text), serial).into()),
            Valid::OneOf(samples) => Some(parse(&samples[nth_choice.checked_rem(samples.len())?])),
            _ => None,
        }
    }

    fn items(
        &mut self,
        list: &Field,
        outer: Item,
        count: usize,
        distinct: usize,
    ) -> Result<Value, Halt> {
        let mut items = Vec::with_capacity(count);
        for index in 0..count {
            let is_last = outer.is_last && index + 1 == count;
            if distinct > 0 && index >= distinct && !is_last {
                items.push(Value::clone(&items[index % distinct]));
                continue;
            }
            let nth = outer.nth + index % distinct.max(1);
            items.push(match &list.fields[..] {
                // The scan has nothing to say of items such as plain numbers.
                [] => json!(nth + 1),
                fields => self.members(fields.iter(), Item { nth, is_last })?,
            });
        }
        if !matches!(list.valid, Valid::Map(_)) {
            return Ok(items.into());
        }
        let keys = (1_usize..).map(|key| key.to_string());
        Ok(keys.zip(items).collect::<Map<_, _>>().into())
    }
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|_| json.into())
}

/// Whether two ways lead into different variants of one enum.
pub fn are_rivals(one: &[Way], other: &[Way]) -> bool {
    let fork = one.iter().zip(other).find(|(one, other)| one != other);
    matches!(fork, Some((Way::Variant { .. }, Way::Variant { .. })))
}

fn select_variant(root: &mut Value, way: &[Way]) {
    if let [
        outer @ ..,
        Way::Variant {
            tag: Some((key, name)),
            ..
        },
    ] = way
    {
        place(
            root,
            &[outer, &[Way::Field(key.clone())]].concat(),
            json!(name),
        );
    }
}
