//! Facts that the user states, in the attribute or in the configuration. They beat inferred ones.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use adversarial_syntax::{OperationAttribute, ParamAttribute};
use quote::ToTokens;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::config::{
    Config, DeclaredBound, DeclaredKind, ExtractorRole, OperationFacts, ParamFacts, TypeFacts,
};
use crate::diagnostic::{Diagnostic, Location};
use crate::operation::{
    Bound, Collection, Fact, IdForm, Number, Numeric, Operation, Param, ParamKind, Presence, Probe,
    Route, Source, TimeForm,
};
use crate::scan::program::{Code, Constant, Def, Type};
use crate::scan::shape::{Shapes, Slot};
use crate::scan::source;
use crate::text;

pub const ATTRIBUTE: &str = "adversarial_operation";

/// Facts about one operation, and where they are stated.
pub struct Declared {
    pub facts: OperationFacts,
    pub location: Location,
}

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
                .map(|(name, it)| (name.as_str(), it, false.into()))
                .collect(),
            extractors: config
                .extractors
                .iter()
                .map(|(name, it)| (name.as_str(), it, false.into()))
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
        let within =
            ty.def().or_else(|| code.crates.first().map(|first| Def::new(code, first.root, 0)));
        let Some(within) = within else { return };
        let stated = Stated { code, within, location: &code.config.location_of(key) };
        let TypeFacts { kind, min, max, tenant_scoped, idempotency_key, skip, params: fields } =
            facts.clone();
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
            let is_field = |it: &source::syntax::Variant| {
                it.fields.iter().any(|it| it.name.as_deref() == Some(field))
            };
            let exists =
                ty.def().and_then(Def::data).is_some_and(|data| data.variants.iter().any(is_field));
            // A field that exists may still lie past the depth limit here.
            if !stated.apply(facts, &format!("{prefix}{field}"), params) && !exists {
                stated
                    .refuse(format!("`{key}` has no field `{field}`"), "use the field's Rust name");
            }
        }
    }

    /// Reports the names that fit no type of any operation.
    pub fn report_unused(&self, code: &Code) {
        let types = self.types.iter().map(|(name, _, used)| (name, used));
        let names = types.chain(self.extractors.iter().map(|(name, _, used)| (name, used)));
        for (name, _) in names.filter(|(_, used)| !used.load(Ordering::Relaxed)) {
            let fault = Diagnostic::fatal(
                "unknown-type",
                format!("no operation takes a type named `{name}`"),
            );
            code.report.add(
                fault
                    .at(code.config.location_of(name))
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
    fitting.max_by_key(|(name, ..)| name.len()).map(|&(name, value, _)| (name, value))
}

impl Declared {
    /// What a function's attribute says, and where the attribute plants a probe.
    pub fn from_attribute<'a>(code: &Code<'a>, def: Def<'a>) -> Option<(Self, Probe)> {
        let attribute = def.attributes().find(|attribute| attribute.meta.name == ATTRIBUTE)?;
        let start = def.file().offset_of(attribute.meta.text);
        let parsed =
            source::parse::<OperationAttribute>(attribute.meta.list).unwrap_or_else(|fault| {
                let at =
                    def.file().location(def.file().offset_of(attribute.meta.list) + fault.offset);
                code.report.add(
                    Diagnostic::fatal("bad-fact", fault.message)
                        .at(at)
                        .help("docs/operations.md lists every fact"),
                );
                OperationAttribute::default()
            });
        // An operation whose body does not parse would otherwise look as sound as any.
        let has_body = def.block().is_some();
        let probe = match attribute.conditions[..] {
            _ if !has_body || def.syn_signature().is_none_or(|it| it.constness.is_some()) => {
                Probe::None
            }
            [] => Probe::Always,
            ["test"] => Probe::UnitTests,
            _ => Probe::None,
        };
        Some((Self { facts: parsed.into(), location: def.file().location(start) }, probe))
    }

    /// Applies the facts that decide how the signature is read.
    pub fn apply_identity(&self, code: &Code, operation: &mut Operation) {
        if let Some(name) = &self.facts.name {
            operation.path.truncate(operation.path.rfind("::").map_or(0, |at| at + 2));
            operation.path += name;
        }
        match self.facts.route.as_deref().map(adversarial_syntax::parse_route) {
            Some(Ok((method, path))) => {
                operation.routes = vec![Route::new(method, crate::scan::web::path::normal(path))]
            }
            Some(Err(expected)) => {
                code.report.add(Diagnostic::fatal("bad-fact", expected).at(self.location.clone()))
            }
            None => {}
        }
    }

    /// Applies the facts about the operation as a whole.
    pub fn apply_facts(&self, operation: &mut Operation) {
        let facts = self.facts.clone();
        declare(&mut operation.mutates, facts.mutates);
        declare(&mut operation.action, facts.action);
        declare(&mut operation.idempotent, facts.idempotent);
        declare(&mut operation.auth, facts.auth);
        declare(&mut operation.role, facts.role);
        operation.states.extend(facts.states);
        operation.tags.extend(facts.tags);
        operation.skip = facts.skip.or(operation.skip.take());
    }

    /// Applies the facts about params, adding those that the signature hides.
    pub fn apply_params<'a>(
        &self,
        code: &Code<'a>,
        within: Def<'a>,
        operation: &Operation,
        shapes: &mut Shapes<'_, 'a>,
    ) {
        let stated = Stated { code, within, location: &self.location };
        for (name, written) in
            self.facts.params.iter().filter_map(|(name, facts)| Some((name, facts.ty.as_ref()?)))
        {
            let Ok(written) = source::parse::<syn::Type>(written) else {
                stated.refuse(
                    format!("`{written}` is not a type"),
                    "write it as the operation's module would",
                );
                continue;
            };
            let unseen = shapes.params.iter().find(|it| {
                matches!(
                    it.kind,
                    ParamKind::Unresolved(
                        crate::operation::Blind::HandParsed | crate::operation::Blind::Handler
                    )
                )
            });
            let replaced = if shapes.has(name) {
                name.clone()
            } else {
                unseen.map(|it| it.name.clone()).unwrap_or_default()
            };
            let old = shapes.remove(&replaced).filter(|old| old.name == *name);
            let mut slot = Slot::named(name, hidden_source(operation, name));
            if let Some(old) = old {
                (slot.param.source, slot.param.wire) = (old.source, old.wire);
            }
            shapes.add(&code.type_of(&(&written).into(), within, &[]), slot);
        }
        for (name, facts) in &self.facts.params {
            let parent =
                facts.parent.as_ref().filter(|parent| !parent.is_empty() && !shapes.has(parent));
            let found = stated.apply(facts, name, &mut shapes.params) || facts.ty.is_some();
            if let Some(missing) = if found { parent } else { Some(name) } {
                let help =
                    match text::nearest(missing, shapes.params.iter().map(|param| &param.name)) {
                        Some(nearest) => format!(
                            "did you mean `{nearest}`? An input that the signature hides needs `ty`"
                        ),
                        None => "an input that the signature hides needs `ty`".to_owned(),
                    };
                stated.refuse(format!("`{}` has no param `{missing}`", operation.name), &help);
            }
        }
    }
}

fn hidden_source(operation: &Operation, name: &str) -> Source {
    match operation.routes.first() {
        Some(route) if route.placeholders().any(|placeholder| placeholder == name) => Source::Path,
        Some(route) if matches!(&*route.method, "GET" | "HEAD") => Source::Query,
        None if operation.transport == crate::operation::Transport::Call => Source::Argument,
        _ => Source::Unknown,
    }
}

fn declare<T>(fact: &mut Option<Fact<T>>, value: Option<T>) {
    if let Some(value) = value {
        *fact = Some(Fact::declared(value));
    }
}

/// Where facts are stated, and whose module their constants are looked up in.
struct Stated<'c, 'a> {
    code: &'c Code<'a>,
    within: Def<'a>,
    location: &'c Location,
}

impl Stated<'_, '_> {
    fn refuse(&self, message: String, help: &str) {
        self.code
            .report
            .add(Diagnostic::fatal("bad-fact", message).at(self.location.clone()).help(help));
    }

    /// Whether a param of that name exists.
    fn apply(&self, facts: &ParamFacts, name: &str, params: &mut [Param]) -> bool {
        let mut found = false;
        for param in params {
            let Some(rest) = param
                .name
                .strip_prefix(name)
                .filter(|it| it.is_empty() || it.starts_with(['.', '[']))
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
                param.shadowed |= facts.kind.is_some_and(|it| {
                    !matches!(
                        it,
                        DeclaredKind::Collection | DeclaredKind::Optional | DeclaredKind::Enum
                    )
                });
                continue;
            }
            found = true;
            facts.kind.into_iter().for_each(|kind| set_kind(param, kind));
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
            param.presence = facts.required.map_or(param.presence, |it| {
                if it { Presence::Required } else { Presence::Optional }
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
        let same = bound.take().map(|known| known.value).filter(|known| known.value == value);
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
            ParamKind::Identifier(Fact { value: IdForm::Number(numeric), .. }),
        ) => ParamKind::Number(*numeric),
        (DeclaredKind::Number, _) => ParamKind::Number(Numeric::I64),
        (DeclaredKind::Collection, _) => ParamKind::Collection(Collection::List),
        (DeclaredKind::String, _) => ParamKind::String(None),
        (DeclaredKind::Boolean, _) => ParamKind::Boolean,
        (DeclaredKind::Enum, _) => ParamKind::Enum { units: Arc::default() },
        (DeclaredKind::Url, _) => ParamKind::Url,
        (DeclaredKind::Time, _) => ParamKind::Time(TimeForm::Instant),
        (DeclaredKind::Bytes, _) => ParamKind::Bytes,
    };
    if kind.name() != param.kind.name() || matches!(kind, ParamKind::Identifier(_)) {
        param.kind = kind;
    }
}

/// One of the words that the attribute's grammar has already checked.
fn word<T: for<'de> Deserialize<'de>>(word: Option<String>) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(&word?)).ok()
}

impl From<OperationAttribute> for OperationFacts {
    fn from(attribute: OperationAttribute) -> Self {
        let OperationAttribute {
            name,
            route,
            mutates,
            idempotent,
            auth,
            role,
            states,
            tags,
            skip,
            params,
        } = attribute;
        let params = params.into_iter().map(|param| (param.name.clone(), param.into())).collect();
        Self {
            name,
            route,
            mutates,
            action: None,
            idempotent,
            auth: word(auth),
            role,
            states,
            tags,
            skip,
            params,
        }
    }
}

impl From<ParamAttribute> for ParamFacts {
    fn from(attribute: ParamAttribute) -> Self {
        let bound = |expr: syn::Expr| DeclaredBound::Const(expr.to_token_stream().to_string());
        Self {
            kind: word(attribute.kind),
            min: attribute.min.map(bound),
            max: attribute.max.map(bound),
            required: attribute.required,
            tenant_scoped: attribute.tenant_scoped,
            parent: attribute.parent,
            idempotency_key: attribute.idempotency_key,
            skip: attribute.skip,
            ty: attribute.ty.map(|ty| ty.to_token_stream().to_string()),
        }
    }
}
