//! How a derive lays a type out on the wire. Each reads only its own attributes.

use adversarial_source::file::attribute::Meta;
use adversarial_source::file::syntax::Attributes;

/// What reads a value from a request.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Parser {
    #[default]
    Serde,
    /// Rocket's forms and queries, which fill in a missing flag or list.
    Rocket,
    /// The same within `Strict`, where they do not.
    StrictRocket,
    /// The multipart forms of actix-web and axum.
    Multipart,
    PoemOpenApi,
}

impl Parser {
    fn derives(self) -> &'static [&'static str] {
        match self {
            Self::Serde => &["Deserialize", "Deserialize_repr", "Message", "Oneof"],
            Self::Rocket | Self::StrictRocket => &["FromForm", "FromFormField"],
            Self::Multipart => &["MultipartForm", "TryFromMultipart", "TryFromField"],
            Self::PoemOpenApi => &["Object", "Union", "Enum", "Multipart", "NewType"],
        }
    }

    fn attributes(self) -> &'static [&'static str] {
        match self {
            Self::Serde => &["serde"],
            Self::Rocket | Self::StrictRocket => &["field"],
            Self::Multipart => &[
                "multipart",
                "form_data",
                "try_from_multipart",
                "try_from_field",
                "field",
            ],
            Self::PoemOpenApi => &["oai"],
        }
    }

    /// The parser that a type has a derive for: this one if it can, else another.
    pub fn derived_by(self, attributes: &Attributes) -> Option<Self> {
        [
            self,
            Self::Serde,
            Self::Rocket,
            Self::Multipart,
            Self::PoemOpenApi,
        ]
        .into_iter()
        .find(|parser| attributes.derives(parser.derives()))
    }

    pub fn is_rocket(self) -> bool {
        matches!(self, Self::Rocket | Self::StrictRocket)
    }
}

/// What the attributes of a type, a variant or a field say.
#[derive(Default)]
pub struct Layout {
    pub rename: Option<String>,
    pub aliases: Vec<String>,
    pub ignores_case: bool,
    pub rename_all: Option<String>,
    pub rename_all_fields: Option<String>,
    pub tag: Option<String>,
    pub content: Option<String>,
    /// The type that it is read as, and then converted from.
    pub read_as: Option<String>,
    /// That conversion can refuse a value.
    pub is_fallible: bool,
    /// The module or function that reads it.
    pub with: Option<String>,
    /// Whether it has a default, where that is stated either way.
    pub default: Option<bool>,
    /// A list is one value, with commas.
    pub is_joined: bool,
    pub flatten: bool,
    pub skip: bool,
    pub transparent: bool,
    pub untagged: bool,
    /// The variant takes every name that no other has.
    pub catch_all: bool,
}

impl Layout {
    pub fn of(attributes: &Attributes, parser: Parser) -> Self {
        let mut layout = Self::default();
        for argument in attributes.arguments(parser.attributes()) {
            match argument.name {
                "rename" | "mapping" | "name" | "field_name" | "value" => {
                    layout.ignores_case |= argument.value.starts_with("uncased");
                    match layout.rename {
                        None => layout.rename = incoming(argument),
                        Some(_) => layout.aliases.extend(incoming(argument)),
                    }
                }
                "alias" => layout.aliases.extend(argument.string()),
                "ignore_case" => layout.ignores_case = argument.value != "false",
                "rename_all" => layout.rename_all = incoming(argument),
                "rename_all_fields" => layout.rename_all_fields = incoming(argument),
                "tag" | "discriminator_name" => layout.tag = argument.string(),
                "content" => layout.content = argument.string(),
                "from" | "try_from" => {
                    layout.read_as = argument.string();
                    layout.is_fallible = argument.name == "try_from";
                }
                "with" | "deserialize_with" => layout.with = argument.string(),
                "default" | "default_with" => layout.default = Some(argument.value != "None"),
                "explode" => layout.is_joined = argument.value == "false",
                "flatten" => layout.flatten = true,
                "skip" | "skip_deserializing" | "read_only" => layout.skip = true,
                "transparent" => layout.transparent = true,
                "untagged" => layout.untagged = true,
                "other" => layout.catch_all = true,
                _ => {}
            }
        }
        layout
    }

    /// The wire name of a field, under its container's rule.
    pub fn field_name(&self, rust_name: &str, rule: Option<&str>) -> String {
        let pascal = || -> String {
            let words = rust_name.split('_');
            words
                .map(|word| with_first(word, char::to_ascii_uppercase))
                .collect()
        };
        self.rename.clone().unwrap_or_else(|| match rule {
            Some("UPPERCASE" | "SCREAMING_SNAKE_CASE") => rust_name.to_ascii_uppercase(),
            Some("kebab-case") => rust_name.replace('_', "-"),
            Some("SCREAMING-KEBAB-CASE") => rust_name.replace('_', "-").to_ascii_uppercase(),
            Some("PascalCase") => pascal(),
            Some("camelCase") => with_first(&pascal(), char::to_ascii_lowercase),
            _ => rust_name.to_owned(),
        })
    }

    /// The wire name of a variant, under its enum's rule.
    pub fn variant_name(&self, rust_name: &str, rule: Option<&str>) -> String {
        // serde starts a word at every capital, so `HTTP` is four of them.
        let mut snake = String::new();
        for (at, letter) in rust_name.char_indices() {
            snake.extend((at > 0 && letter.is_uppercase()).then_some('_'));
            snake.push(letter.to_ascii_lowercase());
        }
        self.rename.clone().unwrap_or_else(|| match rule {
            None | Some("PascalCase") => rust_name.to_owned(),
            Some("lowercase") => rust_name.to_ascii_lowercase(),
            Some("UPPERCASE") => rust_name.to_ascii_uppercase(),
            Some("camelCase") => with_first(rust_name, char::to_ascii_lowercase),
            of_words => self.field_name(&snake, of_words),
        })
    }
}

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    letters.next().iter().map(change).chain(letters).collect()
}

/// `key = ".."`, `key(deserialize = "..")` or `key = uncased("..")`
fn incoming(argument: Meta) -> Option<String> {
    (argument.string())
        .or_else(|| argument.get("deserialize")?.string())
        .or_else(|| Meta::read(argument.value).arguments().next()?.string())
}
