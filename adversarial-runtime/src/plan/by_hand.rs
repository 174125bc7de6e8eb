//! Using a fixture in an ordinary test, such as one that `replay --test` prints.

use std::fmt;
use std::ops::Deref;

use adversarial_exchange::{Exchange, Request, Response};
use adversarial_plan::{forge, in_url};
use serde_json::Value;

use super::Fixture;

const BODY_LIMIT: usize = 64 << 20;

impl Fixture {
    /// Sends a request as this actor, as `anonymous`, or as `impostor of alice`.
    ///
    /// # Panics
    ///
    /// If there is no such actor, or the service gives no answer.
    pub async fn send(&self, actor: &str, request: Request) -> Reply {
        self.send_at_once(actor, request, 1).await.remove(0)
    }

    /// Sends copies of a request at once. It panics as [`Fixture::send`] does.
    pub async fn send_at_once(&self, actor: &str, request: Request, copies: usize) -> Vec<Reply> {
        let of = |name| {
            self.cast
                .actor(name)
                .unwrap_or_else(|| panic!("no actor is `{name}`"))
                .credentials()
        };
        let credentials = match actor.strip_prefix("impostor of ") {
            Some(victim) => forge(of(victim)),
            None if actor == "anonymous" => Vec::new(),
            None => of(actor).to_vec(),
        };
        let sent = credentials
            .into_iter()
            .fold(request.clone(), |it, (name, value)| {
                it.with_header(&name, value)
            });
        let answers = self.answer(vec![sent; copies], BODY_LIMIT).await;
        let answers = answers.unwrap_or_else(|halt| panic!("{halt}"));
        answers
            .into_iter()
            .map(|response| Reply {
                request: request.clone(),
                response,
            })
            .collect()
    }

    /// The id of an actor's object of this kind, counted from 0.
    ///
    /// # Panics
    ///
    /// If the fixture does not give it outright.
    pub fn id(&self, actor: &str, kind: &str, nth: usize) -> Given {
        let id = self.cast.id(actor, kind, nth);
        Given(
            id.unwrap_or_else(|| panic!("{actor} has no `{kind}` at {nth}"))
                .clone(),
        )
    }

    /// The value that the fixture gives an actor under this name.
    ///
    /// # Panics
    ///
    /// If it gives none.
    pub fn given(&self, actor: &str, name: &str) -> Given {
        let value = self.cast.value(actor, name);
        Given(
            value
                .unwrap_or_else(|| panic!("{actor} has no value for `{name}`"))
                .clone(),
        )
    }
}

/// The response to a request that was sent by hand.
pub struct Reply {
    request: Request,
    response: Response,
}

impl Reply {
    /// The value at a JSON pointer into the body.
    ///
    /// # Panics
    ///
    /// If there is none.
    pub fn at(&self, pointer: &str) -> Given {
        let value = self
            .body
            .json()
            .and_then(|body| body.pointer(pointer).cloned());
        Given(value.unwrap_or_else(|| panic!("there is no `{pointer}` in {self:?}")))
    }

    /// The request, without its credentials, and this response.
    pub fn exchange(&self) -> Exchange {
        Exchange {
            request: self.request.clone(),
            response: Some(self.response.clone()),
        }
    }
}

impl Deref for Reply {
    type Target = Response;

    fn deref(&self) -> &Response {
        &self.response
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Request { method, url, .. } = &self.request;
        write!(
            f,
            "{method} {url}: {} {:.400}",
            self.status,
            String::from_utf8_lossy(&self.body.bytes)
        )
    }
}

/// An id or another value. `{}` writes it for a URL or a form, and `{:#}` as JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Given(Value);

impl Given {
    /// The value itself.
    pub fn json(&self) -> Value {
        self.0.clone()
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if f.alternate() {
            self.0.to_string()
        } else {
            in_url(&self.0)
        })
    }
}
