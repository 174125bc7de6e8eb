//! From a step and what the fixture gives to the request that is sent.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Halt, encode};
use crate::{Endpoint, Field, Pick, Term, Valid};
use adversarial_exchange::Request;
use adversarial_model::input::place;
use adversarial_model::operation::{Source, Step as Way};

/// What a request needs that the plan cannot know.
pub enum Ask<'a> {
    /// The fixture's value for a param, if it has one.
    Value {
        owner: &'a str,
        operation: &'a str,
        param: &'a str,
    },
    /// The id of an object.
    Object {
        owner: &'a str,
        kind: &'a str,
        pick: Pick,
    },
    /// The `id` in the answer to an earlier step.
    Created { step: &'a str },
}

/// A request to be made, without its credentials.
pub struct Recipe<'a> {
    /// The plan's name for the operation.
    pub operation: &'a str,
    pub endpoint: &'a Endpoint,
    pub set: &'a BTreeMap<String, Term>,
    /// Whose objects and values fill it.
    pub owner: &'a str,
    /// Requests with different serials hold different text.
    pub serial: usize,
}

type Answer = Result<Option<Value>, Halt>;

impl Recipe<'_> {
    /// The request, with `ask` supplying what the plan cannot know.
    pub fn render(&self, ask: &mut dyn FnMut(Ask<'_>) -> Answer) -> Result<Request, Halt> {
        let mut renderer = Renderer { recipe: self, ask };
        let mut parts = Vec::<(Source, Value)>::new();
        for source in self.endpoint.fields.iter().map(|field| field.source) {
            if parts.iter().all(|(done, _)| *done != source) {
                let fields = self
                    .endpoint
                    .fields
                    .iter()
                    .filter(|field| field.source == source);
                parts.push((
                    source,
                    renderer.members(
                        fields,
                        Item {
                            nth: 0,
                            is_last: true,
                        },
                    )?,
                ));
            }
        }
        encode::request(self.endpoint, parts)
    }
}

/// Which item of the enclosing list is being made. Outside a list, it is the only one.
#[derive(Clone, Copy)]
struct Item {
    nth: usize,
    is_last: bool,
}

struct Renderer<'a> {
    recipe: &'a Recipe<'a>,
    ask: &'a mut dyn FnMut(Ask<'_>) -> Answer,
}

impl Renderer<'_> {
    fn is_set(&self, field: &Field, item: Item) -> bool {
        item.is_last
            && field
                .with_inner()
                .any(|it| self.recipe.set.contains_key(&it.param))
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
        let (mut root, mut placed) = (json!({}), Vec::<&Field>::new());
        for (_, field) in fields {
            if placed
                .iter()
                .any(|other| are_rivals(&other.way, &field.way))
            {
                continue;
            }
            placed.push(field);
            let tags = field
                .way
                .iter()
                .rposition(|way| matches!(way, Way::Variant { .. }));
            match (self.value(field, item)?, tags) {
                (Some(value), _) => place(&mut root, &field.way, value),
                // The variant is still the one that is meant.
                (None, Some(last)) => select_variant(&mut root, &field.way[..=last]),
                (None, None) => {}
            }
        }
        Ok(root)
    }

    fn value(&mut self, field: &Field, item: Item) -> Answer {
        if let Some(twin) = field
            .same_as
            .as_ref()
            .and_then(|twin| self.recipe.endpoint.field(twin))
            && twin.same_as.is_none()
            && !self.recipe.set.contains_key(&field.param)
        {
            return self.value(twin, item);
        }
        Ok(Some(
            match self.recipe.set.get(&field.param).filter(|_| item.is_last) {
                None | Some(Term::Valid) => return self.valid(field, item),
                Some(Term::Absent) => return Ok(None),
                Some(Term::Other) => {
                    let valid = self.valid(field, item)?;
                    let others =
                        (1..=2).filter_map(|next| self.sample(field, item.nth + next, next));
                    return Ok(others
                        .into_iter()
                        .find(|other| Some(other) != valid.as_ref())
                        .or(valid));
                }
                Some(Term::Json(json)) => parse(json),
                Some(Term::Padded {
                    before,
                    fill,
                    times,
                    after,
                }) => [&**before, &fill.to_string().repeat(*times), after]
                    .concat()
                    .into(),
                Some(Term::Bytes(bytes)) => bytes.as_slice().into(),
                Some(&Term::Items { count, distinct }) => {
                    self.items(field, item, count, distinct)?
                }
                Some(Term::Object { owner, pick }) => {
                    let kind = field.kind().unwrap_or_default();
                    return (self.ask)(Ask::Object {
                        owner,
                        kind,
                        pick: pick.clone(),
                    });
                }
                Some(Term::Created(step)) => return (self.ask)(Ask::Created { step }),
            },
        ))
    }

    fn valid(&mut self, field: &Field, item: Item) -> Answer {
        let Recipe {
            operation, owner, ..
        } = *self.recipe;
        if let Valid::Object { kind, pick } = &field.valid {
            let pick = if let Pick::Nth(nth) = pick {
                Pick::Nth(nth + item.nth)
            } else {
                pick.clone()
            };
            return (self.ask)(Ask::Object { owner, kind, pick });
        }
        // A given value would hide the objects within it from the reads that watch them.

        let is_altered = field.fields.iter().any(|inner| self.is_set(inner, item));
        if !field.holds_objects()
            && !is_altered
            && let Some(given) = (self.ask)(Ask::Value {
                owner,
                operation,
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
                let is_list_item = field.param.ends_with("[]");
                Ok(self.sample(field, item.nth, if is_list_item { item.nth } else { 0 }))
            }
            _ => self.members(field.fields.iter(), item).map(Some),
        }
    }

    fn sample(&self, field: &Field, nth_text: usize, nth_choice: usize) -> Option<Value> {
        match &field.valid {
            Valid::Text(text) => Some(counted_up(text, self.recipe.serial + nth_text).into()),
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
            let nth = outer.nth + index % distinct.max(1);
            let item = Item {
                nth,
                is_last: outer.is_last && index + 1 == count,
            };
            items.push(match &list.fields[..] {
                // The scan has nothing to say of items such as plain numbers.
                [] => json!(nth + 1),
                fields => self.members(fields.iter(), item)?,
            });
        }
        if !matches!(list.valid, Valid::Map(_)) {
            return Ok(items.into());
        }
        Ok((1_usize..)
            .map(|key| key.to_string())
            .zip(items)
            .collect::<Map<_, _>>()
            .into())
    }
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|_| json.into())
}

/// Whether two ways lead into different variants of one enum.
fn are_rivals(one: &[Way], other: &[Way]) -> bool {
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

/// A sample with its last `1` raised by `by`, at the same length as far as it has room.
fn counted_up(text: &str, by: usize) -> String {
    let Some((mut start, end)) = text.rsplit_once('1') else {
        return text.to_owned();
    };
    let number = (by + 1).to_string();
    for _ in 1..number.len() {
        start = start
            .strip_suffix(|c: char| c.is_ascii_alphanumeric())
            .unwrap_or(start);
    }
    [start, &number, end].concat()
}
