//! Setting cases aside, as the configuration's waivers say.

use std::sync::Arc;

use adversarial_model::config::Date;

use super::lookup::Lookup;
use super::{Assessment, Mention, Waived};
use crate::config::{Config, Waiver};
use crate::diagnostic::Diagnostic;
use crate::text::count;

/// The code of the warning about a waiver that matches no case.
pub(super) const UNUSED: &str = "unused-waiver";

impl Assessment {
    /// Sets aside the cases that have a waiver in force on this day.
    pub fn waive(&mut self, config: &Config, today: Date) {
        let lookup = Lookup::new(self);
        let found: Vec<_> = config
            .waivers
            .iter()
            .map(|waiver| {
                (
                    cases_for(waiver, today, &lookup),
                    lookup.only_operation(waiver.id()),
                )
            })
            .collect();
        for ((waiver, location), (found, operation)) in config.located_waivers().zip(found) {
            match found {
                Ok(cases) => {
                    self.mentions.extend(operation.map(|operation| Mention {
                        id: waiver.id().clone(),
                        location: location.clone(),
                        operation,
                        test: None,
                    }));
                    let Waiver { reason, until, .. } = waiver.clone();
                    let waived = Arc::new(Waived {
                        reason,
                        until,
                        location,
                    });
                    for index in cases {
                        self.standings[index]
                            .waived
                            .get_or_insert_with(|| waived.clone());
                    }
                }
                Err(diagnostic) => self.diagnostics.push(diagnostic.at(location)),
            }
        }
    }
}

fn cases_for(waiver: &Waiver, today: Date, lookup: &Lookup) -> Result<Vec<usize>, Diagnostic> {
    let id = waiver.id();
    let cases = lookup.find(id)?;
    if cases.is_empty() {
        let help = match lookup.suggest(id) {
            Some(nearest) => format!("remove it, unless you meant `{nearest}`"),
            None => "remove it".into(),
        };
        let message = format!("the waiver for `{id}` matches no case");
        return Err(Diagnostic::warning(UNUSED, message).help(help));
    }
    if let Some(until) = waiver.expired(today) {
        let cases = count(cases.len(), "case");
        let message = format!("the waiver for `{id}` expired after {until}: it covered {cases}");
        return Err(Diagnostic::warning("expired-waiver", message)
            .help("write the tests and remove it, or give it a later `until`"));
    }
    Ok(cases)
}
