//! What a response says about its request.

use std::fmt;

use adversarial_model::vocabulary::callers::{DELEGATED, LOGINS};

use adversarial_exchange::{Request, Response};
use adversarial_plan::Meaning;

/// The part of a response that is safe to show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Answer {
    /// Its status, unless the request got no response.
    pub status: Option<u16>,
    /// What the judge of plans makes of it.
    pub(crate) meaning: Option<Meaning>,
    /// The path that it redirects to, without what could be an id or a token.
    pub redirect: Option<String>,
}

impl Answer {
    pub(super) fn of(response: Option<&Response>) -> Self {
        let meaning = response.map(|response| Meaning::of(response, None));
        let redirect = response.filter(|_| meaning == Some(Meaning::Redirect));
        let location = redirect.and_then(|response| response.headers.get("location"));
        Self {
            meaning,
            status: response.map(|response| response.status),
            redirect: location.map(|url| outline(Request::new("GET", url).path())),
        }
    }

    /// Whether the request succeeded.
    pub fn is_success(&self) -> bool {
        self.meaning == Some(Meaning::Success)
    }

    /// Whether the request was refused, for its content or its caller.
    pub fn is_refusal(&self) -> bool {
        self.meaning == Some(Meaning::Refusal)
    }

    /// Whether it is a 5xx.
    pub fn is_server_error(&self) -> bool {
        self.meaning == Some(Meaning::ServerError)
    }

    /// Whether it refuses the caller, or sends them to log in.
    pub fn denies(&self) -> bool {
        let is_login = |segment: &str| {
            let word = segment.to_lowercase().replace(['-', '_'], "");
            LOGINS.contains(&&*word) || DELEGATED.contains(&&*word)
        };
        matches!(self.status, Some(401 | 403))
            || self
                .redirect
                .iter()
                .any(|path| path.split(['/', '.']).any(is_login))
    }

    /// Whether the request was stopped for its method, media type or rate, or never answered.
    pub fn is_beside_the_point(&self) -> bool {
        matches!(
            self.meaning,
            None | Some(Meaning::Misdirected | Meaning::Timing)
        )
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.status, &self.redirect) {
            (None, _) => f.write_str("no answer"),
            (Some(status), None) => write!(f, "{status}"),
            (Some(status), Some(path)) => write!(f, "{status} to {path}"),
        }
    }
}

/// A path with `*` for each segment that is no plain word or version.
pub fn outline(path: &str) -> String {
    let is_word = |segment: &&str| {
        let letters = segment.trim_end_matches(|c: char| c.is_ascii_digit() && segment.len() < 4);
        let is_plain = letters
            .chars()
            .all(|c| c.is_ascii_lowercase() || "-_.".contains(c));
        segment.is_empty() || is_plain && (1..=24).contains(&letters.len())
    };
    let segments = path
        .split('/')
        .map(|segment| Some(segment).filter(is_word).unwrap_or("*"));
    Vec::from_iter(segments).join("/")
}
