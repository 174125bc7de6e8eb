//! The arguments of a function that is not known to be a web handler.

use super::Inputs;
use crate::caller::Caller;
use crate::shape::Slot;
use crate::shape::known;
use crate::web::extractor::Role;
use adversarial_model::operation::{Presence, Source, Transport};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::callers::CALLER_ARGUMENTS;
use adversarial_source::file::syntax::Argument;
use adversarial_source::program::{Def, Type};

/// How many smart pointers and locks are seen through.
const POINTER_LIMIT: usize = 8;

impl<'a> Inputs<'_, '_, 'a> {
    pub(super) fn plain(&mut self, name: &str, argument: &Argument, ty: &Type<'a>) {
        let held = self.behind_pointers(ty);
        let is_data = held
            .outside()
            .is_some_and(|(package, name)| known::lookup(package, name).is_some())
            || held
                .def()
                .and_then(Def::data)
                .is_some_and(|data| data.is_enum)
            || Words::of(ty.name()).names_an_id();
        let is_plumbing = [name, ty.name(), held.name()]
            .iter()
            .any(|name| Words::of(name).names_plumbing());
        match self.extractors.role(ty) {
            Some(role @ Role::Input(..)) => {
                self.operation.transport = Transport::Http;
                self.habits = self.habits(ty);
                self.role(name, argument, role, Presence::Required);
            }
            Some(role) if !is_data => self.role(name, argument, role, Presence::Required),
            _ if !is_data && is_plumbing => {}
            _ if !is_data && CALLER_ARGUMENTS.contains(&name) => {
                Caller::named(&Words::of(ty.name()), format!("it takes `{name}`"))
                    .note(self.operation);
            }
            _ if argument.destructured => self.shapes.add(ty, Slot::whole(name, Source::Argument)),
            _ => self.shapes.add(ty, Slot::named(name, Source::Argument)),
        }
    }

    fn behind_pointers(&self, ty: &Type<'a>) -> Type<'a> {
        let code = self.extractors.code;
        let inner = |ty: &Type<'a>| match (ty.name(), ty.arguments()) {
            ("Arc" | "Rc" | "Box" | "Mutex" | "RwLock", [inner]) => Some(code.unalias(inner)),
            _ => None,
        };
        (0..POINTER_LIMIT).fold(code.unalias(ty), |ty, _| inner(&ty).unwrap_or(ty))
    }
}
