//! Turns a finding into an ordinary test, which no longer needs the plan.

mod assertions;
mod literal;

use std::collections::BTreeMap;
use std::fmt::Write;

use adversarial_exchange::Request;
use adversarial_model::text::Printable;
use heck::ToSnakeCase;
use serde_json::Value;

use self::literal::{MARK, interpolated};
use crate::format::{Binding, Caller, Check, IdPlace, Pick, Plan, Step};
use crate::trial::render::{Need, Recipe, Rendered};
use crate::trial::{Event, Halt, Origin, Outcome, Setup, TrialRecord, checks, created_at, lacks};

/// The source of a test that makes the trial's requests, and asserts what the plan checks.
///
/// It claims the case if the trial decides it. It calls the user's function `fixture`, unless the
/// run had to make users or to start the service's binary.
pub fn regression_test(plan: &Plan, record: &TrialRecord) -> Result<String, String> {
    let trial = plan.trials.iter().find(|trial| trial.case == record.case);
    let (Some(trial), Some(mut setup)) = (trial, record.setup().cloned()) else {
        return Err("its fixture was never built".into());
    };
    let has_fixture = !record
        .events
        .iter()
        .any(|event| matches!(event, Event::User(_)))
        && !plan.is_shared();
    setup.add_bindings_of(plan);
    setup
        .actors
        .extend(record.events.iter().filter_map(|event| match event {
            Event::User(actor) => Some(actor.clone()),
            _ => None,
        }));
    let mut test = Test {
        plan,
        setup: &setup,
        start: if has_fixture {
            "fixture().await"
        } else {
            "Fixture::service()"
        },
        code: String::new(),
        given: BTreeMap::new(),
        names: BTreeMap::new(),
        variables: vec!["app".into(), "judge".into()],
    };
    let steps = plan.steps_of(trial);
    for part in steps.chunk_by(|_, (next, _)| !next.fresh) {
        let steps = part.iter().filter(|(step, _)| !step.is_confirmation());
        test.start_over(&Vec::from_iter(steps.copied()))
            .map_err(|halt| halt.to_string())?;
    }

    let found = record
        .verdicts
        .iter()
        .find(|verdict| verdict.outcome == Outcome::Fail);
    let found =
        found.map(|verdict| format!("/// The plan found that {}.\n", Printable(&verdict.reason)));
    let marker = trial.decides.then(|| {
        format!(
            "#[adversarial_runtime::adversarial_case({:?})]\n",
            plan.full_id(&trial.case)
        )
    });
    let mut volatile = Vec::from_iter(
        steps
            .iter()
            .flat_map(|(step, _)| checks::volatile(plan, step)),
    );
    volatile.sort();
    volatile.dedup();
    let judge = if volatile.is_empty() {
        "Judge::default()".into()
    } else {
        format!("Judge::ignoring({volatile:?})")
    };
    Ok(format!(
        "{}{}#[tokio::test]\nasync fn {}() -> adversarial_runtime::plan::Ruling {{\n    \
         use adversarial_runtime::plan::{{{}Judge, Request}};\n\n    let judge = {judge};\n{}    Ok(())\n}}\n",
        found.unwrap_or_default(),
        marker.unwrap_or_default(),
        record.case.to_snake_case(),
        if has_fixture { "" } else { "Fixture, " },
        test.code,
    ))
}

struct Test<'a> {
    plan: &'a Plan,
    setup: &'a Setup,
    /// The expression that gives a new service.
    start: &'static str,
    code: String,
    /// The variable that holds each thing that the current service has given, by its expression.
    given: BTreeMap<String, String>,
    /// The variable that holds each step's reply.
    names: BTreeMap<&'a str, String>,
    variables: Vec<String>,
}

impl<'a> Test<'a> {
    fn line(&mut self, line: impl AsRef<str>) {
        let _ = writeln!(self.code, "    {}", line.as_ref());
    }

    fn declare(&mut self, hint: &str, expression: &str) -> String {
        let hint = hint.to_snake_case();
        let names = (1..).map(|serial| {
            if serial == 1 {
                hint.clone()
            } else {
                format!("{hint}_{serial}")
            }
        });
        let is_free = |name: &String| {
            !self.variables.contains(name) && syn::parse_str::<syn::Ident>(name).is_ok()
        };
        let name = names
            .take(10_000)
            .find(is_free)
            .unwrap_or_else(|| format!("value_{}", self.variables.len()));
        self.line(format!("let {name} = {expression};"));
        self.variables.push(name.clone());
        name
    }

    fn once(&mut self, hint: &str, expression: String) -> String {
        if !self.given.contains_key(&expression) {
            let name = self.declare(hint, &expression);
            self.given.insert(expression.clone(), name);
        }
        self.given[&expression].clone()
    }

    fn start_over(&mut self, steps: &[(&'a Step, &'a Check)]) -> Result<(), Halt> {
        if steps.is_empty() {
            return Ok(());
        }
        self.code.push('\n');
        // Two services cannot listen on one fixed port.
        if self.code.contains("Fixture::service") {
            self.line("drop(app);");
        }
        self.line(format!("let app = {};", self.start));
        self.given.clear();
        // As in a run, every object exists before the first read.
        for (step, _) in steps {
            self.request(step, self.plan.owner_of(&step.actor), 0, 0)?;
        }
        for &(step, check) in steps {
            let send = self.send(step, self.plan.owner_of(&step.actor), 0, 0)?;
            let name = self.declare(step.id.rsplit('/').next().unwrap_or_default(), &send);
            self.names.insert(&step.id, name.clone());
            let assertions = self.assertions(step, check, &name)?;
            for assertion in self.guarded(step, assertions) {
                self.line(assertion);
            }
        }
        Ok(())
    }

    /// An expression that sends the step.
    fn send(
        &mut self,
        step: &Step,
        owner: &str,
        count: usize,
        depth: usize,
    ) -> Result<String, Halt> {
        let request = self.request(step, owner, count, depth)?;
        let endpoint = &self.plan.operations[&step.operation];
        let actor = match &step.actor {
            _ if endpoint.is(|known| known.is_entrance) => Caller::Anonymous.to_string(),
            Caller::Impostor => format!("impostor of {}", self.plan.account_of(step)),
            actor => actor.to_string(),
        };
        if let Some(copies) = step.copies {
            return Ok(format!(
                "app.send_at_once({actor:?}, {request}, {copies}).await"
            ));
        }
        let mut code = format!("app.send({actor:?}, {request}).await");
        if let Some(path) = endpoint.redirect() {
            let _ = write!(code, ".usually_to({path:?})");
        }
        if let Some(page) = self.plan.missing_page(endpoint) {
            let _ = write!(code, ".refusing_with({page:?})");
        }
        Ok(code)
    }

    /// The variable for what is needed, or none where the plan's own sample will do.
    fn variable(
        &mut self,
        step: &Step,
        need: Need<'_>,
        depth: usize,
    ) -> Result<Option<String>, Halt> {
        let own = self.plan.owner_of(&step.actor);
        let (owner, hint, origin) = match need {
            Need::Created { step, kind } => {
                let operation = self.plan.step(step).map_or("", |step| &step.operation);
                let (place, pointer) = created_at(self.setup.bindings.get(kind), operation);
                let id = self
                    .names
                    .get(step)
                    .map(|first| format!("{first}.{}", locator(place, pointer)));
                // Before that step is written, a request is made only for the objects that it needs.
                return Ok(Some(
                    id.map_or_else(String::new, |id| self.once("created", id)),
                ));
            }
            Need::Own { name } => {
                let actor = self.plan.account_of(step);
                return Ok(Some(self.once(
                    &format!("{actor}_{name}"),
                    format!("app.given({actor:?}, {name:?})"),
                )));
            }
            Need::Unused { kind, pick } => {
                let real = self.variable(
                    step,
                    Need::Object {
                        owner: own,
                        kind,
                        pick,
                    },
                    depth,
                )?;
                return Ok(real.map(|real| {
                    self.once(&format!("missing_{kind}"), format!("{real}.unused()"))
                }));
            }
            Need::Value { param } => (
                own,
                param,
                self.setup.find_value(own, &step.operation, param),
            ),
            Need::Object { owner, kind, pick } => {
                let (owner, pick) = if pick == Pick::Peer {
                    (self.plan.peer_of(owner), Pick::Nth(0))
                } else {
                    (owner, pick)
                };
                let origin = self.setup.find_object(owner, kind, &pick);
                (
                    owner,
                    kind,
                    Some(origin.ok_or_else(|| lacks::object(owner, kind, &pick))?),
                )
            }
        };
        let expression = match origin {
            None => return Ok(None),
            Some(Origin::Outright {
                name,
                nth: Some(nth),
                ..
            }) => format!("app.id({owner:?}, {name:?}, {nth})"),
            Some(Origin::Outright { name, .. }) => format!("app.given({owner:?}, {name:?})"),
            Some(Origin::Bound { binding, nth }) => self.bound(owner, binding, nth, depth)?,
        };
        Ok(Some(self.once(&format!("{owner}_{hint}"), expression)))
    }

    fn bound(
        &mut self,
        owner: &str,
        binding: &Binding,
        nth: usize,
        depth: usize,
    ) -> Result<String, Halt> {
        let (turn, pointer) = binding.locate(nth);
        let count = 100 + 2 * turn + usize::from(owner == self.plan.policy.actors[1]);
        let depth = lacks::deeper(binding, depth)?;
        let mut source = String::new();
        for name in binding.after.iter().chain([&binding.operation]) {
            let send = self.send(&self.plan.binding_step(name, owner)?, owner, count, depth)?;
            source = self.once(name, send);
        }
        if binding.place != IdPlace::Sent {
            return Ok(format!("{source}.{}", locator(binding.place, &pointer)));
        }
        let step = self.plan.binding_step(&binding.operation, owner)?;
        let chosen = self
            .render(&step, owner, count, depth)?
            .values
            .remove(&pointer);
        Ok(format!(
            "adversarial_runtime::plan::Given({}.into())",
            chosen.unwrap_or_default()
        ))
    }

    fn render(
        &mut self,
        step: &Step,
        owner: &str,
        count: usize,
        depth: usize,
    ) -> Result<Rendered, Halt> {
        let endpoint = self
            .plan
            .operations
            .get(&step.operation)
            .ok_or_else(|| lacks::operation(&step.operation))?;
        let mark = |name: String| Value::from(format!("{MARK}{name}{MARK}"));
        let recipe = Recipe {
            endpoint: &endpoint.at(step.at.as_ref()),
            set: &step.set,
            owner,
            count,
            serial: 0,
        };
        recipe.render(&mut |need| Ok(self.variable(step, need, depth)?.map(mark)))
    }

    /// An expression that builds the request.
    fn request(
        &mut self,
        step: &Step,
        owner: &str,
        count: usize,
        depth: usize,
    ) -> Result<String, Halt> {
        let Request {
            method,
            url,
            headers,
            body,
        } = self.render(step, owner, count, depth)?.request;
        let mut code = format!("Request::new({method:?}, {})", interpolated(&url, false));
        for (name, value) in headers.iter() {
            let _ = write!(
                code,
                ".with_header({name:?}, {})",
                interpolated(value, false)
            );
        }
        let is_json = headers
            .get("content-type")
            .is_some_and(|media| media.ends_with("json"));
        match body.text() {
            Some("") => {}
            Some(text) => _ = write!(code, ".with_body({})", interpolated(text, is_json)),
            None => {
                _ = write!(
                    code,
                    ".with_body(b\"{}\".to_vec())",
                    body.bytes.escape_ascii()
                )
            }
        }
        Ok(code)
    }
}

/// The call that takes an id out of a reply.
fn locator(place: IdPlace, pointer: &str) -> String {
    match place {
        IdPlace::Body | IdPlace::Sent => format!("at({pointer:?})"),
        IdPlace::Link => format!("at({pointer:?}).last_segment()"),
        IdPlace::Location => "location().last_segment()".into(),
    }
}
