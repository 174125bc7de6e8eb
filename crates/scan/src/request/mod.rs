//! What a handler takes by hand from a request or a part of one, in its body and in its helpers.

pub mod multipart;
mod parts;
pub mod refusal;
#[cfg(test)]
mod tests;
mod uses;

use self::uses::Uses;
use crate::caller::Caller;
use adversarial_model::operation::Source;
use adversarial_source::flow::{self, Value};
use adversarial_source::program::{Code, Def, Type};

/// How much of the request an extractor gives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    Request,
    Headers,
    Cookies,
    /// The query, as a string or as a map.
    Query,
    /// The body, as text or bytes.
    Body,
}

#[derive(Clone, Default)]
pub struct Usage<'a> {
    /// Whether it reads something of which `inputs` tell nothing.
    pub hand_parsed: bool,
    pub inputs: Vec<Taken<'a>>,
    pub callers: Vec<Caller>,
}

/// An input that a body asks for.
#[derive(Clone)]
pub struct Taken<'a> {
    pub source: Source,
    /// None where the whole part is parsed at once. That of a header is in lower case.
    pub key: Option<String>,
    pub ty: Type<'a>,
}

impl<'a> Usage<'a> {
    /// What the function does with the argument at this position.
    pub fn of(code: &Code<'a>, def: Def<'a>, position: usize, extent: Extent) -> Self {
        let mut uses = Uses::new(code);
        let arguments = only(position, extent.into());
        flow::follow(code, code.implementation(def), arguments, &mut uses);
        uses.finish()
    }
}

/// Arguments of which only the one at this position is followed.
fn only<'a, H: Clone>(position: usize, held: H) -> Vec<Value<'a, H>> {
    let mut arguments = vec![Value::Unknown; position];
    arguments.push(Value::Held(held));
    arguments
}
