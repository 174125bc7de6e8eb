//! Whether a `cfg` predicate holds, where that can be known without compiling.

use std::collections::BTreeSet;
use std::env::consts;

use crate::file::attribute::Meta;
use crate::workspace::Workspace;

/// Deeper predicates count as unknown.
const DEPTH_LIMIT: usize = 32;

/// Options that a tool sets, and plain `cargo test` does not.
const SET_BY_TOOLS: [&str; 9] = [
    "miri",
    "doc",
    "doctest",
    "docsrs",
    "clippy",
    "fuzzing",
    "loom",
    "coverage",
    "tarpaulin",
];

/// `None` where the answer depends on an option that `option` does not know.
fn evaluate(predicate: Meta, depth: usize, option: &impl Fn(Meta) -> Option<bool>) -> Option<bool> {
    if depth > DEPTH_LIMIT {
        return None;
    }
    let mut operands = predicate
        .arguments()
        .map(|operand| evaluate(operand, depth + 1, option));
    match predicate.name {
        "true" => Some(true),
        "false" => Some(false),
        "not" => operands.next()?.map(|holds| !holds),
        "all" | "any" => {
            let decisive = predicate.name == "any";
            let operands: Vec<_> = operands.collect();
            if operands.contains(&Some(decisive)) {
                return Some(decisive);
            }
            (!operands.contains(&None)).then_some(!decisive)
        }
        _ => option(predicate),
    }
}

/// Whether no build for production can satisfy the predicate.
pub fn only_in_tests(predicate: &str) -> bool {
    evaluate(Meta::read(predicate), 0, &|option| {
        (option.name == "test").then_some(false)
    }) == Some(false)
}

/// The options of one package under `cargo test --workspace`, on this machine.
pub struct TestOptions<'a> {
    pub features: &'a BTreeSet<String>,
    /// As written in `[tests] cfg`.
    pub configured: &'a [String],
    /// A build script can set any option of its own.
    pub has_build_script: bool,
    /// The text of everything that can pass `--cfg` to rustc.
    pub rustflags: &'a str,
}

impl TestOptions<'_> {
    pub fn holds(&self, predicate: &str) -> Option<bool> {
        evaluate(Meta::read(predicate), 0, &|option| self.is_set(option))
    }

    fn is_set(&self, option: Meta) -> Option<bool> {
        let value = option.string();
        let mut configured = self.configured.iter().map(|text| Meta::read(text));
        if configured.any(|set| set.name == option.name && set.string() == value) {
            return Some(true);
        }
        let is = |actual: &str| Some(value.as_deref() == Some(actual));
        match option.name {
            "feature" => Some(value.is_some_and(|feature| self.features.contains(&feature))),
            "test" | "debug_assertions" => Some(true),
            "unix" | "windows" => Some(option.name == consts::FAMILY),
            "target_family" => is(consts::FAMILY),
            "target_os" => is(consts::OS),
            "target_arch" => is(consts::ARCH),
            "target_pointer_width" => is(&usize::BITS.to_string()),
            "target_endian" => is(if cfg!(target_endian = "big") {
                "big"
            } else {
                "little"
            }),
            "panic" => is("unwind"),
            name if self
                .rustflags
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == name) =>
            {
                None
            }
            name if SET_BY_TOOLS.contains(&name) => Some(false),
            name => (!self.has_build_script && !name.starts_with("target_")).then_some(false),
        }
    }
}

/// The environment's `RUSTFLAGS`, and those of cargo's configuration files that set any option.
pub fn rustflags(workspace: &Workspace) -> String {
    let files = workspace
        .root
        .ancestors()
        .map(|folder| folder.join(".cargo/config.toml"));
    let texts = files
        .filter_map(|file| workspace.overlay.read(&file, 1 << 20).ok())
        .filter(|it| it.contains("--cfg"));
    texts
        .chain(std::env::var("RUSTFLAGS"))
        .collect::<Vec<_>>()
        .join("\n")
}
