//! Valid values: what fills the rest of a request, and the items of a built list.

use serde_json::{Map, Value, json};

use super::measure::nearest_allowed;
use super::text::{TextForm, obeying_patterns};
use super::time::Moment;
use crate::operation::{
    Collection, IdForm, Number, Operation, Param, ParamKind, Presence, Source, Spelling, Step,
    TextFormat,
};
use adversarial_exchange::Body;

/// About how many bytes of memory one value may take.
pub(super) const BUDGET: usize = 64 << 20;

/// What one JSON node is charged, beside its text.
const NODE_COST: usize = 128;

/// Why an input has no value of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unbuilt {
    /// It is a matter of who calls, what exists or what came before.
    #[error("this input depends on the situation, so the test has to arrange it")]
    Situational,
    /// It would take more than 64 MiB.
    #[error("this input is too large to build: the limit is {} MiB", BUDGET >> 20)]
    TooLarge,
}

/// A valid value for the param: within its bounds, with its required fields and one item a list.
pub fn sample(operation: &Operation, param: &Param) -> Result<Value, Unbuilt> {
    sample_nth(operation, param, 0)
}

/// Like [`sample`], and different for each `nth` as far as the type allows.
pub fn sample_nth(operation: &Operation, param: &Param, nth: usize) -> Result<Value, Unbuilt> {
    Sampler::new(operation).value(param, nth)
}

/// A valid value for a whole part of the request: its required params, each in its place.
pub fn sample_part(operation: &Operation, source: Source, nth: usize) -> Result<Value, Unbuilt> {
    let roots = operation.roots().filter(|param| param.source == source);
    Sampler::new(operation).assemble(&members(roots, &[]), nth)
}

/// Puts `value` at the end of `way` within `root`, making what lies between.
///
/// [`Step::Item`] leads to the first item, and a tagged [`Step::Variant`] sets its tag.
pub fn place(root: &mut Value, way: &[Step], value: Value) {
    *reach(root, way) = value;
}

fn reach<'a>(root: &'a mut Value, way: &[Step]) -> &'a mut Value {
    let mut at = root;
    for step in way {
        at = match step {
            Step::Field(name) => member(at, name),
            Step::Item if at.is_object() => {
                let first = at.as_object().and_then(|map| map.keys().next().cloned());
                member(at, first.as_deref().unwrap_or("key1"))
            }
            Step::Item => position(at, 0),
            Step::Position(index) => position(at, *index),
            Step::Variant {
                tag: Some((key, name)),
                ..
            } => {
                *member(at, key) = json!(name);
                at
            }
            Step::Variant { tag: None, .. } => at,
        };
    }
    at
}

fn member<'a>(value: &'a mut Value, name: &str) -> &'a mut Value {
    if !value.is_object() {
        *value = json!({});
    }
    &mut value[name]
}

fn position(value: &mut Value, index: usize) -> &mut Value {
    if value.get(index).is_none() {
        let mut items = value.as_array_mut().map(std::mem::take).unwrap_or_default();
        items.resize(index + 1, Value::Null);
        *value = items.into();
    }
    &mut value[index]
}

/// Builds valid values until its budget is spent.
pub(super) struct Sampler<'a> {
    operation: &'a Operation,
    budget: usize,
}

impl<'a> Sampler<'a> {
    pub fn new(operation: &'a Operation) -> Self {
        Self {
            operation,
            budget: BUDGET,
        }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Unbuilt> {
        self.budget = self.budget.checked_sub(bytes).ok_or(Unbuilt::TooLarge)?;
        Ok(())
    }

    fn value(&mut self, param: &Param, nth: usize) -> Result<Value, Unbuilt> {
        self.spend(NODE_COST)?;
        let param = self.operation.twin(param).unwrap_or(param);
        self.spend(param.node.children.len())?;
        let serial = nth + 1;
        let value = match &param.kind {
            ParamKind::Collection(Collection::Array(length)) => self.items(param, 0..*length)?,
            ParamKind::Collection(_) => {
                let count = length(nearest_allowed(param, 1));
                self.items(param, nth..nth.saturating_add(count))?
            }
            ParamKind::Number(_) => nth_number(param, nth),
            ParamKind::Identifier(form) => match form.value {
                IdForm::Uuid => format!("00000000-0000-4000-8000-{serial:012x}").into(),
                IdForm::Number(_) => nth_number(param, nth),
                IdForm::Text | IdForm::Opaque => self.text(param, nth)?.into(),
            },
            ParamKind::String(Some(TextFormat::Ip)) => format!("192.0.2.{}", nth % 254 + 1).into(),
            ParamKind::String(Some(TextFormat::Char)) => {
                char::from(b'a' + (nth % 26) as u8).to_string().into()
            }
            ParamKind::String(_) | ParamKind::Url => self.text(param, nth)?.into(),
            ParamKind::Bytes => {
                let text = self.text(param, nth)?;
                let is_listed =
                    param.source == Source::Json && param.reading.spelling == Spelling::Usual;
                if is_listed {
                    self.spend(text.len() * size_of::<Value>())?;
                    text.as_bytes().into()
                } else {
                    bytes_as_text(param, text.as_bytes()).unwrap_or(text).into()
                }
            }
            ParamKind::Boolean => (nth % 2 == 1).into(),
            ParamKind::Time(form) => Moment::nth(nth).written(*form, param.reading.spelling),
            ParamKind::Enum { units } if !units.is_empty() => json!(units[nth % units.len()]),
            ParamKind::Enum { .. } | ParamKind::Object => {
                self.assemble(&members(self.operation.children(param), &param.wire), nth)?
            }
            ParamKind::Any | ParamKind::Unresolved(_) => json!({}),
        };
        Ok(spelled(param, value))
    }

    /// A collection with the items of these ordinals.
    pub fn items(
        &mut self,
        list: &Param,
        ordinals: impl Iterator<Item = usize>,
    ) -> Result<Value, Unbuilt> {
        let item_way = [&list.wire[..], &[Step::Item]].concat();
        let members = members(self.operation.children(list), &item_way);
        let mut items = Vec::new();
        for nth in ordinals {
            self.spend(NODE_COST)?;
            items.push(match members[..] {
                [] => json!(nth + 1),
                _ => self.assemble(&members, nth)?,
            });
        }
        if list.kind != ParamKind::Collection(Collection::Map) {
            return Ok(items.into());
        }
        // Keys of digits can be read as numbers and as strings.
        let keys = (1_usize..).map(|serial| serial.to_string());
        Ok(keys.zip(items).collect::<Map<_, _>>().into())
    }

    fn assemble(&mut self, members: &[Member<'_>], nth: usize) -> Result<Value, Unbuilt> {
        self.spend(members.len())?;
        let mut whole = json!({});
        for &(param, way) in members {
            if param.presence == Presence::Required || param.is_item() {
                place(&mut whole, way, self.value(param, nth)?);
            } else if let [around @ .., Step::Field(_)] = way {
                // A variant whose fields are all optional must still be named.
                let holder = reach(&mut whole, around);
                if holder.is_null() {
                    *holder = json!({});
                }
            }
        }
        Ok(whole)
    }

    fn text(&mut self, param: &Param, nth: usize) -> Result<String, Unbuilt> {
        let form = TextForm::of(param);
        let usual = form.sample(nth + 1);
        let allowed = |wanted: usize| length(nearest_allowed(param, wanted as i128));
        let wanted = allowed(usual.len());
        self.spend(wanted)?;
        let usual = form.resized(&usual, wanted);
        Ok(obeying_patterns(param, usual, nth, |other| {
            allowed(other) == other
        }))
    }
}

/// A number, a boolean or a variant as the param's spelling has it.
pub(super) fn spelled(param: &Param, value: Value) -> Value {
    match (param.reading.spelling, &value) {
        (Spelling::Quoted, Value::Number(_) | Value::Bool(_)) => value.to_string().into(),
        (Spelling::Numbered, Value::String(text)) => text.parse().unwrap_or(value),
        _ => value,
    }
}

/// Bytes as the param's spelling has them, if it makes text of them.
pub(super) fn bytes_as_text(param: &Param, bytes: &[u8]) -> Option<String> {
    match param.reading.spelling {
        Spelling::Base64 => Some(Body::from(bytes.to_vec()).to_base64()),
        Spelling::Hex => Some(bytes.iter().map(|byte| format!("{byte:02x}")).collect()),
        _ => None,
    }
}

/// A param, and the way to it from its holder.
type Member<'a> = (&'a Param, &'a [Step]);

/// Those of these siblings that exist in the first variant of each enum among them.
fn members<'a>(siblings: impl Iterator<Item = &'a Param>, outer: &[Step]) -> Vec<Member<'a>> {
    let mut chosen = Vec::new();
    siblings
        .map(|param| (param, param.wire.strip_prefix(outer).unwrap_or(&param.wire)))
        .filter(|(_, way)| follows_choices(way, &mut chosen))
        .collect()
}

/// Whether `way` keeps to the variants chosen so far. The first way into an enum chooses.
fn follows_choices<'a>(way: &'a [Step], chosen: &mut Vec<&'a [Step]>) -> bool {
    let forks = way
        .iter()
        .enumerate()
        .filter(|(_, step)| matches!(step, Step::Variant { .. }));
    for (at, step) in forks {
        match chosen
            .iter()
            .find(|choice| choice[..choice.len() - 1] == way[..at])
        {
            Some(choice) if choice[at] != *step => return false,
            Some(_) => {}
            None => chosen.push(&way[..=at]),
        }
    }
    true
}

fn nth_number(param: &Param, nth: usize) -> Value {
    let first = nearest_allowed(param, 1).as_f64() as i128;
    number(nearest_allowed(
        param,
        first.max(1).saturating_add(nth as i128),
    ))
}

pub(super) fn number(value: Number) -> Value {
    match value {
        Number::Integer(value) => serde_json::Number::from_i128(value).into(),
        Number::Float(value) => value.into(),
    }
}

pub(super) fn length(measure: Number) -> usize {
    measure.as_f64() as usize
}
