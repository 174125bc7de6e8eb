//! Rules that come down to a regular expression.

use adversarial_model::operation::{Doubt, ParamKind, TextFormat, tree};
use adversarial_source::file::attribute::{self, Meta};
use adversarial_source::file::lexer::{Kind, Lexer, Token};
use adversarial_source::program::{Namespace, Resolved};

use super::{Rules, operand};

impl Rules<'_, '_> {
    /// `contains`, `prefix` or `suffix`.
    pub(super) fn affix(&mut self, rule: Meta) {
        let Some(text) = attribute::string(operand(rule).text) else {
            return self.doubt(Doubt::Check, rule.name);
        };
        let start = if rule.name == "prefix" { "^" } else { "" };
        let end = if rule.name == "suffix" { "$" } else { "" };
        let escaped = |c: char| match r"\.+*?()|[]{}^$#&-~".contains(c) {
            true => format!("\\{c}"),
            false => c.into(),
        };
        self.must_match(&[start, &String::from_iter(text.chars().map(escaped)), end].concat());
    }

    pub(super) fn must_match(&mut self, pattern: &str) {
        self.param().reading.patterns.push(pattern.into());
    }

    pub(super) fn pattern(&mut self, rule: Meta) {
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
}
