//! Correcting an inferred fact with a line in adversarial.toml.

use adversarial_core::assessment::Assessment;
use adversarial_core::assessment::facts::{self, Known};
use adversarial_core::operation::{Operation, Transport};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toml_edit::{DocumentMut, Item, Table};

/// A fact to state about an operation, or about one of its params.
#[derive(Serialize, Deserialize)]
pub struct Correction {
    operation: String,
    param: Option<String>,
    fact: String,
    value: Value,
}

impl Correction {
    /// The opposite of each fact that was inferred.
    pub fn all(operation: &Operation) -> Vec<Self> {
        let own = facts::of_operation(operation)
            .into_iter()
            .map(|known| (None, known));
        let of_params = facts::params(operation).flat_map(|param| {
            facts::of_param(param)
                .into_iter()
                .map(|known| (Some(param.name.clone()), known))
        });
        let correction = |param, fact: &str, value| Self {
            operation: operation.path.clone(),
            param,
            fact: fact.into(),
            value,
        };
        let inferred = own
            .chain(of_params)
            .filter(|(_, known)| known.reason.is_some());
        let mut all: Vec<_> = inferred
            .filter_map(|(param, known)| Some(correction(param, known.name, opposite(&known)?)))
            .collect();
        if operation.auth.is_none() && operation.transport != Transport::Call {
            all.extend(["required", "none"].map(|auth| correction(None, "auth", json!(auth))));
        }
        all
    }

    pub fn title(&self) -> String {
        let param = self.param.as_ref().map(|param| format!(" for `{param}`"));
        format!(
            "Declare `{} = {}`{}",
            self.fact,
            self.value,
            param.unwrap_or_default()
        )
    }

    /// The configuration with this stated, in the operation's table if it has one.
    pub fn apply(&self, configuration: &str, assessment: &Assessment) -> Result<String> {
        let mut document: DocumentMut = configuration.parse()?;
        let mut operations = assessment.operations().iter().enumerate();
        let (index, operation) = operations
            .find(|(_, operation)| operation.path == self.operation)
            .context("the operation is gone")?;
        let tables = document
            .get("operations")
            .and_then(Item::as_table_like)
            .into_iter();
        let keys = Vec::from_iter(tables.flat_map(|tables| tables.iter().map(|(key, _)| key)));
        let key = keys
            .into_iter()
            .find(|key| assessment.operations_named(key) == [index]);
        let key = key.unwrap_or(&operation.name).to_owned();

        let of_param = self
            .param
            .iter()
            .flat_map(|param| [("params", true), (param, true)]);
        let mut item = document.as_item_mut();
        for (key, dotted) in [("operations", false), (&key, false)]
            .into_iter()
            .chain(of_param)
        {
            let mut table = Table::new();
            table.set_implicit(true);
            table.set_dotted(dotted);
            let mut table = Item::Table(table);
            if item.is_inline_table() {
                table.make_value();
            }
            item = item
                .as_table_like_mut()
                .context("a table of `[operations]` is none")?
                .entry(key)
                .or_insert(table);
        }
        let table = item
            .as_table_like_mut()
            .context("a table of `[operations]` is none")?;
        table.insert(&self.fact, self.value.to_string().parse()?);
        Ok(document.to_string())
    }
}

/// The value that takes a fact back, where the configuration has one.
fn opposite(known: &Known) -> Option<Value> {
    match known.name {
        "mutates" | "idempotent" | "tenant_scoped" | "idempotency_key" => {
            Some(json!(!known.value.as_bool()?))
        }
        "auth" => Some(json!(if known.value == "required" {
            "none"
        } else {
            "required"
        })),
        "role" | "parent" => Some(json!("")),
        "min" | "max" => Some(json!(false)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use adversarial_core::config::Config;

    use super::*;

    #[test]
    fn a_correction_joins_the_table_that_is_there_however_it_is_written() {
        let assessment = Assessment::of(vec![Operation::new("shop::api::order")]);
        let correction = Correction {
            operation: "shop::api::order".into(),
            param: Some("items[].id".into()),
            fact: "tenant_scoped".into(),
            value: json!(false),
        };
        let line = "params.\"items[].id\".tenant_scoped = false\n";
        assert_eq!(
            correction.apply("", &assessment).unwrap(),
            format!("[operations.order]\n{line}")
        );
        let table = "# Ours.\n[operations.\"api::order\"]\nmutates = true\n";
        assert_eq!(
            correction.apply(table, &assessment).unwrap(),
            format!("{table}{line}")
        );
        let inline = correction.apply("operations = { order = { mutates = true } }\n", &assessment);
        let facts = &Config::parse(inline.unwrap()).unwrap().operations["order"];
        assert_eq!(
            (facts.mutates, facts.params["items[].id"].tenant_scoped),
            (Some(true), Some(false))
        );
    }
}
