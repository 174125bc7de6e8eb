//! The literals that a handler compares its params with, in its body and in its helpers.

use rustc_hash::FxHashMap;

use super::variables::{self, Variables};
use adversarial_model::operation::{Number, Param, ParamKind};
use adversarial_source::flow::{self, Call, Comparison, Next, Reader, Site};
use adversarial_source::program::{Code, Constant, Def};

/// How many are kept for one param.
const LITERAL_LIMIT: usize = 32;

/// Methods after which a value still equals the literal that it would have equalled before.
#[rustfmt::skip]
const HARMLESS: [&str; 8] = [
    "as_bytes", "into_string", "parse", "to_ascii_lowercase", "to_ascii_uppercase", "to_lowercase",
    "to_uppercase", "trim",
];

pub fn infer<'a>(code: &Code<'a>, def: Def<'a>, variables: &Variables, params: &mut [Param]) {
    if params.is_empty() {
        return;
    }
    let mut by_name = FxHashMap::default();
    for (index, param) in params.iter().enumerate() {
        by_name.entry(param.name.clone()).or_insert(index);
    }
    let def = code.implementation(def);
    let arguments = variables::arguments(def, variables, |name| name);
    flow::follow(
        code,
        def,
        arguments,
        &mut Literals {
            code,
            params,
            by_name,
        },
    );
}

struct Literals<'c, 'a> {
    code: &'c Code<'a>,
    params: &'c mut [Param],
    by_name: FxHashMap<String, usize>,
}

impl<'a> Reader<'a> for Literals<'_, 'a> {
    /// The name of a param.
    type Held = String;

    fn field(&mut self, held: &String, field: &str) -> Option<String> {
        let name = variables::field(held, field);
        // The fields of a flattened struct are named as its holder's own.
        let is_known = self.by_name.contains_key(&name) || name == *held;
        is_known
            .then_some(name)
            .or_else(|| held.is_empty().then(String::new))
    }

    fn item(&mut self, held: &String) -> Option<String> {
        self.by_name.contains_key(held).then(|| format!("{held}[]"))
    }

    fn call(&mut self, _: &Site<'a, String>, call: &Call<'a, String>) -> Next<String> {
        match call.on() {
            Some(held) if HARMLESS.contains(&call.name) => Next::Gives(Some(held.clone())),
            _ => Next::Follow,
        }
    }

    fn compared(&mut self, _: &Site<'a, String>, comparison: &Comparison<'a, String>) {
        let index = self.by_name.get(&comparison.held);
        let Some(&index) = index.filter(|_| matches!(comparison.operator, "==" | "!=")) else {
            return;
        };
        let param = &mut self.params[index];
        let literal: serde_json::Value = match (comparison.with.value(self.code), &param.kind) {
            (_, ParamKind::Collection(_) | ParamKind::Object | ParamKind::Bytes) => return,
            (Some(Constant::Text(text)), _) => text.into(),
            (Some(Constant::Number(Number::Integer(number))), kind) => {
                match (i64::try_from(number), kind) {
                    (_, ParamKind::String(_)) => number.to_string().into(),
                    (Ok(number), _) => number.into(),
                    (Err(_), _) => return,
                }
            }
            _ => return,
        };
        if param.compared_with.len() < LITERAL_LIMIT && !param.compared_with.contains(&literal) {
            param.compared_with.push(literal);
        }
    }
}
