//! Learns what a fixture would have to spell out: users, objects and valid requests.

mod accounts;
mod advice;
mod attempt;
mod audiences;
mod credentials;
mod guess;
mod habits;
mod harvest;
mod moves;
mod pages;
mod passwords;
mod rounds;
mod search;
mod sign_up;
mod sources;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use adversarial_core::assessment::interface_digest;
use adversarial_exchange::is_secret_name;
use adversarial_model::config::{Config, Policy};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::operation::{Operation, Route};
use adversarial_plan::{
    Actor, Answered, Endpoint, Learned, Plan, Roster, Scope, Setup, Worker, digest,
};
use serde_json::json;

use self::sources::Sources;
use crate::supervisor::Supervisor;

/// What is to be learned about.
pub struct Subject<'a> {
    /// The operations.
    pub scope: &'a Scope<'a>,
    /// The configuration.
    pub config: &'a Config,
    /// The plan of an earlier run, whose recipes are tried first.
    pub earlier: Option<&'a Plan>,
    /// The operations whose trials will run. The recipes of others are taken on trust.
    pub wanted: &'a BTreeSet<&'a str>,
    /// Hears of each operation that is done.
    pub on_done: &'a dyn Fn(),
}

/// What was learned.
pub struct Lessons {
    /// Of users and objects.
    pub learned: Learned,
    /// Each operation's valid request, or else the best that was found.
    pub recipes: BTreeMap<String, Endpoint>,
    /// For each operation that was not reached, its last answer and the line that would help.
    pub advice: BTreeMap<String, (String, String)>,
}

/// An operation that may be sent.
struct Sendable<'a> {
    operation: &'a Operation,
    /// Its valid request at each of its routes, from its signature alone.
    routes: Vec<Endpoint>,
}

struct Learner<'a, 'w> {
    /// It has what was learned so far, and no trial.
    plan: Plan,
    sendable: BTreeMap<&'a str, Sendable<'a>>,
    /// Those of all routes, whether they may be sent or not.
    segments: BTreeSet<&'a str>,
    worker: &'a mut Worker<'w>,
    roster: &'a Roster,
    supervisor: &'a Supervisor,
    /// What the service gives by itself.
    given: Setup,
    sources: Sources,
    /// Where a caller with no session is sent to.
    login_page: Option<String>,
    /// The digest of each valid request's answer, where that is a page.
    pages: BTreeMap<&'a str, String>,
    advice: BTreeMap<String, (String, String)>,
    /// The answers to earlier recipes, whose ids are of use only if something must be learned.
    harvest_again: Vec<(String, Answered)>,
    on_done: &'a dyn Fn(),
}

/// Learns the service behind the worker. It stops where the supervisor does.
pub fn learn(
    subject: &Subject<'_>,
    worker: &mut Worker<'_>,
    roster: &Roster,
    supervisor: &Supervisor,
) -> Result<Lessons, Diagnostic> {
    let Subject {
        scope,
        config,
        earlier,
        wanted,
        on_done,
    } = *subject;
    let policy = adversarial_plan::policy(config, scope.package)?;
    let mut routes = adversarial_plan::sendable(
        scope,
        config,
        &Policy {
            prefix: policy.prefix.clone().or(Some(String::new())),
            ..policy.clone()
        },
    );
    refuse_forbidden_logins(scope, roster, &policy, |name| {
        routes.get(name).is_some_and(Result::is_ok)
    })?;
    let sendable = scope.operations().filter_map(|(name, operation)| {
        Some((
            name,
            Sendable {
                operation,
                routes: routes.remove(name)?.ok()?,
            },
        ))
    });
    let mut given = worker
        .service
        .reset(true)
        .map_err(|halt| Diagnostic::fatal("service", halt.to_string()))?;
    given.fall_back_on(&roster.stated.values);
    let settings = settings_digest(config, scope.package, &given);
    let learned = Learned {
        settings,
        is_shared: given.is_reused,
        ..Learned::default()
    };
    if learned.is_shared {
        given.disown_objects();
    }
    let mut learner = Learner {
        plan: adversarial_plan::empty(scope, policy, Some(learned)),
        sendable: sendable.collect(),
        segments: scope
            .operations()
            .flat_map(|(_, operation)| &operation.routes)
            .flat_map(|route| route.path.split('/'))
            .collect(),
        worker,
        roster,
        supervisor,
        given,
        sources: Sources::default(),
        login_page: None,
        pages: BTreeMap::new(),
        advice: BTreeMap::new(),
        harvest_again: Vec::new(),
        on_done,
    };
    let pending = match earlier.and_then(|earlier| learner.take_over(earlier, wanted)) {
        Some(pending) => pending,
        None => {
            learner.learn_accounts()?;
            learner.add_stated_links(config, scope.package);
            learner
                .sendable
                .keys()
                .copied()
                .filter(|name| {
                    learner
                        .plan
                        .operations
                        .get(*name)
                        .is_none_or(|recipe| recipe.behaviour.is_none())
                })
                .collect()
        }
    };
    if !pending.is_empty() {
        for (name, answered) in std::mem::take(&mut learner.harvest_again) {
            learner.harvest(&name, &answered);
        }
        learner.learn_operations(pending);
        learner.learn_audiences();
    }
    learner.learn_wrong_passwords();
    let Learner { plan, advice, .. } = learner;
    Ok(Lessons {
        learned: plan.learned.unwrap_or_default(),
        recipes: plan.operations,
        advice,
    })
}

/// A login from the users' file is a request like any other, and needs the same consent.
fn refuse_forbidden_logins(
    scope: &Scope<'_>,
    roster: &Roster,
    policy: &Policy,
    may_be_sent: impl Fn(&str) -> bool,
) -> Result<(), Diagnostic> {
    for (user, stated) in &roster.stated.users {
        let Some((login, _)) = &stated.request else {
            continue;
        };
        let is_forbidden = |(name, operation): (&str, &Operation)| {
            let is_login = |route: &Route| {
                route.path == login.path()
                    && [&login.method, Route::ANY_METHOD].contains(&&*route.method)
            };
            !may_be_sent(name) && operation.routes.iter().any(is_login)
        };
        let is_allowed = policy
            .methods
            .iter()
            .any(|method| method.name() == login.method);
        if !is_allowed || scope.operations().any(is_forbidden) {
            let message = format!(
                "`{user}` signs in by `{} {}`, which may not be sent",
                login.method,
                login.path()
            );
            let help =
                "allow it in `methods` and `never` under `[plan]`, or give the user fixed headers";
            return Err(Diagnostic::fatal("config", message).help(help));
        }
    }
    Ok(())
}

/// What a recipe depends on beside its operation. A digest would give a weak secret away.
fn settings_digest(config: &Config, package: &str, given: &Setup) -> String {
    let tables = config.plan.tables(package).map(|table| {
        let values = table
            .values
            .iter()
            .map(|(key, value)| (key, Some(value).filter(|_| !is_secret_name(key))));
        let users = table
            .users
            .iter()
            .map(|(name, user)| (name, &user.sign_in, Vec::from_iter(user.values.keys())));
        let links = table
            .objects
            .iter()
            .map(|(kind, link)| (kind, &link.from, &link.at, &link.after));
        let lists = json!([
            Vec::from_iter(values),
            Vec::from_iter(users),
            Vec::from_iter(links)
        ]);
        json!([
            lists,
            table.methods,
            table.prefix,
            table.actors,
            table.never,
            table.users_file
        ])
        .to_string()
    });
    let actors = Vec::from_iter(given.actors.iter().map(Actor::name));
    digest(&json!([
        Vec::from_iter(tables),
        actors,
        given.bindings,
        given.is_reused
    ]))
}

impl<'a> Learner<'a, '_> {
    fn learned(&mut self) -> &mut Learned {
        self.plan.learned.get_or_insert_default()
    }

    fn known(&self) -> &Learned {
        self.plan
            .learned
            .as_ref()
            .expect("a learner's plan has what was learned")
    }

    fn owner(&self) -> String {
        self.plan.policy.actors[0].clone()
    }

    /// Takes an earlier plan's recipes, and gives the operations that must be learned again.
    /// With other settings, or users who can no longer be made, it takes none.
    fn take_over(&mut self, earlier: &Plan, wanted: &BTreeSet<&str>) -> Option<Vec<&'a str>> {
        let learned = earlier
            .learned
            .as_ref()
            .filter(|learned| learned.settings == self.known().settings)?;
        let is_current = |name: &str, recipe: &Endpoint| {
            let sendable = self.sendable.get(name);
            sendable.is_some_and(|sendable| {
                recipe.is(|known| {
                    known.interface == interface_digest(sendable.operation)
                        && known.ignores_caller == sendable.operation.ignores_caller
                })
            })
        };
        let current = earlier
            .operations
            .iter()
            .filter(|(name, recipe)| is_current(name, recipe));
        self.plan.operations = current
            .map(|(name, recipe)| (name.clone(), recipe.clone()))
            .collect();
        let blank = self.plan.learned.replace(learned.clone());
        if !self.accounts_work() {
            (self.plan.learned, self.plan.operations) = (blank, BTreeMap::new());
            self.worker.service.discard();
            return None;
        }
        self.sources
            .recall(self.plan.learned.as_ref()?, &self.plan.operations);

        let names = Vec::from_iter(self.sendable.keys().copied());
        let (mut pending, kept): (Vec<_>, Vec<_>) = names
            .into_iter()
            .partition(|name| !self.plan.operations.contains_key(*name));
        let (checked, trusted): (Vec<_>, Vec<_>) =
            kept.into_iter().partition(|name| wanted.contains(name));
        pending.extend(checked.into_iter().filter(|name| !self.still_holds(name)));
        if !pending.is_empty() {
            // Their answers may hold the ids that the others need, and those may open new doors.
            pending.extend(trusted.into_iter().filter(|name| !self.still_holds(name)));
            let unreached = self.sendable.keys().filter(|name| {
                self.plan
                    .operations
                    .get(**name)
                    .is_some_and(|recipe| !recipe.is_usable())
            });
            pending.extend(unreached);
            pending.sort_unstable();
            pending.dedup();
        }
        // The read that tells whether a user is still signed in is needed all along.
        let check = self
            .known()
            .accounts
            .check
            .as_ref()
            .map(|check| check.operation.clone());
        for name in pending
            .iter()
            .filter(|name| Some(**name) != check.as_deref())
        {
            self.plan.operations.remove(*name);
        }
        Some(pending)
    }
}
