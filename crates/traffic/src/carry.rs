//! Whether one request carried the input of a case.

use super::caller;
use super::locate::{Held, Keys};
use super::parts::Parts;
use adversarial_core::assessment::Entry;
use adversarial_model::input::{Input, SentRequest};
use adversarial_model::operation::{Operation, Param, Source};

/// A request to an operation, read once for all its cases.
pub struct Decoded<'a> {
    pub parts: &'a Parts<'a>,
    pub operation: &'a Operation,
    /// For each param.
    pub held: Vec<Held<'a>>,
    pub has_credentials: bool,
}

impl<'a> Decoded<'a> {
    pub fn new(operation: &'a Operation, parts: &'a Parts<'a>) -> Self {
        let keys = Keys::of(operation);
        let held = operation
            .params
            .iter()
            .map(|param| Held::of(operation, &keys, param, parts))
            .collect();
        Self {
            parts,
            operation,
            held,
            has_credentials: parts.may_have_credentials(),
        }
    }

    /// Nothing where the request cannot show it.
    pub fn carries(&self, entry: Entry<'_>) -> Option<bool> {
        let input = entry.case.input();
        if !input.is_observable(entry.param()) {
            return None;
        }
        let Some(index) = entry.case.param else {
            return self.is(input);
        };
        let carried = self.has(index, input);
        let is_sure = !self.held[index].unsure && is_exact(input, &self.operation.params[index]);
        (carried || is_sure).then_some(carried)
    }

    /// Whether this input was sent as the param with this index.
    pub fn has(&self, index: usize, input: &Input) -> bool {
        self.held[index]
            .sent()
            .any(|sent| input.recognises(&self.operation.params[index], sent))
    }

    fn is(&self, input: &Input) -> Option<bool> {
        let request = self.parts.request;
        let omits = |param: &Param| {
            let mut params = self.operation.params.iter().zip(&self.held);
            params.any(|(own, held)| own.name == param.name && held.absent)
        };
        let is_cross_site = caller::is_cross_site(request);
        let sent = SentRequest {
            has_credentials: self.has_credentials,
            is_cross_site,
            omits: &omits,
        };
        let carried = input.recognises_request(self.operation, sent);
        let authorization = request
            .headers
            .get("authorization")
            .filter(|value| !value.is_empty());
        (carried || *input == Input::Anonymous && authorization.is_some()).then_some(carried)
    }
}

/// Whether an honest test must send a value that is recognised, and that value must arrive.
///
/// There are more ways to write an injection than we know. And clients and servers drop, trim or
/// refuse what is odd in a path or a header before the recorder sees it.
fn is_exact(input: &Input, param: &Param) -> bool {
    use Input::*;
    let arrives = !matches!(param.source, Source::Path | Source::Header | Source::Cookie);
    let is_size = matches!(
        input,
        AtMin | UnderMin | AtMax | OverMax | Empty | Single | Zero | Negative
    );
    arrives && (is_size || matches!(input, Absent | Null | Duplicates | Nul))
}
