//! Bounds and formats from the attributes of validation and schema crates.

mod bounds;
mod patterns;

use adversarial_model::operation::{
    Bound, Doubt, Fact, Param, ParamKind, Presence, TextFormat, tree,
};
use adversarial_source::file::attribute::{self, Meta};
use adversarial_source::file::lexer::Lexer;
use adversarial_source::file::syntax::{Attributes, Field};
use adversarial_source::program::{Code, Def, Type};

pub use self::bounds::{End, tighten};

/// validator and serde_valid, garde, schemars, utoipa, poem-openapi, Rocket and async-graphql.
const FAMILIES: [&str; 8] = [
    "validate", "garde", "schemars", "schema", "param", "oai", "field", "graphql",
];

/// Applies what the attributes of a field or an argument say about its param, and about its items.
pub fn apply<'a>(
    code: &Code<'a>,
    within: Def<'a>,
    attributes: &Attributes,
    ty: &Type<'a>,
    params: &mut [Param],
    index: usize,
) {
    for attribute in attributes
        .iter()
        .filter(|meta| FAMILIES.contains(&meta.name))
    {
        let mut rules = Rules {
            code,
            within,
            family: attribute.name,
            ty: code.unalias(ty),
            params,
            index,
        };
        rules.apply_all(attribute);
    }
}

/// Why the fields of a type may be refused together, if it has a check of its own.
pub fn whole_check(attributes: &Attributes) -> Option<String> {
    let mut rules = attributes.arguments(&["validate", "garde"]);
    let check = rules.find(|rule| matches!(rule.name, "schema" | "custom"))?;
    Some(format!("a `{}` rule checks the whole struct", check.name))
}

/// Why the rules within a field's struct are not run, if its holder is validated without them.
pub fn unchecked(holder: &Attributes, field: &Field) -> Option<String> {
    let mut attributes = field.attributes.iter();
    let goes_in = attributes.any(|meta| {
        let mut rules = Lexer::new(meta.list);
        matches!(meta.name, "validate" | "garde")
            && (meta.list.is_empty() || rules.any(|word| matches!(word.text, "nested" | "dive")))
    });
    let name = field
        .name
        .as_ref()
        .filter(|_| !goes_in && holder.derives(&["Validate"]))?;
    Some(format!(
        "`{name}` is not marked `nested` or `dive`, so the rules within it are not run"
    ))
}

/// Of two fields that must be equal, makes the one without rules repeat the one that has some.
pub fn follow_the_stricter(fields: &mut [Param]) {
    let is_strict = |param: &Param| has_rules(param) || !param.reading.patterns.is_empty();
    for at in 0..fields.len() {
        let field = &fields[at];
        let Some(other) = field
            .reading
            .same_as
            .as_deref()
            .filter(|_| is_strict(field))
        else {
            continue;
        };
        let is_loose_twin = |twin: &Param| {
            twin.node.holder == field.node.holder && twin.field_name() == other && !is_strict(twin)
        };
        if let Some(twin) = fields.iter().position(is_loose_twin) {
            fields[twin].reading.same_as = Some(fields[at].node.own_name.clone());
            fields[at].reading.same_as = None;
        }
    }
}

/// Whether a validator, and not the type, may be what limits the param.
pub fn has_rules(param: &Param) -> bool {
    let is_rule = |bound: &Fact<Bound>| !bound.value.by_type;
    param.min.iter().chain(&param.max).any(is_rule)
        || matches!(param.kind, ParamKind::String(Some(_)) | ParamKind::Url)
}

struct Rules<'c, 'a> {
    code: &'c Code<'a>,
    within: Def<'a>,
    family: &'c str,
    /// The type that the rules speak of, and the index of its param.
    ty: Type<'a>,
    index: usize,
    params: &'c mut [Param],
}

impl<'a> Rules<'_, 'a> {
    fn param(&mut self) -> &mut Param {
        &mut self.params[self.index]
    }

    fn apply_all(&mut self, list: Meta) {
        // A list in itself could go on without end, and no type nests so deep.
        const DEEPEST: usize = 8;
        if list.list.matches("inner").count() + list.list.matches("validator").count() <= DEEPEST {
            for rule in list.arguments() {
                self.apply(rule);
            }
        }
    }

    fn apply(&mut self, rule: Meta) {
        let is_text = matches!(self.param().kind, ParamKind::String(_));
        let is_enforced = matches!(self.family, "validate" | "garde" | "oai");
        match rule.name {
            "length" | "range" => {
                let is_chars = rule
                    .arguments()
                    .any(|mode| matches!(mode.name, "chars" | "graphemes" | "utf16"));
                let counts_bytes = self.family == "garde" && rule.name == "length" && !is_chars;
                for end in rule.arguments() {
                    self.bound(end.name, end.value, counts_bytes);
                }
            }
            "validator" => self.apply_all(rule),
            "max_length" | "min_length" | "chars_max_length" | "chars_min_length"
                if self.family == "graphql" =>
            {
                let key = rule.name.trim_start_matches("chars_");
                self.bound(key, rule.value, key == rule.name);
            }
            // garde's `inner` opens one type, and the value in an `Option` is the param itself.
            "inner" if self.family == "garde" && self.ty.is_standard("Option") => {
                self.opened(self.index).apply_all(rule);
            }
            "inner" => {
                let item = tree::item_of(self.params, self.index);
                if let Some(item) = item.or(self.ty.is_standard("Option").then_some(self.index)) {
                    self.opened(item).apply_all(rule);
                }
            }
            "validate" => self.rocket(Meta::read(rule.value)),
            "email" if is_text => self.param().kind = ParamKind::String(Some(TextFormat::Email)),
            "ip" | "ipv4" if is_text => self.param().kind = ParamKind::String(Some(TextFormat::Ip)),
            "url" if is_text => self.param().kind = ParamKind::Url,
            "regex" | "pattern" => self.pattern(rule),
            "ascii" => self.must_match(r"^[\x00-\x7f]*$"),
            "alphanumeric" => self.must_match("^[A-Za-z0-9]*$"),
            "contains" | "prefix" | "suffix" => self.affix(rule),
            "must_match" | "matches" => {
                let other = operand(rule);
                self.param().reading.same_as = Some(
                    attribute::string(other.text)
                        .as_deref()
                        .unwrap_or(other.text)
                        .into(),
                );
            }
            "required" if matches!(self.family, "validate" | "garde") => {
                self.param().presence = Presence::Required
            }
            // garde hands a check the `Option` itself, and the other fields if it asks.
            "custom" | "if" if self.family == "garde" => self.doubt(Doubt::CrossCheck, rule.name),
            "custom" | "credit_card" | "phone_number" | "phone" | "ipv6" | "multiple_of"
            | "enumerate" | "enum"
                if is_enforced =>
            {
                self.doubt(Doubt::Check, rule.name);
            }
            key => match rule.get("value") {
                Some(value) if rule.get("exclusive").is_some() => {
                    self.bound(&format!("exclusive_{key}"), value.value, false)
                }
                value => self.bound(key, value.unwrap_or(rule).value, false),
            },
        }
    }

    /// The rules for what the type holds, whose param has this index.
    fn opened(&mut self, index: usize) -> Rules<'_, 'a> {
        let held = self.ty.arguments().last().unwrap_or(&self.ty);
        Rules {
            code: self.code,
            within: self.within,
            family: self.family,
            ty: self.code.unalias(held),
            index,
            params: self.params,
        }
    }

    fn doubt(&mut self, doubt: Doubt, rule: &str) {
        let reason = format!("its `{rule}` rule is not one that the scan can read");
        self.param().reading.doubt(doubt, reason);
    }

    /// Rocket's `validate = call(..)`.
    fn rocket(&mut self, call: Meta) {
        let sibling = call
            .list
            .trim_start_matches(['&', ' '])
            .strip_prefix("self");
        match (call.name, sibling) {
            ("len" | "range", None) => self.rocket_range(call),
            ("eq", Some(field)) => {
                self.param().reading.same_as = Some(field.trim_matches(['.', ' ']).into())
            }
            _ => self.doubt(Doubt::CrossCheck, call.name),
        }
    }
}

/// What a rule is given: `rule = x`, `rule(x)`, or `rule(key = x)` among a message and a code.
fn operand(rule: Meta) -> Meta {
    let given = rule
        .arguments()
        .find(|argument| !matches!(argument.name, "message" | "code"));
    let given = given.unwrap_or(rule);
    if given.value.is_empty() {
        given
    } else {
        Meta::read(given.value)
    }
}
