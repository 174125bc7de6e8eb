//! From a function's arguments to its params and its caller.

use heck::ToSnakeCase;

use super::facts::caller::Caller;
use super::facts::request::{Extent, Usage};
use super::program::{Def, Type};
use super::shape::proto::Protos;
use super::shape::{Shapes, Slot, rules};
use super::source::syntax::{Argument, Signature};
use super::web::extractor::{self, Extractors, Role};
use super::web::frameworks::tonic;
use super::web::{Convention, Handler};
use super::words::Words;
use crate::WHOLE_OPERATION;
use crate::operation::{Blind, Operation, ParamKind, Presence, Route, Source, Step, Transport};

/// Names for an extractor's value that say nothing of what it holds.
const VAGUE: [&str; 9] =
    ["_", "path", "params", "param", "info", "p", "args", "data", "path_params"];

/// Reads the arguments of one handler.
pub struct Inputs<'r, 'c, 'a> {
    extractors: &'r Extractors<'c, 'a>,
    handler: &'r Handler<'a>,
    operation: &'r mut Operation,
    shapes: Shapes<'c, 'a>,
    /// That of the argument being read.
    position: usize,
    /// For each variable of the signature, the param that it holds. A whole struct has no name.
    variables: Vec<(String, String)>,
}

impl<'r, 'c, 'a> Inputs<'r, 'c, 'a> {
    pub fn read<'p>(
        extractors: &'r Extractors<'c, 'a>,
        protos: impl Fn() -> &'p Protos,
        handler: &'r Handler<'a>,
        operation: &'r mut Operation,
    ) -> (Shapes<'c, 'a>, Vec<(String, String)>) {
        let shapes = Shapes::new(extractors.code, extractors.declarations);
        let mut inputs =
            Self { extractors, handler, operation, shapes, position: 0, variables: Vec::new() };
        match handler
            .inline
            .as_ref()
            .map_or(handler.def.signature(), |inline| inline.signature.as_ref())
        {
            Some(signature) if handler.convention == Convention::Grpc => {
                inputs.message(signature, protos)
            }
            Some(signature) => {
                signature.arguments.iter().enumerate().for_each(|it| inputs.argument(signature, it))
            }
            None => inputs.shapes.emit_blind(WHOLE_OPERATION, Blind::Handler),
        }
        inputs.unread_placeholders();
        (inputs.shapes, inputs.variables)
    }

    fn def(&self) -> Def<'a> {
        self.handler.def
    }

    fn message<'p>(&mut self, signature: &Signature, protos: impl Fn() -> &'p Protos) {
        let def = self.def();
        let Some(message) = tonic::message(self.extractors.code, def) else { return };
        let slot = Slot::whole("request", Source::Message);
        let is_in_sight = matches!(message, Type::Local(..) | Type::Tuple(_));
        let service =
            self.extractors.code.original_name(def.module, def.owner().map_or("", Def::trait_name));
        let method = (!is_in_sight || self.operation.routes.is_empty())
            .then(|| protos().method(service, def.name(), &def.file().path));
        if let Some(method) = method.flatten().filter(|_| self.operation.routes.is_empty()) {
            self.operation.routes.push(Route::new("POST", &method.path));
        }
        match method.flatten().filter(|_| !is_in_sight) {
            Some(method) => self.shapes.add_request(protos(), method, slot),
            None => self.shapes.add(&message, slot),
        }
        self.whole("request", &signature.arguments[0], Extent::Headers);
        self.variables.extend(
            signature.arguments[0].bindings.first().map(|name| (name.clone(), String::new())),
        );
    }

    fn argument(&mut self, signature: &'r Signature, (position, argument): (usize, &Argument)) {
        self.position = position;
        let name = match &argument.bindings[..] {
            [only] if only != "_" => only.trim_start_matches('_').to_owned(),
            _ => format!("arg{position}"),
        };
        let Some(written) = &argument.ty else {
            if argument.bindings != ["_"] {
                self.shapes.emit_blind(&name, Blind::Closure);
            }
            return;
        };

        let code = self.extractors.code;
        let generics: Vec<_> = signature
            .generics
            .iter()
            .map(|(name, _)| (name.as_str(), Type::unknown(name)))
            .collect();
        let ty = code.type_of(written, self.def(), &generics);
        let first = self.shapes.params.len();
        let (handler, taken) = (self.handler, self.shapes.begin_argument());
        match &handler.convention {
            Convention::Call => self.plain(&name, argument, &ty),
            Convention::Rocket { query, data } => {
                self.rocket(&name, argument, &ty, query, data.as_deref())
            }
            _ => self.extracted(&name, argument, &ty),
        }
        self.shapes.end_argument(&name, first, taken);
        if let Some(param) = self.shapes.params.get_mut(first).filter(|param| param.name == name) {
            rules::apply(self.extractors.code, handler.def, &argument.attributes, param);
        }
        for variable in &argument.bindings {
            let is_param = self.shapes.params[first..].iter().any(|param| param.name == *variable);
            if first < self.shapes.params.len() && (is_param || argument.bindings.len() == 1) {
                self.variables.push((
                    variable.clone(),
                    if is_param { variable.clone() } else { String::new() },
                ));
            }
        }
    }

    /// An argument of a function that is not known to be a web handler.
    fn plain(&mut self, name: &str, argument: &Argument, ty: &Type<'a>) {
        let code = self.extractors.code;
        let inner =
            std::iter::successors(Some(code.unalias(ty)), |ty| match (ty.name(), ty.arguments()) {
                ("Arc" | "Rc" | "Box" | "Mutex" | "RwLock", [inner]) => Some(code.unalias(inner)),
                _ => None,
            });
        let inner = inner.take(8).last().unwrap_or_else(|| ty.clone());
        let is_data = inner
            .outside()
            .is_some_and(|(package, name)| super::shape::known::lookup(package, name).is_some());
        match self.extractors.role(ty) {
            Some(role) if !is_data || matches!(role, Role::Input(..)) => {
                if matches!(role, Role::Input(..)) {
                    self.operation.transport = Transport::Http;
                }
                self.role(name, argument, role, Presence::Required);
            }
            _ if !is_data
                && [name, ty.name(), inner.name()]
                    .iter()
                    .any(|it| Words::of(it).names_plumbing())
                && !Words::of(ty.name()).names_an_id()
                && inner.def().and_then(Def::data).is_none_or(|it| !it.is_enum) => {}
            _ if !is_data
                && matches!(
                    name,
                    "caller"
                        | "actor"
                        | "principal"
                        | "claims"
                        | "auth"
                        | "session"
                        | "current_user"
                ) =>
            {
                Caller::named(&Words::of(ty.name()), format!("it takes `{name}`"))
                    .note(self.operation);
            }
            _ if argument.destructured => self.shapes.add(ty, Slot::whole(name, Source::Argument)),
            _ => self.shapes.add(ty, Slot::named(name, Source::Argument)),
        }
    }

    fn rocket(
        &mut self,
        name: &str,
        argument: &Argument,
        ty: &Type<'a>,
        query: &[String],
        data: Option<&str>,
    ) {
        let binding = argument.bindings.first().map_or(name, String::as_str);
        if self.placeholders().iter().any(|placeholder| placeholder == binding) {
            let mut slot = Slot::named(name, Source::Path);
            slot.param.wire = vec![Step::Field(binding.into())];
            self.shapes.add(ty, slot);
        } else if query.iter().any(|key| key == binding) {
            self.shapes.add(ty, Slot::named(name, Source::Query));
        } else if query.iter().any(|key| key.strip_suffix("..") == Some(binding)) {
            self.shapes.add(ty, Slot::whole(name, Source::Query));
        } else if data == Some(binding) {
            self.extracted(name, argument, ty);
        } else if let Some(role) = self.extractors.role(ty).or_else(|| extractor::by_name(ty)) {
            self.role(name, argument, role, Presence::Required);
        }
    }

    fn extracted(&mut self, name: &str, argument: &Argument, ty: &Type<'a>) {
        let plain = self.extractors.code.unalias(ty);
        let optional = plain.arguments().first().filter(|_| plain.is_standard("Option"));
        let role = self.extractors.role(ty).or_else(|| match (optional, &plain) {
            (_, Type::Slice(..)) => Some(Role::Raw(Source::Body)),
            _ if plain.is_standard("Vec") => Some(Role::Raw(Source::Body)),
            _ if plain.is_standard("String") || plain.is_standard("str") => {
                Some(Role::Input(Source::Body, plain.clone()))
            }
            (Some(inner), _) => Some(Role::Optional(extractor::by_name(inner)?.into())),
            (None, _) => extractor::by_name(ty).or_else(|| extractor::by_name(&plain)),
        });
        match role {
            Some(role) => self.role(name, argument, role, Presence::Required),
            None => {
                self.shapes.emit_blind(name, Blind::Type(optional.unwrap_or(&plain).name().into()))
            }
        }
    }

    fn role(&mut self, name: &str, argument: &Argument, role: Role<'a>, presence: Presence) {
        match role {
            Role::Plumbing => {}
            Role::Optional(role) => self.role(name, argument, *role, Presence::Optional),
            Role::Several(roles) => roles
                .into_iter()
                .for_each(|(name, role)| self.role(&name, argument, role, presence)),
            Role::Caller(caller) => {
                Caller { optional: caller.optional || presence == Presence::Optional, ..caller }
                    .note(self.operation)
            }
            Role::Header(key) => self.header(&key, presence),
            Role::Whole(extent) => self.whole(name, argument, extent),
            Role::Raw(Source::Query | Source::Form) => {
                self.shapes.emit_blind(name, Blind::HandParsed)
            }
            Role::Raw(source) => self.shapes.emit(Slot::whole(name, source), ParamKind::Bytes),
            Role::Input(source, ty)
                if self.handler.convention == Convention::NamedExtractors
                    && matches!(
                        source,
                        Source::Path | Source::Query | Source::Header | Source::Cookie
                    ) =>
            {
                let mut slot = Slot::named(name, source);
                for option in argument.attributes.arguments(&["oai"]) {
                    match (option.name, option.string()) {
                        ("name", Some(key)) => slot.param.wire = vec![Step::Field(key.into())],
                        ("default", _) => slot.param.presence = Presence::Defaulted,
                        _ => {}
                    }
                }
                self.shapes.add(&ty, slot);
            }
            Role::Input(Source::Path, ty) => self.path(name, argument, &ty),
            Role::Input(source, ty) => {
                let is_form =
                    source == Source::Json && self.handler.convention == Convention::FormBody;
                let mut slot = Slot::whole(name, if is_form { Source::Form } else { source });
                // An optional body is there whole or not at all. A query's keys go one by one.
                slot.param.presence =
                    if source == Source::Query { presence } else { Presence::Required };
                self.shapes.add(&ty, slot);
            }
        }
    }

    /// `Path<T>`, whose values fill the route's placeholders by position unless `T` has fields.
    fn path(&mut self, name: &str, argument: &Argument, ty: &Type<'a>) {
        let plain = self.extractors.code.unalias(ty);
        let has_fields = plain.def().and_then(Def::data).is_some_and(|data| {
            !data.is_enum
                && data.variants.iter().flat_map(|it| &it.fields).any(|field| field.name.is_some())
        });
        if has_fields {
            return self.shapes.add(ty, Slot::whole(name, Source::Path));
        }
        let types =
            if let Type::Tuple(types) = &plain { &types[..] } else { std::slice::from_ref(ty) };
        let placeholders = self.placeholders();
        if types.len() == 1
            && matches!(plain.name(), "HashMap" | "BTreeMap" | "Vec")
            && !placeholders.is_empty()
        {
            return;
        }
        for (position, ty) in types.iter().enumerate() {
            // Counted from the end, since an unknown prefix may hold the first ones.
            let placeholder = (placeholders.len() + position)
                .checked_sub(types.len())
                .map(|at| &placeholders[at]);
            let bound =
                argument.bindings.get(position).filter(|_| argument.bindings.len() == types.len());
            let name = match (bound.filter(|it| !VAGUE.contains(&it.as_str())), placeholder) {
                (Some(bound), _) => bound.trim_start_matches('_').to_owned(),
                (None, Some(placeholder)) if placeholder != "_" => placeholder.to_snake_case(),
                _ if types.len() == 1 => name.to_owned(),
                _ => format!("{name}_{position}"),
            };
            let mut slot = Slot::named(&name, Source::Path);
            slot.param.wire = vec![
                placeholder.map_or(Step::Position(position), |it| Step::Field(it.as_str().into())),
            ];
            self.shapes.add(ty, slot);
        }
    }

    fn placeholders(&self) -> Vec<String> {
        let routes = self
            .operation
            .routes
            .iter()
            .map(|route| route.placeholders().map(String::from).collect::<Vec<_>>());
        routes.min_by_key(Vec::len).unwrap_or_default()
    }

    /// A placeholder that no argument takes is still input: a guard or the body reads it.
    fn unread_placeholders(&mut self) {
        // Handlers can share a path struct whose optional fields only some routes have.
        let routes = &self.operation.routes;
        let can_hold = |key| {
            routes.is_empty()
                || routes
                    .iter()
                    .any(|it| it.unknown_prefix || it.placeholders().any(|it| Some(it) == key))
        };
        let absent = self.shapes.params.iter().filter(|it| {
            it.source == Source::Path
                && it.presence != Presence::Required
                && !can_hold(it.wire_name())
        });
        for name in absent.map(|it| it.name.clone()).collect::<Vec<_>>() {
            self.shapes.remove(&name);
        }
        for placeholder in self.placeholders().into_iter().filter(|it| it != "_") {
            let is_read = self.shapes.params.iter().any(|it| {
                it.source == Source::Path && it.wire_name().is_none_or(|it| it == placeholder)
            });
            let mut slot = Slot::named(&placeholder.to_snake_case(), Source::Path);
            if !is_read && !slot.param.name.is_empty() && !self.shapes.has(&slot.param.name) {
                slot.param.wire = vec![Step::Field(placeholder.into())];
                self.shapes.add(&Type::standard("String"), slot);
            }
        }
    }

    fn whole(&mut self, name: &str, argument: &Argument, extent: Extent) {
        let usage = match self.handler.inline {
            None => self.extractors.requests.usage(self.def(), self.position, extent),
            Some(_) => Usage {
                hand_parsed: extent == Extent::Request
                    && argument.bindings.iter().any(|it| !it.starts_with('_')),
                ..Usage::default()
            },
        };
        usage.callers.into_iter().for_each(|caller| caller.note(self.operation));
        for key in usage.headers {
            self.role(name, argument, extractor::header(&key), Presence::Optional);
        }
        if usage.hand_parsed {
            self.shapes.emit_blind(name, Blind::HandParsed);
        }
    }

    fn header(&mut self, key: &str, presence: Presence) {
        let mut slot = Slot::named(&key.trim_start_matches("x-").to_snake_case(), Source::Header);
        slot.param.wire = vec![Step::Field(key.into())];
        slot.param.presence = presence;
        self.shapes.add(&Type::standard("String"), slot);
    }
}
