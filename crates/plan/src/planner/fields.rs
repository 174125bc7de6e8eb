//! From an operation's params to the fields of its valid request.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Unplanned;
use super::objects::{self, Kinds};
use crate::{Field, Pick, Valid};
use adversarial_model::input::{Input, is_countable, sample, sample_nth};
use adversarial_model::operation::{
    Action, Collection, Operation, Param, ParamKind, Presence, Route, Source, Spelling,
    Step as Way, TextFormat, holds,
};

/// The most samples that are stored for the items of one list.
const MOST_SAMPLES: usize = 1001;

/// The outermost fields: the route's placeholders from left to right, and then the rest.
pub fn of(operation: &Operation, route: &Route, kinds: &Kinds) -> Result<Vec<Field>, Unplanned> {
    let mut builder = Builder {
        operation,
        route,
        kinds,
        named: FxHashMap::default(),
    };
    let mut fields = Vec::new();
    for (position, placeholder) in route.placeholders().enumerate() {
        fields.push(builder.placeholder(position, placeholder)?);
    }
    let is_sent = |param: &&Param| {
        !matches!(
            param.source,
            Source::Path | Source::Argument | Source::Message | Source::Unknown
        )
    };
    for param in operation.roots().filter(is_sent) {
        fields.push(builder.field(param, None)?);
    }
    if !operation.states.is_empty()
        && let Some(subject) = subject(&fields)
        && let Valid::Object { pick, .. } = &mut fields[subject].valid
    {
        *pick = Pick::InState(operation.states.clone());
    }
    // An update with no fields shows nothing, and may well be refused.
    if !fields
        .iter()
        .any(|field| field.required && field.is_in_body())
        && let Some(first) = fields.iter_mut().find(|field| field.is_plain_content())
    {
        first.required = true;
    }
    fields.extend(undeclared(&fields));
    Ok(fields)
}

/// The member that `extra-field` adds to a body of named members.
fn undeclared(fields: &[Field]) -> Option<Field> {
    let name = Input::EXTRA_FIELD;
    let has_members = |it: &&Field| it.is_in_body() && matches!(it.way[..], [Way::Field(_), ..]);
    let source = fields.iter().find(has_members)?.source;
    fields
        .iter()
        .all(|field| field.param != name)
        .then(|| Field {
            param: name.into(),
            source,
            way: vec![Way::Field(name.into())],
            required: false,
            valid: Valid::OneOf(vec![true.to_string()]),
            same_as: None,
            fields: Vec::new(),
        })
}

/// The position of the field that names what the operation acts on.
pub fn subject(fields: &[Field]) -> Option<usize> {
    let in_path = fields
        .iter()
        .rposition(|it| it.source == Source::Path && it.kind().is_some());
    in_path.or_else(|| {
        fields
            .iter()
            .position(|it| it.required && it.kind().is_some())
    })
}

struct Builder<'a> {
    operation: &'a Operation,
    route: &'a Route,
    kinds: &'a Kinds,
    /// How many fields have named an object of each kind.
    named: FxHashMap<String, usize>,
}

impl<'a> Builder<'a> {
    fn placeholder(&mut self, position: usize, name: &str) -> Result<Field, Unplanned> {
        let fills_it = |param: &&Param| match &param.wire[..] {
            [Way::Field(wire)] => **wire == *name,
            [Way::Position(wire)] => *wire == position,
            wire => wire.is_empty() && position == 0,
        };
        let param = self
            .operation
            .roots()
            .filter(|param| param.source == Source::Path)
            .find(fills_it);
        // One that no param takes is read by an extractor, which looks an object up by it.
        let valid = match param {
            Some(param) if !self.names_object(param, None) => self.sample(param, None)?,
            _ => self.object(objects::in_route(self.route, name), false),
        };
        Ok(Field {
            param: param.map_or(name, |param| &param.name).to_owned(),
            source: Source::Path,
            way: vec![Way::Field(name.into())],
            required: true,
            same_as: None,
            valid,
            fields: Vec::new(),
        })
    }

    fn field(&mut self, param: &Param, parent: Option<&Param>) -> Result<Field, Unplanned> {
        let valid = if self.names_object(param, parent) {
            let kind = self.kinds.of_param(param, self.route);
            let repeats_path = self.route.placeholders().any(|it| it == param.field_name());
            self.object(kind, repeats_path)
        } else {
            self.sample(param, parent)?
        };
        let mut way = parent
            .and_then(|it| param.wire.strip_prefix(&*it.wire))
            .unwrap_or(&param.wire);
        if parent.is_some_and(|parent| matches!(parent.kind, ParamKind::Collection(_))) {
            way = way.strip_prefix(&[Way::Item]).unwrap_or(way);
        }
        let operation = self.operation;
        let fields = operation
            .children(param)
            .map(|inner| self.field(inner, Some(param)));
        Ok(Field {
            param: param.name.clone(),
            source: param.source,
            way: way.to_vec(),
            required: param.presence == Presence::Required
                || param.is_item()
                || holds(&param.idempotency_key),
            valid,
            same_as: operation.twin(param).map(|twin| twin.name.clone()),
            fields: fields.collect::<Result<_, _>>()?,
        })
    }

    fn names_object(&self, param: &Param, parent: Option<&Param>) -> bool {
        let creates = self
            .operation
            .action
            .as_ref()
            .is_some_and(|it| it.value == Action::Create);
        let is_new_id = creates && param.name == "id" && param.source != Source::Path;
        let scoped_list = parent.is_some_and(|list| param.is_item() && holds(&list.tenant_scoped));
        match param.kind {
            ParamKind::Collection(_) | ParamKind::Object => false,
            _ if holds(&param.idempotency_key) || is_new_id => false,
            ParamKind::Identifier(_) => true,
            _ => holds(&param.tenant_scoped) || scoped_list,
        }
    }

    /// Each field gets an object of its own, as `from_account` and `to_account` must.
    fn object(&mut self, kind: String, repeats_path: bool) -> Valid {
        let named = self.named.entry(kind.clone()).or_default();
        let nth = if repeats_path {
            0
        } else {
            std::mem::replace(named, *named + 1)
        };
        Valid::Object {
            kind,
            pick: Pick::Nth(nth),
        }
    }

    fn sample(&self, param: &Param, parent: Option<&Param>) -> Result<Valid, Unplanned> {
        let first = sample(self.operation, param).map_err(|_| Unplanned::TooLarge)?;
        let is_text = match param.kind {
            ParamKind::String(format) => !matches!(format, Some(TextFormat::Ip | TextFormat::Char)),
            ParamKind::Url | ParamKind::Identifier(_) => true,
            ParamKind::Bytes => param.reading.spelling == Spelling::Usual,
            _ => false,
        };
        Ok(match (&param.kind, first) {
            (ParamKind::Collection(Collection::Map), Value::Object(map)) => Valid::Map(map.len()),
            (ParamKind::Collection(_), Value::Array(items)) => Valid::List(items.len()),
            (ParamKind::Object, _) => Valid::Struct,
            (ParamKind::Enum { units }, _) if units.is_empty() => Valid::Struct,
            (_, Value::String(text)) if is_text && is_countable(param, &text) => Valid::Text(text),
            _ => {
                let list = parent.filter(|_| param.is_item());
                let longest = list.and_then(|list| Input::OverMax.measure(list));
                let wanted = longest
                    .map_or(2, |it| it.as_f64() as usize)
                    .clamp(2, MOST_SAMPLES);
                let mut samples = Vec::new();
                for nth in 0..wanted {
                    match sample_nth(self.operation, param, nth).map(|it| it.to_string()) {
                        Ok(next) if !samples.contains(&next) => samples.push(next),
                        _ => break,
                    }
                }
                Valid::OneOf(samples)
            }
        })
    }
}
