//! Which tests `adopt` runs. A suite may hold some that need Docker or the network.

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::marker::Test;
use adversarial_core::workspace::{TargetId, TargetKind};

use crate::context::Context;

// As cargo and libtest choose. As a doc comment, this would replace the command's help.
#[derive(clap::Args)]
#[command(next_help_heading = "Choice of tests")]
pub struct TestChoice {
    /// Run only the tests whose names contain one of these
    #[arg(value_name = "TESTNAME")]
    names: Vec<String>,
    /// Leave out the tests whose names contain this
    #[arg(long, value_name = "TESTNAME")]
    skip: Vec<String>,
    /// Build and run only this integration test
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// Build and run only the unit tests of libraries
    #[arg(long)]
    lib: bool,
}

impl TestChoice {
    /// Keeps the chosen tests of the selected packages.
    pub fn narrow<'a>(
        &self,
        mut tests: Vec<&'a Test>,
        context: &Context,
    ) -> Result<Vec<&'a Test>, Diagnostic> {
        tests.retain(|test| {
            let holds_any = |parts: &[String]| parts.iter().any(|part| test.name.contains(part));
            let is_chosen =
                |target: &TargetId| context.selects(&target.package) && self.has(target);
            test.target.as_ref().is_some_and(is_chosen)
                && (self.names.is_empty() || holds_any(&self.names))
                && !holds_any(&self.skip)
        });
        if tests.is_empty() {
            return Err(
                Diagnostic::fatal("no-tests", "none of the tests is chosen").help(
                    "check the names; if another package holds the tests, name it with `-p` too",
                ),
            );
        }
        Ok(tests)
    }

    fn has(&self, target: &TargetId) -> bool {
        match target.kind {
            _ if !self.lib && self.test.is_empty() => true,
            TargetKind::Lib => self.lib,
            TargetKind::Test => self.test.contains(&target.name),
            _ => false,
        }
    }
}
