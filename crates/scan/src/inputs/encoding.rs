//! How each part of a request is written, by the extractors that read it.

use std::collections::BTreeMap;

use adversarial_model::operation::{
    Encoding, Pairs, ParamKind, PartKind, Source, Spelling, Step, Style,
};
use adversarial_source::program::Type;

use super::Inputs;
use crate::web::extractor::own;
use crate::web::frameworks::{self, Gives};

/// How many extractors may wrap one another.
const DEPTH_LIMIT: usize = 8;

/// What the extractors of one argument do beyond taking their part of the request.
#[derive(Default)]
pub struct Habits {
    /// That of a query or a form.
    pub style: Style,
    pub media_type: Option<String>,
    /// On a GET, it looks for a form in the query.
    pub reads_query_on_get: bool,
    /// The wrapper by which the handler runs though the request cannot be read.
    pub forgiven_by: Option<&'static str>,
}

impl<'a> Inputs<'_, '_, 'a> {
    pub(super) fn habits(&self, argument: &Type<'a>) -> Habits {
        let code = self.extractors.code;
        let mut habits = Habits::default();
        let mut ty = code.unalias(argument);
        for _ in 0..DEPTH_LIMIT {
            if let Some(block) = ty.def().and_then(|def| own::implementation(code, def)) {
                if block.text().contains("serde_qs") {
                    habits.style = Style::Brackets;
                }
                for written in self.extractors.mentioned(block).iter() {
                    habits.note(&code.unalias(&code.type_of(written, block, &[])));
                }
            }
            match ty.name() {
                "Result" => habits.forgiven_by = Some("Result"),
                "Option" if self.option_forgives() => habits.forgiven_by = Some("Option"),
                _ => {}
            }
            match ty.arguments().first() {
                Some(inner) if !habits.note(&ty) => ty = code.unalias(inner),
                _ => break,
            }
        }
        habits
    }

    /// Since 0.8, axum makes `None` only of what is missing, and refuses what is malformed.
    fn option_forgives(&self) -> bool {
        let package = self.extractors.code.crate_of(self.def().module).package;
        let mut dependencies = package.dependencies.iter();
        !dependencies
            .any(|dependency| dependency.package == "axum" && dependency.version >= Some((0, 8)))
    }

    /// Records how a part is written, as far as its extractor decides that.
    pub(super) fn note_encoding(&mut self, source: Source, is_text: bool) {
        let encoding = match (source, self.habits.media_type.as_deref()) {
            (Source::Query, _) => Encoding::Query(self.habits.style.into()),
            (Source::Form, Some("multipart/form-data")) => Encoding::Multipart(BTreeMap::new()),
            (Source::Form, _) => Encoding::Form(self.habits.style.into()),
            // YAML takes any JSON.
            (Source::Json, Some(name)) if name.ends_with("json") || name.ends_with("yaml") => {
                Encoding::Json(name.into())
            }
            (Source::Json, Some(name)) => Encoding::Other(name.into()),
            (Source::Body, Some(name)) if is_text => Encoding::Text(name.into()),
            (Source::Body, Some(name)) => Encoding::Bytes(name.into()),
            (Source::Body, None) if is_text => Encoding::text(),
            _ => return,
        };
        if Some(&encoding) != source.usual_encoding().as_ref() {
            self.operation.encodings.insert(source, encoding);
        }
    }

    /// Adds what the params themselves decide: files, parts of JSON, and joined lists.
    pub(super) fn finish_encodings(&mut self) {
        for source in [Source::Query, Source::Form, Source::Multipart] {
            let mut kinds = BTreeMap::new();
            let stated = self.operation.encoding(source);
            let is_multipart = matches!(stated, Some(Encoding::Multipart(_)));
            let mut pairs = match stated {
                Some(Encoding::Query(pairs) | Encoding::Form(pairs)) => pairs,
                _ => Pairs::default(),
            };
            let params = self.shapes.params.iter();
            let params: Vec<_> = params.filter(|param| param.source == source).collect();
            for param in &params {
                // Where nothing is known of the parts, one file is the likeliest.
                if source == Source::Multipart && param.wire.is_empty() {
                    kinds.insert("file".into(), PartKind::File);
                }
                let ([Step::Field(key)] | [Step::Field(key), Step::Item]) = &param.wire[..] else {
                    continue;
                };
                match (&param.kind, param.reading.spelling) {
                    (_, Spelling::Joined(mark)) => {
                        _ = pairs.separators.insert(key.to_string(), mark)
                    }
                    (ParamKind::Bytes, Spelling::Usual) => {
                        let stated = param
                            .compared_with
                            .first()
                            .and_then(|media_type| media_type.as_str());
                        let kind =
                            stated.map_or(PartKind::File, |stated| PartKind::FileOf(stated.into()));
                        kinds.insert(key.to_string(), kind);
                    }
                    (ParamKind::Any, _) if source == Source::Multipart => {
                        kinds.insert(key.to_string(), PartKind::Json);
                    }
                    _ => {}
                }
            }
            let has_files = !kinds.is_empty();
            for (_, key, kind) in self
                .shapes
                .json_members
                .iter()
                .filter(|member| member.0 == source)
            {
                kinds.insert(key.to_string(), kind.clone());
                pairs.json.insert(key.to_string());
            }
            let encoding = match source {
                _ if params.is_empty() => continue,
                Source::Query => Encoding::Query(pairs),
                // Rocket's `Form` reads both sorts, and only one of them carries files.
                Source::Form if !(is_multipart || has_files && pairs.style == Style::Dots) => {
                    Encoding::Form(pairs)
                }
                _ => Encoding::Multipart(kinds),
            };
            // A plan that states no parts of a multipart form has to guess at them.
            if source == Source::Multipart || Some(&encoding) != source.usual_encoding().as_ref() {
                self.operation.encodings.insert(source, encoding);
            }
        }
    }
}

impl Habits {
    /// Notes what an outside type does. Returns whether it is the one that reads the request.
    fn note(&mut self, ty: &Type) -> bool {
        let Some((package, name)) = ty.outside() else {
            return false;
        };
        if package == "serde_qs" || name.starts_with("Qs") {
            self.style = Style::Brackets;
        }
        match frameworks::gives(package, name) {
            Some(Gives::Media(_, media_type)) => self.media_type = Some(media_type.into()),
            // poem-openapi has a `Form` of its own, which reads only the body.
            Some(Gives::FormOrQuery) => self.reads_query_on_get = package != "poem_openapi",
            Some(Gives::Input(_) | Gives::Raw(_)) => {}
            _ => return false,
        }
        true
    }
}
