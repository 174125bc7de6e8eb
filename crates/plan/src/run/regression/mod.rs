//! Turns a finding into an ordinary test, which no longer needs the plan.

mod assertions;
mod literal;

use std::collections::BTreeMap;
use std::fmt::Write;

use heck::ToSnakeCase;
use serde_json::Value;

use self::literal::{MARK, interpolated};
use super::cast::{Binding, Given};
use super::render::{Ask, Recipe};
use super::{Cast, Halt, Outcome, TrialRecord, setup};
use crate::{Caller, Check, Plan, Step};
use adversarial_exchange::Request;
use adversarial_model::text::Printable;

/// The source of a test that makes the trial's requests, and asserts what the plan checks.
///
/// It calls a function `fixture`, and claims the case if the trial decides it.
pub fn regression_test(plan: &Plan, record: &TrialRecord) -> Result<String, String> {
    let trial = plan.trials.iter().find(|trial| trial.case == record.case);
    let (Some(trial), Some(cast)) = (trial, record.cast()) else {
        return Err("its fixture was never built".into());
    };
    let steps = plan.steps_of(trial);
    let mut test = Test {
        plan,
        cast,
        code: String::new(),
        given: BTreeMap::new(),
        names: BTreeMap::new(),
        variables: Vec::new(),
    };
    for fixture in steps.chunk_by(|_, (next, _)| !next.fresh) {
        let steps = fixture.iter().filter(|(step, _)| !step.is_confirmation());
        test.on_new_fixture(&Vec::from_iter(steps.copied()))
            .map_err(|halt| halt.to_string())?;
    }
    let found = record
        .verdicts
        .iter()
        .find(|verdict| verdict.outcome == Outcome::Fail);
    let found = found.map(|it| format!("/// The plan found that {}.\n", Printable(&it.reason)));
    let marker = trial
        .decides
        .then(|| plan.full_id(&trial.case))
        .map(|id| format!("#[adversarial_runtime::adversarial_case({id:?})]\n"));
    let body = test.code.trim_start_matches('\n');
    let used = ["Lens::", "Request::", "is_cut_short(", "shows("]
        .into_iter()
        .filter(|it| body.contains(it));
    let imports = Vec::from_iter(used.map(|name| name.trim_end_matches([':', '(']))).join(", ");
    Ok(format!(
        "{}{}#[tokio::test]\nasync fn {}() {{\n    use adversarial_runtime::plan::{{{imports}}};\n\n{body}}}\n",
        found.unwrap_or_default(),
        marker.unwrap_or_default(),
        record.case.to_snake_case(),
    ))
}

struct Test<'a> {
    plan: &'a Plan,
    cast: &'a Cast,
    code: String,
    /// The variable that holds each thing that the current fixture has given, by its expression.
    given: BTreeMap<String, String>,
    /// The variable that holds each step's exchange.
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

    fn on_new_fixture(&mut self, steps: &[(&'a Step, &'a Check)]) -> Result<(), Halt> {
        if steps.is_empty() {
            return Ok(());
        }
        self.code.push('\n');
        self.line("let app = fixture().await;");
        self.given.clear();
        // As in a run, every object exists before the first read.
        for (step, _) in steps {
            self.request(&self.plan.recipe(step)?)?;
        }
        for &(step, check) in steps {
            let request = self.request(&self.plan.recipe(step)?)?;
            let label = step.id.rsplit('/').next().unwrap_or_default();
            let actor = match &step.actor {
                Caller::Impostor => {
                    format!(
                        "{:?}",
                        format!("impostor of {}", self.plan.policy.actors[0])
                    )
                }
                actor => format!("{:?}", actor.to_string()),
            };
            let send = match step.copies {
                Some(copies) => format!("app.send_at_once({actor}, {request}, {copies}).await"),
                None => format!("app.send({actor}, {request}).await"),
            };
            let name = self.declare(label, &send);
            self.names.insert(&step.id, name.clone());
            for assertion in self.assertions(step, check, &name)? {
                self.line(assertion);
            }
        }
        Ok(())
    }

    /// The variable for what is asked, or none where the plan's own sample will do.
    fn variable(&mut self, ask: Ask<'_>, depth: usize) -> Result<Option<String>, Halt> {
        let (owner, hint, given) = match ask {
            Ask::Created { step } => {
                let id = self
                    .names
                    .get(step)
                    .map(|first| format!("{first}.at({:?})", setup::CREATED_ID));
                return Ok(id.map(|id| self.once("created", id)));
            }
            Ask::Value {
                owner,
                operation,
                param,
            } => (owner, param, self.cast.find_value(owner, operation, param)),
            Ask::Object { owner, kind, pick } => {
                let given = self.cast.find_object(owner, kind, &pick);
                (
                    owner,
                    kind,
                    Some(given.ok_or_else(|| setup::no_object(owner, kind, &pick))?),
                )
            }
        };
        let expression = match given {
            None => return Ok(None),
            Some(Given::Outright {
                name,
                nth: Some(nth),
                ..
            }) => {
                format!("app.id({owner:?}, {name:?}, {nth})")
            }
            Some(Given::Outright { name, .. }) => format!("app.given({owner:?}, {name:?})"),
            Some(Given::Bound { binding, nth }) => self.bound(owner, binding, nth, depth)?,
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
        let is_second = usize::from(owner == self.plan.policy.actors[1]);
        let recipe = self
            .plan
            .binding_recipe(binding, owner, 2 * turn + is_second)?;
        let request = self.request_at(&recipe, setup::deeper(binding, depth)?)?;
        let source = self.once(
            &binding.operation,
            format!("app.send({owner:?}, {request}).await"),
        );
        Ok(format!("{source}.at({pointer:?})"))
    }

    fn request(&mut self, recipe: &Recipe<'_>) -> Result<String, Halt> {
        self.request_at(recipe, 0)
    }

    /// An expression that builds the request.
    fn request_at(&mut self, recipe: &Recipe<'_>, depth: usize) -> Result<String, Halt> {
        let mark = |name: String| Value::from(format!("{MARK}{name}{MARK}"));
        let Request {
            method,
            url,
            headers,
            body,
        } = recipe.render(&mut |ask| Ok(self.variable(ask, depth)?.map(mark)))?;
        let mut code = format!("Request::new({method:?}, {})", interpolated(&url, false));
        for (name, value) in headers.iter() {
            let _ = write!(
                code,
                ".with_header({name:?}, {})",
                interpolated(value, false)
            );
        }
        let is_json = headers.get("content-type") == Some("application/json");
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
