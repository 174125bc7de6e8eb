//! The planted defects.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

/// One way to break the service. `DEFECT=read-any-client` switches on the first.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Defect {
    // Ownership and callers.
    /// Any user can read any client.
    ReadAnyClient,
    /// The list holds every user's clients.
    ListAllClients,
    /// Another user's client gets 403, and a missing one 404.
    RevealClients,
    /// An update is applied before its owner is checked.
    UpdateThenRefuse,
    /// Any user can delete any payment.
    DeleteAnyPayment,
    /// An invoice is found under any of its owner's clients.
    InvoiceUnderAnyClient,
    /// The revenue is shown to users who are no admins.
    RevenueForAnyone,
    /// An unknown token is taken for Alice's.
    AnyToken,

    // Bounds.
    /// A limit of one more than the maximum is accepted.
    LimitOffByOne,
    /// The offset overflows when the limit is added.
    OffsetOverflow,
    /// A payment may be negative.
    NegativePayment,
    /// A name is cut at a byte, which may be within a character.
    CutName,

    // Collections.
    /// An invoice may have any number of lines.
    UnboundedLines,
    /// Only the first id of a batch is checked for its owner.
    CheckFirstOnly,
    /// An empty batch archives everything.
    ArchiveAllIfEmpty,
    /// An id that stands twice in a batch is counted twice.
    CountDuplicates,

    // State.
    /// An invoice that was sent can be sent again.
    SendTwice,
    /// An invoice is marked as sent only after the mail has gone.
    SendRace,
    /// A deleted client can still be read.
    ReadDeleted,
    /// An update without a note erases the note.
    WipeNote,

    // Idempotency.
    /// The key is ignored.
    IgnoreKey,
    /// A key that comes back with another amount gets the first answer.
    KeyIgnoresBody,
    /// All users share one set of keys.
    SharedKeys,
    /// The key is stored only after the bank has answered.
    KeyRace,
}

impl Defect {
    /// The one that the variable `DEFECT` names.
    pub fn from_env() -> Option<Self> {
        let name = std::env::var("DEFECT").ok()?;
        let defect: Result<_, Error> = Self::deserialize(name.into_deserializer());
        Some(defect.unwrap_or_else(|error| panic!("DEFECT: {error}")))
    }
}
