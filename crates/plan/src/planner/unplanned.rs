//! Why a case gets no trial.

/// The reason, in words that say what would change it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its sentence")]
pub enum Unplanned {
    #[error("its whole route is not known: declare `route`, or `prefix` under `[plan]`")]
    NoRoute,
    #[error("the policy does not allow {0}: add it to `methods` under `[plan]`")]
    Method(String),
    #[error("it does not fit the budget")]
    Budget,
    #[error("it is skipped, or declared `unplanned`")]
    SetAside,
    #[error("only a hand-written test can arrange it")]
    Situational,
    #[error("the scan cannot see how its param is sent")]
    Unseen,
    #[error("its input is too large to send")]
    TooLarge,
    #[error("this part of a request cannot carry its input")]
    Unsendable,
    #[error("its input could make the service open a socket")]
    ReachesOut,
    #[error("there are too few different items to fill the list")]
    TooFewItems,
    #[error("no GET shows what the operation does")]
    NoWitness,
    #[error("no DELETE that the policy allows removes its object")]
    NoDeleter,
    #[error("it names no object that the fixture can give")]
    NoObject,
    #[error("no create that the policy allows refers to its object")]
    NoChildren,
    #[error("its operation is under `never`")]
    Never,
    #[error("an operation that may not be sent has the same route")]
    SharesRoute,
    #[error("no valid request is known for its operation")]
    Unreached,
    #[error("no user is known: state one under `[plan.users]`")]
    NoUser,
    #[error("only one user is known: state another under `[plan.users]`")]
    NoSecondUser,
    #[error("every user has its role in what they made")]
    NoLesserRole,
    #[error("the route does not show which object must lie within which: declare `parent`")]
    NoParent,
    #[error("it would take two actors with the operation's role")]
    TwoWithRole,
    #[error("no GET shows that an ordinary actor's credentials work")]
    NoLogin,
    #[error("the request has no value to change")]
    NothingToChange,
}
