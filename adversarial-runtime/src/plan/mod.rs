//! Runs the frozen plan against a [`Fixture`], one trial for each planned case.
//!
//! ```no_run
//! use adversarial_runtime::Harness;
//! use adversarial_runtime::plan::{Actor, Fixture, Request, Response};
//!
//! async fn fixture() -> Fixture {
//!     Fixture::closure(|_: Request| async { Response::new(204) })
//!         .actor(Actor::new("alice").bearer("alice-token").owns("note", [1]))
//!         .actor(Actor::new("bob").bearer("bob-token").owns("note", [2]))
//! }
//!
//! Harness::new().fixture(fixture).run();
//! ```

#[cfg(feature = "actix-web")]
mod actix;
mod by_hand;
mod child;
mod fixture;
mod journal;
mod served;
#[cfg(feature = "tower")]
mod tower;
mod trials;

pub use adversarial_exchange::{Request, Response};
pub use adversarial_plan::{
    Actor, Comparison as Lens, Given, Judge, Objection, Reply, Ruling, is_cut_short, shows,
};

pub use self::fixture::Fixture;
use crate::Harness;

impl Harness {
    /// Runs the package's frozen plan against what `build` makes. Each call must make it anew.
    ///
    /// Call this in `main` itself: that is how `cargo adversarial run` finds the fixture.
    pub fn fixture<F: Future<Output = Fixture> + 'static>(
        self,
        build: impl Fn() -> F + Send + Sync + 'static,
    ) -> Self {
        self.extend(trials::Trials::new(Box::new(move || Box::pin(build()))))
    }
}
