//! Words for who calls, and for how that is checked.

use super::{List, Words};

pub const LOGINS: List = &["login", "logon", "signin"];

pub const SIGN_UPS: List = &["signup"];

/// Signing in at another service.
pub const DELEGATED: List = &["authorize", "oauth", "sso"];

/// Beside logins and sign-ups, the steps that hand out credentials.
#[rustfmt::skip]
pub const ISSUING: List = &[
    "callback", "sign", "register", "authenticate", "auth", "token", "verify",
];

#[rustfmt::skip]
pub const AUTHENTICATION: List = &[
    "auth", "authn", "authz", "authed", "authenticate", "authenticated", "authentication",
    "authorize", "authorized", "authorization", "bearer", "jwt", "claims", "unauthorized",
];

#[rustfmt::skip]
pub const CALLERS: List = &[
    "user", "session", "principal", "identity", "caller", "viewer", "actor", "account", "member",
    "tenant", "logged", "token", "credentials", "permission", "permissions", "role",
];

/// These make something else of a caller's word: `UserAgent`, `CsrfToken`, `AuthService`.
#[rustfmt::skip]
pub const NOT_CALLERS: List = &[
    "agent", "csrf", "cancellation", "routing", "service", "store", "repo", "repository", "config",
    "settings", "client", "cache", "pool", "state", "provider", "backend", "db", "keys", "sender",
    "handler",
];

/// The names of a plain argument that holds the caller.
#[rustfmt::skip]
pub const CALLER_ARGUMENTS: List = &[
    "caller", "actor", "principal", "claims", "auth", "session", "current_user",
];

/// The names of a field that holds the caller's token.
pub const TOKEN_FIELDS: List = &["auth", "jwt", "auth_token", "access_token"];

/// Credentials that a browser sends by itself.
pub const AMBIENT: List = &["cookie", "cookies", "session"];

#[rustfmt::skip]
pub const ROLES: List = &[
    "admin", "administrator", "superuser", "owner", "manager", "manage", "moderator", "staff",
    "editor", "operator",
];

/// The rights that a guard asks for.
pub const RIGHTS: List = &["role", "roles", "permission", "permissions"];

/// How the name of a function starts that refuses a caller.
#[rustfmt::skip]
pub const DEMANDS: List = &[
    "require", "ensure", "assert", "check", "is", "authenticate", "authorize", "verify",
];

/// The routes below one of these lie outside any one tenant.
pub const BACK_OFFICE: List = &["admin", "system"];

impl Words {
    pub fn is_about_authentication(&self) -> bool {
        const PHRASES: List = &[
            "api_key",
            "current_user",
            "require_user",
            "require_login",
            "logged_in",
        ];
        self.has(AUTHENTICATION) || PHRASES.iter().any(|phrase| self.0.contains(phrase))
    }

    /// Whether a type of this name, taken from a request, would be the caller.
    pub fn names_a_caller(&self) -> bool {
        (self.is_about_authentication()
            || self.has(CALLERS)
            || self.has(LOGINS)
            || self.role().is_some_and(|_| self.last() != "manager"))
            && !self.has(NOT_CALLERS)
    }

    /// Whether an operation of this name may check credentials for a caller who has none yet.
    pub fn may_issue_credentials(&self) -> bool {
        [LOGINS, SIGN_UPS, DELEGATED, ISSUING]
            .iter()
            .any(|list| self.has(list))
    }

    /// Whether it has one of these words, whole or in two, as `sign_in` has `signin`.
    fn spells(&self, among: List) -> bool {
        let pairs = self.iter().zip(self.iter().skip(1));
        self.has(among)
            || pairs
                .into_iter()
                .any(|(one, other)| among.contains(&&*[one, other].concat()))
    }

    pub fn names_a_sign_up(&self) -> bool {
        self.spells(SIGN_UPS) || self.has(&["register", "registration"])
    }

    pub fn names_a_sign_in(&self) -> bool {
        self.spells(LOGINS) || self.has(&["authenticate", "session", "sessions", "token"])
    }

    pub fn names_a_sign_out(&self) -> bool {
        self.spells(&["logout", "logoff", "signout"])
    }

    pub fn is_lenient(&self) -> bool {
        self.has(&["maybe", "optional", "opt", "option", "try"])
    }

    pub fn role(&self) -> Option<&str> {
        self.find(ROLES)
    }
}

/// Whether callers use an operation of this name before they have credentials.
pub fn is_entrance(words: &[&str]) -> bool {
    let is_way_in = |word: &&str| {
        LOGINS.contains(word)
            || SIGN_UPS.contains(word)
            || matches!(*word, "authenticate" | "forgot")
    };
    let is_phrase = |pair: &[&str]| {
        matches!(
            pair,
            ["sign" | "log", "in" | "up"]
                | ["password", "reset"]
                | ["verify", "email"]
                | ["register", "user" | "account"]
        )
    };
    matches!(words, ["register" | "token"])
        || words.iter().any(is_way_in)
        || words.windows(2).any(is_phrase)
}

/// What a caller with no credentials is called.
pub const STRANGERS: List = &[
    "anonymous",
    "anon",
    "guest",
    "unauthenticated",
    "public",
    "nobody",
];

/// Whether an operation of this name, if it shows no caller, is meant for strangers: it makes or
/// recovers an account.
pub fn is_self_service(words: &[&str]) -> bool {
    const STEPS: List = &[
        "register",
        "registration",
        "registrations",
        "recover",
        "activate",
    ];
    const PROOFS: List = &[
        "password",
        "email",
        "account",
        "verification",
        "confirmation",
    ];
    const VERBS: List = &["reset", "verify", "confirm", "resend"];
    let has = |list: List| words.iter().any(|word| list.contains(word));
    let is_about_more = words.len() > 1 && !has(PROOFS) && !has(&["user", "start", "finish"]);
    has(STEPS) && !is_about_more || has(VERBS) && has(PROOFS)
}
