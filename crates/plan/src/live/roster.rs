//! The users of a running service, and what is known of their sessions.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::stated::Stated;
use crate::trial::Actor;

/// The users of whom there is only one, and whom all workers therefore share.
pub struct Roster {
    /// What the configuration states.
    pub stated: Stated,
    present: Mutex<Users>,
}

impl Roster {
    /// The first user to sign up, where that one may do more than others.
    pub const ADMIN: &str = "admin";

    /// How many workers can share one service.
    pub const MOST_WORKERS: usize = 4;

    /// One with nobody signed in yet.
    pub fn new(stated: Stated) -> Self {
        Self {
            stated,
            present: Mutex::default(),
        }
    }

    /// Whether all workers share the actor of this name.
    pub fn shares(&self, name: &str) -> bool {
        name == Self::ADMIN || self.stated.users.contains_key(name)
    }

    pub(super) fn present(&self) -> MutexGuard<'_, Users> {
        self.present.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(super) struct Users {
    /// That of the service which knows them.
    pub generation: u64,
    pub by_name: BTreeMap<String, User>,
}

pub(super) struct User {
    pub actor: Actor,
    /// Their session may have ended.
    pub is_doubted: bool,
    /// Their name, address or password may have changed.
    pub is_altered: bool,
}

impl From<Actor> for User {
    fn from(actor: Actor) -> Self {
        Self {
            actor,
            is_doubted: false,
            is_altered: false,
        }
    }
}
