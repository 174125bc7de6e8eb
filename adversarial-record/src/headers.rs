//! Which headers could tell a service who is calling.

/// What a header is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderRole {
    /// It describes the message or the client, and is known to hold no credential.
    Descriptive,
    /// It tells one request from the next, for logs.
    Tracing,
    /// Anything else. A service may take its credentials from a header of any name.
    Unknown,
}

impl HeaderRole {
    /// The role of the header with this name, in lower case.
    pub fn of(name: &str) -> Self {
        const DESCRIPTIVE: [&str; 20] = [
            "accept",
            "cache-control",
            "connection",
            "dnt",
            "expect",
            "host",
            "origin",
            "pragma",
            "priority",
            "range",
            "te",
            "transfer-encoding",
            "upgrade",
            "upgrade-insecure-requests",
            "user-agent",
            "x-forwarded-for",
            "x-forwarded-host",
            "x-forwarded-proto",
            "x-real-ip",
            "x-requested-with",
        ];
        const FAMILIES: [&str; 6] = [":", "accept-", "content-", "if-", "sec-ch-", "sec-fetch-"];
        const TRACING: [&str; 7] = [
            "baggage",
            "correlation",
            "referer",
            "request-id",
            "testcase",
            "trace",
            "zap-scan",
        ];
        let is_in_family = FAMILIES.iter().any(|start| name.starts_with(start));
        if DESCRIPTIVE.contains(&name) || is_in_family || name.ends_with("-version") {
            Self::Descriptive
        } else if name == "date" || TRACING.iter().any(|word| name.contains(word)) {
            Self::Tracing
        } else {
            Self::Unknown
        }
    }
}
