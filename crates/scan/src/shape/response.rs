//! The JSON that a handler answers with, where its return type says so.
//!
//! A type is read as if it were an input. What could be written otherwise than it is read, and
//! every demand on a value, is left out: a client must never refuse a true answer.

use super::{Shapes, Slot};
use adversarial_model::operation::{Param, ParamKind, Presence, Response, Source, TextFormat};
use adversarial_source::file::syntax::Attributes;
use adversarial_source::program::{Code, Def, Type};

impl<'a> Shapes<'_, 'a> {
    pub fn response(mut self, function: Def<'a>) -> Option<Response> {
        let written = &function.output()?;
        let returned = self.code.type_in_function(written, function);
        let (status, ty) = json_in(self.code, &returned, 0)?;
        self.is_response = true;
        self.add(&ty, Slot::whole("response", Source::Json));
        if self.is_past_limit() {
            return None;
        }
        let params = self.params.into_iter().map(lenient).collect();
        Some(Response { status, params })
    }
}

/// The status, where the type fixes it, and what is written as JSON.
fn json_in<'a>(code: &Code<'a>, ty: &Type<'a>, depth: usize) -> Option<(Option<u16>, Type<'a>)> {
    const DEPTH_LIMIT: usize = 4;
    let ty = Some(code.unalias(ty)).filter(|_| depth < DEPTH_LIMIT)?;
    let first = ty.arguments().first();
    let status = match (&ty, ty.outside().map(|(_, name)| name)) {
        // `(StatusCode, Json<T>)`
        (Type::Tuple(parts), _) => return json_in(code, parts.last()?, depth + 1),
        (_, Some("Result" | "Option")) => return json_in(code, first?, depth + 1),
        // An alias that a macro hides.
        (Type::Unknown(name, _), _) if name.ends_with("Result") => {
            return json_in(code, first?, depth + 1);
        }
        (_, Some("Json")) => None,
        (_, Some("HttpResponseOk")) => Some(200),
        (_, Some("HttpResponseCreated" | "CreatedJson")) => Some(201),
        (_, Some("HttpResponseAccepted" | "AcceptedJson")) => Some(202),
        _ => return None,
    };
    Some((status, first?.clone()))
}

fn lenient(param: Param) -> Param {
    let kind = match param.kind {
        ParamKind::String(Some(TextFormat::Email | TextFormat::Ip)) | ParamKind::Url => {
            ParamKind::String(None)
        }
        kind => kind,
    };
    let mut lenient = Param {
        kind,
        min: None,
        max: None,
        ..param
    };
    lenient.reading.patterns = Default::default();
    lenient.reading.doubts = Default::default();
    if lenient.presence == Presence::Required && !lenient.node.is_item {
        lenient.presence = Presence::Defaulted;
    }
    lenient
}

/// Whether the attributes of a type say that it is written by a derive, and as it is read.
pub(super) fn is_derived(attributes: &Attributes) -> bool {
    attributes.derives(&["Serialize", "Object", "Enum"]) && is_symmetric(attributes)
}

/// Whether nothing in these attributes holds for one direction only.
pub(super) fn is_symmetric(attributes: &Attributes) -> bool {
    let is_one_way = attributes.arguments(&["serde"]).any(|option| {
        option.name.ends_with("with")
            || matches!(
                option.name,
                "into" | "from" | "try_from" | "getter" | "remote"
            )
            || option.name.starts_with("rename") && !option.list.is_empty()
    });
    !is_one_way && attributes.arguments(&["serde_as"]).next().is_none()
}

pub(super) fn is_never_written(attributes: &Attributes) -> bool {
    let mut options = attributes.arguments(&["serde", "oai"]);
    options.any(|option| matches!(option.name, "skip_serializing" | "write_only"))
}
