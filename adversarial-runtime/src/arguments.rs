//! libtest's command line. `cargo test -- ARGS` gives the same arguments to every test binary,
//! so the harness must take those that libtest-mimic alone would refuse.

use std::env;

use clap::builder::Resettable;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};
use libtest_mimic::{Conclusion, Trial};

/// Flags of libtest that have no meaning for trials.
const IDLE_FLAGS: [&str; 6] = [
    "ensure-time",
    "exclude-should-panic",
    "fail-fast",
    "force-run-in-process",
    "report-time",
    "shuffle",
];

/// The name of the trials that stand in for unselected ones, so that the summary counts them.
const FILTERED_OUT: &str = "\0";

pub(crate) struct Arguments {
    filters: Vec<String>,
    mimic: libtest_mimic::Arguments,
}

impl Arguments {
    /// Exits where they cannot be understood.
    pub(crate) fn from_env() -> Self {
        let idle = |name| Arg::new(name).long(name).hide(true);
        let mut matches = libtest_mimic::Arguments::command()
            .args_override_self(true)
            .mut_arg("filter", |filter| filter.action(ArgAction::Append))
            .mut_arg("nocapture", |flag| flag.alias("no-capture"))
            .mut_arg("quiet", |flag| flag.conflicts_with(Resettable::Reset))
            .args(IDLE_FLAGS.map(|name| idle(name).action(ArgAction::SetTrue)))
            .arg(idle("shuffle-seed"))
            .get_matches();
        let filters = matches
            .remove_many("filter")
            .into_iter()
            .flatten()
            .collect();
        let mut mimic = libtest_mimic::Arguments::from_arg_matches(&matches)
            .unwrap_or_else(|error| error.exit());
        mimic.quiet &= mimic.format.is_none();
        mimic.test_threads = (mimic.test_threads)
            .or_else(|| env::var("RUST_TEST_THREADS").ok()?.parse().ok())
            // With no threads, libtest-mimic would wait for ever.
            .map(|threads| threads.max(1));
        mimic.skip.push(FILTERED_OUT.into());
        Self { filters, mimic }
    }

    pub(crate) fn only_lists(&self) -> bool {
        self.mimic.list
    }

    /// The trial of this name, built only if a filter selects it.
    pub(crate) fn select(&self, name: &str, trial: impl FnOnce() -> Trial) -> Trial {
        let selects = |filter: &String| match self.mimic.exact {
            true => name == filter,
            false => name.contains(filter),
        };
        if self.filters.is_empty() || self.filters.iter().any(selects) {
            trial()
        } else {
            Trial::test(FILTERED_OUT, || Ok(()))
        }
    }

    pub(crate) fn run(&self, trials: Vec<Trial>) -> Conclusion {
        libtest_mimic::run(&self.mimic, trials)
    }
}
