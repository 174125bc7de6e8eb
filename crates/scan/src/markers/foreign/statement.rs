//! What one statement of another language says: that it declares a test, skips one, or does work.
//!
//! It knows pytest and unittest; Jest, Vitest, Mocha, Playwright, node:test and Deno; Go's
//! `testing`; and the annotations of JUnit, RSpec and Cucumber.

/// What a test, or a group of tests, is declared with.
const TESTS: [&str; 4] = ["test", "it", "specify", "Deno"];
const GROUPS: [&str; 4] = ["describe", "context", "suite", "class"];

/// What else a skip is called on.
#[rustfmt::skip]
const RUNNERS: [&str; 10] = [
    "pytest", "unittest", "mark", "self", "this", "t", "b", "s", "ctx", "testInfo",
];

/// These skip a test, perhaps on a condition, or expect it to fail. In lower case.
#[rustfmt::skip]
const SKIPS: [&str; 21] = [
    "skip", "skipf", "skipif", "skipnow", "skiptest", "skipunless", "runif", "xfail",
    "expectedfailure", "failing", "fails", "todo", "fixme", "pending", "disabled", "ignore", "wip",
    "xit", "xtest", "xdescribe", "xcontext",
];

/// A body with no other words checks nothing. In lower case; `assert..` and `to..` count too.
#[rustfmt::skip]
const IDLE: [&str; 43] = [
    "pass", "return", "raise", "throw", "new", "await", "async", "not", "is", "and", "or", "true",
    "false", "none", "null", "nil", "undefined", "print", "println", "printf", "fmt", "console",
    "log", "logf", "self", "t", "pytest", "parallel", "helper", "expect", "require", "ok", "equal",
    "strictequal", "fail", "fatal", "error", "panic", "notimplementederror", "time", "sleep",
    "done", "end",
];

pub fn after_signature<'c>(code: &'c str, opener: &str) -> Option<&'c str> {
    let after = |mark: &str| code.split_once(mark).map(|(_, rest)| rest);
    match opener {
        ":" => after("):").or_else(|| Some(after(") ->")?.split_once(':')?.1)),
        _ => after("=>").or_else(|| after(") {")).or_else(|| after("){")),
    }
}

pub fn words(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}

/// The names that a statement opens with: `test.describe.skip(..)` has three.
fn chain(code: &str) -> Vec<&str> {
    let code = code
        .trim_start_matches("await ")
        .trim_start_matches("raise ");
    words(code.split(['(', ' ']).next().unwrap_or_default()).collect()
}

/// The name of the Python or Go function that starts here.
pub fn function_name(code: &str) -> Option<&str> {
    let code = code.trim_start_matches("async ");
    let rest = code
        .strip_prefix("def ")
        .or_else(|| code.strip_prefix("func "))?;
    // A Go method has its receiver first.
    let rest = rest
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(')'))
        .map_or(rest, |(_, rest)| rest);
    words(rest).next()
}

fn is_skip(name: &str) -> bool {
    SKIPS.contains(&&*name.to_lowercase()) || name.starts_with("Disabled")
}

/// Whether the line declares a test or a group of them.
pub fn declares(code: &str) -> bool {
    // `xit` and `xdescribe` do too.
    let first = chain(code)
        .first()
        .map_or("", |first| first.trim_start_matches('x'));
    TESTS.contains(&first) || GROUPS.contains(&first)
}

pub fn is_group(code: &str) -> bool {
    declares(code)
        && chain(code).iter().any(|name| GROUPS.contains(name))
        && (code.contains("(\"") || code.starts_with("class "))
}

pub fn skips(code: &str) -> bool {
    let by_itself = match chain(code)[..] {
        ref names if code.starts_with('@') => names.iter().any(|name| is_skip(name)),
        ["test", "fail"] => true,
        // `skip: 10` and `skip = 10` are a request's.
        [only] => {
            is_skip(only)
                && code.split_once(only).is_some_and(|(before, after)| {
                    !before.contains(['{', '.']) && !after.trim_start().starts_with([':', '=', ','])
                })
        }
        _ => false,
    };
    by_itself || calls_a_skip(code) || declares(code) && has_option_to_skip(code)
}

/// Anywhere in the line: `if slow { t.Skip() }`, `marks=pytest.mark.skip`.
fn calls_a_skip(code: &str) -> bool {
    let mut pieces =
        code.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
    let is_one = |piece: &str| {
        let mut names = words(piece);
        let first = names.next().unwrap_or_default();
        let is_runner = [&TESTS[..], &GROUPS, &RUNNERS]
            .iter()
            .any(|list| list.contains(&first));
        is_runner && (first == "pytest" || piece.ends_with('(')) && names.any(is_skip)
    };
    pieces.any(is_one) || code.contains("T().Skip")
}

/// `test("..", { skip: true }, ..)`
fn has_option_to_skip(code: &str) -> bool {
    let head = code.split("=>").next().unwrap_or(code);
    let mut values = ["skip:", "todo:", "ignore:"]
        .into_iter()
        .filter_map(|option| head.split_once(option));
    values.any(|(_, value)| !value.trim_start().starts_with("false"))
}

/// Whether a line that skips is a decorator, a row, or the declaration of the test that it skips.
/// Playwright's `test.skip()` and `test.skip(condition, "..")` have no title, and skip their block.
pub fn skips_only_itself(code: &str) -> bool {
    let arguments = code.split_once(['(', ' ']).map_or("", |(_, rest)| rest);
    let has_title =
        arguments.is_empty() || arguments.starts_with(['"', '[', '{']) || code.contains(")(");
    let is_function = function_name(code).is_some() || code.starts_with("t.Run(");
    code.starts_with('@') || code.contains("marks") || is_function || declares(code) && has_title
}

pub fn singles_out(code: &str) -> bool {
    match chain(code)[..] {
        ["fit" | "fdescribe"] => code.contains("(\""),
        [first, ref rest @ ..] => {
            (TESTS.contains(&first) || GROUPS.contains(&first)) && rest.contains(&"only")
        }
        [] => false,
    }
}

pub fn does_work(code: &str) -> bool {
    let is_matcher = |word: &str| {
        word.strip_prefix("to")
            .is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    // The `f` of a Python string is no name.
    words(&code.replace("f\"", "\"")).any(|word| {
        !IDLE.contains(&&*word.to_lowercase()) && !word.starts_with("assert") && !is_matcher(word)
    })
}
