//! Whether a Rust test can check anything: it must call something, and be able to pass.

use super::helpers::Allowance;
use crate::marker::Void;
use adversarial_source::file::body::{Body, Expr, Literal, Origin, Pattern, Statement};
use adversarial_source::program::{Code, Def};

/// How many of the tests' own helpers deep a body is read.
const HELPER_DEPTH: usize = 3;

/// Macros that do no more than their arguments do, beside assertions and panics.
#[rustfmt::skip]
const IDLE_MACROS: [&str; 17] = [
    "print", "println", "eprint", "eprintln", "dbg", "trace", "debug", "info", "warn", "error",
    "format", "vec", "json", "stringify", "concat", "cfg", "bail",
];

const PANICS: [&str; 4] = ["panic", "unreachable", "todo", "unimplemented"];

/// Functions of the standard library, which run nothing of the project.
#[rustfmt::skip]
const IDLE_FUNCTIONS: [&str; 8] = [
    "Ok", "Err", "Some", "drop", "sleep", "black_box", "from_millis", "from_secs",
];

/// The same of methods, with those of `Case`.
#[rustfmt::skip]
const IDLE_METHODS: [&str; 20] = [
    "clone", "len", "is_empty", "is_ok", "is_err", "is_some", "is_none", "to_string", "to_owned",
    "unwrap", "expect", "contains", "iter", "push", "handled", "value", "text", "id", "input",
    "expectation",
];

pub fn void<'a>(code: &Code<'a>, test: Def<'a>) -> Option<Void> {
    // The arguments of a function within `proptest!` are no Rust, and unknown to its model.
    test.syn_signature()?;
    let reading = Reading {
        code,
        function: test,
        body: test.model()?,
        depth: 0,
        allowance: &Allowance::new(),
    };
    // Only a panic with the expected message passes, so the last line may well be another.
    let expects_a_message = test
        .attribute("should_panic")
        .is_some_and(|meta| !meta.list.is_empty() || !meta.value.is_empty());
    match (reading.works(&reading.body.value), reading.always_panics()) {
        (true, true) if expects_a_message => None,
        (_, true) => Some(Void::AlwaysPanics),
        (false, _) => Some(Void::ChecksNothing),
        (true, false) => None,
    }
}

struct Reading<'c, 'a> {
    code: &'c Code<'a>,
    function: Def<'a>,
    body: &'a Body,
    depth: usize,
    allowance: &'c Allowance,
}

impl<'a> Reading<'_, 'a> {
    /// The body of the tests' own helper that a call goes to.
    fn helper(&self, call: &Expr) -> Option<Self> {
        let is_plain = matches!(call, Expr::Call(..)) && self.depth < HELPER_DEPTH;
        let function = is_plain.then(|| self.code.callee(call, self.function))??;
        let body = (!function.in_production()).then(|| self.allowance.read(function))??;
        Some(Self {
            function,
            body,
            depth: self.depth + 1,
            ..*self
        })
    }

    fn always_panics(&self) -> bool {
        let Expr::Block(statements) = &self.body.value else {
            return false;
        };
        let may_return = |expr: &Expr| {
            expr.descendants()
                .any(|inner| matches!(inner, Expr::Return(_)))
        };
        let unconditional = statements
            .iter()
            .filter(|statement| statement.conditions.is_empty());
        let mut reached = unconditional
            .map(Statement::expr)
            .take_while(|expr| !may_return(expr));
        reached.any(|expr| match expr {
            Expr::Macro(call) if call.path.name() == "assert" => {
                call.arguments.first().is_some_and(|test| is(test, false))
            }
            // One that reports what it found is a failure, which `verify` shows as such.
            Expr::Macro(call) => PANICS.contains(&call.path.name()) && call.arguments.len() < 2,
            call => self
                .helper(call)
                .is_some_and(|helper| helper.always_panics()),
        })
    }

    /// Whether evaluating it could run code of the project.
    fn works(&self, expr: &Expr) -> bool {
        let children_work = || expr.children().into_iter().any(|child| self.works(child));
        match expr {
            Expr::Block(statements) => {
                let options = self
                    .code
                    .test_options(self.code.crate_of(self.function.module).package_index);
                let is_on = |cfg: &String| options.holds(cfg) == Some(true);
                for statement in statements
                    .iter()
                    .filter(|statement| statement.conditions.iter().all(is_on))
                {
                    if self.works(statement.expr())
                        || statement.otherwise().is_some_and(|other| self.works(other))
                    {
                        return true;
                    }
                    if always_leaves(statement.expr()) {
                        break;
                    }
                }
                false
            }
            Expr::If(condition, _, otherwise) if is(condition, false) => {
                otherwise.as_ref().is_some_and(|other| self.works(other))
            }
            Expr::For(_, items, _) if matches!(&**items, Expr::Array(none) if none.is_empty()) => {
                false
            }
            // It works only if a call runs it.
            Expr::Closure(_) => false,
            Expr::Macro(call) => {
                let name = call.path.name();
                let is_read = !call.arguments.is_empty()
                    || call.input.of(self.function.code()).trim().is_empty();
                let is_assertion = matches!(
                    name.trim_start_matches("debug_"),
                    "assert" | "assert_eq" | "assert_ne"
                );
                let is_idle = is_read
                    && (is_assertion || IDLE_MACROS.contains(&name) || PANICS.contains(&name));
                !is_idle || children_work() || is_assertion && self.names_a_fixture(expr)
            }
            Expr::Method(call) => {
                let is_own =
                    matches!(call.receiver, Expr::Path(_)) || self.names_a_fixture(&call.receiver);
                !IDLE_METHODS.contains(&&*call.name) || is_own || children_work()
            }
            Expr::Call(callee, _) => {
                let is_idle = match (&**callee, self.helper(expr)) {
                    (_, Some(helper)) => !helper.works(&helper.body.value),
                    (Expr::Path(path), _) => match &path.segments[..] {
                        [.., owner, _] if matches!(&**owner, "String" | "Vec") => true,
                        _ => IDLE_FUNCTIONS.contains(&path.name()),
                    },
                    _ => false,
                };
                !is_idle || children_work()
            }
            Expr::Try(inner) | Expr::Index(inner, _) if self.names_a_fixture(inner) => true,
            _ => children_work(),
        }
    }

    /// Whether it may use an argument other than a `Case`. A fixture or a row may have done the work.
    fn names_a_fixture(&self, expr: &Expr) -> bool {
        let is_case = |local: usize| matches!(&self.body.locals[local].origin, Origin::Typed(ty) if ty.to_string().rsplit("::").next() == Some("Case"));
        let is_trial = self.function.attribute("rstest").is_none()
            && self
                .body
                .parameters
                .iter()
                .flat_map(Pattern::locals)
                .all(is_case);
        !is_trial
            && !self.body.parameters.is_empty()
            && expr
                .descendants()
                .any(|inner| matches!(inner, Expr::Local { .. }))
    }
}

fn is(expr: &Expr, value: bool) -> bool {
    matches!(expr, Expr::Literal(Literal::Boolean(own)) if *own == value)
}

fn always_leaves(expr: &Expr) -> bool {
    match expr {
        Expr::If(condition, then, _) if is(condition, true) => always_leaves(then.last()),
        _ => matches!(expr, Expr::Return(_) | Expr::Jump),
    }
}
