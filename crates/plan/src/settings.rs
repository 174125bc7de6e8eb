//! Settings under `[plan]` that name nothing. Such a slip leaves cases undecided without a word.

use adversarial_core::case::Case;
use adversarial_core::workspace::Workspace;
use adversarial_model::config::{Config, Outcomes, PlanConfig};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::operation::Operation;
use adversarial_model::{IdPattern, text};

use crate::planner::is_named_by;

/// An error for each setting that has no effect on these operations and cases.
pub fn unused_settings(
    workspace: &Workspace,
    config: &Config,
    operations: &[Operation],
    cases: &[Case],
) -> Vec<Diagnostic> {
    let settings = Settings {
        config,
        operations,
        cases,
    };
    let mut unused = Vec::new();
    for (name, own) in &config.plan.package {
        if workspace.package(name).is_none() {
            let known = workspace.packages.iter().map(|package| &*package.name);
            unused.push(settings.slip(name, format!("no package is named `{name}`"), known));
        } else if !own.package.is_empty() {
            unused.push(settings.slip(
                name,
                format!("`package` within the plan of `{name}` has no effect"),
                [],
            ));
        }
    }
    for table in config.plan.package.values().chain([&config.plan]) {
        settings.check_outcomes(table, &mut unused);
        settings.check_names(table, &mut unused);
        if table
            .max_minutes
            .is_some_and(|minutes| !(minutes > 0.0 && minutes.is_finite()))
        {
            let message = "`max_minutes` under `[plan]` must be a number above 0".into();
            unused.push(settings.slip("max_minutes", message, []));
        }
    }
    unused
}

struct Settings<'a> {
    config: &'a Config,
    operations: &'a [Operation],
    cases: &'a [Case],
}

impl Settings<'_> {
    fn slip<'k>(
        &self,
        key: &str,
        message: String,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Diagnostic {
        let help = text::nearest(key, known).map(|nearest| format!("did you mean `{nearest}`?"));
        Diagnostic {
            help,
            ..Diagnostic::fatal("plan-setting", message).at(self.config.location_of(key))
        }
    }

    fn check_outcomes(&self, table: &PlanConfig, unused: &mut Vec<Diagnostic>) {
        for id in table.outcomes.keys().flat_map(|key| Outcomes::ids(key)) {
            let message = match id.parse::<IdPattern>() {
                Err(error) => format!("`{id}` is no case id: {error}"),
                Ok(pattern) if self.names_a_case(&pattern) => continue,
                Ok(_) => format!("the outcome of `{id}` is declared, but there is no such case"),
            };
            unused.push(self.slip(id, message, []));
        }
    }

    fn names_a_case(&self, id: &IdPattern) -> bool {
        let is_whole = id.param == "*" && id.kind == "*";
        is_whole
            && self
                .operations
                .iter()
                .any(|operation| id.names(&operation.path))
            || self.cases.iter().any(|case| {
                let operation = &self.operations[case.operation];
                case.kind_names()
                    .any(|kind| id.matches(&operation.path, case.param_name(operation), kind))
            })
    }

    fn check_names(&self, table: &PlanConfig, unused: &mut Vec<Diagnostic>) {
        let links = table
            .objects
            .values()
            .flat_map(|link| link.after.iter().chain([&link.from]));
        let sign_ins = table
            .users
            .values()
            .filter_map(|user| user.sign_in.as_ref());
        for name in table.never.iter().chain(links).chain(sign_ins) {
            if !self
                .operations
                .iter()
                .any(|operation| is_named_by(name, operation))
            {
                let known = self.operations.iter().map(|operation| &*operation.name);
                unused.push(self.slip(name, format!("no operation is named `{name}`"), known));
            }
        }
        for key in table.values.keys() {
            let (operation, param) = key.split_once('/').unwrap_or(("*", key));
            let named = self
                .operations
                .iter()
                .filter(|known| operation == "*" || known.name == operation);
            let params = named
                .flat_map(|operation| &operation.params)
                .map(|param| &*param.name);
            if !params.clone().any(|known| known == param) {
                let slip = self.slip(
                    key,
                    format!("a value is given for `{key}`, but there is no such param"),
                    [],
                );
                let help = text::nearest(param, params)
                    .map(|nearest| format!("did you mean `{nearest}`?"));
                unused.push(Diagnostic { help, ..slip });
            }
        }
        for (name, user) in &table.users {
            if user.token.is_none() && user.headers.is_empty() && user.values.is_empty() {
                unused.push(self.slip(
                    name,
                    format!("the user `{name}` has no `token`, `headers` or `values`"),
                    [],
                ));
            }
        }
    }
}
