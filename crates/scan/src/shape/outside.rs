//! The params of types from outside the workspace.

use adversarial_model::operation::{
    Bound, Collection, Doubt, Number, Numeric, ParamKind, PartKind, Presence, Source, Spelling,
    Step, TextFormat, TimeForm,
};
use adversarial_source::program::Type;

use super::known::{self, Known};
use super::layout::Parser;
use super::rules::{self, End};
use super::{Shapes, Slot};

impl<'a> Shapes<'_, 'a> {
    pub(super) fn add_known(&mut self, known: Known, ty: &Type<'a>, mut slot: Slot) {
        let argument = |index: usize| {
            ty.arguments()
                .get(index)
                .cloned()
                .unwrap_or_else(|| Type::unknown(ty.name()))
        };
        let (first, name) = (self.params.len(), slot.param.name.clone());
        match known {
            Known::Time(form, by_serde) => {
                slot.param.reading.spelling = self.time_spelling(form, by_serde, &slot);
                self.emit(slot, ParamKind::Time(form));
            }
            Known::Base64 => {
                slot.param.reading.spelling = Spelling::Base64;
                self.emit(slot, ParamKind::Bytes);
            }
            Known::Json => {
                let member = match &slot.param.wire[..] {
                    [Step::Field(key)] => Some((key.clone(), PartKind::Json)),
                    [Step::Field(key), Step::Item] => Some((key.clone(), PartKind::JsonItems)),
                    _ => None,
                };
                self.json_members
                    .extend(member.map(|(key, kind)| (slot.param.source, key, kind)));
                slot.may_be_filled = false;
                let parser = if ty.name() == "Json" {
                    Parser::Serde
                } else {
                    slot.parser
                };
                self.add(&argument(0), slot.read_by(parser));
            }
            Known::Strict => self.add(&argument(0), slot.read_by(Parser::StrictRocket)),
            Known::Fallible => {
                let is_forgiving = slot.parser.is_rocket();
                self.add(&argument(0), slot);
                if is_forgiving {
                    let doubts = &[Doubt::Forgiven, Doubt::Parser];
                    let reason = format!("`{}` hands what is wrong to the handler", ty.name());
                    self.doubt(self.span(first, &name), doubts, doubts, &reason);
                }
            }
            Known::Plain(kind) => self.emit(slot, kind),
            Known::Nothing => {}
            Known::Wrapper => self.add(&argument(0), slot),
            Known::Secret => self.add(
                &argument(0),
                Slot {
                    format: Some(TextFormat::Secret),
                    ..slot
                },
            ),
            Known::Optional => {
                slot.param.presence = Presence::Optional;
                let is_forgiving = slot.parser.is_rocket();
                self.add(&argument(0), slot);
                if is_forgiving {
                    let reason = "Rocket makes `None` of what it cannot read";
                    let within = &[Doubt::Forgiven, Doubt::Parser];
                    self.doubt(self.span(first, &name), &[Doubt::Lenient], within, reason);
                }
            }
            Known::Collection(Collection::Map) => {
                let key = self.code.unalias(&argument(0));
                if !matches!(key.name(), "String" | "str" | "Cow")
                    && known::integer(key.name()).is_none()
                {
                    let reason = format!("each key must be a `{}`", key.name());
                    slot.param.reading.doubt(Doubt::Check, reason);
                }
                self.add_collection(Collection::Map, &argument(1), slot);
            }
            Known::Collection(collection) => self.add_collection(collection, &argument(0), slot),
            Known::NonZero(numeric) => {
                let numeric = numeric
                    .or_else(|| known::integer(argument(0).name()))
                    .unwrap_or(Numeric::I64);
                if matches!(numeric, Numeric::Integer { signed: false, .. }) {
                    let one = Bound {
                        by_type: true,
                        ..Number::Integer(1).into()
                    };
                    rules::tighten(
                        &mut slot.param,
                        End::Min,
                        one,
                        format!("its type is `{}`", ty.name()),
                    );
                }
                self.emit(slot, ParamKind::Number(numeric));
            }
        }
    }

    fn time_spelling(&self, form: TimeForm, by_serde: Spelling, slot: &Slot) -> Spelling {
        // The compact form is read with that feature too, so it is right wherever it can be sent.
        let is_readable = || {
            let packages = self.code.workspace.packages.iter();
            let dependencies = packages.flat_map(|package| &package.dependencies);
            let mut features = dependencies.flat_map(|dependency| &dependency.features);
            !matches!(slot.param.source, Source::Json | Source::Argument)
                || features.any(|feature| feature == "serde-human-readable")
        };
        match (slot.parser, form, by_serde) {
            (Parser::Serde, _, Spelling::Spaced) if !is_readable() => Spelling::Tuple,
            (Parser::Serde, ..) => by_serde,
            (Parser::PoemOpenApi, TimeForm::Duration, _) => Spelling::WithUnit,
            _ => Spelling::Usual,
        }
    }

    /// dropshot's `PaginationParams<Scan, Page>` is the scan's fields, a token and a limit.
    pub(super) fn add_pagination(&mut self, ty: &Type<'a>, slot: Slot) {
        for (name, field_type) in [("limit", "NonZeroU32"), ("page_token", "String")] {
            let mut field = slot.field(name, name);
            field.param.presence = Presence::Optional;
            field.param.declared_as = Some(format!("dropshot::PaginationParams::{name}").into());
            self.add(&Type::standard(field_type), field);
        }
        if let Some(scan) = ty.arguments().first() {
            self.add(scan, slot);
        }
    }
}
