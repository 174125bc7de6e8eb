//! Signs users up and in, as a run has learned to.

use std::collections::BTreeMap;

use adversarial_exchange::{Body, Request, Response, as_text};

use super::Service;
use super::stated::StatedActor;
use crate::format::{Accounts, Credential, Endpoint, Plan, SignIn, TokenPlace, account};
use crate::judge::{Reply, content, cookies_set_by};
use crate::trial::render::{Need, Recipe};
use crate::trial::{Actor, Answered, Halt, Origin, Setup, lacks};

/// The actor with the credentials that the answer to their sign-in gives, if it gives them.
pub fn credentials_from(
    credential: &Credential,
    answer: &Response,
    actor: &Actor,
) -> Option<Actor> {
    let actor = actor.clone().with_credentials(Vec::new());
    match credential {
        Credential::Cookies => {
            let cookies = cookies_set_by(answer);
            let actor = cookies.fold(actor, |actor, (name, value)| actor.cookie(name, value));
            Some(actor).filter(|actor| !actor.credentials().is_empty())
        }
        Credential::Token {
            place,
            header,
            template,
        } => {
            let token = match place {
                TokenPlace::Body(pointer) => content(answer).pointer(pointer)?.as_str()?.to_owned(),
                TokenPlace::Header(name) => answer.headers.get(name)?.to_owned(),
            };
            Some(
                actor
                    .header(header, template.replace("{token}", &token))
                    .with_account(account::TOKEN, token.into()),
            )
        }
        Credential::Basic => {
            let value = |key| actor.account().get(key).map(as_text);
            let pair = format!(
                "{}:{}",
                value(account::NAME).or(value(account::EMAIL))?,
                value(account::PASSWORD)?
            );
            Some(actor.header(
                "authorization",
                format!("Basic {}", Body::from(pair).to_base64()),
            ))
        }
    }
}

/// Sends the requests that are about users, which no trial's evidence holds.
pub struct Registrar<'a> {
    pub plan: &'a Plan,
    pub accounts: &'a Accounts,
    pub service: &'a mut dyn Service,
    /// It gives values for the requests.
    pub setup: &'a Setup,
    /// The last serial that was used.
    pub serial: &'a mut usize,
}

impl Registrar<'_> {
    /// A new user, with credentials if it is known how to get them. A `sponsor` makes them where
    /// they cannot sign up by themselves.
    pub fn sign_up(&mut self, name: &str, sponsor: Option<Actor>) -> Result<Actor, Halt> {
        let Accounts {
            values, sign_in, ..
        } = self.accounts;
        let Some(sign_up) = &self.accounts.sign_up else {
            return Ok(Actor::new(name));
        };
        let answered = self.succeed(sign_up, None, &sponsor.unwrap_or(Actor::new(name)))?;
        self.take_up(name, sign_up, &answered, values, sign_in.as_ref())
    }

    /// The first user of a service that has none.
    pub fn sign_up_first(&mut self, name: &str) -> Result<Actor, Halt> {
        let Some(first) = &self.accounts.first else {
            return self.sign_up(name, None);
        };
        let answered = self.succeed(&first.operation, Some(&first.recipe), &Actor::new(name))?;
        self.take_up(
            name,
            &first.operation,
            &answered,
            &first.values,
            Some(&first.sign_in),
        )
    }

    /// The user whom a sign-up has made.
    fn take_up(
        &mut self,
        name: &str,
        sign_up: &str,
        answered: &Answered,
        values: &BTreeMap<String, String>,
        sign_in: Option<&SignIn>,
    ) -> Result<Actor, Halt> {
        let mut actor = Actor::new(name);
        for (key, param) in values {
            if let Some(value) = answered.values.get(param) {
                actor = actor.with_account(key, value.clone());
            }
        }
        actor = self.with_ids(actor, sign_up, answered);
        match sign_in {
            Some(sign_in) if sign_in.operation == sign_up => {
                admitted(&sign_in.credential, answered.reply(), &actor)
            }
            Some(sign_in) => self.sign_in(sign_in, &actor),
            None => Ok(actor),
        }
    }

    /// The same user with a new session.
    pub fn sign_in(&mut self, sign_in: &SignIn, actor: &Actor) -> Result<Actor, Halt> {
        let answered = self.succeed(
            &sign_in.operation,
            None,
            &actor.clone().with_credentials(Vec::new()),
        )?;
        let actor = admitted(&sign_in.credential, answered.reply(), actor)?;
        Ok(self.with_ids(actor, &sign_in.operation, &answered))
    }

    /// A user whom the configuration states, signed in if they need to be and it is known how.
    pub fn admit(&mut self, name: &str, stated: &StatedActor) -> Result<Actor, Halt> {
        let actor = stated.actor.clone().renamed(name);
        match (&stated.request, self.accounts.stated.get(name)) {
            (Some((request, credential)), _) => {
                let signed_in = admitted(credential, &self.send(request.clone(), None)?, &actor)?;
                let fixed = actor.credentials().iter();
                Ok(fixed.fold(signed_in, |signed_in, (header, value)| {
                    signed_in.header(header, value)
                }))
            }
            (None, Some(sign_in)) => self.sign_in(sign_in, &actor),
            (None, None) => Ok(actor),
        }
    }

    /// Whether the actor's session still counts, if there is a way to tell.
    pub fn is_signed_in(&mut self, actor: &Actor) -> Option<bool> {
        let check = self.accounts.check.as_ref()?;
        let answered = self.call(&check.operation, None, actor);
        Some(answered.is_ok_and(|answered| answered.reply().status != check.signed_out))
    }

    fn with_ids(&self, actor: Actor, operation: &str, answered: &Answered) -> Actor {
        let ids = self
            .accounts
            .ids
            .iter()
            .filter(|(_, binding)| binding.operation == operation);
        ids.fold(actor, |actor, (kind, binding)| {
            actor.owns(kind, answered.id(binding.place, &binding.pointer, &[]))
        })
    }

    fn succeed(
        &mut self,
        operation: &str,
        recipe: Option<&Endpoint>,
        actor: &Actor,
    ) -> Result<Answered, Halt> {
        let answered = self.call(operation, recipe, actor)?;
        match answered.reply() {
            reply if reply.succeeded() => Ok(answered),
            reply => Err(Halt::Stop(format!(
                "{} cannot be signed in: `{operation}` answered {}",
                actor.name(),
                reply.status
            ))),
        }
    }

    /// Sends an operation's valid request, or this one, with the actor's account and credentials.
    fn call(
        &mut self,
        operation: &str,
        recipe: Option<&Endpoint>,
        actor: &Actor,
    ) -> Result<Answered, Halt> {
        let endpoint = recipe
            .or(self.plan.operations.get(operation))
            .ok_or_else(|| lacks::operation(operation))?;
        *self.serial += 1;
        let recipe = Recipe {
            endpoint,
            set: &BTreeMap::new(),
            owner: actor.name(),
            count: 0,
            serial: *self.serial,
        };
        let rendered = recipe.render(&mut |need| match need {
            Need::Own { name } => Ok(actor.account().get(name).cloned()),
            Need::Value { param } => Ok(
                match self.setup.find_value(actor.name(), operation, param) {
                    Some(Origin::Outright { value, .. }) => Some(value.clone()),
                    _ => None,
                },
            ),
            _ => Err(Halt::Stop(format!(
                "`{operation}` needs an object, and there is no user yet"
            ))),
        })?;
        let credentials = actor.credentials().iter();
        let request = credentials.fold(rendered.request, |request, (name, value)| {
            request.with_header(name, value)
        });
        let replies = vec![self.send(request, endpoint.redirect())?];
        Ok(Answered {
            replies,
            values: rendered.values,
            ids: Default::default(),
        })
    }

    /// A crash here is no finding of the trial that happens to need the user.
    fn send(&mut self, request: Request, redirect: Option<&str>) -> Result<Reply, Halt> {
        let answers = self.service.send(std::slice::from_ref(&request));
        let answer = answers.map_err(|halt| Halt::Stop(halt.to_string()))?.pop();
        Ok(Reply::new(
            request,
            answer.ok_or(Halt::Stop("a request has no answer".into()))?,
            redirect,
        ))
    }
}

fn admitted(credential: &Credential, reply: &Reply, actor: &Actor) -> Result<Actor, Halt> {
    let lacking = || {
        Halt::Stop(format!(
            "{} cannot be signed in: the answer, {}, holds no credentials",
            actor.name(),
            reply.status
        ))
    };
    credentials_from(credential, reply, actor)
        .filter(|_| reply.status < 400)
        .ok_or_else(lacking)
}
