//! How serde, and the derives that follow its lead, lay a type out on the wire.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToUpperCamelCase};

use adversarial_source::file::attribute::Meta;
use adversarial_source::file::syntax::Attributes;

/// serde, poem-openapi, Rocket's forms, and the multipart forms of actix-web and axum.
const FAMILIES: [&str; 5] = ["serde", "oai", "field", "multipart", "form_data"];

/// What the attributes of a type, a variant or a field say.
#[derive(Default)]
pub struct Layout {
    pub rename: Option<String>,
    pub rename_all: Option<String>,
    pub rename_all_fields: Option<String>,
    pub tag: Option<String>,
    pub content: Option<String>,
    /// The type that it is read as, and then converted from.
    pub read_as: Option<String>,
    pub default: bool,
    pub flatten: bool,
    pub skip: bool,
    pub transparent: bool,
    pub untagged: bool,
    /// The variant takes every name that no other has.
    pub catch_all: bool,
}

impl Layout {
    pub fn of(attributes: &Attributes) -> Self {
        let mut layout = Self::default();
        for argument in attributes.arguments(&FAMILIES) {
            match argument.name {
                "rename" | "name" | "field_name" | "value" => {
                    layout.rename = layout.rename.or_else(|| incoming(argument))
                }
                "rename_all" => layout.rename_all = incoming(argument),
                "rename_all_fields" => layout.rename_all_fields = incoming(argument),
                "tag" | "discriminator_name" => layout.tag = argument.string(),
                "content" => layout.content = argument.string(),
                "from" | "try_from" => layout.read_as = argument.string(),
                "default" | "default_with" => layout.default = true,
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
        self.rename.clone().unwrap_or_else(|| match rule {
            Some("UPPERCASE" | "SCREAMING_SNAKE_CASE") => rust_name.to_uppercase(),
            Some("kebab-case") => rust_name.replace('_', "-"),
            Some("SCREAMING-KEBAB-CASE") => rust_name.replace('_', "-").to_uppercase(),
            Some("PascalCase") => rust_name.to_upper_camel_case(),
            Some("camelCase") => rust_name.to_lower_camel_case(),
            _ => rust_name.to_owned(),
        })
    }

    /// The wire name of a variant, under its enum's rule.
    pub fn variant_name(&self, rust_name: &str, rule: Option<&str>) -> String {
        // serde starts a word at every capital, so `HTTP` is four of them.
        let spaced: String = rust_name
            .chars()
            .flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c]))
            .collect();
        let (first, rest) = rust_name.split_at(rust_name.chars().next().map_or(0, char::len_utf8));
        self.rename.clone().unwrap_or_else(|| match rule {
            Some("lowercase") => rust_name.to_lowercase(),
            Some("UPPERCASE") => rust_name.to_uppercase(),
            Some("camelCase") => first.to_lowercase() + rest,
            Some("snake_case") => spaced.to_shouty_snake_case().to_lowercase(),
            Some("SCREAMING_SNAKE_CASE") => spaced.to_shouty_snake_case(),
            Some("kebab-case") => spaced.to_kebab_case(),
            Some("SCREAMING-KEBAB-CASE") => spaced.to_shouty_kebab_case(),
            _ => rust_name.to_owned(),
        })
    }
}

/// `key = ".."`, `key(deserialize = "..")` or `key = uncased("..")`
fn incoming(argument: Meta) -> Option<String> {
    (argument.string())
        .or_else(|| argument.get("deserialize")?.string())
        .or_else(|| Meta::read(argument.value).arguments().next()?.string())
}
