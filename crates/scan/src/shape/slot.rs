//! A value's name and place, on the way down through a type.

use adversarial_model::operation::{
    Blind, Fact, IdForm, Numeric, Param, ParamKind, Presence, Source, Spelling, Step, TextFormat,
};
use adversarial_model::vocabulary::Words;
use adversarial_source::program::Type;

use super::layout::{Layout, Parser};

/// How many named fields deep structs and enums are followed.
const FIELD_DEPTH: usize = 3;

/// Words of a path's placeholder that is a plain value, and picks no object.
const PATH_VALUES: [&str; 31] = [
    "path", "file", "filename", "rest", "tail", "p", "url", "page", "limit", "offset", "count",
    "size", "year", "month", "day", "query", "q", "term", "search", "text", "message", "format",
    "ext", "lang", "locale", "type", "kind", "action", "amount", "width", "height",
];

/// What the names of a struct's fields start with.
#[derive(Clone, Default)]
pub struct Prefix {
    pub text: String,
    /// How many names the text has.
    depth: usize,
}

/// A value whose type is still to be looked at.
#[derive(Clone)]
pub struct Slot {
    /// All that is known so far.
    pub param: Param,
    /// Set where a struct gives no param of its own: what its fields' names start with.
    pub transparent: Option<Prefix>,
    pub parser: Parser,
    /// Whether its parser may put a default in place of a missing flag or list.
    pub(super) may_be_filled: bool,
    /// Why it is an id, if a type on the way said so.
    pub(super) id_reason: Option<String>,
    pub(super) format: Option<TextFormat>,
}

impl Slot {
    /// A value that has a name of its own in its part of the request.
    pub fn named(name: &str, source: Source) -> Self {
        let param = Param {
            source,
            type_name: "".into(),
            ..Param::new(name, ParamKind::Any)
        };
        Self {
            param,
            transparent: None,
            parser: Parser::default(),
            may_be_filled: true,
            id_reason: None,
            format: None,
        }
    }

    /// A whole part of the request. It goes by `label` only if it has no fields.
    pub fn whole(label: &str, source: Source) -> Self {
        let mut slot = Self::named(label, source);
        slot.param.wire.clear();
        Self {
            transparent: Some(Prefix::default()),
            ..slot
        }
    }

    /// Has it read by this parser.
    pub fn read_by(self, parser: Parser) -> Self {
        Self { parser, ..self }
    }

    /// Applies what the attributes of its field or argument say of its key and its presence.
    pub fn laid_out(mut self, layout: &Layout) -> Self {
        let reading = &mut self.param.reading;
        reading.aliases = layout
            .aliases
            .iter()
            .map(|alias| alias.as_str().into())
            .collect();
        reading.ignores_case = layout.ignores_case;
        if layout.is_joined {
            reading.spelling = Spelling::Joined(',');
        }
        match layout.default {
            Some(true) => self.param.presence = Presence::Defaulted,
            Some(false) => self.may_be_filled = false,
            None => {}
        }
        self
    }

    /// Whether its parser makes a value of this kind out of nothing.
    pub(super) fn is_filled_in(&self, kind: &ParamKind) -> bool {
        let is_list = matches!(kind, ParamKind::Collection(_));
        let is_key = matches!(self.param.wire.last(), Some(Step::Field(_)));
        self.may_be_filled
            && is_key
            && match (self.parser, self.param.source) {
                (_, Source::Path | Source::Json | Source::Argument) => false,
                (Parser::Rocket, _) => is_list || *kind == ParamKind::Boolean,
                (Parser::Multipart | Parser::PoemOpenApi, _) => is_list,
                (Parser::Serde | Parser::StrictRocket, _) => false,
            }
    }

    pub(super) fn prefix(&self) -> Prefix {
        self.transparent.clone().unwrap_or_else(|| Prefix {
            text: format!("{}.", self.param.name),
            depth: self.param.depth() + 1,
        })
    }

    /// Whether its fields lie within the depth limit.
    pub(super) fn has_room(&self) -> bool {
        self.prefix().depth < FIELD_DEPTH
    }

    pub(super) fn inner(&self, name: &str, step: Step) -> Self {
        let mut inner = Self::named(name, self.param.source);
        inner.param.wire = [&self.param.wire[..], &[step]].concat();
        inner.param.node.holder = self.param.node.holder;
        inner.parser = self.parser;
        inner.param.skip = self.param.skip.clone();
        inner
    }

    pub(super) fn field(&self, rust_name: &str, wire_name: &str) -> Self {
        self.inner(
            &(self.prefix().text + rust_name),
            Step::Field(wire_name.into()),
        )
    }

    pub(super) fn item(&self) -> Self {
        let mut item = self.inner(&format!("{}[]", self.param.name), Step::Item);
        item.param.declared_as = self
            .param
            .declared_as
            .as_ref()
            .map(|field| format!("{field}[]").into());
        item.transparent = Some(item.prefix());
        item
    }

    /// Makes what is found from here on lie within the param with this index.
    pub(super) fn within(mut self, holder: usize) -> Self {
        self.param.node.holder = Some(holder);
        self
    }

    /// Notes what the name of a type on the way says.
    pub(super) fn typed(mut self, ty: &Type) -> Self {
        let name = ty.name();
        if self.param.type_name.is_empty() && !matches!(name, "Option" | "Box" | "Arc") {
            self.param.type_name = name.into();
        }
        if self.id_reason.is_none()
            && ["Id", "ID", "Uuid", "Ulid", "Slug"]
                .iter()
                .any(|end| name.ends_with(end))
        {
            self.id_reason = Some(format!("its type is `{name}`"));
        }
        self
    }

    pub(super) fn as_identifier(&self, kind: &ParamKind) -> Option<Fact<IdForm>> {
        let form = match kind {
            ParamKind::String(None) => IdForm::Text,
            ParamKind::String(Some(TextFormat::Parsed)) => IdForm::Opaque,
            ParamKind::Number(numeric @ Numeric::Integer { .. }) => IdForm::Number(*numeric),
            ParamKind::Unresolved(Blind::Type(name)) if name.ends_with("Uuid") => IdForm::Uuid,
            ParamKind::Unresolved(Blind::Type(_)) => IdForm::Opaque,
            _ => return None,
        };
        let words = Words::of(self.param.field_name());
        let reason = match &self.id_reason {
            Some(reason) => reason.clone(),
            None if words.names_an_id() || (self.param.is_item() && words.names_ids()) => {
                format!("its name ends in `{}`", words.last())
            }
            None if self.param.source == Source::Path
                && !words.has(&PATH_VALUES)
                && !matches!(kind, ParamKind::Unresolved(_)) =>
            {
                "it picks an object in the path".to_owned()
            }
            None => return None,
        };
        Some(Fact::inferred(form, reason))
    }
}
