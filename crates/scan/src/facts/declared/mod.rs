//! Facts that the user states, in the attribute or in the configuration. They beat inferred ones.

mod attribute;

use adversarial_syntax::OperationAttribute;

use crate::declarations::{Place, Stated, declare};
use crate::shape::{Shapes, Slot};
use crate::web::path;
use adversarial_model::config::OperationFacts;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::operation::{Blind, Operation, ParamKind, Probe, Route, Source, Transport};
use adversarial_model::text;
use adversarial_source::file;
use adversarial_source::file::attribute::Attribute;
use adversarial_source::file::lexer::Lexer;
use adversarial_source::program::{Code, Def};

const ATTRIBUTE: &str = "adversarial_operation";

/// The function's `#[adversarial_operation]`, under whatever name it is imported.
pub fn annotation<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Attribute<'a>> {
    let mut attributes = code.mentions_us(def.module).then(|| def.attributes())?;
    attributes.find(|attribute| code.original_name(def.module, attribute.meta.name) == ATTRIBUTE)
}

/// Items within a body are not read, so an annotation there would silently do nothing.
pub fn refuse_nested(code: &Code, def: Def) {
    if !def.body().contains(ATTRIBUTE) || !def.in_production() {
        return;
    }
    let mut lexer = Lexer::new(def.body());
    while let Some(sign) = lexer.next() {
        let inside = (sign.text == "#" && lexer.eat("["))
            .then(|| lexer.skip_group().ok())
            .flatten();
        if inside.is_some_and(|inside| {
            file::attribute::read(inside.of(def.body()))
                .any(|attribute| attribute.meta.name == ATTRIBUTE)
        }) {
            let fault = Diagnostic::fatal(
                "bad-fact",
                "an operation cannot lie within a function's body",
            )
            .at(def.file().location(def.file().offset_of(sign.text)))
            .help("move it to the module");
            code.report.add(fault);
        }
    }
}

/// Facts about one operation, and where they are stated.
pub struct Declared {
    pub facts: OperationFacts,
    pub place: Place,
}

impl Declared {
    /// What a function's attribute says, and where the attribute plants a probe.
    pub fn from_attribute<'a>(code: &Code<'a>, def: Def<'a>) -> Option<(Self, Probe)> {
        let attribute = annotation(code, def)?;
        let start = def.file().offset_of(attribute.meta.text);
        let parsed =
            file::parse::<OperationAttribute>(attribute.meta.list).unwrap_or_else(|fault| {
                let at = def
                    .file()
                    .location(def.file().offset_of(attribute.meta.list) + fault.offset);
                code.report.add(
                    Diagnostic::fatal("bad-fact", fault.message)
                        .at(at)
                        .help("docs/operations.md lists every fact"),
                );
                OperationAttribute::default()
            });
        // An operation whose body does not parse would otherwise look as sound as any.
        let has_body = def.model().is_some();
        let probe = match attribute.conditions[..] {
            _ if !has_body
                || def
                    .syn_signature()
                    .is_none_or(|signature| signature.constness.is_some()) =>
            {
                Probe::None
            }
            [] => Probe::Always,
            ["test"] => Probe::UnitTests,
            _ => Probe::None,
        };
        Some((
            Self {
                facts: attribute::operation_facts(parsed),
                place: Place::Attribute(def.file().location(start)),
            },
            probe,
        ))
    }

    /// Applies the facts that decide how the signature is read.
    pub fn apply_identity(&self, code: &Code, operation: &mut Operation) {
        if let Some(name) = &self.facts.name {
            operation
                .path
                .truncate(operation.path.rfind("::").map_or(0, |at| at + 2));
            operation.path += name;
        }
        match self
            .facts
            .route
            .as_deref()
            .map(adversarial_syntax::parse_route)
        {
            Some(Ok((method, path))) => {
                operation.routes = vec![Route::new(
                    method,
                    path::Syntax::ANY.normal(path, &mut Vec::new()),
                )]
            }
            Some(Err(expected)) => code
                .report
                .add(Diagnostic::fatal("bad-fact", expected).at(self.place.location(code))),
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
        let stated = Stated {
            code,
            within,
            place: &self.place,
        };
        for (name, written) in self
            .facts
            .params
            .iter()
            .filter_map(|(name, facts)| Some((name, facts.ty.as_ref()?)))
        {
            let Ok(written) = file::parse::<syn::Type>(written) else {
                stated.refuse(
                    format!("`{written}` is not a type"),
                    "write it as the operation's module would",
                );
                continue;
            };
            let unseen = shapes.params.iter().find(|param| {
                matches!(
                    param.kind,
                    ParamKind::Unresolved(Blind::HandParsed | Blind::Handler | Blind::Framework)
                )
            });
            let replaced = if shapes.has(name) {
                name.clone()
            } else {
                unseen.map(|param| param.name.clone()).unwrap_or_default()
            };
            let old = shapes.remove(&replaced).filter(|old| old.name == *name);
            let mut slot = Slot::named(name, hidden_source(operation, name));
            if let Some(old) = old {
                (slot.param.source, slot.param.wire) = (old.source, old.wire);
            }
            shapes.add(&code.type_of(&(&written).into(), within, &[]), slot);
        }
        for (name, facts) in &self.facts.params {
            let parent = facts
                .parent
                .as_ref()
                .filter(|parent| !parent.is_empty() && !shapes.has(parent));
            let found = stated.apply(facts, name, &mut shapes.params) || facts.ty.is_some();
            if let Some(missing) = if found { parent } else { Some(name) } {
                let help =
                    match text::nearest(missing, shapes.params.iter().map(|param| &param.name)) {
                        Some(nearest) => format!(
                            "did you mean `{nearest}`? An input that the signature hides needs `ty`"
                        ),
                        None => "an input that the signature hides needs `ty`".to_owned(),
                    };
                stated.refuse(
                    format!("`{}` has no param `{missing}`", operation.name),
                    &help,
                );
            }
        }
    }
}

fn hidden_source(operation: &Operation, name: &str) -> Source {
    match operation.routes.first() {
        Some(route) if route.placeholders().any(|placeholder| placeholder == name) => Source::Path,
        Some(route) if matches!(&*route.method, "GET" | "HEAD") => Source::Query,
        None if operation.transport == Transport::Call => Source::Argument,
        _ => Source::Unknown,
    }
}
