//! The words of a Rust name, which is most of what inference has to go on.

use heck::ToSnakeCase;

/// `OrgUserId`, `org_user_id` and `org::user.id()` all have the words `org`, `user` and `id`.
pub struct Words(String);

const AUTHENTICATION: [&str; 14] = [
    "auth",
    "authn",
    "authz",
    "authed",
    "authenticate",
    "authenticated",
    "authentication",
    "authorize",
    "authorized",
    "authorization",
    "bearer",
    "jwt",
    "claims",
    "unauthorized",
];

const CALLERS: [&str; 17] = [
    "user",
    "session",
    "principal",
    "identity",
    "caller",
    "viewer",
    "actor",
    "account",
    "member",
    "tenant",
    "login",
    "logged",
    "token",
    "credentials",
    "permission",
    "permissions",
    "role",
];

/// These make something else of a caller's word: `UserAgent`, `CsrfToken`, `AuthService`.
const NOT_CALLERS: [&str; 20] = [
    "agent",
    "csrf",
    "cancellation",
    "routing",
    "service",
    "store",
    "repo",
    "repository",
    "config",
    "settings",
    "client",
    "cache",
    "pool",
    "state",
    "provider",
    "backend",
    "db",
    "keys",
    "sender",
    "handler",
];

const ROLES: [&str; 10] = [
    "admin",
    "administrator",
    "superuser",
    "owner",
    "manager",
    "manage",
    "moderator",
    "staff",
    "editor",
    "operator",
];

const PLUMBING: [&str; 27] = [
    "state",
    "context",
    "ctx",
    "cx",
    "app",
    "db",
    "database",
    "pool",
    "conn",
    "connection",
    "tx",
    "transaction",
    "executor",
    "client",
    "store",
    "repo",
    "repository",
    "service",
    "services",
    "cache",
    "clock",
    "logger",
    "log",
    "handle",
    "sender",
    "mailer",
    "rng",
];

impl Words {
    pub fn of(name: &str) -> Self {
        Self(name.to_snake_case())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('_')
    }

    /// The first of its words that is among these.
    pub fn find(&self, among: &[&str]) -> Option<&str> {
        self.iter().find(|word| among.contains(word))
    }

    pub fn has(&self, among: &[&str]) -> bool {
        self.find(among).is_some()
    }

    pub fn last(&self) -> &str {
        self.iter().next_back().unwrap_or_default()
    }

    pub fn is_about_authentication(&self) -> bool {
        self.has(&AUTHENTICATION)
            || [
                "api_key",
                "current_user",
                "require_user",
                "require_login",
                "logged_in",
            ]
            .iter()
            .any(|phrase| self.0.contains(phrase))
    }

    /// Whether a type of this name, taken from a request, would be the caller.
    pub fn names_a_caller(&self) -> bool {
        (self.is_about_authentication()
            || self.has(&CALLERS)
            || self.role().is_some_and(|_| self.last() != "manager"))
            && !self.has(&NOT_CALLERS)
    }

    pub fn names_plumbing(&self) -> bool {
        PLUMBING.contains(&self.last())
    }

    pub fn names_an_id(&self) -> bool {
        matches!(self.last(), "id" | "uuid" | "ulid" | "guid" | "slug")
    }

    pub fn names_ids(&self) -> bool {
        matches!(self.last(), "ids" | "uuids" | "ulids" | "slugs")
    }

    pub fn is_lenient(&self) -> bool {
        self.has(&["maybe", "optional", "opt", "option", "try"])
    }

    pub fn role(&self) -> Option<&str> {
        self.find(&ROLES)
    }
}
