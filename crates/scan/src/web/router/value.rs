//! What an expression in router code stands for.

use std::rc::Rc;

use super::builder::Builder;
use crate::caller::Caller;
use crate::web::handler::Inline;
use adversarial_source::program::Def;

/// A handler, with as much of its route as is known so far.
#[derive(Clone)]
pub struct Entry<'a> {
    pub target: Target<'a>,
    pub method: String,
    /// `None` until it is given one, as `get(handler)` is by `.route(path, ..)`.
    pub path: Option<String>,
    /// A prefix that could not be read stands before the path.
    pub unknown_prefix: bool,
    /// It is served only once an `App` or a `Rocket` takes it.
    pub needs_mount: bool,
    pub guards: Vec<Caller>,
    /// A copy of it, further along, stands in its place.
    pub replaced: bool,
}

#[derive(Clone)]
pub enum Target<'a> {
    /// A function, or a type whose methods are handlers.
    Item(Def<'a>),
    /// It is written, or named, within this function.
    Inline(Def<'a>, Rc<Inline>),
}

/// A string, of which perhaps only the end is known.
#[derive(Clone, Default)]
pub struct Text {
    pub end: String,
    pub is_whole: bool,
}

/// One value can be several things at once, since it may come from either side of a branch.
#[derive(Clone, Default)]
pub struct Value<'a> {
    /// Indices of the entries that it holds.
    pub entries: Vec<usize>,
    /// Handlers that are not registered yet.
    pub targets: Vec<Target<'a>>,
    pub text: Text,
    /// The texts of a list's items.
    pub items: Vec<Text>,
    /// The paths of an actix-web scope or resource, which come before all that is added to it.
    pub bases: Vec<Text>,
    /// The methods of an actix-web route.
    pub methods: Vec<String>,
    /// Middleware that also covers what is added later.
    pub guards: Vec<Caller>,
    /// That of the framework which made it.
    pub builder: Option<&'static Builder>,
    /// Whether it is an actix-web `App`.
    pub is_app: bool,
    /// Whether it comes from outside the workspace, and so holds none of its handlers.
    pub is_foreign: bool,
}

impl Text {
    pub fn whole(text: String) -> Self {
        Self {
            end: text,
            is_whole: true,
        }
    }

    pub fn then(self, next: Self) -> Self {
        /// No path is this long, and `a = format!("{a}{a}")` doubles it each time.
        const LENGTH_LIMIT: usize = 4096;
        match next.is_whole {
            _ if self.end.len() > LENGTH_LIMIT => Self::default(),
            true => Self {
                end: self.end + &next.end,
                ..self
            },
            false => next,
        }
    }
}

impl<'a> Value<'a> {
    pub fn of_text(text: Text) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub fn foreign() -> Self {
        Self {
            is_foreign: true,
            ..Self::default()
        }
    }

    pub fn of_entries(entries: Vec<usize>) -> Self {
        Self {
            entries,
            ..Self::default()
        }
    }

    pub fn of_target(target: Target<'a>) -> Self {
        Self {
            targets: vec![target],
            ..Self::default()
        }
    }

    /// Whether it is a function or a closure that can be seen.
    pub fn is_a_function(&self) -> bool {
        self.targets.iter().any(|target| match target {
            Target::Item(_) => true,
            Target::Inline(_, inline) => inline.signature.is_some(),
        })
    }

    /// Also holds what the other holds.
    pub fn with(mut self, other: Self) -> Self {
        /// A wrapper has one handler, and a list of them only a few.
        const TARGET_LIMIT: usize = 256;
        if !other.entries.is_empty() {
            self.entries.extend(other.entries);
            self.entries.sort();
            self.entries.dedup();
        }
        self.targets.extend(other.targets);
        self.targets.truncate(TARGET_LIMIT);
        self
    }

    /// Either this or the other.
    pub fn or(self, other: Self) -> Self {
        let same_text =
            self.text.is_whole && other.text.is_whole && self.text.end == other.text.end;
        Self {
            text: if same_text {
                self.text.clone()
            } else {
                Text::default()
            },
            ..self
        }
        .with(other)
    }
}
