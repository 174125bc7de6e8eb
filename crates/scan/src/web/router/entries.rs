//! Makes entries of handlers and of blind spots, and copies them under a prefix.

use heck::ToSnakeCase;

use super::entry::{Entry, Target};
use super::interpreter::Interpreter;
use super::text::{Start, Texts};
use super::value::{Unseen, Value};
use crate::web::handler::Inline;
use crate::web::path;
use adversarial_model::operation::Route;

impl<'a> Interpreter<'_, 'a> {
    /// Replaces each entry with one that has this before its path, for each value of the text.
    pub fn prefix(&mut self, entries: &[usize], texts: &Texts) -> Vec<usize> {
        let mut syntax = self.builder.syntax;
        if self.run.has_literal_colons {
            syntax.placeholders = "{";
        }
        let mut copies = Vec::new();
        for text in texts.choices() {
            let mut patterns = Vec::new();
            let prefix = syntax.normal(&text.end, &mut patterns);
            let is_empty = text.start == Start::Nothing && prefix.is_empty();
            let start = match text.start {
                Start::Setting if !prefix.starts_with('/') => Start::Unknown,
                start => start,
            };
            if start == Start::Setting && !entries.is_empty() {
                self.run.behind_setting.insert(prefix.clone());
            }
            for &index in entries {
                copies.extend(self.copy(index, |entry| {
                    if entry.start == Start::Nothing {
                        entry.path =
                            Some(syntax.join(&prefix, entry.path.as_deref().unwrap_or_default()));
                        entry.patterns.extend(patterns.iter().cloned());
                        entry.start = start;
                    } else if !is_empty {
                        entry.start = Start::Unknown;
                    }
                }));
            }
        }
        copies
    }

    /// Replaces an entry with a changed copy, unless the run is past its limit.
    pub fn copy(&mut self, index: usize, change: impl FnOnce(&mut Entry<'a>)) -> Option<usize> {
        if !self.spend(self.run.entries[index].weight()) {
            return None;
        }
        let mut entry = Entry {
            replaced: false,
            ..self.run.entries[index].clone()
        };
        self.run.entries[index].replaced = true;
        change(&mut entry);
        Some(self.keep(entry))
    }

    fn keep(&mut self, entry: Entry<'a>) -> usize {
        self.run.registers |= self
            .frames
            .iter()
            .all(|frame| frame.def == self.frames[0].def);
        self.run.entries.push(entry);
        self.run.entries.len() - 1
    }

    /// A new entry that has no path yet.
    pub fn push(&mut self, target: Option<Target<'a>>, method: &str) -> usize {
        self.spend(4);
        self.keep(Entry {
            target,
            framework: self.builder.framework,
            convention: &self.builder.convention,
            method: method.into(),
            path: None,
            start: Start::Nothing,
            needs_mount: false,
            guards: Vec::new(),
            stated: Vec::new(),
            extracted: 0,
            patterns: Vec::new(),
            is_ordered: self.builder.is_ordered,
            is_fallback: false,
            is_guess: false,
            replaced: false,
        })
    }

    /// The functions in a value, or else a blind spot for each thing that it may be.
    pub fn handlers(&self, value: &Value<'a>) -> Vec<Target<'a>> {
        if value.targets.is_empty() {
            let blind = |unseen: &Unseen<'a>| {
                blind(
                    unseen,
                    unseen.path.last().cloned().filter(|_| !unseen.is_call),
                    None,
                )
            };
            return value.unseen.iter().map(|unseen| blind(unseen)).collect();
        }
        let mut targets = Vec::new();
        for target in &value.targets {
            match target.item().and_then(|def| self.declared.get(&def)) {
                Some(methods) if target.signature().is_none() => targets.extend(
                    methods
                        .iter()
                        .map(|method| Target::Item(method.def, [].into())),
                ),
                _ => targets.push(target.clone()),
            }
        }
        targets
    }

    /// Makes entries of the handlers in a value.
    pub fn register(&mut self, handlers: &Value<'a>, methods: &[String]) -> Vec<usize> {
        let mut entries = Vec::new();
        for target in self.handlers(handlers) {
            for method in methods {
                entries.push(self.push(Some(target.clone()), method));
            }
        }
        self.mark(&entries, |entry| {
            entry.guards.clone_from(&handlers.router.guards)
        });
        entries
    }

    /// An entry for each router out of sight that a value may be.
    pub fn blind_spots(&mut self, value: &Value<'a>) -> Vec<usize> {
        let mut entries = Vec::new();
        for unseen in &value.unseen {
            let names = unseen
                .path
                .iter()
                .filter(|name| !matches!(name.as_str(), "crate" | "self" | "super" | "new"));
            let name = names.cloned().collect::<Vec<_>>().join(" ").to_snake_case();
            self.run.unseen_mounts += 1;
            let target = blind(
                unseen,
                Some(name).filter(|name| !name.is_empty()),
                Some(self.run.unseen_mounts),
            );
            entries.push(self.push(Some(target), Route::ANY_METHOD));
        }
        self.mark(&entries, |entry| entry.path = Some(String::new()));
        entries
    }

    /// The entries of a value, with those of handlers that state their own route.
    pub fn with_own_routes(&mut self, value: &Value<'a>) -> Vec<usize> {
        if !value.parts.is_empty() && value.data.is_none() && self.spend(value.parts.len()) {
            return value
                .items()
                .flat_map(|item| self.with_own_routes(item))
                .collect();
        }
        let mut entries = value.entries.clone();
        if value.unseen.iter().any(|unseen| unseen.is_call)
            && value.targets.iter().all(|target| target.item().is_none())
        {
            entries.extend(self.blind_spots(value));
            return entries;
        }
        let targets = if value.targets.is_empty() {
            self.handlers(value)
        } else {
            value.targets.clone()
        };
        for target in targets {
            let declared = target
                .item()
                .and_then(|def| self.declared.get(&def).cloned());
            let mut routes = Vec::new();
            for handler in declared.iter().flatten() {
                let own = if Some(handler.def) == target.item() {
                    target.clone()
                } else {
                    Target::Item(handler.def, [].into())
                };
                routes.extend(
                    handler
                        .routes
                        .iter()
                        .map(|route| (own.clone(), route.method.as_str(), route.path.as_str())),
                );
            }
            if routes.is_empty() {
                routes.push((target, Route::ANY_METHOD, path::UNKNOWN));
            }
            for (target, method, path) in routes {
                let index = self.push(Some(target), method);
                let entry = &mut self.run.entries[index];
                (entry.path, entry.needs_mount) = (Some(path.into()), true);
                if path == path::UNKNOWN {
                    entry.start = Start::Unknown;
                }
                entries.push(index);
            }
        }
        entries
    }
}

fn blind<'a>(unseen: &Unseen<'a>, name: Option<String>, nth_unseen: Option<usize>) -> Target<'a> {
    let inline = Inline {
        name,
        is_function: false,
        location: unseen.location.clone(),
        signature: None,
        nth_unseen,
    };
    Target::Inline(unseen.within, inline.into())
}
