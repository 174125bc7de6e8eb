//! The plan, and the file that holds it under its digest.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::io;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Caller, Check, Choice, Endpoint, Fault, Learned, Step, Template, is_default};
use adversarial_core::assessment::{PLAN_FILE, PLAN_SIZE_LIMIT};
use adversarial_model::config::Policy;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::text;

/// The name of a plan's file, which lies beside its package's manifest.
pub const FILE: &str = PLAN_FILE;

/// The version of the file's format.
pub const SCHEMA: u32 = 1;

/// The requests that decide a package's cases, and why those were chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The version of the format.
    pub schema: u32,
    /// The package whose fixture runs it.
    pub package: String,
    /// The most distinct steps: the policy's budget, or less.
    pub budget: u32,
    /// The version of the oracles that it was made for.
    pub oracle_version: u32,
    /// What it may do.
    pub policy: Policy,
    /// What it was made from.
    pub provenance: Provenance,
    /// The choices that had findings in earlier evidence.
    pub history: Vec<Choice>,
    /// The choices that an outside source suggested.
    pub proposal: Vec<Choice>,
    /// Every choice, in the order in which it was weighed.
    pub decisions: Vec<Decision>,
    /// The valid request of each operation, by its shortest name within the plan.
    pub operations: BTreeMap<String, Endpoint>,
    /// What a run has learned of users and objects.
    #[serde(default, skip_serializing_if = "is_default")]
    pub learned: Option<Learned>,
    /// The distinct steps.
    pub steps: Vec<Step>,
    /// One for each planned case.
    pub trials: Vec<Trial>,
    /// Why each other case has no trial.
    pub unplanned: BTreeMap<String, String>,
    #[serde(skip)]
    pub(crate) index: StepIndex,
}

/// Where each step is, once one has been looked for. It is no part of a plan's value.
#[derive(Clone, Debug, Default)]
pub(crate) struct StepIndex(OnceLock<FxHashMap<String, usize>>);

impl PartialEq for StepIndex {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Plan {
    /// The step with this id.
    pub fn step(&self, id: &str) -> Option<&Step> {
        let positions = || {
            self.steps
                .iter()
                .map(|step| step.id.clone())
                .zip(0..)
                .collect()
        };
        self.steps
            .get(*self.index.0.get_or_init(positions).get(id)?)
    }

    /// A trial's steps, each with the check that applies to it there.
    pub fn steps_of(&self, trial: &Trial) -> Vec<(&Step, &Check)> {
        let steps = trial.steps.iter().filter_map(|id| self.step(id));
        let is_borrowed = |step: &Step| step.case.as_ref().is_some_and(|case| *case != trial.case);
        steps
            .map(|step| {
                (
                    step,
                    if is_borrowed(step) {
                        &Check::Control
                    } else {
                        &step.oracle
                    },
                )
            })
            .collect()
    }

    /// The cookie that tells whether a step's redirect is a success, and the trial's control that
    /// shows what it then holds.
    pub fn notice<'p>(&'p self, trial: &Trial, step: &Step) -> Option<(&'p str, &'p str)> {
        let behaviour = self.operations.get(&step.operation)?.behaviour.as_ref()?;
        let notice = behaviour.notice.as_deref()?;
        let mut steps = trial.steps.iter().filter_map(|id| self.step(id));
        let control = steps
            .find(|other| other.operation == step.operation && other.oracle == Check::Control)?;
        Some((notice, &control.id))
    }

    /// Whether all trials use one running service, and not a new one each.
    pub fn is_shared(&self) -> bool {
        self.learned
            .as_ref()
            .is_some_and(|learned| learned.is_shared)
    }

    /// The actor whose objects a caller's request is about, unless it says otherwise.
    pub fn owner_of<'p>(&'p self, caller: &'p Caller) -> &'p str {
        match caller {
            Caller::Actor(name) if self.is_actor(name) => name,
            _ => &self.policy.actors[0],
        }
    }

    /// The actor whose account and credentials a step goes by, even where it leaves them out.
    pub fn account_of<'p>(&'p self, step: &'p Step) -> &'p str {
        let special = || self.operations.get(&step.operation)?.special_caller();
        match &step.actor {
            Caller::Actor(name) => name,
            _ => special().unwrap_or(&self.policy.actors[0]),
        }
    }

    /// Whether this user is one of the two ordinary actors.
    pub fn is_actor(&self, user: &str) -> bool {
        self.policy.actors.iter().any(|actor| actor == user)
    }

    /// The user who makes the others, where they cannot sign up by themselves.
    pub fn sponsor(&self) -> Option<&str> {
        let sign_up = self.learned.as_ref()?.accounts.sign_up.as_ref()?;
        self.operations.get(sign_up)?.special_caller()
    }

    /// The other of the two ordinary actors.
    pub(crate) fn peer_of(&self, actor: &str) -> &str {
        &self.policy.actors[usize::from(actor == self.policy.actors[0])]
    }

    /// The operation that this suffix of its path names, with the plan's name for it.
    pub(crate) fn operation_named(&self, name: &str) -> Option<(&String, &Endpoint)> {
        let suffix = format!("::{name}");
        let has_suffix =
            |(_, endpoint): &(_, &Endpoint)| format!("::{}", endpoint.path).ends_with(&suffix);
        self.operations
            .get_key_value(name)
            .or_else(|| self.operations.iter().find(has_suffix))
    }

    /// A case's id with its operation's full path, which no other package can make ambiguous.
    pub fn full_id(&self, case: &str) -> String {
        let (operation, rest) = case.split_once('/').unwrap_or((case, ""));
        format!(
            "{}/{rest}",
            self.operations
                .get(operation)
                .map_or(operation, |endpoint| &endpoint.path)
        )
    }
}

/// Digests of what a plan was made from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// Of the routes, params and facts of the plan's operations.
    pub interface_sha256: String,
    /// Of the cases that the generators derive from them.
    pub generators_sha256: String,
}

/// Whether one template was used on one operation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    /// What was weighed.
    pub choice: Choice,
    /// Higher scores are served first.
    pub score: u32,
    /// The steps that it adds to those already selected.
    pub cost: u32,
    /// Whether they fitted the budget.
    pub selected: bool,
}

/// The steps that test one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    /// The case's id, with the plan's name for its operation.
    pub case: String,
    /// The template that made it.
    pub template: Template,
    /// Whether passing shows that the operation is right, and not only that it survives.
    pub decides: bool,
    /// The faults that are only questions here, since nobody has said what is right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub asks: BTreeSet<Fault>,
    /// Whether a run has found its object to be open to every user.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_public: bool,
    /// The ids of its steps, in order.
    pub steps: Vec<String>,
}

impl Trial {
    /// The plan's name for its operation.
    pub fn operation(&self) -> &str {
        self.case.split('/').next().unwrap_or_default()
    }

    /// The choice that it belongs to.
    pub fn choice(&self) -> Choice {
        let operation = self.operation().to_owned();
        Choice {
            operation,
            template: self.template,
        }
    }
}

/// A plan with its digest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frozen {
    /// SHA-256 of the plan in RFC 8785 canonical JSON.
    pub sha256: String,
    /// The plan.
    pub plan: Plan,
}

impl Frozen {
    /// Seals a plan.
    pub fn new(plan: Plan) -> Self {
        Self {
            sha256: digest(&plan),
            plan,
        }
    }

    /// Reads the plan at `path`, which messages call `name`. There may be none.
    pub fn load(path: &Path, name: &str) -> Result<Option<Self>, Diagnostic> {
        match text::read(path, PLAN_SIZE_LIMIT) {
            Ok(text) => Self::parse(&text, name).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Diagnostic::fatal(
                "plan",
                format!("cannot read {name}: {error}"),
            )),
        }
    }

    /// Reads a plan from its text, and checks its digest.
    pub fn parse(text: &str, name: &str) -> Result<Self, Diagnostic> {
        let file = serde_json::from_str(text);
        Self::from_value(
            file.map_err(|error| altered(name, format!("is not a plan: {error}")))?,
            name,
        )
    }

    /// The digest is of the file as it stands, so that no change escapes it.
    pub(crate) fn from_value(file: Value, name: &str) -> Result<Self, Diagnostic> {
        if file["sha256"] != digest(&file["plan"]) {
            return Err(altered(
                name,
                "was altered: its digest does not match".into(),
            ));
        }
        if file["plan"]["schema"] != SCHEMA {
            let schema = &file["plan"]["schema"];
            return Err(altered(
                name,
                format!("has schema {schema}, and this version reads {SCHEMA}"),
            ));
        }
        serde_json::from_value(file)
            .map_err(|error| altered(name, format!("is not a plan: {error}")))
    }

    /// The file's text. Each step, trial and decision has a line, so that diffs can be read.
    pub fn to_text(&self) -> String {
        let mut text = format!("{{\n  \"sha256\": \"{}\",\n  \"plan\": ", self.sha256);
        lay_out(&mut text, &serde_json::json!(self.plan), 1);
        text + "\n}\n"
    }
}

fn altered(name: &str, how: String) -> Diagnostic {
    Diagnostic::error("altered-plan", format!("{name} {how}"))
        .help("restore it, or write it again with `cargo adversarial plan`")
}

fn lay_out(text: &mut String, value: &Value, depth: usize) {
    let (entries, brackets): (Vec<_>, _) = match value {
        Value::Object(members) => {
            let mut members = Vec::from_iter(members);
            members.sort_by_key(|(name, _)| *name);
            let named =
                |(name, value): (&String, _)| (format!("{}: ", Value::from(&**name)), value);
            (members.into_iter().map(named).collect(), ['{', '}'])
        }
        Value::Array(items) => (
            items.iter().map(|item| (String::new(), item)).collect(),
            ['[', ']'],
        ),
        _ => Default::default(),
    };
    if entries.is_empty() || depth > 2 {
        return text.push_str(&canonical(value));
    }
    let indent = "  ".repeat(depth);
    for (index, (name, value)) in entries.into_iter().enumerate() {
        let _ = write!(
            text,
            "{}\n{indent}  {name}",
            if index == 0 { brackets[0] } else { ',' }
        );
        lay_out(text, value, depth + 1);
    }
    let _ = write!(text, "\n{indent}{}", brackets[1]);
}

fn canonical(value: &impl Serialize) -> String {
    serde_jcs::to_string(value).expect("plans hold no NaN, and their keys are strings")
}

/// SHA-256, in hex, of a value in RFC 8785 canonical JSON.
pub fn digest(value: &impl Serialize) -> String {
    sha256(canonical(value).as_bytes())
}

/// SHA-256 in hex.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
