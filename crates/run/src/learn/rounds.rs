//! The order of learning: parents before children, until no round reaches anything new.

use std::collections::BTreeMap;

use adversarial_core::assessment::interface_digest;
use adversarial_model::operation::{Action, Source};
use adversarial_plan::{Field, Term, Valid};

use super::Learner;
use super::search::Tried;

impl<'a> Learner<'a, '_> {
    /// Finds a valid request for as many of these operations as it can.
    pub fn learn_operations(&mut self, mut pending: Vec<&'a str>) {
        let all = pending.clone();
        pending.sort_by_cached_key(|name| self.turn(name));
        // What each operation had to choose from when it was last tried.
        let mut tried = BTreeMap::new();
        let mut may_guess_ids = false;
        while self.supervisor.stopped().is_none() {
            let mut has_progressed = false;
            for name in pending.clone() {
                let choices = self.choices(name);
                if tried.get(name) == Some(&choices) || !may_guess_ids && self.lacks_an_object(name)
                {
                    continue;
                }
                tried.insert(name, choices);
                if self.learn_operation(name) {
                    pending.retain(|other| *other != name);
                    for mistaken in self.take_mistaken() {
                        tried.remove(mistaken);
                        pending.push(mistaken);
                    }
                    has_progressed = true;
                    (self.on_done)();
                    // An id that the client chose may be what the next one lacks.
                    if may_guess_ids {
                        break;
                    }
                }
            }
            if !has_progressed && may_guess_ids {
                break;
            }
            may_guess_ids = !has_progressed;
            // Such an id is chosen by a write.
            pending.sort_by_cached_key(|name| {
                (
                    may_guess_ids && self.sendable[name].routes[0].is_safe(),
                    self.turn(name),
                )
            });
        }
        for name in all.into_iter().filter(|name| !pending.contains(name)) {
            self.bind_optional_ids(name);
        }
    }

    /// Reads come first, to see what a new user has. Deletes come last.
    fn turn(&self, name: &str) -> (usize, u8, usize) {
        let (operation, route) = (
            self.sendable[name].operation,
            &self.sendable[name].routes[0],
        );
        let objects = route
            .sent_fields()
            .into_iter()
            .filter(|field| field.kind().is_some() || field.source == Source::Path);
        let class = match operation.action.as_ref().map(|action| action.value) {
            _ if route.is_safe() => 0,
            Some(Action::Create) => 1,
            None => 2,
            Some(Action::Update) => 3,
            Some(Action::Delete) => 4,
        };
        (objects.count(), class, route.route.len())
    }

    /// The objects that each of the operation's fields could take now.
    fn choices(&self, name: &str) -> Vec<Vec<Valid>> {
        let route = &self.sendable[name].routes[0];
        let fields = route.sent_fields().into_iter();
        fields
            .map(|field| {
                self.named_objects(name, route, field)
                    .into_iter()
                    .take(4)
                    .collect()
            })
            .collect()
    }

    fn lacks_an_object(&self, name: &str) -> bool {
        let route = &self.sendable[name].routes[0];
        let names_one = |field: &&Field| {
            field.kind().is_some()
                || field.source == Source::Path && matches!(field.valid, Valid::Text(_))
        };
        let is_given = |field: &Field| self.given.gives_value(&self.owner(), name, &field.param);
        route
            .sent_fields()
            .into_iter()
            .filter(names_one)
            .any(|field| !is_given(field) && self.named_objects(name, route, field).is_empty())
    }

    fn learn_operation(&mut self, name: &'a str) -> bool {
        let tried = self.search(name, self.first_guess(name, self.best_route(name)));
        let is_reached = self.conclude(name, &tried);
        if let (true, Ok(answered)) = (is_reached, &tried.attempt.result) {
            self.prove(name, &tried.recipe);
            self.study_page(name, answered.reply());
            self.learn_habits(name, answered);
        }
        is_reached
    }

    /// One that no other operation has, if there is such a one.
    fn best_route(&self, name: &str) -> usize {
        let others = self
            .sendable
            .iter()
            .filter(|(other, _)| **other != name)
            .flat_map(|(_, other)| &other.routes);
        let mut routes = self.sendable[name].routes.iter();
        routes
            .position(|own| {
                !others
                    .clone()
                    .any(|other| (other.method, &other.route) == (own.method, &own.route))
            })
            .unwrap_or(0)
    }

    /// Seals the recipe that a search has left in the plan. Gives whether it is valid.
    pub fn conclude(&mut self, name: &str, tried: &Tried) -> bool {
        let operation = self.sendable[name].operation;
        let obstacle = (!tried.attempt.succeeded()).then(|| tried.attempt.obstacle());
        self.note(name, |known| {
            (known.interface, known.obstacle) = (interface_digest(operation), obstacle);
            known.ignores_caller = operation.ignores_caller;
        });
        match obstacle {
            Some(_) => self.advice.insert(
                name.to_owned(),
                self.advise(name, &tried.recipe, &tried.attempt),
            ),
            None => self.advice.remove(name),
        };
        obstacle.is_none()
    }

    /// Whether an earlier run's recipe does what it did then.
    pub fn still_holds(&mut self, name: &str) -> bool {
        let mut attempt = self.send(&self.valid_step(name));
        let recipe = self.plan.operations[name].clone();
        if recipe.is_usable() && !attempt.succeeded() {
            self.worker.forget_users();
            attempt = self.send(&self.valid_step(name));
        }
        (self.on_done)();
        match (
            &attempt.result,
            recipe.behaviour.as_ref().and_then(|known| known.obstacle),
        ) {
            (Ok(answered), None) if attempt.succeeded() => {
                self.prove(name, &recipe);
                self.harvest_again.push((name.to_owned(), answered.clone()));
                true
            }
            (_, None) => false,
            (_, Some(obstacle)) => {
                self.advice
                    .insert(name.to_owned(), self.advise(name, &recipe, &attempt));
                !attempt.succeeded() && attempt.obstacle() == obstacle
            }
        }
    }

    /// Gives each id that the valid request leaves out a kind of object that it is accepted with.
    fn bind_optional_ids(&mut self, name: &str) {
        let route = self.sendable[name].routes[0].clone();
        for field in route.all_fields().filter(|field| field.kind().is_some()) {
            let mut recipe = self.plan.operations[name].clone();
            let is_sent = recipe
                .sent_fields()
                .iter()
                .any(|sent| sent.param == field.param);
            let object = self.named_objects(name, &route, field).into_iter().next();
            let (Some(object), Some(own), false) =
                (object, recipe.field_mut(&field.param), is_sent)
            else {
                continue;
            };
            own.valid = object;
            let unbound = self.plan.operations.insert(name.to_owned(), recipe);
            let mut step = self.valid_step(name);
            step.set.insert(field.param.clone(), Term::Valid);
            if !self.send(&step).succeeded() {
                self.plan
                    .operations
                    .extend(unbound.map(|unbound| (name.to_owned(), unbound)));
            }
        }
    }
}
