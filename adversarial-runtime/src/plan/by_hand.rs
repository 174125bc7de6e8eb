//! Using a fixture in an ordinary test, such as one that `replay --test` prints.

use adversarial_exchange::Request;
use adversarial_plan::{Given, Reply, forge};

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
            self.setup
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
            .fold(request.clone(), |sent, (name, value)| {
                sent.with_header(&name, value)
            });
        let answers = self.answer(vec![sent; copies], BODY_LIMIT).await;
        let answers = answers.unwrap_or_else(|halt| panic!("{halt}"));
        answers
            .into_iter()
            .map(|response| Reply::new(request.clone(), response, None))
            .collect()
    }

    /// The id of an actor's object of this kind, counted from 0.
    ///
    /// # Panics
    ///
    /// If the fixture does not give it outright.
    pub fn id(&self, actor: &str, kind: &str, nth: usize) -> Given {
        let id = self.setup.id(actor, kind, nth);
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
        let value = self.setup.value(actor, name);
        Given(
            value
                .unwrap_or_else(|| panic!("{actor} has no value for `{name}`"))
                .clone(),
        )
    }
}
