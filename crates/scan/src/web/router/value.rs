//! What an expression in router code stands for.

use std::rc::Rc;
use std::sync::Arc;

use super::entry::Target;
use super::text::Texts;
use crate::caller::Caller;
use crate::web::handler::Stated;
use adversarial_model::diagnostic::Location;
use adversarial_model::sort::Order;
use adversarial_source::file::body::Expr;
use adversarial_source::program::Def;

/// One value can be several things at once, since it may come from either side of a branch.
#[derive(Clone, Default)]
pub struct Value<'a> {
    /// Indices of the entries that it holds.
    pub entries: Vec<usize>,
    /// Functions that are not registered yet.
    pub targets: Vec<Target<'a>>,
    /// Where it comes from, as far as that is out of sight.
    pub unseen: Vec<Rc<Unseen<'a>>>,
    pub text: Texts,
    /// The fields of a struct. The items of a list or a tuple have no names.
    pub parts: Rc<Vec<(String, Value<'a>)>>,
    /// Its struct or enum.
    pub data: Option<Def<'a>>,
    /// Which variant of its enum it is.
    pub variant: Option<String>,
    /// A closure or a nested function, which is read where it is used.
    pub function: Option<Arc<Expr>>,
    pub router: Router<'a>,
}

/// What a router does to all that is added to it.
#[derive(Clone, Default)]
pub struct Router<'a> {
    /// The framework that made it.
    pub framework: Option<&'static str>,
    /// The paths of a scope or a resource.
    pub base: Option<Texts>,
    /// The methods that it is confined to.
    pub methods: Vec<String>,
    pub guards: Vec<Caller>,
    pub stated: Vec<Stated<'a>>,
    /// Whether it is the application, which nothing else mounts.
    pub is_app: bool,
    /// Whether it is lent to be filled.
    pub is_borrowed: bool,
}

/// A value that the scan cannot see into. Where it is mounted, it is a blind spot.
pub struct Unseen<'a> {
    pub within: Def<'a>,
    pub location: Location,
    /// The path that names it, or that of the call which gives it.
    pub path: Vec<String>,
    pub is_call: bool,
    pub source: UnseenSource,
}

#[derive(Clone, PartialEq)]
pub enum UnseenSource {
    /// It may be a router that is read elsewhere.
    Workspace,
    /// The function's caller gives it.
    Argument,
    /// With the name of the package, where that shows.
    OtherPackage(String),
}

impl Unseen<'_> {
    pub fn is_foreign(&self) -> bool {
        matches!(self.source, UnseenSource::OtherPackage(_))
    }
}

impl<'a> Value<'a> {
    pub fn of_text(text: Texts) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub fn of_entries(entries: Vec<usize>) -> Self {
        Self {
            entries,
            ..Self::default()
        }
    }

    pub fn of_router(router: Router<'a>) -> Self {
        Self {
            router,
            ..Self::default()
        }
    }

    /// A list or a tuple, which holds what its items hold.
    pub fn of_items(items: Vec<Self>) -> Self {
        Self::of_parts(
            items
                .into_iter()
                .map(|item| (String::new(), item))
                .collect(),
        )
    }

    pub fn of_parts(parts: Vec<(String, Self)>) -> Self {
        let mut whole = Self::default();
        for (_, part) in &parts {
            whole.hold(part);
        }
        Self {
            parts: parts.into(),
            ..whole
        }
    }

    pub fn items(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().map(|(_, item)| item)
    }

    /// The field with this name or position.
    pub fn part(&self, name: &str) -> Option<&Self> {
        let by_name = self.parts.iter().find(|(field, _)| field == name);
        let (_, part) = by_name.or_else(|| self.parts.get(name.parse::<usize>().ok()?))?;
        Some(part)
    }

    /// Some part of it, which may hold all that it holds.
    pub fn any_part(&self) -> Self {
        let mut part = Self::default();
        part.hold(self);
        part.router.framework = self.router.framework;
        part
    }

    pub fn is_router(&self) -> bool {
        self.router.framework.is_some() || !self.entries.is_empty()
    }

    /// Also holds the routes and handlers that the other holds.
    pub fn hold(&mut self, other: &Self) {
        /// Any one of them makes a blind spot, and lists of lists would double them.
        const UNSEEN_LIMIT: usize = 256;
        let is_in_order = self.entries.last() < other.entries.first();
        self.entries.extend(&other.entries);
        if !is_in_order && !other.entries.is_empty() {
            self.entries.order();
            self.entries.dedup();
        }
        for target in &other.targets {
            if !self.targets.contains(target) {
                self.targets.push(target.clone());
            }
        }
        for unseen in &other.unseen {
            if self.unseen.len() < UNSEEN_LIMIT
                && !self.unseen.iter().any(|known| Rc::ptr_eq(known, unseen))
            {
                self.unseen.push(unseen.clone());
            }
        }
    }

    /// Either this or the other.
    pub fn or(mut self, other: Self) -> Self {
        self.hold(&other);
        self.text = self.text.or(other.text);
        if self.router.framework.is_none() {
            self.router = other.router;
        }
        // Parts that differ could not be told apart, so only the whole is kept.
        if !Rc::ptr_eq(&self.parts, &other.parts) {
            self.parts = Rc::default();
        }
        self.data = self
            .data
            .filter(|data| other.data.is_none_or(|other| other == *data));
        self.variant
            .take_if(|variant| other.variant.as_ref() != Some(variant));
        self
    }
}
