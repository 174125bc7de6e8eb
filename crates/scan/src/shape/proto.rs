//! The params of a gRPC method whose Rust types are only generated at build time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use heck::{ToSnakeCase, ToUpperCamelCase};
use prost_types::field_descriptor_proto::{Label, Type as Scalar};
use prost_types::{DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, MessageOptions};
use rustc_hash::FxHashMap;

use super::{Shapes, Slot};
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_model::operation::{Blind, Collection, ParamKind, Presence, TimeForm};
use adversarial_model::text;
use adversarial_source::file::nesting;
use adversarial_source::program::{Code, Type};

const SIZE_LIMIT: u64 = 8 << 20;

/// The workspace's `.proto` files.
#[derive(Default)]
pub struct Protos {
    /// By full name, without a leading dot.
    messages: FxHashMap<String, DescriptorProto>,
    enums: FxHashMap<String, Arc<[Arc<str>]>>,
    /// By the names that tonic gives the trait and its method.
    methods: FxHashMap<(String, String), Vec<Method>>,
}

pub struct Method {
    /// `/package.Service/Method`
    pub path: String,
    package: String,
    input: String,
    file: PathBuf,
}

impl Protos {
    pub fn read(code: &Code, files: &[PathBuf]) -> Self {
        let mut protos = Self::default();
        for path in files {
            let name = code.workspace.relative(path);
            let parsed = code
                .workspace
                .overlay
                .read(path, SIZE_LIMIT)
                .map_err(|error| (error.to_string(), 1))
                .and_then(|text| {
                    let line = |offset| text::line_at(text.as_bytes(), offset);
                    nesting::check(&text)
                        .map_err(|fault| (fault.message, line(fault.offset as usize)))?;
                    protox_parse::parse(&name, &text).map_err(|error| {
                        (
                            error.to_string(),
                            line(error.span().map_or(0, |at| at.start)),
                        )
                    })
                });
            match parsed {
                Ok(file) => protos.add_file(file, path),
                Err((message, line)) => code.report.add(
                    Diagnostic::warning(
                        "unparsable-proto",
                        format!("cannot read `{name}`: {message}"),
                    )
                    .at(Location::new(name, line))
                    .help("until it is fixed, its messages are reported as `unresolved`"),
                ),
            }
        }
        protos
    }

    fn add_file(&mut self, file: prost_types::FileDescriptorProto, path: &Path) {
        let package = file.package().to_owned();
        for service in &file.service {
            for method in &service.method {
                let key = (
                    service.name().to_upper_camel_case(),
                    method.name().to_snake_case(),
                );
                self.methods.entry(key).or_default().push(Method {
                    path: format!("/{}/{}", qualified(&package, service.name()), method.name()),
                    package: package.clone(),
                    input: method.input_type().to_owned(),
                    file: path.to_owned(),
                });
            }
        }
        self.add_types(&package, file.message_type, &file.enum_type);
    }

    fn add_types(
        &mut self,
        scope: &str,
        messages: Vec<DescriptorProto>,
        enums: &[EnumDescriptorProto],
    ) {
        for item in enums {
            let units = item.value.iter().map(|value| value.name().into()).collect();
            self.enums.insert(qualified(scope, item.name()), units);
        }
        for mut message in messages {
            let name = qualified(scope, message.name());
            self.add_types(
                &name,
                std::mem::take(&mut message.nested_type),
                &message.enum_type,
            );
            self.messages.insert(name, message);
        }
    }

    /// The method behind a trait's function. Of several, the one whose file lies nearest.
    pub fn method(&self, service: &str, function: &str, near: &Path) -> Option<&Method> {
        let shared = |method: &&Method| {
            method
                .file
                .iter()
                .zip(near)
                .take_while(|(a, b)| a == b)
                .count()
        };
        self.methods
            .get(&(service.to_owned(), function.to_owned()))?
            .iter()
            .max_by_key(shared)
    }

    /// The full name that `name` has in `scope`: the innermost that is defined.
    fn full_name(&self, scope: &str, name: &str) -> String {
        let scopes = std::iter::successors(Some(scope), |scope| Some(scope.rsplit_once('.')?.0));
        let is_defined =
            |full: &String| self.messages.contains_key(full) || self.enums.contains_key(full);
        (scopes.map(|scope| qualified(scope, name)).find(is_defined))
            .unwrap_or_else(|| name.trim_start_matches('.').to_owned())
    }
}

fn qualified(scope: &str, name: &str) -> String {
    if scope.is_empty() {
        name.to_owned()
    } else {
        format!("{scope}.{name}")
    }
}

impl Shapes<'_, '_> {
    /// Adds the fields of a method's request.
    pub fn add_request(&mut self, protos: &Protos, method: &Method, slot: Slot) {
        self.add_named(
            protos,
            &protos.full_name(&method.package, &method.input),
            slot,
        );
    }

    fn add_named(&mut self, protos: &Protos, name: &str, mut slot: Slot) {
        slot.param.type_name = name.rsplit('.').next().unwrap_or_default().into();
        let kind = match (
            protos.messages.get(name),
            name.strip_prefix("google.protobuf."),
        ) {
            (_, Some("Empty")) => return,
            (_, Some("Timestamp")) => ParamKind::Time(TimeForm::Instant),
            (_, Some("Duration")) => ParamKind::Time(TimeForm::Duration),
            (_, Some("StringValue")) => ParamKind::String(None),
            (_, Some(_)) => ParamKind::Any,
            (Some(_), _) if !slot.has_room() => ParamKind::Unresolved(Blind::Cut),
            (Some(message), _) => {
                let slot = self.open(slot);
                for field in &message.field {
                    self.add_proto_field(protos, name, field, &slot);
                }
                return;
            }
            (None, _) => match protos.enums.get(name) {
                Some(units) => ParamKind::Enum {
                    units: units.clone(),
                },
                None => ParamKind::Unresolved(Blind::Type(name.into())),
            },
        };
        self.emit(slot, kind);
    }

    fn add_proto_field(
        &mut self,
        protos: &Protos,
        message: &str,
        field: &FieldDescriptorProto,
        parent: &Slot,
    ) {
        if !self.may_go_on() {
            return;
        }
        let mut slot = parent.field(&field.name().to_snake_case(), field.name());
        slot.param.declared_as =
            Some(format!("{}::{}", message.replace('.', "::"), field.name()).into());
        let full_name = |field: &FieldDescriptorProto| protos.full_name(message, field.type_name());
        let nested = field
            .type_name
            .as_ref()
            .and_then(|_| protos.messages.get(&full_name(field)));
        let is_optional =
            field.oneof_index.is_some() || field.proto3_optional() || nested.is_some();
        slot.param.presence = match field.label() {
            Label::Required => Presence::Required,
            Label::Optional if is_optional => Presence::Optional,
            _ => Presence::Defaulted,
        };
        let mut field = field;
        if field.label() == Label::Repeated {
            let entry = nested.filter(|entry| {
                entry
                    .options
                    .as_ref()
                    .is_some_and(MessageOptions::map_entry)
            });
            let item = slot.item();
            let list = self.emit_holder(
                slot,
                ParamKind::Collection(entry.map_or(Collection::List, |_| Collection::Map)),
            );
            field = entry.and_then(|entry| entry.field.get(1)).unwrap_or(field);
            slot = item.within(list);
        }
        if field.type_name.is_some() {
            return self.add_named(protos, &full_name(field), slot);
        }
        let rust_type = match field.r#type() {
            Scalar::Bytes => return self.emit(slot, ParamKind::Bytes),
            Scalar::Bool => "bool",
            Scalar::Double | Scalar::Float => "f64",
            Scalar::Int32 | Scalar::Sint32 | Scalar::Sfixed32 => "i32",
            Scalar::Int64 | Scalar::Sint64 | Scalar::Sfixed64 => "i64",
            Scalar::Uint32 | Scalar::Fixed32 => "u32",
            Scalar::Uint64 | Scalar::Fixed64 => "u64",
            _ => "String",
        };
        self.add(&Type::standard(rust_type), slot);
    }
}
