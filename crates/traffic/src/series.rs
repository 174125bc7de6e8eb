//! Inputs that take more than one request: repeats, and the use of what was deleted.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::carry::Decoded;
use super::parts::is_withheld;
use super::routes::decode;
use super::{Answer, Call, caller};
use adversarial_core::assessment::Entry;
use adversarial_exchange::holds_placeholder;
use adversarial_model::input::{Input, Sent};
use adversarial_model::operation::{Source, Step, holds};

/// What the earlier requests of a session did.
#[derive(Default)]
pub struct History<'a> {
    /// The last request that could change something, and its operation.
    last_change: Option<(&'a Call, Option<usize>)>,
    /// The last request to each operation under each idempotency key.
    keyed: FxHashMap<(usize, String), &'a Call>,
    /// The paths that were deleted, and not written to since.
    deleted: BTreeSet<&'a str>,
    /// The `zero-vs-absent` cases of which one half was sent, and whether that was the zero.
    halves: FxHashSet<(usize, bool)>,
}

/// An earlier request to the same operation that this one may repeat.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    call: &'a Call,
    pub shares_key: bool,
}

/// Whether a series of requests can show this case.
pub fn is_observable(entry: Entry<'_>) -> bool {
    use Input::*;
    match entry.case.input() {
        Deleted => entry
            .param()
            .is_some_and(|param| param.source == Source::Path),
        input => matches!(
            input,
            DoubleSubmit
                | ConcurrentSubmit
                | ReplaySame
                | ReplayChanged
                | ReplayOtherCaller
                | ZeroVsAbsent
        ),
    }
}

impl<'a> History<'a> {
    pub fn add(&mut self, call: &'a Call, operation: Option<usize>) {
        let request = &call.exchange.request;
        if ["GET", "HEAD", "OPTIONS"].contains(&&*request.method) {
            return;
        }
        self.last_change = Some((call, operation));
        if !Answer::of(call.exchange.response.as_ref()).is_success() {
            return;
        }
        if request.method == "DELETE" {
            self.deleted.insert(request.path());
        } else {
            // It may have made the object again: in its place, below it, or in the list above it.
            let path = request.path();
            let below = self
                .deleted
                .range(path..)
                .take_while(|gone| gone.starts_with(path));
            let above = path.match_indices('/').map(|(end, _)| &path[..end]);
            for revived in Vec::from_iter(below.copied().chain(above)) {
                self.deleted.remove(revived);
            }
        }
    }

    /// Finds what the request may repeat, and notes its key.
    pub fn earlier(
        &mut self,
        call: &'a Call,
        operation: usize,
        reading: &Decoded<'_>,
    ) -> Option<Earlier<'a>> {
        let earlier = match key(reading) {
            Some(key) => Earlier {
                call: self.keyed.insert((operation, key), call)?,
                shares_key: true,
            },
            None => {
                let (last, _) = self
                    .last_change
                    .filter(|(_, last)| *last == Some(operation))?;
                Earlier {
                    call: last,
                    shares_key: false,
                }
            }
        };
        let was_served = !earlier.answer().is_refusal()
            && !earlier.answer().is_beside_the_point()
            && !earlier.answer().denies();
        // Of two at once, either may be the one that is refused.
        (earlier.call.process == call.process
            && (was_served || earlier.overlaps(call) == Some(true)))
        .then_some(earlier)
    }

    /// Whether this request completes the input of the case.
    pub fn completes(
        &mut self,
        entry: Entry<'_>,
        call: &Call,
        reading: &Decoded<'_>,
        earlier: Option<Earlier<'_>>,
    ) -> bool {
        match (entry.case.input(), entry.case.param) {
            (Input::Deleted, Some(index)) => {
                let param = &reading.operation.params[index];
                let mut captures = reading.parts.captures.iter().enumerate();
                let own = captures.find(|(position, capture)| match &param.wire[..] {
                    [Step::Field(name)] => capture.name == &**name,
                    wire => wire == [Step::Position(*position)],
                });
                own.is_some_and(|(_, capture)| {
                    param.source == Source::Path
                        && self.deleted.contains(capture.resource)
                        && !is_withheld(&decode(capture.value))
                })
            }
            (Input::ZeroVsAbsent, Some(index)) => {
                let is_zero = reading.has(index, &Input::Zero);
                let is_half = is_zero || reading.held[index].absent;
                self.halves
                    .extend(is_half.then_some((entry.index, is_zero)));
                is_half && self.halves.contains(&(entry.index, !is_zero))
            }
            (input, _) => earlier.is_some_and(|earlier| earlier.makes(input, call)),
        }
    }
}

impl Earlier<'_> {
    pub fn answer(self) -> Answer {
        Answer::of(self.call.exchange.response.as_ref())
    }

    fn overlaps(self, call: &Call) -> Option<bool> {
        Some(self.call.period?.overlaps(call.period?))
    }

    fn makes(self, input: &Input, call: &Call) -> bool {
        let (first, second) = (&self.call.exchange.request, &call.exchange.request);
        let is_whole = !first.body.truncated && !second.body.truncated;
        let is_equal = || {
            is_whole
                && (&first.method, &first.url, &first.body)
                    == (&second.method, &second.url, &second.body)
        };
        let is_repeat = || is_equal() && caller::is_same(first, second);
        let at_once = self.overlaps(call) == Some(true);
        match input {
            Input::ConcurrentSubmit => at_once && is_repeat(),
            Input::DoubleSubmit | Input::ReplaySame => !at_once && is_repeat(),
            Input::ReplayChanged => {
                self.shares_key
                    && is_whole
                    && first.body != second.body
                    && caller::is_same(first, second)
            }
            Input::ReplayOtherCaller => self.shares_key && caller::is_other(first, second),
            _ => false,
        }
    }
}

/// The request's idempotency key. Our own placeholders are equal where the keys were.
fn key(reading: &Decoded<'_>) -> Option<String> {
    let mut headers = reading.parts.request.headers.iter();
    if let Some((_, key)) = headers.find(|(name, _)| caller::is_idempotency_key(name)) {
        return (holds_placeholder(key) || !is_withheld(key)).then(|| key.to_owned());
    }
    let mut params = reading.operation.params.iter().zip(&reading.held);
    let (_, held) = params.find(|(param, _)| holds(&param.idempotency_key))?;
    held.sent().find_map(|sent| match sent {
        Sent::Value(key) if !key.is_null() => Some(key.to_string()),
        _ => None,
    })
}
