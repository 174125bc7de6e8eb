//! What a plan's file holds. All of it is plain data, with no live value.

mod behaviour;
mod endpoint;
mod learned;
mod plan;
mod step;
mod template;
mod term;

pub use adversarial_model::oracle::ORACLE_VERSION;

pub use self::behaviour::{Behaviour, Obstacle};
pub use self::endpoint::{Address, Endpoint, Field, Pick, Valid};
pub use self::learned::{
    Accounts, Audience, Binding, Credential, FirstUser, IdPlace, Learned, ObjectKind, SessionCheck,
    SignIn, TokenPlace, account,
};
pub(crate) use self::plan::SCHEMA;
pub use self::plan::{Decision, FILE, Frozen, Plan, Provenance, Trial, digest, sha256};
pub use self::step::{Branch, Caller, Check, Fault, Step, When};
pub use self::template::{Choice, Template};
pub use self::term::Term;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
