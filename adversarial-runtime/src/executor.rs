//! Drives futures on the async runtime that the harness's `main` supplies.

use std::pin::Pin;
use std::sync::Arc;

/// An async trial, for [`Harness::runtime`](crate::Harness::runtime) to drive to its end.
pub type Task<'a> = Pin<Box<dyn Future<Output = ()> + 'a>>;

/// The user's way to block on a future.
#[derive(Clone)]
pub(crate) struct Executor(Arc<dyn Fn(Task<'_>) + Send + Sync>);

impl Executor {
    pub(crate) fn new(block_on: impl Fn(Task<'_>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(block_on))
    }

    /// Fails where the user's closure returns without having finished the future.
    pub(crate) fn block_on<T>(&self, future: impl Future<Output = T>) -> Result<T, String> {
        let mut output = None;
        (self.0)(Box::pin(async { output = Some(future.await) }));
        output.ok_or_else(|| {
            "the closure given to `Harness::runtime` returned before the trial had finished\n  \
             help: pass its argument to your runtime's `block_on`"
                .into()
        })
    }
}

impl Default for Executor {
    /// Enough for futures that need no reactor.
    fn default() -> Self {
        Self::new(|task| pollster::block_on(task))
    }
}
