//! The readers that only some workspaces need, so that the others need not compile them.

use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::generator::Generators;
use crate::operation::{Operation, Transport};

/// A cargo feature of this crate, which `adversarial-runtime` has under the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// As a manifest names it.
    pub name: &'static str,
    reads: &'static str,
    is_on: bool,
}

impl Feature {
    /// The code of the diagnostic about features that are needed, and off.
    pub const MISSING: &str = "missing-feature";

    const FOREIGN_TESTS: Self = Self {
        name: "foreign-tests",
        reads: "tests in other languages",
        is_on: cfg!(feature = "foreign-tests"),
    };
    const PATTERNS: Self = Self {
        name: "patterns",
        reads: "regular expressions",
        is_on: cfg!(feature = "patterns"),
    };
    const PROTO: Self = Self {
        name: "proto",
        reads: "gRPC services",
        is_on: cfg!(feature = "proto"),
    };
    const YAML: Self = Self {
        name: "yaml",
        reads: "generators in YAML",
        is_on: cfg!(feature = "yaml"),
    };

    pub(crate) fn needed(
        generators: &Generators,
        config: &Config,
        operations: &[Operation],
    ) -> Vec<Self> {
        let is_grpc = |operation: &Operation| operation.transport == Transport::Grpc;
        let mut params = operations.iter().flat_map(|operation| &operation.params);
        let needs = [
            (!config.claims.paths.is_empty()).then_some(Self::FOREIGN_TESTS),
            params
                .any(|param| !param.reading.patterns.is_empty())
                .then_some(Self::PATTERNS),
            operations.iter().any(is_grpc).then_some(Self::PROTO),
            generators.reads_yaml().then_some(Self::YAML),
        ];
        needs.into_iter().flatten().collect()
    }

    /// Without a feature that it needs, a workspace would seem to have other cases than it has.
    pub(crate) fn missing(needed: &[Self]) -> Option<Diagnostic> {
        let off = needed.iter().filter(|feature| !feature.is_on);
        let (names, reads): (Vec<_>, Vec<_>) =
            off.map(|feature| (feature.name, feature.reads)).unzip();
        (!names.is_empty()).then(|| {
            let message = format!(
                "this build cannot read the workspace's {}",
                reads.join(" or ")
            );
            Diagnostic::fatal(Self::MISSING, message).help(format!(
                "in Cargo.toml, add {names:?} to the `features` of `adversarial-runtime`"
            ))
        })
    }
}
