//! A sign that an operation knows who calls it. The lack of any says nothing.

use adversarial_model::operation::{Auth, Fact, Operation};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::callers::AMBIENT;

/// One sign of a caller.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Caller {
    pub optional: bool,
    /// Whether a setting turns it on and off.
    pub has_switch: bool,
    /// Whether a browser sends the credentials by itself.
    pub ambient: bool,
    pub role: Option<String>,
    pub reason: String,
}

impl Caller {
    /// A sign whose details come from the words of a name.
    pub fn named(words: &Words, reason: String) -> Self {
        Self {
            optional: words.is_lenient(),
            has_switch: false,
            ambient: words.has(AMBIENT),
            role: words.role().map(str::to_owned),
            reason,
        }
    }

    /// Adds this sign to what is known. The strictest one stands.
    pub fn note(self, operation: &mut Operation) {
        let optional = self.optional || self.has_switch;
        if operation
            .auth
            .as_ref()
            .is_none_or(|known| known.value == Auth::Optional && !optional)
        {
            let auth = if optional {
                Auth::Optional
            } else {
                Auth::Required
            };
            operation.auth = Some(Fact::inferred(auth, self.reason.clone()));
        }
        if self.ambient {
            operation
                .ambient_credentials
                .get_or_insert(Fact::inferred(true, self.reason.clone()));
        }
        if let Some(role) = self.role.filter(|_| !optional) {
            operation
                .role
                .get_or_insert(Fact::inferred(role, self.reason));
        }
    }
}
