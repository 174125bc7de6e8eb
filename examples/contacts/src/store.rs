//! The data, in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde::Serialize;

/// Users and contacts. Its clones share them.
#[derive(Clone, Default)]
pub struct Store(Arc<Mutex<Tables>>);

#[derive(Default)]
struct Tables {
    org_by_token: HashMap<String, u64>,
    contacts: Vec<Contact>,
}

#[derive(Clone, Serialize)]
pub struct Contact {
    id: u64,
    org_id: u64,
    name: String,
}

impl Store {
    /// Lets the holder of this token act for this organisation.
    pub fn add_user(&self, token: &str, org_id: u64) {
        self.0
            .lock()
            .unwrap()
            .org_by_token
            .insert(token.into(), org_id);
    }

    /// Adds a contact, unless the organisation has one of that name. Ids count from 1.
    pub fn add_contact(&self, org_id: u64, name: &str) -> Option<Contact> {
        let contacts = &mut self.0.lock().unwrap().contacts;
        if contacts
            .iter()
            .any(|contact| contact.org_id == org_id && contact.name == name)
        {
            return None;
        }
        contacts.push(Contact {
            id: contacts.len() as u64 + 1,
            org_id,
            name: name.into(),
        });
        contacts.last().cloned()
    }

    pub(crate) fn org_of(&self, token: &str) -> Option<u64> {
        self.0.lock().unwrap().org_by_token.get(token).copied()
    }

    pub(crate) fn contact(&self, org_id: u64, id: u64) -> Option<Contact> {
        let contacts = &self.0.lock().unwrap().contacts;
        contacts
            .iter()
            .find(|contact| contact.id == id && contact.org_id == org_id)
            .cloned()
    }
}
