//! Bounds and formats from the attributes of validation and schema crates.

use adversarial_model::operation::{
    Bound, Doubt, Fact, Number, Numeric, Param, ParamKind, Presence, TextFormat, tree,
};
use adversarial_source::file::attribute::{self, Meta};
use adversarial_source::file::lexer::{Kind, Lexer, Token};
use adversarial_source::file::syntax::{Attributes, Field};
use adversarial_source::program::{Code, Constant, Def, Namespace, Resolved, Type};

/// validator and serde_valid, garde, schemars, utoipa, poem-openapi and Rocket.
const FAMILIES: [&str; 7] = [
    "validate", "garde", "schemars", "schema", "param", "oai", "field",
];

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Min,
    Max,
}

/// Records a bound, unless a declared or a tighter one is there.
pub fn tighten(param: &mut Param, end: End, mut bound: Bound, reason: String) {
    let is_float = matches!(param.kind, ParamKind::Number(numeric) if !matches!(numeric, Numeric::Integer { .. }));
    if let (true, false, Number::Integer(value)) = (bound.exclusive, is_float, bound.value) {
        let inside = value.saturating_add(if end == End::Min { 1 } else { -1 });
        bound = Bound {
            value: Number::Integer(inside),
            exclusive: false,
            ..bound
        };
    }
    let slot = if end == End::Min {
        &mut param.min
    } else {
        &mut param.max
    };
    let is_looser = |known: &Fact<Bound>| {
        let (known_value, value) = (known.value.value.as_f64(), bound.value.as_f64());
        !known.is_declared()
            && if end == End::Min {
                known_value < value
            } else {
                known_value > value
            }
    };
    if slot.as_ref().is_none_or(is_looser) {
        *slot = Some(Fact::inferred(bound, reason));
    }
}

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
            "contains" | "prefix" | "suffix" => match attribute::string(operand(rule).text) {
                Some(text) => {
                    let escape = |letter: char| {
                        letter
                            .is_ascii_punctuation()
                            .then_some('\\')
                            .filter(|_| !"<>".contains(letter))
                            .into_iter()
                            .chain([letter])
                    };
                    let text: String = text.chars().flat_map(escape).collect();
                    let start = if rule.name == "prefix" { "^" } else { "" };
                    let end = if rule.name == "suffix" { "$" } else { "" };
                    self.must_match(&[start, &text, end].concat());
                }
                None => self.doubt(Doubt::Check, rule.name),
            },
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

    fn must_match(&mut self, pattern: &str) {
        self.param().reading.patterns.push(pattern.into());
    }

    fn pattern(&mut self, rule: Meta) {
        // On a list, it speaks of the items.
        if let Some(item) = tree::item_of(self.params, self.index) {
            return self.opened(item).pattern(rule);
        }
        let operand = operand(rule);
        let is_static = self.family == "validate" && rule.name == "regex"
            || attribute::string(operand.text).is_none();
        let given = attribute::string(operand.text).unwrap_or(operand.text.to_owned());
        match if is_static {
            self.regex_in(&given)
        } else {
            Some(given)
        } {
            Some(pattern) => self.must_match(&pattern),
            None => {
                self.doubt(Doubt::Check, rule.name);
                self.doubt(Doubt::Lenient, rule.name);
            }
        }
        if self.param().kind == ParamKind::String(None) {
            self.param().kind = ParamKind::String(Some(TextFormat::Parsed));
        }
    }

    /// The literal that a static `Regex` is made from. `lazy_static!` makes no item to resolve.
    fn regex_in(&self, path: &str) -> Option<String> {
        let words = Lexer::new(path).filter(|token| token.kind == Kind::Word);
        let path: Vec<_> = words.map(|token| token.text).collect();
        let item = self
            .code
            .resolve(self.within.module, &path, Namespace::Value)
            .and_then(Resolved::item);
        let text = match item {
            Some(item) => item.text(),
            None => {
                self.within
                    .file()
                    .text
                    .split_once(&format!("static ref {}:", path.last()?))?
                    .1
            }
        };
        let tokens: Vec<_> = Lexer::new(text)
            .take_while(|token| token.text != ";")
            .collect();
        let is_made = |run: &&[Token]| {
            run[0].text == "new" && run[1].text == "(" && run[2].kind == Kind::Quoted
        };
        attribute::string(tokens.windows(3).find(is_made)?[2].text)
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

    /// `len(1..=20)` or `range(..10)`
    fn rocket_range(&mut self, call: Meta) {
        let Some((low, high)) = call.list.split_once("..") else {
            return;
        };
        self.bound("min", low, call.name == "len");
        let (key, high) = high
            .strip_prefix('=')
            .map_or(("exclusive_max", high), |high| ("max", high));
        self.bound(key, high, call.name == "len");
    }

    fn bound(&mut self, key: &str, text: &str, counts_bytes: bool) {
        let ends: &[End] = match key.trim_start_matches("exclusive_") {
            "min" | "minimum" | "min_length" | "min_items" => &[End::Min],
            "max" | "maximum" | "max_length" | "max_items" => &[End::Max],
            "equal" => &[End::Min, End::Max],
            _ => return,
        };
        let is_collection = matches!(self.param().kind, ParamKind::Collection(_));
        // On a list, these speak of its items.
        if is_collection && (key.ends_with("imum") || key.ends_with("_length")) {
            if let Some(item) = tree::item_of(self.params, self.index) {
                self.opened(item).bound(key, text, false);
            }
            return;
        }
        // Older releases of these crates take the expression in quotes.
        let value = match self.code.constant(text, self.within) {
            Some(Constant::Text(quoted)) => self.code.constant(&quoted, self.within),
            value => value,
        };
        let Some(Constant::Number(value)) = value else {
            if !text.trim().is_empty() {
                self.doubt(Doubt::Check, key);
            }
            return;
        };
        let exclusive = key.starts_with("exclusive_");
        let bound = Bound {
            exclusive,
            counts_bytes: counts_bytes && !is_collection,
            ..value.into()
        };
        for &end in ends {
            tighten(
                &mut self.params[self.index],
                end,
                bound,
                format!("`#[{}]` says `{key} = {}`", self.family, text.trim()),
            );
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
