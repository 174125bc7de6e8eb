//! The marked functions that were compiled into this binary. The marker expands to these items,
//! which are no public interface.

#![expect(missing_docs, reason = "only the marker's expansion names them")]

pub use std::boxed::Box;
use std::fmt::Debug;
use std::pin::Pin;

pub use inventory::submit;

use crate::Case;
use crate::executor::Executor;

/// One marker on a function that takes a [`Case`].
pub struct Registration {
    pub module: &'static str,
    pub name: &'static str,
    pub ids: &'static [&'static str],
    /// It has `#[ignore]`, or its body is still to be written.
    pub ignored: bool,
    pub body: Body,
}

pub enum Body {
    Sync(fn(Case) -> TrialResult),
    Async(fn(Case) -> Pin<Box<dyn Future<Output = TrialResult>>>),
}

pub(crate) type TrialResult = Result<(), String>;

inventory::collect!(Registration);

impl Registration {
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        inventory::iter::<Self>.into_iter()
    }

    /// Its path within the target, as libtest would print it.
    pub(crate) fn path(&self) -> String {
        let modules = self
            .module
            .split("::")
            .skip(1)
            .map(|name| name.trim_start_matches("r#"));
        modules.chain([self.name]).collect::<Vec<_>>().join("::")
    }

    pub(crate) fn call(&self, case: Case, executor: &Executor) -> TrialResult {
        match self.body {
            Body::Sync(function) => function(case),
            Body::Async(function) => executor.block_on(function(case))?,
        }
    }
}

/// What a marked function may return.
#[diagnostic::on_unimplemented(message = "a trial returns `()` or a `Result<(), E>`")]
pub trait Outcome {
    fn judge(self) -> TrialResult;
}

impl Outcome for () {
    fn judge(self) -> TrialResult {
        Ok(())
    }
}

impl<E: Debug> Outcome for Result<(), E> {
    fn judge(self) -> TrialResult {
        self.map_err(|error| format!("Error: {error:?}"))
    }
}
