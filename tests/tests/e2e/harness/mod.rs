//! The attributes, the harness, `stub`, and the example that shows them together.

mod attributes;
mod light;
mod stub_harness;
mod stub_into;
mod trials;
mod walk_through;

use adversarial_tests::Run;

/// The dependencies of examples/contacts. With any others, cargo would unify features otherwise,
/// and compile the runtime once more.
const SHARED_BUILD: &str = "[dev-dependencies]
axum.workspace = true
serde.workspace = true
tokio.workspace = true
tower.workspace = true
";

/// The tests that a run of libtest, or of a harness, reported with this word.
fn tests_with<'a>(run: &'a Run, word: &str) -> Vec<&'a str> {
    let lines = run
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("test ")?.split_once(" ... "));
    let mut names: Vec<_> = lines
        .filter(|(_, outcome)| outcome.starts_with(word))
        .map(|(name, _)| name.trim())
        .collect();
    names.sort_unstable();
    names
}
