//! What a recorded verdict rests on. When any of it changes, the verdict no longer counts.

use std::hash::Hasher;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::case::Case;
use crate::config::{Outcomes, PlanConfig};
use crate::diagnostic::{Diagnostic, Location};
use crate::operation::{Fact, Operation, Param};
use crate::oracle::ORACLE_VERSION;
use crate::workspace::{Package, Workspace};

/// The name of a plan's file, which lies beside its package's manifest.
pub const PLAN_FILE: &str = "adversarial.plan.json";

/// The most bytes in a plan's file.
pub const PLAN_SIZE_LIMIT: u64 = 64 << 20;

/// The part of a plan's file that says how each operation is called.
#[derive(Deserialize)]
struct PlanFile {
    plan: Recipes,
}

#[derive(Deserialize)]
struct Recipes {
    operations: FxHashMap<String, Value>,
}

/// One package's plan and policy, as far as verdicts depend on them.
pub struct Grounds {
    /// By the operation's full path.
    recipes: FxHashMap<String, Value>,
    outcomes: Outcomes,
    policy: Value,
}

impl Grounds {
    /// From the recipes of a plan, each of which names its operation's `path`.
    pub fn new(
        config: &PlanConfig,
        package: &str,
        recipes: impl IntoIterator<Item = Value>,
    ) -> Self {
        let by_path = |recipe: Value| Some((recipe["path"].as_str()?.to_owned(), recipe));
        let policy = config.policy(package);
        Self {
            recipes: recipes.into_iter().filter_map(by_path).collect(),
            outcomes: config.outcomes(package),
            policy: json!([
                ORACLE_VERSION,
                policy.hide_existence,
                policy.must_hide_existence,
                policy.volatile,
                // A case that may no longer be sent is no longer watched.
                policy.methods,
                Vec::from_iter(config.tables(package).flat_map(|table| &table.never)),
            ]),
        }
    }

    /// From the package's plan, if it has one.
    pub(super) fn load(
        workspace: &Workspace,
        config: &PlanConfig,
        package: &Package,
    ) -> Option<Result<Self, Diagnostic>> {
        let path = package.manifest.with_file_name(PLAN_FILE);
        let text = match workspace.overlay.read(&path, PLAN_SIZE_LIMIT) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return None,
            read => read.map_err(|error| error.to_string()),
        };
        let file = text.and_then(|text| {
            serde_json::from_str::<PlanFile>(&text).map_err(|error| error.to_string())
        });
        Some(match file {
            Ok(file) => Ok(Self::new(
                config,
                &package.name,
                file.plan.operations.into_values(),
            )),
            Err(error) => {
                let name = workspace.relative(&path);
                Err(
                    Diagnostic::error("altered-plan", format!("{name} is not a plan: {error}"))
                        .at(Location::new(name, 1))
                        .help("restore it, or write it again with `cargo adversarial run`"),
                )
            }
        })
    }

    pub(super) fn calls(&self, operation: &Operation) -> bool {
        self.recipes.contains_key(&operation.path)
    }

    /// What the cases of an operation share, if the plan calls it.
    pub fn of_operation(&self, operation: &Operation) -> Option<String> {
        let recipe = self.recipes.get(&operation.path)?;
        Some(digest(json!([
            interface_digest(operation),
            recipe,
            self.policy
        ])))
    }

    /// The short digest that stands beside a case's verdict.
    pub fn digest(&self, shared: &str, operation: &Operation, case: &Case) -> String {
        let declared = self.outcomes.of(
            &operation.path,
            case.param_name(operation),
            case.kind_names(),
        );
        digest(json!([shared, case.input(), case.oracle(), declared]))
    }
}

/// A digest of an operation's routes, params and guards, without lines or prose.
pub fn interface_digest(operation: &Operation) -> String {
    digest(json!([
        operation.path,
        operation.routes,
        [value(&operation.mutates), value(&operation.idempotent)],
        value(&operation.action),
        // The reasons name the guards.
        operation.auth,
        operation.role,
        operation.states,
        Vec::from_iter(operation.params.iter().map(signature)),
    ]))
}

/// It only has to notice a change, and to be the same in every build.
fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    let mut hasher = FnvHasher::default();
    hasher.write(value.to_string().as_bytes());
    format!("{:016x}", hasher.finish())
}

fn value<T>(fact: &Option<Fact<T>>) -> Option<&T> {
    fact.as_ref().map(|fact| &fact.value)
}

fn signature(param: &Param) -> Value {
    let bounds = [&param.min, &param.max]
        .map(|bound| value(bound).map(|bound| (bound.value.to_string(), bound.exclusive)));
    json!([
        param.name,
        param.kind.name(),
        param.type_name,
        param.source,
        param.wire_name(),
        param.presence,
        bounds,
    ])
}
