//! The builder that a harness target's `main` calls.

use std::sync::Arc;

use crate::executor::{Executor, Task};
use crate::extension::Extension;

/// The `main` of a `harness = false` test target.
#[derive(Default)]
#[must_use = "a harness does nothing until `.run()`"]
pub struct Harness {
    executor: Executor,
    extension: Option<Arc<dyn Extension>>,
}

impl Harness {
    /// A harness for the test target that is running.
    pub fn new() -> Self {
        Self::default()
    }

    /// Supplies the async runtime. The closure is called once for each async trial.
    pub fn runtime(self, block_on: impl Fn(Task<'_>) + Send + Sync + 'static) -> Self {
        Self { executor: Executor::new(block_on), ..self }
    }

    pub(crate) fn extend(self, extension: impl Extension + 'static) -> Self {
        Self { extension: Some(Arc::new(extension)), ..self }
    }

    /// Runs the trials that the command line selects, and exits if any fails.
    pub fn run(self) {
        if let Some(extension) = &self.extension {
            extension.intercept(&self.executor);
        }
        unimplemented!("the harness does not list trials yet");
    }
}
