//! Runs trials one after another on a service, keeping the users and objects that are still good.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use adversarial_exchange::{Request, Response};
use adversarial_model::config::Date;
use serde_json::Value;

use super::Service;
use super::roster::{Roster, User, Users};
use super::users::Registrar;
use super::write::{Wear, Write, takes_account};
use crate::format::{Accounts, Caller, Check, Plan, Step, Trial};
use crate::trial::render::TOMORROW;
use crate::trial::{self, Actor, Counterpart, Halt, Made, Setup, TrialRecord};
use crate::values::SERIALS;

/// After this many writes a user's lists are slow to read, and a new user is cheaper.
const MOST_WRITES: usize = 80;

/// One thread's view of the service.
pub struct Worker<'a> {
    /// The service.
    pub service: Box<dyn Service + Send + 'a>,
    /// Whether other workers run beside it. It then leaves the shared users alone, since to restore
    /// one may take a restart.
    pub has_company: bool,
    roster: &'a Roster,
    /// What the service gives by itself.
    given: Setup,
    own: Users,
    /// The operation whose trials are under way.
    focus: String,
    /// In the order of their making, so each parent is before its children.
    made: Vec<Made>,
    /// The first of those that a write has changed.
    first_used: Option<usize>,
    /// Whether a trial is under way, and not the learner.
    is_in_trial: bool,
    /// Whether such objects will do for the trial under way.
    takes_used_objects: bool,
    /// The controls that have worked.
    controls: BTreeSet<String>,
    /// The latest request and its answer, if that was a read.
    latest_read: Option<(Request, Response)>,
    /// The read with which the steps under way start, where it is not itself their test.
    opening_read: Option<String>,
    writes: usize,
    /// Whether a fixture stays from one start to the next.
    holds_service: bool,
    serial: usize,
}

impl<'a> Worker<'a> {
    /// Workers with different numbers never send the same names.
    pub fn new(service: impl Service + Send + 'a, roster: &'a Roster, number: usize) -> Self {
        Self {
            service: Box::new(service),
            has_company: false,
            roster,
            given: Setup::default(),
            own: Users::default(),
            focus: String::new(),
            made: Vec::new(),
            first_used: None,
            is_in_trial: false,
            takes_used_objects: false,
            controls: BTreeSet::new(),
            latest_read: None,
            opening_read: None,
            writes: 0,
            holds_service: false,
            serial: number * (SERIALS / Roster::MOST_WORKERS),
        }
    }

    /// Says whose trial comes next. Each operation starts with new objects.
    pub fn focus_on(&mut self, operation: &str) {
        if self.focus != operation {
            self.focus = operation.to_owned();
            self.forget_objects();
        }
        if self.writes > MOST_WRITES {
            self.forget_users();
        }
    }

    /// Runs a trial. One that only looks for crashes may take objects that others have changed.
    pub fn run(&mut self, plan: &Plan, trial: &Trial) -> TrialRecord {
        self.focus_on(trial.operation());
        self.is_in_trial = true;
        self.takes_used_objects = !trial.decides;
        let record = trial::run(plan, trial, self);
        (self.is_in_trial, self.takes_used_objects) = (false, false);
        record
    }

    /// Has the next trial make its objects and send its controls anew.
    pub fn forget_objects(&mut self) {
        self.controls.clear();
        self.lose_objects();
    }

    /// Objects go with their users. A control that worked for those will work for new ones.
    fn lose_objects(&mut self) {
        self.made.clear();
        (self.first_used, self.latest_read) = (None, None);
    }

    /// Has the next trial make new users, and sign the shared ones in again.
    pub fn forget_users(&mut self) {
        self.own.by_name.clear();
        self.writes = 0;
        for user in self.roster.present().by_name.values_mut() {
            (user.is_doubted, user.is_altered) = (true, true);
        }
        self.forget_objects();
    }

    /// Keeps a fixture from being built anew, or lets it be again.
    pub fn hold_service(&mut self, holds: bool) {
        self.holds_service = holds;
    }

    /// The account of a user who is in use.
    pub fn account(&self, name: &str) -> BTreeMap<String, Value> {
        let present = self.roster.present();
        let user = self.own.by_name.get(name).or(present.by_name.get(name));
        user.map(|user| user.actor.account().clone())
            .unwrap_or_default()
    }

    /// Takes over a user whom the learner has signed up or in.
    pub fn adopt(&mut self, actor: Actor) {
        let name = actor.name().to_owned();
        match self.roster.shares(&name) {
            true => self.roster.present().by_name.insert(name, actor.into()),
            false => self.own.by_name.insert(name, actor.into()),
        };
    }

    /// Whether the session of a user who is in use has ended, as far as that can be told.
    pub fn has_lost_a_session(&mut self, plan: &Plan) -> bool {
        let roster = self.roster;
        let mut present = roster.present();
        let mut own = std::mem::take(&mut self.own.by_name);
        let mut has_lost = false;
        for user in own.values_mut().chain(present.by_name.values_mut()) {
            if plan.is_actor(user.actor.name()) {
                user.is_doubted = self.registrar(plan).is_signed_in(&user.actor) == Some(false);
                has_lost |= user.is_doubted;
            }
        }
        self.own.by_name = own;
        has_lost
    }

    fn registrar<'s>(&'s mut self, plan: &'s Plan) -> Registrar<'s> {
        self.latest_read = None;
        Registrar {
            plan,
            accounts: accounts(plan),
            service: &mut *self.service,
            setup: &self.given,
            serial: &mut self.serial,
        }
    }

    fn reset(&mut self, plan: &Plan) -> Result<(), Halt> {
        if !self.holds_service
            || plan.is_shared()
            || self.own.generation != self.service.generation()
        {
            self.given = self.service.reset(plan.is_shared())?;
        }
        if plan.learned.is_some() {
            let tomorrow = Date::at(SystemTime::now() + Duration::from_secs(24 * 60 * 60));
            self.given
                .fall_back_on(&Actor::default().value(TOMORROW, tomorrow.to_string()));
        }
        self.given.fall_back_on(&self.roster.stated.values);
        if plan.is_shared() {
            self.given.disown_objects();
        }
        let (generation, roster) = (self.service.generation(), self.roster);
        if self.own.generation != generation {
            self.own = Users {
                generation,
                ..Users::default()
            };
            self.lose_objects();
        }
        let mut present = roster.present();
        if present.generation != generation {
            *present = Users {
                generation,
                ..Users::default()
            };
        }
        if self.is_in_trial && !accounts(plan).first_is_admin {
            // The learner's first user has turned out to be like any other.
            present
                .by_name
                .retain(|name, _| roster.stated.users.contains_key(name));
        }
        if accounts(plan).first_is_admin && !present.by_name.contains_key(Roster::ADMIN) {
            let admin = self.registrar(plan).sign_up_first(Roster::ADMIN)?;
            present.by_name.insert(Roster::ADMIN.into(), admin.into());
        }
        Ok(())
    }

    /// Whether a user is still of use, if need be after a new sign-in.
    fn restore(&mut self, plan: &Plan, user: &mut User, needs_account: bool) -> bool {
        let name = user.actor.name().to_owned();
        let (stated, is_ordinary) = (self.roster.stated.users.get(&name), plan.is_actor(&name));
        let must_prove = needs_account && user.is_altered;
        if !user.is_doubted && !must_prove {
            return true;
        }
        if must_prove && !self.roster.shares(&name) {
            return false;
        }
        let mut registrar = self.registrar(plan);
        let is_checkable = is_ordinary || stated.is_none();
        if !must_prove && is_checkable && registrar.is_signed_in(&user.actor) != Some(false) {
            user.is_doubted = false;
            return true;
        }
        let sign_in = accounts(plan)
            .sign_in
            .as_ref()
            .filter(|way| Some(&way.operation) != accounts(plan).sign_up.as_ref());
        let renewed = match (stated, sign_in) {
            (Some(stated), _) => registrar.admit(&name, stated).ok(),
            (None, Some(sign_in)) => registrar.sign_in(sign_in, &user.actor).ok(),
            (None, None) => None,
        };
        let renewed =
            renewed.filter(|actor| !is_checkable || registrar.is_signed_in(actor) != Some(false));
        renewed.map(|actor| *user = actor.into()).is_some()
    }

    /// Drops the users who are of no more use. A shared one can only come back with a new start.
    fn restore_users(&mut self, plan: &Plan, needs_account: bool) -> Result<(), Halt> {
        let mut own = std::mem::take(&mut self.own.by_name);
        let before = own.len();
        own.retain(|_, user| self.restore(plan, user, needs_account));
        if own.len() < before {
            self.lose_objects();
        }
        self.own.by_name = own;
        if self.has_company {
            return Ok(());
        }

        let roster = self.roster;
        let mut present = roster.present();
        if present
            .by_name
            .values_mut()
            .all(|user| self.restore(plan, user, needs_account))
        {
            return Ok(());
        }
        drop(present);
        self.service.discard();
        self.reset(plan)
    }

    fn note_write(&mut self, plan: &Plan, step: &Step) {
        let Some(write) = Write::of(plan, step) else {
            return;
        };
        self.writes += 1;
        let first = self.made.iter().position(|made| write.changes(made));
        match write.wear().filter(|_| step.operation == self.focus) {
            Some(Wear::None) => {}
            Some(Wear::Used) => self.first_used = self.first_used.into_iter().chain(first).min(),
            None => self.made.truncate(first.unwrap_or(self.made.len())),
        }
        let mut present = self.roster.present();
        for (name, user) in self.own.by_name.iter_mut().chain(&mut present.by_name) {
            if write.concerns(name) {
                user.is_doubted |= write.may_sign_out(name);
                user.is_altered |= write.alters_account() || write.uses_up_users();
            }
        }
    }

    /// Whoever gets past a guard is still signed in.
    fn note_admission(&mut self, plan: &Plan, step: &Step) {
        let endpoint = plan.operations.get(&step.operation);
        let is_guarded = endpoint.is_some_and(|endpoint| endpoint.is(|known| known.is_guarded));
        if let (Caller::Actor(name), true) = (&step.actor, is_guarded) {
            let mut present = self.roster.present();
            let user = self.own.by_name.get_mut(name);
            if let Some(user) = user.or(present.by_name.get_mut(name)) {
                user.is_doubted = false;
            }
        }
    }
}

fn accounts(plan: &Plan) -> &Accounts {
    static NONE: LazyLock<Accounts> = LazyLock::new(Accounts::default);
    plan.learned
        .as_ref()
        .map_or(&NONE, |learned| &learned.accounts)
}

fn is_read(plan: &Plan, step: &Step) -> bool {
    Write::of(plan, step).is_none()
}

impl Counterpart for Worker<'_> {
    fn prepare(&mut self, plan: &Plan, steps: &[&Step]) -> Result<Setup, Halt> {
        self.reset(plan)?;
        self.restore_users(plan, steps.iter().any(|step| takes_account(plan, step)))?;
        if let Some(first) = self.first_used.take_if(|_| !self.takes_used_objects) {
            self.made.truncate(first);
        }
        let first = steps.iter().find(|step| !self.has_worked(step));
        let is_preamble = |step: &&&Step| {
            self.is_in_trial && plan.is_shared() && step.case.is_none() && is_read(plan, step)
        };
        self.opening_read = first.filter(is_preamble).map(|step| step.id.clone());
        // Bindings count on from the trial's serial, by as much as they can be nested.
        self.serial += 10;
        let serial = if plan.is_shared() { self.serial } else { 0 };
        Ok(Setup {
            serial,
            made: self.made.clone(),
            ..self.given.clone()
        })
    }

    fn user(&mut self, plan: &Plan, name: &str) -> Result<Actor, Halt> {
        let roster = self.roster;
        if let Some(user) = self
            .own
            .by_name
            .get(name)
            .or(roster.present().by_name.get(name))
        {
            return Ok(user.actor.clone());
        }
        // The trial under way has serials yet to use.
        self.serial += 100;
        let actor = match roster.stated.users.get(name) {
            Some(stated) => self.registrar(plan).admit(name, stated)?,
            None if plan.policy.actors.iter().position(|actor| actor == name)
                >= plan.learned.as_ref().map(|learned| learned.users) =>
            {
                Actor::new(name)
            }
            None => {
                let sponsor = plan.sponsor().filter(|&sponsor| sponsor != name);
                let sponsor = sponsor
                    .map(|sponsor| self.user(plan, sponsor))
                    .transpose()?;
                self.registrar(plan).sign_up(name, sponsor)?
            }
        };
        if !actor.credentials().is_empty() {
            self.adopt(actor.clone());
        }
        Ok(actor)
    }

    fn send(&mut self, step: &str, requests: &[Request]) -> Result<Vec<Response>, Halt> {
        // The read that closed one trial also shows how things stand before the next.
        let is_opening = self.opening_read.take().is_some_and(|read| read == step);
        if let Some((read, answer)) = self.latest_read.take()
            && is_opening
            && requests == [read]
        {
            return Ok(vec![answer]);
        }
        self.serial += requests.len();
        let answers = self.service.send(requests)?;
        if let ([request], [answer]) = (requests, &answers[..])
            && request.method == "GET"
        {
            self.latest_read = Some((request.clone(), answer.clone()));
        }
        Ok(answers)
    }

    fn has_worked(&mut self, step: &Step) -> bool {
        step.reusable && self.controls.contains(&step.id)
    }

    fn made(&mut self, made: &Made) {
        self.writes += 1;
        self.made.push(made.clone());
    }

    fn answered(&mut self, plan: &Plan, step: &Step, succeeded: Option<bool>) {
        if succeeded == Some(true) {
            self.controls.extend(step.reusable.then(|| step.id.clone()));
            self.note_admission(plan, step);
        }
        if succeeded != Some(false) {
            self.note_write(plan, step);
        } else if self.is_in_trial && step.oracle == Check::Control && step.set.is_empty() {
            // Something has happened to them that no answer showed.
            self.lose_objects();
        }
    }

    fn log(&mut self) -> String {
        self.service.log()
    }
}
