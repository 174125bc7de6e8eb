//! Applies the facts that are stated of one param.

use adversarial_model::config::{DeclaredBound, DeclaredKind, ParamFacts};
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_model::operation::{
    Bound, Collection, Fact, IdForm, Number, Numeric, Param, ParamKind, Presence, TimeForm,
};
use adversarial_source::program::{Code, Constant, Def};
use std::sync::Arc;

/// Where facts are stated. Finding a key's line takes a search, so it waits for a fault.
pub enum Place {
    Attribute(Location),
    ConfigKey(&'static str, String),
}

impl Place {
    pub fn location(&self, code: &Code) -> Location {
        match self {
            Self::Attribute(location) => location.clone(),
            Self::ConfigKey(table, key) => code.config.location(&[table, key]),
        }
    }
}

/// Where facts are stated, and whose module their constants are looked up in.
pub struct Stated<'c, 'a> {
    pub code: &'c Code<'a>,
    pub within: Def<'a>,
    pub place: &'c Place,
}

impl Stated<'_, '_> {
    pub fn refuse(&self, message: String, help: &str) {
        self.code.report.add(
            Diagnostic::fatal("bad-fact", message)
                .at(self.place.location(self.code))
                .help(help),
        );
    }

    /// Whether a param of that name exists.
    pub fn apply(&self, facts: &ParamFacts, name: &str, params: &mut [Param]) -> bool {
        let mut found = false;
        for param in params {
            let Some(rest) = param
                .name
                .strip_prefix(name)
                .filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            else {
                continue;
            };
            let (is_own, is_item) = (rest.is_empty(), rest == "[]");
            param.skip = facts.skip.clone().or(param.skip.take());
            // Said of a list, it is said of each id in it.
            if is_own || is_item {
                declare(&mut param.tenant_scoped, facts.tenant_scoped);
                if facts.tenant_scoped == Some(true)
                    && !matches!(param.kind, ParamKind::Collection(_) | ParamKind::Object)
                {
                    set_kind(param, DeclaredKind::Identifier);
                }
            }
            if !is_own {
                // What lay within it is gone once it is declared to be something plain.
                param.shadowed |= facts.kind.is_some_and(|kind| {
                    !matches!(
                        kind,
                        DeclaredKind::Collection | DeclaredKind::Optional | DeclaredKind::Enum
                    )
                });
                continue;
            }
            found = true;
            if let Some(kind) = facts.kind {
                set_kind(param, kind);
            }
            self.set_bound(&mut param.min, facts.min.as_ref());
            self.set_bound(&mut param.max, facts.max.as_ref());
            if let (Some(min), Some(max)) = (&param.min, &param.max)
                && min.value.value.as_f64() > max.value.value.as_f64()
            {
                self.refuse(
                    format!("the `min` of `{name}` is above its `max`"),
                    "correct one of them",
                );
            }
            declare(&mut param.parent, facts.parent.clone());
            declare(&mut param.idempotency_key, facts.idempotency_key);
            param.presence = facts.required.map_or(param.presence, |required| {
                if required {
                    Presence::Required
                } else {
                    Presence::Optional
                }
            });
        }
        found
    }

    fn set_bound(&self, bound: &mut Option<Fact<Bound>>, declared: Option<&DeclaredBound>) {
        let value = match declared {
            None | Some(DeclaredBound::Present(true)) => return,
            Some(DeclaredBound::Present(false)) => return *bound = None,
            Some(DeclaredBound::Integer(value)) => Number::Integer((*value).into()),
            Some(DeclaredBound::Float(value)) => Number::Float(*value),
            Some(DeclaredBound::Const(text)) => match self.code.constant(text, self.within) {
                Some(Constant::Number(value)) => value,
                _ => {
                    return self.refuse(
                        format!("cannot work out the value of `{text}`"),
                        "use a number, or a `const` of this workspace that is plain arithmetic",
                    );
                }
            },
        };
        // Declaring the limit that the code shows does not undo what is known of how it acts.
        let same = bound
            .take()
            .map(|known| known.value)
            .filter(|known| known.value == value);
        *bound = Some(Fact::declared(same.unwrap_or(value.into())));
    }
}

fn set_kind(param: &mut Param, kind: DeclaredKind) {
    let kind = match (kind, &param.kind) {
        (DeclaredKind::Optional, _) => return param.presence = Presence::Optional,
        (DeclaredKind::Identifier, known) => ParamKind::Identifier(Fact::declared(match known {
            ParamKind::Identifier(form) => form.value,
            ParamKind::Number(numeric) => IdForm::Number(*numeric),
            ParamKind::String(_) => IdForm::Text,
            _ => IdForm::Opaque,
        })),
        (
            DeclaredKind::Number,
            ParamKind::Identifier(Fact {
                value: IdForm::Number(numeric),
                ..
            }),
        ) => ParamKind::Number(*numeric),
        (DeclaredKind::Number, _) => ParamKind::Number(Numeric::I64),
        (DeclaredKind::Collection, _) => ParamKind::Collection(Collection::List),
        (DeclaredKind::String, _) => ParamKind::String(None),
        (DeclaredKind::Boolean, _) => ParamKind::Boolean,
        (DeclaredKind::Enum, _) => ParamKind::Enum {
            units: Arc::default(),
        },
        (DeclaredKind::Url, _) => ParamKind::Url,
        (DeclaredKind::Time, _) => ParamKind::Time(TimeForm::Instant),
        (DeclaredKind::Bytes, _) => ParamKind::Bytes,
    };
    if kind.name() != param.kind.name() || matches!(kind, ParamKind::Identifier(_)) {
        param.kind = kind;
    }
}

pub fn declare<T>(fact: &mut Option<Fact<T>>, value: Option<T>) {
    if let Some(value) = value {
        *fact = Some(Fact::declared(value));
    }
}
