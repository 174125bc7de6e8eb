//! Whether a `main` is sure to run our harness.

use super::helpers::Allowance;
use adversarial_source::file::body::{Body, Expr, Origin};
use adversarial_source::program::cfg::TestOptions;
use adversarial_source::program::{Code, Def};

/// How many functions deep `main` is read, and through how many variables a harness is followed.
const DEPTH_LIMIT: usize = 8;

/// How a piece of code ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Course {
    /// It is sure to call `run()` on a harness, which may have a fixture that can be built.
    Runs {
        registers_fixture: bool,
    },
    /// It may end the program, or the function, quietly before that.
    MayLeave,
    GoesOn,
}

pub fn course<'a>(code: &Code<'a>, main: Def<'a>) -> Course {
    let options = code.test_options(code.crate_of(main.module).package_index);
    let Some(body) = main.model() else {
        return Course::GoesOn;
    };
    let main = Function {
        code,
        options: &options,
        allowance: &Allowance::new(),
        def: main,
        body,
        depth: 0,
    };
    main.course(&body.value)
}

struct Function<'c, 'a> {
    code: &'c Code<'a>,
    options: &'c TestOptions<'c>,
    allowance: &'c Allowance,
    def: Def<'a>,
    body: &'a Body,
    depth: usize,
}

impl<'a> Function<'_, 'a> {
    /// The function of this crate that a call goes to, if it could run a harness or end the program.
    fn callee(&self, call: &'a Expr) -> Option<Self> {
        let def = matches!(call, Expr::Call(..)).then(|| self.code.callee(call, self.def))??;
        let matters = ["Harness", "run", "exit"]
            .iter()
            .any(|word| def.text().contains(word));
        let is_own = def.module().krate == self.def.module().krate && def != self.def;
        let body =
            (matters && is_own && self.depth < DEPTH_LIMIT).then(|| self.allowance.read(def))??;
        Some(Self {
            def,
            body,
            depth: self.depth + 1,
            ..*self
        })
    }

    /// The first of these that does not simply go on decides.
    fn in_turn(&self, exprs: impl IntoIterator<Item = &'a Expr>) -> Course {
        let mut courses = exprs.into_iter().map(|expr| self.course(expr));
        courses
            .find(|course| *course != Course::GoesOn)
            .unwrap_or(Course::GoesOn)
    }

    /// The course of code that takes one of these ways. `None` is a way on which nothing happens.
    fn one_of(&self, ways: impl IntoIterator<Item = Option<&'a Expr>>) -> Course {
        let courses = ways
            .into_iter()
            .map(|way| way.map_or(Course::GoesOn, |way| self.course(way)));
        let either = |one, other| match (one, other) {
            (
                Course::Runs {
                    registers_fixture: one,
                },
                Course::Runs {
                    registers_fixture: other,
                },
            ) => Course::Runs {
                registers_fixture: one && other,
            },
            (Course::MayLeave, _) | (_, Course::MayLeave) => Course::MayLeave,
            _ => Course::GoesOn,
        };
        courses.reduce(either).unwrap_or(Course::GoesOn)
    }

    fn course(&self, expr: &'a Expr) -> Course {
        let then = |first: Course, next: &dyn Fn() -> Course| {
            if first == Course::GoesOn {
                next()
            } else {
                first
            }
        };
        match expr {
            Expr::Block(statements) => {
                statements.iter().fold(Course::GoesOn, |so_far, statement| {
                    then(so_far, &|| {
                        let holds: Vec<_> = statement
                            .conditions
                            .iter()
                            .map(|cfg| self.options.holds(cfg))
                            .collect();
                        let own = || {
                            then(self.course(statement.expr()), &|| {
                                self.one_of([statement.otherwise(), None])
                            })
                        };
                        match own() {
                            _ if holds.contains(&Some(false)) => Course::GoesOn,
                            Course::Runs { .. } if holds.contains(&None) => Course::GoesOn,
                            course => course,
                        }
                    })
                })
            }
            Expr::If(condition, yes, no) => then(self.course(condition), &|| {
                self.one_of([Some(&**yes), no.as_deref()])
            }),
            Expr::Match(value, arms) => then(self.course(value), &|| {
                self.one_of(arms.iter().map(|arm| Some(&arm.body)))
            }),
            Expr::Binary(first, "&&" | "||", second) => {
                then(self.course(first), &|| self.one_of([Some(&**second), None]))
            }
            Expr::For(_, _, body) | Expr::Loop(body) => self.one_of([Some(&**body), None]),
            Expr::Closure(_) => Course::GoesOn,
            _ => then(self.in_turn(expr.children()), &|| self.own_course(expr)),
        }
    }

    /// What the expression does once its parts have run.
    fn own_course(&self, expr: &'a Expr) -> Course {
        match (expr, expr.callee()) {
            (Expr::Method(call), Some("run")) => {
                let harness = self.harness(&call.receiver, 0);
                harness.map_or(Course::GoesOn, |registers_fixture| Course::Runs {
                    registers_fixture,
                })
            }
            (Expr::Return(_), _) | (Expr::Call(..), Some("exit")) => Course::MayLeave,
            (Expr::Macro(_), Some("todo" | "unimplemented")) => Course::MayLeave,
            _ => self.callee(expr).map_or(Course::GoesOn, |callee| {
                match callee.course(&callee.body.value) {
                    Course::MayLeave if !callee.def.body().contains("exit") => Course::GoesOn,
                    course => course,
                }
            }),
        }
    }

    /// If the value is our harness, whether it has a fixture that is written.
    fn harness(&self, value: &'a Expr, depth: usize) -> Option<bool> {
        match value {
            Expr::Method(call) => {
                let so_far = self.harness(&call.receiver, depth)?;
                Some(
                    so_far
                        || call.name == "fixture"
                            && call
                                .arguments
                                .iter()
                                .all(|fixture| self.is_written(fixture)),
                )
            }
            Expr::Local { id, .. } if depth < DEPTH_LIMIT => match &self.body.locals[*id].origin {
                Origin::Value(value) => self.harness(value, depth + 1),
                Origin::Typed(ty) => ty.to_string().ends_with("Harness").then_some(false),
                _ => None,
            },
            Expr::Call(callee, _) => match (&**callee, self.callee(value)) {
                (_, Some(maker)) => maker.harness(maker.body.value.last(), depth),
                (Expr::Path(path), _) => {
                    let [.., ty, _] = &path.segments[..] else {
                        return None;
                    };
                    (self.code.original_name(self.def.module, ty) == "Harness").then_some(false)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn is_written(&self, fixture: &'a Expr) -> bool {
        let body = match fixture {
            Expr::Closure(closure) => Some(&closure.body),
            Expr::Path(path) => {
                let function = self.code.resolve_in_body(self.def, &path.segments);
                function.and_then(|function| Some(&function.item()?.model()?.value))
            }
            _ => None,
        };
        let mut always = body.into_iter().flat_map(Expr::always_evaluated);
        !always.any(|expr| matches!(expr, Expr::Macro(call) if matches!(call.path.name(), "todo" | "unimplemented" | "panic")))
    }
}
