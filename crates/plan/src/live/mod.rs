//! What stands between trials and a service that is really there.

mod account_key;
mod kill_switch;
mod process;
pub mod protocol;
mod roster;
mod stated;
mod users;
mod worker;
mod write;

use adversarial_exchange::{Request, Response};

pub use self::account_key::account_key;
pub use self::kill_switch::KillSwitch;
pub use self::process::FixtureProcess;
pub use self::roster::Roster;
pub use self::stated::{Stated, StatedActor};
pub use self::users::credentials_from;
pub use self::worker::Worker;
use crate::trial::{Halt, Setup};

/// A fixture, or a service's own process.
pub trait Service {
    /// Makes it ready, and says what it gives. A fixture is built anew, unless it `may_stay`
    /// and is made for that.
    fn reset(&mut self, may_stay: bool) -> Result<Setup, Halt>;

    /// Sends these requests at once, and gives an answer to each.
    fn send(&mut self, requests: &[Request]) -> Result<Vec<Response>, Halt>;

    /// A number that changes whenever the service has lost its users and objects.
    fn generation(&self) -> u64;

    /// Has the next reset start from nothing.
    fn discard(&mut self);

    /// What it logged during the latest request.
    fn log(&mut self) -> String {
        String::new()
    }

    /// Whether it tried to reach another service during the latest request, as far as that shows.
    fn called_out(&mut self) -> bool {
        false
    }
}
