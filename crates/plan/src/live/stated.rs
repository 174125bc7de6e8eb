//! The users and values that the configuration states. They may be secret, so no plan holds them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use adversarial_exchange::{Request, file_name_key};
use adversarial_model::config::{Config, StatedUser};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::text::check_size;
use serde_json::Value;

use super::account_key;
use crate::format::{Credential, account};
use crate::trial::Actor;

const FILE_SIZE_LIMIT: u64 = 8 << 20;

/// What `[plan.users]` and `[plan.values]` give.
#[derive(Clone, Debug, Default)]
pub struct Stated {
    /// By their name in the plan.
    pub users: BTreeMap<String, StatedActor>,
    /// The values for every actor.
    pub values: Actor,
}

/// A user who exists when the service starts.
#[derive(Clone, Debug)]
pub struct StatedActor {
    /// With the credentials or the account that is stated.
    pub actor: Actor,
    /// The operation that signs them in, if it is named.
    pub operation: Option<String>,
    /// A whole request that signs them in, and what to take from its answer.
    pub request: Option<(Request, Credential)>,
}

impl Stated {
    /// What the configuration of the workspace at `root` states for one package.
    pub fn load(root: &Path, config: &Config, package: &str) -> Result<Self, Diagnostic> {
        let mut stated = Self::default();
        for table in config.plan.tables(package) {
            for (name, user) in &table.users {
                stated
                    .users
                    .insert(name.clone(), StatedActor::new(name, user));
            }
            for (param, value) in &table.values {
                let file = value
                    .as_object()
                    .filter(|table| table.len() == 1)
                    .and_then(|table| table.get("file")?.as_str());
                stated.values = match file.map(|file| root.join(file)) {
                    None => stated.values.value(param, value),
                    Some(path) => {
                        let content = read(&path).map_err(|error| {
                            let message = format!(
                                "cannot read the file for `{param}`, {}: {error}",
                                path.display()
                            );
                            Diagnostic::fatal("config", message).at(config.location_of(param))
                        })?;
                        let name = path.file_name().unwrap_or_default().to_string_lossy();
                        stated
                            .values
                            .value(param, content)
                            .value(&file_name_key(param), name)
                    }
                };
            }
        }
        Ok(stated)
    }
}

fn read(path: &Path) -> std::io::Result<Value> {
    check_size(fs::metadata(path)?.len(), FILE_SIZE_LIMIT)?;
    Ok(String::from_utf8(fs::read(path)?)
        .map_or_else(|bytes| bytes.into_bytes().into(), Value::from))
}

impl StatedActor {
    fn new(name: &str, user: &StatedUser) -> Self {
        let mut actor = Actor::new(name);
        if let Some(token) = &user.token {
            actor = actor
                .bearer(token)
                .with_account(account::TOKEN, token.as_str().into());
        }
        for (header, value) in &user.headers {
            actor = actor.header(header, value);
        }
        for (param, value) in &user.values {
            actor = actor.with_account(param, value.clone());
            if let Some(key) = account_key(param).filter(|key| !actor.account().contains_key(*key))
            {
                actor = actor.with_account(key, value.clone());
            }
        }
        Self {
            actor,
            operation: user.sign_in.clone(),
            request: None,
        }
    }

    /// Whether they have credentials, or a whole request for them.
    pub fn is_ready(&self) -> bool {
        !self.actor.credentials().is_empty() || self.request.is_some()
    }
}
