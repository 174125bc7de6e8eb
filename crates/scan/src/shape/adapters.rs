//! What stands between a field and its wire form: `with`, `deserialize_with` and `serde_as`.

use adversarial_model::operation::{
    Bound, Collection, Doubt, Fact, Number, Numeric, ParamKind, Source, Spelling, TextFormat, tree,
};
use adversarial_source::file;
use adversarial_source::file::syntax::{Attributes, Written};
use adversarial_source::program::{Def, Namespace, Resolved};

use super::Shapes;
use super::doubts::{HIDDEN, Span};

/// What an adapter does to a value.
enum Effect {
    Spells(Spelling),
    /// It reads a string, and parses that as the type does.
    ParsesText,
    /// It takes the usual form, and nothing else.
    Nothing,
    /// It takes the usual form, and others too.
    Lenient,
    Unknown,
}

impl<'a> Shapes<'_, 'a> {
    /// Applies `#[serde(with = "path")]` to a field.
    pub(super) fn adapt_with(&mut self, path: &str, within: Def<'a>, span: Span) {
        let written: Vec<_> = path.split("::").map(str::trim).collect();
        let resolve = |namespace| self.code.resolve(within.module, &written, namespace);
        let in_module = [&written[..], &["deserialize"]].concat();
        let own_function = resolve(Namespace::Value)
            .or_else(|| {
                self.code
                    .resolve(within.module, &in_module, Namespace::Value)
            })
            .and_then(Resolved::item);
        let effect = match (own_function, resolve(Namespace::Type)) {
            (Some(function), _) => {
                self.guess_from(function.body(), span);
                Effect::Unknown
            }
            (_, Some(Resolved::Outside(full))) => {
                of_library(&Vec::from_iter(full.iter().map(String::as_str)))
            }
            _ => of_library(&written),
        };
        self.apply(effect, path, span);
    }

    /// A function of the project's own still shows what it starts from.
    fn guess_from(&mut self, body: &str, span: Span) {
        let Some(index) = span.own else { return };
        let reads_text = [
            "String::deserialize",
            "str>::deserialize",
            "String>::deserialize",
        ];
        let param = &mut self.params[index];
        param.reading.spelling = match param.kind {
            ParamKind::Collection(_)
                if body.contains("split(',')") || body.contains("split(\",\")") =>
            {
                Spelling::Joined(',')
            }
            ParamKind::Number(_) | ParamKind::Boolean
                if reads_text.iter().any(|call| body.contains(call)) =>
            {
                Spelling::Quoted
            }
            ParamKind::Bytes if body.to_lowercase().contains("base64") => Spelling::Base64,
            _ => return,
        };
        self.settle_joined(index);
    }

    /// Applies `#[serde_as(as = "Adapter")]` to a field.
    pub(super) fn adapt_as(&mut self, attributes: &Attributes, span: Span) {
        let options = attributes.arguments(&["serde_as"]);
        for option in options.filter(|option| matches!(option.name, "as" | "deserialize_as")) {
            let text = option.string().unwrap_or_else(|| option.value.to_owned());
            match file::parse::<syn::Type>(&text) {
                Ok(adapter) => self.follow(&(&adapter).into(), span),
                Err(_) => self.apply(Effect::Unknown, &text, span),
            }
        }
    }

    fn follow(&mut self, adapter: &Written, span: Span) {
        let (name, arguments) = match adapter {
            Written::Path(path, arguments) => {
                (path.last().map_or("", String::as_str), &arguments[..])
            }
            Written::Slice(item, _) => ("Vec", std::slice::from_ref(&**item)),
            Written::Tuple(_) => ("a tuple of adapters", &[][..]),
            Written::Opaque(_) => return,
        };
        let has = |wanted: &str| {
            let is_it = |argument: &Written| matches!(argument, Written::Path(path, _) if path.ends_with(&[wanted.into()]));
            arguments.iter().any(is_it)
        };
        let effect = match (name, arguments) {
            ("Option" | "Box" | "Arc" | "DefaultOnNull", [inner]) => {
                return self.follow(inner, span);
            }
            (
                "Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "HashMap" | "BTreeMap" | "OneOrMany",
                _,
            ) => {
                let inner = arguments.get(usize::from(name.ends_with("Map")));
                let item = span.own.and_then(|list| tree::item_of(&self.params, list));
                let items = Span {
                    own: item,
                    first: span.first + usize::from(span.own.is_some()),
                };
                if let Some(inner) = inner {
                    self.follow(inner, items);
                }
                return;
            }
            ("Same" | "Bytes" | "DefaultOnNull", _) => Effect::Nothing,
            ("DefaultOnError" | "PickFirst" | "BytesOrString", _) => Effect::Lenient,
            ("DisplayFromStr" | "NoneAsEmptyString", _) => Effect::ParsesText,
            ("Base64", _) => Effect::Spells(Spelling::Base64),
            ("Hex", _) => Effect::Spells(Spelling::Hex),
            ("Rfc3339" | "Iso8601", _) => Effect::Spells(Spelling::Usual),
            ("Rfc2822", _) => Effect::Spells(Spelling::Rfc2822),
            ("StringWithSeparator", _) => {
                let marks = [
                    ("Comma", ','),
                    ("Space", ' '),
                    ("Semicolon", ';'),
                    ("Colon", ':'),
                ];
                let mark = marks
                    .iter()
                    .find(|(name, _)| has(&format!("{name}Separator")));
                mark.map_or(Effect::Unknown, |(_, mark)| {
                    Effect::Spells(Spelling::Joined(*mark))
                })
            }
            _ if (name.starts_with("Timestamp") || name.starts_with("Duration"))
                && !has("String") =>
            {
                Effect::Spells(counted_in(&name.to_lowercase()))
            }
            _ => Effect::Unknown,
        };
        self.apply(effect, name, span);
    }

    fn apply(&mut self, effect: Effect, adapter: &str, span: Span) {
        let reason = format!("`{adapter}` reads it");
        let own = span
            .own
            .map(|index| (index, self.params[index].kind.clone()));
        match (effect, own) {
            (Effect::Nothing, _) => {}
            (Effect::Lenient, _) => {
                self.doubt(span, &[Doubt::Lenient], &[Doubt::Forgiven], &reason)
            }
            (Effect::Spells(Spelling::WithUnit), Some((index, _)))
                if self.params[index].reading.spelling == Spelling::SystemTime =>
            {
                self.params[index].reading.spelling = Spelling::Usual;
            }
            (Effect::Spells(spelling), Some((index, kind))) => {
                self.params[index].reading.spelling = spelling;
                if let (Spelling::Base64 | Spelling::Hex, ParamKind::Collection(collection)) =
                    (spelling, kind)
                {
                    self.make_leaf(index, ParamKind::Bytes);
                    if let Collection::Array(length) = collection {
                        let exact = Bound {
                            by_type: true,
                            ..Number::Integer(length as i128).into()
                        };
                        let param = &mut self.params[index];
                        param.min = Some(Fact::inferred(exact, "it is an array"));
                        param.max = param.min.clone();
                    }
                }
                self.settle_joined(index);
            }
            (
                Effect::ParsesText,
                Some((
                    index,
                    ParamKind::Object | ParamKind::Collection(_) | ParamKind::Unresolved(_),
                )),
            ) => {
                self.make_leaf(index, ParamKind::String(Some(TextFormat::Parsed)));
                self.doubt(span, &[Doubt::Parser], &[], &reason);
            }
            (Effect::ParsesText, Some((index, kind))) => match kind {
                ParamKind::Enum { .. } | ParamKind::Time(_) => {
                    self.doubt(span, &[Doubt::Parser], HIDDEN, &reason)
                }
                _ => self.params[index].reading.spelling = Spelling::Quoted,
            },
            _ => self.doubt(span, &[Doubt::Parser], HIDDEN, &reason),
        }
    }

    /// Only a key of a query or a form can hold a joined list. Anywhere else it is text, of which
    /// a single item is a valid one.
    fn settle_joined(&mut self, index: usize) {
        let param = &mut self.params[index];
        let is_a_key =
            matches!(param.source, Source::Query | Source::Form) && param.wire.len() == 1;
        if matches!(param.reading.spelling, Spelling::Joined(_)) && !is_a_key {
            param.reading.spelling = Spelling::Quoted;
            param
                .reading
                .doubt(Doubt::Parser, "it is a list within a string");
            let item = tree::item_of(&self.params, index).map(|item| &self.params[item]);
            let kind = match item.filter(|item| item.node.children.is_empty()) {
                Some(item) => item.kind.clone(),
                None if self.params[index].kind == ParamKind::Bytes => {
                    ParamKind::Number(Numeric::Integer {
                        signed: false,
                        bits: 8,
                    })
                }
                None => ParamKind::String(Some(TextFormat::Parsed)),
            };
            self.make_leaf(index, kind);
        }
    }

    /// What was found within the newest param with children is not on the wire after all.
    fn make_leaf(&mut self, index: usize, kind: ParamKind) {
        for gone in self.params.drain(index + 1..) {
            self.names.remove(&gone.name);
        }
        self.params[index].node.children.clear();
        self.params[index].kind = kind;
    }
}

/// The helper modules of chrono, time, jiff, humantime-serde, hex, rust_decimal and serde_with.
fn of_library(path: &[&str]) -> Effect {
    let has = |segment: &str| path.contains(&segment);
    if has("timestamp") || path.iter().any(|segment| segment.starts_with("ts_")) {
        return Effect::Spells(counted_in(&path.concat()));
    }
    match path {
        _ if has("rfc3339") || has("iso8601") => Effect::Spells(Spelling::Usual),
        _ if has("rfc2822") => Effect::Spells(Spelling::Rfc2822),
        _ if has("double_option") => Effect::Nothing,
        _ if has("display_fromstr") || has("string_empty_as_none") => Effect::ParsesText,
        ["humantime_serde", ..] => Effect::Spells(Spelling::WithUnit),
        ["hex", ..] => Effect::Spells(Spelling::Hex),
        ["serde_bytes", ..] | ["rust_decimal", "serde", "float" | "float_option"] => {
            Effect::Nothing
        }
        ["rust_decimal", "serde", "str" | "str_option"] => Effect::ParsesText,
        ["serde_aux", .., last] if last.contains("number_from_string") => Effect::Nothing,
        _ => Effect::Unknown,
    }
}

fn counted_in(name: &str) -> Spelling {
    let units = [
        ("milli", 1_000),
        ("micro", 1_000_000),
        ("nano", 1_000_000_000),
    ];
    let unit = units.iter().find(|(unit, _)| name.contains(unit));
    Spelling::Count(unit.map_or(1, |(_, per_second)| *per_second))
}
