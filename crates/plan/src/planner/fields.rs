//! From an operation's params to the fields of its valid request.

use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::values::{CONFIRMATIONS, holds_password};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::unplanned::Unplanned;
use crate::format::{Field, Pick, Valid};
use crate::kinds::{self, Kinds};
use crate::values::{SERIALS, stamped};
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
    link_confirmations(&mut fields);
    fields.extend(undeclared(&fields));
    Ok(fields)
}

/// `new_password_check` repeats `new_password`. Were it not so, every odd password would be
/// refused for the mismatch, and seem to be checked.
fn link_confirmations(fields: &mut [Field]) {
    let words = |field: &Field| Vec::from_iter(Words::of(field.name()).iter().map(str::to_owned));
    let names = Vec::from_iter(
        fields
            .iter()
            .map(|field| (words(field), field.param.clone())),
    );
    for (field, (own, _)) in fields.iter_mut().zip(&names) {
        link_confirmations(&mut field.fields);
        let rest = Vec::from_iter(
            own.iter()
                .map(String::as_str)
                .filter(|word| !CONFIRMATIONS.contains(word)),
        );
        if rest.len() < own.len() && field.same_as.is_none() {
            let is_named = |name: &[&str]| names.iter().find(|(other, _)| other == name);
            let new = || is_named(&["new", "password"]).filter(|_| holds_password(&rest));
            field.same_as = new()
                .or_else(|| is_named(&rest))
                .map(|(_, param)| param.clone());
        }
    }
}

/// The member that `extra-field` adds to a body of named members.
fn undeclared(fields: &[Field]) -> Option<Field> {
    let name = Input::EXTRA_FIELD;
    let has_members =
        |field: &&Field| field.is_in_body() && matches!(field.way[..], [Way::Field(_), ..]);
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
fn subject(fields: &[Field]) -> Option<usize> {
    let in_path = fields
        .iter()
        .rposition(|field| field.source == Source::Path && field.kind().is_some());
    in_path.or_else(|| {
        fields
            .iter()
            .position(|field| field.required && field.kind().is_some())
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
            Some(param) if !self.names_object(param, None) => sample_of(self.operation, param)?,
            _ => self.object(kinds::in_route(self.route, name), false),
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
            let repeats_path = self
                .route
                .placeholders()
                .any(|name| name == param.field_name());
            self.object(kind, repeats_path)
        } else {
            sample_of(self.operation, param)?
        };
        let mut way = parent
            .and_then(|parent| param.wire.strip_prefix(&*parent.wire))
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
            .is_some_and(|action| action.value == Action::Create);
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
}

/// Whether a sample still fits the param's patterns once it is counted up and holds a serial.
fn can_vary(param: &Param, sample: &str) -> bool {
    let serials = [0, 1, SERIALS - 1];
    (serials.iter()).all(|&serial| is_countable(param, &stamped(sample, serial)))
}

/// The valid value of a param that names no object.
pub fn sample_of(operation: &Operation, param: &Param) -> Result<Valid, Unplanned> {
    let first = sample(operation, param).map_err(|_| Unplanned::TooLarge)?;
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
        (_, Value::String(text)) if is_text && can_vary(param, &text) => Valid::Text(text),
        _ => {
            let list = operation.holder(param).filter(|_| param.is_item());
            let longest = list.and_then(|list| Input::OverMax.measure(list));
            let wanted = longest
                .map_or(2, |count| count.as_f64() as usize)
                .clamp(2, MOST_SAMPLES);
            let mut samples = Vec::new();
            for nth in 0..wanted {
                match sample_nth(operation, param, nth).map(|next| next.to_string()) {
                    Ok(next) if !samples.contains(&next) => samples.push(next),
                    _ => break,
                }
            }
            Valid::OneOf(samples)
        }
    })
}
