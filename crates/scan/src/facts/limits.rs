//! Limits that an operation's own body plainly compares a param with, or clamps it to.
//!
//! Only code that always runs is read, and a comparison counts only if it alone refuses.

use crate::shape::rules::{self, End};
use adversarial_model::operation::{Bound, Param, ParamKind};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::actions::{LOGGING, REFUSALS};
use adversarial_source::file::body::Expr;
use adversarial_source::file::lexer::{Kind, Lexer};
use adversarial_source::flow::{self, Call, Comparison, Fixed, Next, Reach, Reader, Site, Value};
use adversarial_source::program::{Code, Constant, Def};

use super::variables::{self, Variables};

pub fn infer<'a>(code: &Code<'a>, def: Def<'a>, variables: &Variables, params: &mut [Param]) {
    if !params.is_empty() && (code.is_exhaustive || could_hold_a_limit(def.body())) {
        let whole = |name| Held {
            name,
            measure: Measure::Value,
        };
        let arguments = variables::arguments(def, variables, whole);
        flow::follow(code, def, arguments, &mut Limits { code, params });
    }
}

/// Most bodies neither clamp nor compare with a constant, and are spared the parse.
fn could_hold_a_limit(body: &str) -> bool {
    let (mut in_condition, mut compares, mut has_constant) = (false, false, false);
    Lexer::new(body).any(|token| {
        match token.text {
            "min" | "max" | "clamp" | "ensure" => return true,
            "if" | "{" => {
                (in_condition, compares, has_constant) = (token.text == "if", false, false)
            }
            "<" | ">" | "contains" => compares = true,
            word if in_condition && token.kind == Kind::Word => {
                has_constant |= word.starts_with(|c: char| c.is_ascii_digit())
                    || !word.contains(char::is_lowercase)
            }
            _ => {}
        }
        in_condition && compares && has_constant
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Value,
    /// `len()`: items, or a string's bytes.
    Length,
    Characters,
}

#[derive(Clone)]
struct Held {
    name: String,
    measure: Measure,
}

struct Limits<'c, 'a> {
    code: &'c Code<'a>,
    params: &'c mut [Param],
}

impl<'a> Reader<'a> for Limits<'_, 'a> {
    type Held = Held;

    fn field(&mut self, held: &Held, field: &str) -> Option<Held> {
        let name = variables::field(&held.name, field);
        Some(Held { name, ..*held })
    }

    fn call(&mut self, site: &Site<'a, Held>, call: &Call<'a, Held>) -> Next<Held> {
        let values: Vec<_> = call.receiver.iter().chain(&call.arguments).collect();
        let (held, ends, limits): (_, &[_], _) = match (call.name, &values[..]) {
            ("min", [Value::Held(held), limit] | [limit, Value::Held(held)]) => {
                (held, &[End::Max], vec![limit])
            }
            ("max", [Value::Held(held), limit] | [limit, Value::Held(held)]) => {
                (held, &[End::Min], vec![limit])
            }
            ("clamp", [Value::Held(held), min, max]) => {
                (held, &[End::Min, End::Max], vec![min, max])
            }
            (name, _) => {
                return call
                    .on()
                    .map_or(Next::Gives(None), |held| measured(held, name, call));
            }
        };
        if held.measure != Measure::Value {
            return Next::Gives(None);
        }
        for (&end, limit) in ends.iter().zip(limits) {
            if let Some(limit) = limit.fixed() {
                self.note(site, held, end, limit, Effect::Clamps);
            }
        }
        Next::Gives(Some(held.clone()))
    }

    fn branch(&mut self, site: &Site<'a, Held>, then: &'a Expr, unless: &[Comparison<'a, Held>]) {
        for comparison in unless.iter().filter(|_| refuses(then, site.within)) {
            let (end, exclusive) = match comparison.operator {
                "<" => (End::Max, true),
                "<=" => (End::Max, false),
                ">" => (End::Min, true),
                ">=" => (End::Min, false),
                _ => continue,
            };
            self.note(
                site,
                &comparison.held,
                end,
                comparison.with,
                Effect::Refuses { exclusive },
            );
        }
    }
}

fn measured(held: &Held, method: &str, call: &Call<Held>) -> Next<Held> {
    let measure = match method {
        "len" => Measure::Length,
        "chars" => Measure::Characters,
        "count" if held.measure == Measure::Characters => held.measure,
        "get" if call.arguments.is_empty() => held.measure,
        "map" | "is_some_and" if held.measure == Measure::Value => return Next::Follow,
        "to_string" | "take" => return Next::Gives(None),
        _ if flow::keeps_value(method) => held.measure,
        _ => return Next::Gives(None),
    };
    Next::Gives(Some(Held {
        measure,
        ..held.clone()
    }))
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Clamps,
    Refuses { exclusive: bool },
}

impl<'a> Limits<'_, 'a> {
    fn note(&mut self, site: &Site<Held>, held: &Held, end: End, limit: Fixed<'a>, effect: Effect) {
        let Some(param) = self.params.iter_mut().find(|param| param.name == held.name) else {
            return;
        };
        let counts_bytes = match (&param.kind, held.measure) {
            _ if site.reach == Reach::Perhaps => return,
            (ParamKind::Number(_), Measure::Value)
            | (ParamKind::Collection(_), Measure::Length) => false,
            (ParamKind::String(_) | ParamKind::Bytes, measure) if measure != Measure::Value => {
                measure == Measure::Length
            }
            _ => return,
        };
        let Some(Constant::Number(value)) = limit.value(self.code) else {
            return;
        };
        let clamps = effect == Effect::Clamps;
        let bound = Bound {
            exclusive: effect == Effect::Refuses { exclusive: true },
            clamps,
            counts_bytes,
            ..value.into()
        };
        let verb = if clamps {
            "clamps it to"
        } else {
            "compares it with"
        };
        rules::tighten(
            param,
            end,
            bound,
            format!("the body {verb} `{}`", limit.expr),
        );
    }
}

/// Whether the branch ends the call with an error.
fn refuses(branch: &Expr, within: Def) -> bool {
    let Some(exit) = branch.exit() else {
        return false;
    };
    let names = exit.descendants().filter_map(|expr| match expr {
        Expr::Path(path) | Expr::Struct(path, _) => Some(path.segments.join(" ")),
        Expr::Macro(call) => Some(format!(
            "{} {}",
            call.path.segments.join(" "),
            call.input.of(within.code())
        )),
        Expr::Literal(_) => Some(expr.to_string()),
        _ => expr.callee().map(str::to_owned),
    });
    let words = Words::of(&names.collect::<Vec<_>>().join(" "));
    let only_logs = matches!(exit, Expr::Macro(call) if LOGGING.contains(&&*call.path.segments[0]));
    words.has(REFUSALS) && !only_logs
}
