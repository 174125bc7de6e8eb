//! What the configuration says of types and extractors, wherever they are taken.

mod params;

pub use self::params::{Place, Stated, declare};
use adversarial_model::config::{Config, ExtractorRole, ParamFacts, TypeFacts};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::operation::Param;
use adversarial_source::file;
use adversarial_source::program::{Code, Def, Type};
use std::sync::atomic::{AtomicBool, Ordering};

/// The configuration's facts about types, and which of them have found their type.
pub struct Declarations<'a> {
    types: Vec<(&'a str, &'a TypeFacts, AtomicBool)>,
    extractors: Vec<(&'a str, &'a ExtractorRole, AtomicBool)>,
}

impl<'a> Declarations<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            types: config
                .types
                .iter()
                .map(|(name, facts)| (name.as_str(), facts, false.into()))
                .collect(),
            extractors: config
                .extractors
                .iter()
                .map(|(name, facts)| (name.as_str(), facts, false.into()))
                .collect(),
        }
    }

    pub fn of_type(&self, ty: &Type) -> Option<(&'a str, &'a TypeFacts)> {
        most_specific(&self.types, ty)
    }

    pub fn of_extractor(&self, ty: &Type) -> Option<ExtractorRole> {
        most_specific(&self.extractors, ty).map(|(_, role)| *role)
    }

    /// Applies a type's facts to the params that one value of it gave.
    pub fn apply_to_type(
        &self,
        code: &Code<'a>,
        ty: &Type<'a>,
        (key, facts): (&str, &TypeFacts),
        name: &str,
        prefix: &str,
        params: &mut [Param],
    ) {
        let within = ty.def().or_else(|| {
            code.crates
                .first()
                .map(|first| Def::new(code, first.root, 0))
        });
        let Some(within) = within else { return };
        let stated = Stated {
            code,
            within,
            place: &Place::ConfigKey("types", key.to_owned()),
        };
        let TypeFacts {
            kind,
            min,
            max,
            tenant_scoped,
            idempotency_key,
            skip,
            params: fields,
        } = facts.clone();
        let own = ParamFacts {
            kind,
            min,
            max,
            tenant_scoped,
            idempotency_key,
            skip,
            ..ParamFacts::default()
        };
        stated.apply(&own, name, params);
        for (field, facts) in &fields {
            let is_field = |variant: &file::syntax::Variant| {
                variant
                    .fields
                    .iter()
                    .any(|known| known.name.as_deref() == Some(field))
            };
            let exists = ty
                .def()
                .and_then(Def::data)
                .is_some_and(|data| data.variants.iter().any(is_field));
            // A field that exists may still lie past the depth limit here.
            if !stated.apply(facts, &format!("{prefix}{field}"), params) && !exists {
                stated.refuse(
                    format!("`{key}` has no field `{field}`"),
                    "use the field's Rust name",
                );
            }
        }
    }

    /// Reports the names that fit no type of any operation.
    pub fn report_unused(&self, code: &Code) {
        let types = self
            .types
            .iter()
            .map(|(name, _, used)| ("types", name, used));
        let names = types.chain(
            self.extractors
                .iter()
                .map(|(name, _, used)| ("extractors", name, used)),
        );
        for (table, name, _) in names.filter(|(.., used)| !used.load(Ordering::Relaxed)) {
            let fault = Diagnostic::fatal(
                "unknown-type",
                format!("no operation takes a type named `{name}`"),
            );
            code.report.add(
                fault
                    .at(code.config.location(&[table, name]))
                    .help("correct the name, or remove the entry"),
            );
        }
    }
}

fn most_specific<'a, T>(
    table: &[(&'a str, &'a T, AtomicBool)],
    ty: &Type,
) -> Option<(&'a str, &'a T)> {
    let fitting = table.iter().filter(|(name, ..)| ty.is_named(name));
    let fitting = fitting.inspect(|(.., used)| used.store(true, Ordering::Relaxed));
    fitting
        .max_by_key(|(name, ..)| name.len())
        .map(|&(name, value, _)| (name, value))
}
