//! From a function's arguments to its params and its caller.

mod by_hand;
mod encoding;
mod extracted;
mod path;
mod plain;
mod rocket;
mod stated;
mod unused;

use heck::ToSnakeCase;

use self::encoding::Habits;
use super::request::{Extent, Taken};
use super::shape::proto::Protos;
use super::shape::{Shapes, Slot, rules};
use super::web::extractor::Extractors;
use super::web::frameworks::{salvo, tonic};
use super::web::{Convention, Handler};
use adversarial_model::WHOLE_OPERATION;
use adversarial_model::operation::{Blind, Doubt, Operation, Route, Source};
use adversarial_source::file::syntax::{Argument, Signature};
use adversarial_source::program::{Def, Type};

/// Reads the arguments of one handler.
pub struct Inputs<'r, 'c, 'a> {
    extractors: &'r Extractors<'c, 'a>,
    handler: &'r Handler<'a>,
    operation: &'r mut Operation,
    shapes: Shapes<'c, 'a>,
    /// That of the argument being read.
    position: usize,
    habits: Habits,
    /// For each variable of the signature, the param that it holds. A whole struct has no name.
    variables: Vec<(String, String)>,
    /// What the body takes by hand, and from which argument.
    taken: Vec<(String, Taken<'a>)>,
}

impl<'r, 'c, 'a> Inputs<'r, 'c, 'a> {
    pub fn read<'p>(
        extractors: &'r Extractors<'c, 'a>,
        protos: impl Fn() -> &'p Protos,
        handler: &'r Handler<'a>,
        operation: &'r mut Operation,
    ) -> (Shapes<'c, 'a>, Vec<(String, String)>) {
        let shapes = Shapes::new(
            extractors.code,
            extractors.declarations,
            extractors.total_params,
        );
        let mut inputs = Self {
            extractors,
            handler,
            operation,
            shapes,
            position: 0,
            habits: Habits::default(),
            variables: Vec::new(),
            taken: Vec::new(),
        };
        match (handler.signature(), &handler.convention) {
            (None, _) => inputs.shapes.emit_blind(WHOLE_OPERATION, Blind::Handler),
            (_, Convention::Unknown) => inputs.shapes.emit_blind(WHOLE_OPERATION, Blind::Framework),
            (_, Convention::Stated) => {}
            (Some(signature), Convention::Grpc) => inputs.message(signature, protos),
            (Some(signature), _) => {
                for (position, argument) in signature.arguments.iter().enumerate() {
                    inputs.argument(position, argument);
                }
            }
        }
        inputs.add_stated();
        inputs.add_taken();
        let first_untaken = inputs.unread_placeholders();
        inputs.mark_unused(first_untaken);
        inputs.operation.ignores_caller = inputs.ignores_caller();
        inputs.add_patterns();
        inputs.finish_encodings();
        (inputs.shapes, inputs.variables)
    }

    fn def(&self) -> Def<'a> {
        self.handler.def
    }

    fn message<'p>(&mut self, signature: &Signature, protos: impl Fn() -> &'p Protos) {
        let def = self.def();
        let Some(message) = tonic::message(self.extractors.code, def) else {
            return;
        };
        let slot = Slot::whole("request", Source::Message);
        let is_in_sight = matches!(message, Type::Local(..) | Type::Tuple(_));
        let service = self
            .extractors
            .code
            .original_name(def.module, def.owner().map_or("", Def::trait_name));
        let method = (!is_in_sight || self.operation.routes.is_empty())
            .then(|| protos().method(service, def.name(), &def.file().path));
        if let Some(method) = method
            .flatten()
            .filter(|_| self.operation.routes.is_empty())
        {
            self.operation.routes.push(Route::new("POST", &method.path));
        }
        match method.flatten().filter(|_| !is_in_sight) {
            Some(method) => self.shapes.add_request(protos(), method, slot),
            None => self.shapes.add(&message, slot),
        }
        self.whole("request", &signature.arguments[0], Extent::Headers);
        self.variables.extend(
            signature.arguments[0]
                .bindings
                .first()
                .map(|name| (name.clone(), String::new())),
        );
    }

    fn argument(&mut self, position: usize, argument: &Argument) {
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
        let ty = code.type_of(written, self.def(), &self.handler.bindings());
        let first = self.shapes.params.len();
        self.habits = Habits::default();
        let (handler, taken) = (self.handler, self.shapes.begin_argument());
        match &handler.convention {
            Convention::Call => self.plain(&name, argument, &ty),
            Convention::Rocket { query, data } => {
                self.rocket(&name, argument, &ty, query, data.as_deref())
            }
            Convention::Remote { supplied, .. } if supplied.contains(&position) => {}
            Convention::Remote { .. } => self.shapes.add(&ty, Slot::named(&name, Source::Argument)),
            Convention::NamedExtractors
                if let Some(fields) = salvo::fields(code, &code.unalias(&ty)) =>
            {
                for field in &fields {
                    self.stated(
                        &field.key.as_deref().unwrap_or(&name).to_snake_case(),
                        field,
                    );
                }
            }
            _ => {
                self.habits = self.habits(&ty);
                self.extracted(&name, argument, &ty);
            }
        }
        self.looked_up(&name, &ty, first);
        if let Some(wrapper) = self.habits.forgiven_by {
            let reason =
                format!("the handler takes it within `{wrapper}`, and runs when it cannot be read");
            self.shapes.doubt(
                self.shapes.span(first, &name),
                &[Doubt::Forgiven],
                &[Doubt::Forgiven],
                &reason,
            );
        }
        self.shapes.end_argument(&name, first, taken);
        if let Some(own) = self.shapes.span(first, &name).own {
            rules::apply(
                code,
                handler.def,
                &argument.attributes,
                &ty,
                &mut self.shapes.params,
                own,
            );
        }
        for variable in &argument.bindings {
            let is_param = self.shapes.params[first..]
                .iter()
                .any(|param| param.name == *variable);
            if first < self.shapes.params.len() && (is_param || argument.bindings.len() == 1) {
                self.variables.push((
                    variable.clone(),
                    if is_param {
                        variable.clone()
                    } else {
                        String::new()
                    },
                ));
            }
        }
    }
}
