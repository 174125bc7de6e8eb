//! Markers: the places where a test says which case it covers.

use std::fmt;

use adversarial_model::diagnostic::Location;
use adversarial_source::workspace::TargetId;
use adversarial_syntax::IdPattern;

/// One id in an `#[adversarial_case]` attribute or an `adversarial-case:` comment.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// The id as written.
    pub id: IdPattern,
    /// Where the id is written.
    pub location: Location,
    /// Whether it is a comment, which leaves no trace in the built test.
    pub in_comment: bool,
    /// The test that makes the claim.
    pub test: Test,
    /// Why the claim counts for nothing. `None` for a test that will run.
    pub void: Option<Void>,
}

/// A test, or what a marker took for one.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// Its path within its target, as libtest prints it: `api::archives_nothing`.
    ///
    /// rstest and test-case append their own `::case` to it. A foreign test has its file's name.
    pub name: String,
    /// The line of the function's name, or of a comment that stands in no function.
    pub location: Location,
    /// The line of its first attribute, above which a marker goes.
    pub first_line: u32,
    /// What runs it.
    pub kind: TestKind,
    /// The target that builds it.
    pub target: Option<TargetId>,
    /// Whether it has `#[should_panic]`.
    pub should_panic: bool,
}

/// What runs a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestKind {
    /// libtest, through `#[test]` or an attribute like it.
    Ordinary,
    /// Our harness, once for each matching id: the function takes a `Case`.
    Trial,
    /// Another language's test runner. We see only what its text shows.
    Foreign,
}

/// Why a marker claims nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Void {
    /// The body still runs into `todo!()`.
    Stub,
    /// The body does nothing.
    EmptyBody,
    /// The body calls nothing of the project: it prints, or asserts what is plain to see.
    ChecksNothing,
    /// The body cannot end without a panic.
    AlwaysPanics,
    /// The comment is on code that comes after a `return`, or on a branch that is never taken.
    NeverReached,
    /// The test has `#[ignore]`, perhaps through `cfg_attr`, or another language's skip.
    Ignored,
    /// The marker is on something that is no test.
    NotATest,
    /// The comment stands beside no code, and directly above none.
    Detached,
    /// No target's module tree reaches the file.
    Unreachable,
    /// This `cfg` is off, or cannot be shown to be on, under `cargo test --workspace`.
    CfgOff(String),
    /// `cargo test --workspace` does not run the target, for this reason.
    TargetOff(String),
    /// It is a `#[test]` in a `harness = false` target.
    NoLibtest,
    /// It takes a `Case`, and its target does not run our harness.
    NoHarness,
}

impl Void {
    /// What to do so that the claim counts.
    pub fn help(&self) -> &'static str {
        match self {
            Self::Stub => "write the test, and remove its `todo!()`",
            Self::EmptyBody | Self::ChecksNothing | Self::AlwaysPanics => {
                "send the input, and assert the outcome"
            }
            Self::NeverReached => "remove what keeps this code from running",
            Self::Ignored => "remove `#[ignore]`, or the skip",
            Self::NotATest => {
                "add `#[test]`, or name your own attribute under `[attributes] test` in \
                 adversarial.toml"
            }
            Self::Detached => "put it on its row, or on the line directly above its test",
            Self::Unreachable => "declare the file with `mod`, or make it a test target",
            Self::CfgOff(_) | Self::TargetOff(_) => {
                "if your tests run with other features or cfgs, list them under `[tests]` in \
                 adversarial.toml"
            }
            Self::NoLibtest => "take a `Case` and drop `#[test]`, or move it to another target",
            Self::NoHarness => {
                "move it into the target that `cargo adversarial stub` sets up, whose `main` always calls `run()`"
            }
        }
    }
}

impl fmt::Display for Void {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stub => f.write_str("it is still a stub"),
            Self::EmptyBody => f.write_str("its body is empty"),
            Self::ChecksNothing => f.write_str("its body can check nothing"),
            Self::AlwaysPanics => f.write_str("it always panics"),
            Self::NeverReached => f.write_str("the code beside it is never reached"),
            Self::Ignored => f.write_str("it is ignored"),
            Self::NotATest => f.write_str("it is not a test"),
            Self::Detached => f.write_str("no live code is beside it or directly below it"),
            Self::Unreachable => f.write_str("no target includes its file"),
            Self::CfgOff(cfg) => write!(f, "`cfg({cfg})` is off under `cargo test --workspace`"),
            Self::TargetOff(why) => write!(f, "`cargo test --workspace` skips its target: {why}"),
            Self::NoLibtest => f.write_str("`#[test]` does nothing in a `harness = false` target"),
            Self::NoHarness => {
                f.write_str("it takes a `Case` outside a harness that is sure to run")
            }
        }
    }
}
