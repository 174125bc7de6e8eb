//! What a path in router code stands for: a handler, a constant, or something out of sight.

use std::rc::Rc;

use super::entry::Target;
use super::frame::Generics;
use super::interpreter::Interpreter;
use super::text::Texts;
use super::value::{Unseen, UnseenSource, Value};
use adversarial_model::diagnostic::Location;
use adversarial_source::file::body::Path;
use adversarial_source::file::outline::Sort;
use adversarial_source::program::{Def, Namespace, Resolved, Type};

pub(super) enum Meaning<'a> {
    /// One item, or several under different `cfg`s, and the type that the path names it through.
    Items(Vec<Def<'a>>, Option<Def<'a>>),
    /// By its path from the name of its package.
    Outside(Vec<String>),
    Unknown,
}

impl<'a> Interpreter<'_, 'a> {
    pub(super) fn path(&mut self, path: &Path) -> Value<'a> {
        match self.resolve(&path.segments) {
            Meaning::Items(defs, of_self) => {
                let types: Vec<_> = path
                    .type_arguments
                    .iter()
                    .map(|written| self.type_of(written))
                    .collect();
                let values = defs.into_iter().map(|def| match def.sort() {
                    Sort::Function => Value {
                        targets: vec![Target::Item(
                            def,
                            self.bound(def, &types)
                                .into_iter()
                                .map(|(_, ty)| ty)
                                .collect(),
                        )],
                        ..Value::default()
                    },
                    _ => self.constant(def, of_self, path),
                });
                values.reduce(Value::or).unwrap_or_default()
            }
            // A framework's own functions are canned answers, such as `HttpResponse::NotFound`.
            Meaning::Outside(outside)
                if outside[0] == "std"
                    || self
                        .builders()
                        .iter()
                        .any(|builder| builder.owns(&outside[0])) =>
            {
                Value::default()
            }
            Meaning::Outside(outside) => self.unseen(
                path.segments.clone(),
                path.line,
                false,
                UnseenSource::OtherPackage(outside[0].clone()),
            ),
            Meaning::Unknown if path.name() == "None" => Value::default(),
            Meaning::Unknown => self.instance(&path.segments, path.line),
        }
    }

    fn constant(&mut self, def: Def<'a>, of_self: Option<Def<'a>>, path: &Path) -> Value<'a> {
        let generics = Generics {
            of_self,
            ..Generics::default()
        };
        let mut value = match def.code() {
            "" => Value::default(),
            _ => self.call(def, &[], generics).0,
        };
        if !value.is_router() && value.targets.is_empty() && value.parts.is_empty() {
            value.unseen = self
                .unseen(
                    path.segments.clone(),
                    path.line,
                    false,
                    UnseenSource::Workspace,
                )
                .unseen;
        }
        value
    }

    /// A value of the struct, or the variant of an enum, that a path names.
    pub(super) fn instance(&mut self, path: &[String], line: u32) -> Value<'a> {
        let mut value = self.unseen(path.to_vec(), line, false, UnseenSource::Workspace);
        match (self.data(path), path.split_last()) {
            (Some(data), _) => self.note_data(&mut value, data),
            (None, Some((variant, owner))) => {
                value.data = self
                    .data(owner)
                    .filter(|owner| owner.data().is_some_and(|data| data.is_enum));
                value.variant = value.data.map(|_| variant.clone());
                // A function that the type's attribute writes, as in `.configure(Api::configure)`.
                if let Some(data) = self.data(owner).filter(|_| value.data.is_none()) {
                    self.note_data(&mut value, data);
                    // A derive gives the constant `PATH` the path in the type's attribute.
                    let texts = data
                        .attributes()
                        .filter_map(|attribute| attribute.meta.arguments().next()?.string());
                    let mut paths = texts.filter(|text| variant == "PATH" && text.starts_with('/'));
                    value.text = paths.next().map(Texts::whole).unwrap_or_default();
                }
            }
            _ => {}
        }
        value
    }

    /// A type whose methods are handlers is mounted as a whole.
    pub(super) fn note_data(&self, value: &mut Value<'a>, data: Def<'a>) {
        value.data = Some(data);
        if self.declared.contains_key(&data) {
            value.targets = vec![Target::Item(data, Rc::default())];
            value.unseen.clear();
        }
    }

    /// The struct or enum that a path names, also as `Self` or as a type parameter.
    pub(super) fn data(&self, path: &[String]) -> Option<Def<'a>> {
        let frame = self.frame();
        match path {
            [] => None,
            [name] if name == "Self" => self.type_of_self(),
            [name]
                if let Some((_, ty)) =
                    frame.generics.bound.iter().find(|(bound, _)| bound == name) =>
            {
                self.code.unalias(ty).def()
            }
            _ => {
                let def = self
                    .imported(path, |path| {
                        self.code.resolve(frame.def.module, path, Namespace::Type)
                    })?
                    .1
                    .item()?;
                self.code
                    .unalias(&Type::Local(def, [].into()))
                    .def()
                    .filter(|def| def.sort() == Sort::Data)
            }
        }
    }

    pub(super) fn resolve(&self, path: &[String]) -> Meaning<'a> {
        let within = self.frame().def;
        let of_self = path.split_last().and_then(|(_, owner)| self.data(owner));
        let member = of_self.and_then(|data| self.code.find_member(data, path.last()?));
        let found = self.imported(path, |path| self.code.resolve_value(within, path));
        match (member, found) {
            (_, Some((path, Resolved::Item(def)))) if member.is_none_or(|member| member == def) => {
                Meaning::Items(self.code.value_variants(within, &path), of_self)
            }
            (Some(member), _) => Meaning::Items(vec![member], of_self),
            (_, Some((_, Resolved::Outside(path)))) => Meaning::Outside(path.to_vec()),
            _ => Meaning::Unknown,
        }
    }

    /// Looks a path up through the body's own `use` items, and gives it in full with its meaning.
    fn imported(
        &self,
        path: &[String],
        find: impl Fn(&[String]) -> Option<Resolved<'a>>,
    ) -> Option<(Vec<String>, Resolved<'a>)> {
        let through = |(name, start): &(String, Vec<String>)| {
            let rest = if name == "*" {
                path
            } else {
                path.strip_prefix(std::slice::from_ref(name))?
            };
            let full = [&start[..], rest].concat();
            let found =
                find(&full).filter(|found| name != "*" || matches!(found, Resolved::Item(_)))?;
            Some((full, found))
        };
        let mut imports = self.frame().imports.iter();
        imports
            .find_map(through)
            .or_else(|| Some((path.to_vec(), find(path)?)))
    }

    pub(super) fn unseen(
        &self,
        path: Vec<String>,
        line: u32,
        is_call: bool,
        source: UnseenSource,
    ) -> Value<'a> {
        let unseen = Unseen {
            within: self.frame().def,
            location: self.location(line),
            path,
            is_call,
            source,
        };
        Value {
            unseen: vec![unseen.into()],
            ..Value::default()
        }
    }

    /// Something of another package, with handlers that are out of sight.
    pub fn other_package(&self, path: &[&str]) -> Value<'a> {
        self.unseen(
            path.iter().map(ToString::to_string).collect(),
            1,
            true,
            UnseenSource::OtherPackage(String::new()),
        )
    }

    /// What a field or a method gives. Where the whole is out of sight, its name says more.
    pub(super) fn derived(&self, mut value: Value<'a>, name: &str) -> Value<'a> {
        let is_plain = matches!(
            name,
            "clone" | "into" | "iter" | "into_iter" | "unwrap" | "expect"
        );
        for unseen in value
            .unseen
            .iter_mut()
            .filter(|unseen| !unseen.is_call && !is_plain)
        {
            let location = unseen.location.clone();
            *unseen = Unseen {
                path: vec![name.into()],
                location,
                source: unseen.source.clone(),
                ..**unseen
            }
            .into();
        }
        value
    }

    /// The place of a line of the body, counted from 1.
    pub(super) fn location(&self, line: u32) -> Location {
        let frame = self.frame();
        let file = frame.def.file();
        let start = file.location(file.offset_of(frame.def.code()));
        let line = frame.expansion.as_ref().map_or(line, |(_, call)| *call);
        let below = if file.expanded_at.is_some() {
            0
        } else {
            line.saturating_sub(1)
        };
        Location::new(start.file, start.line + below)
    }
}
