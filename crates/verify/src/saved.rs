//! The file in which a partition leaves its observations, to be merged with the others'.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_core::text;
use adversarial_exchange::Redactor;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::claims::{Observation, RunnableClaims};
use crate::partition::Partition;

const FORMAT: u32 = 1;
const SIZE_LIMIT: u64 = 256 << 20;

/// What one partition observed. Its JSON is the file.
#[derive(Serialize, Deserialize)]
pub struct SavedResults {
    format: u32,
    /// Of the claims, and of the files that hold their tests and their operations.
    digest: String,
    partition: Partition,
    /// What its processes showed.
    #[serde(rename = "findings")]
    pub observations: Vec<Observation>,
}

impl SavedResults {
    /// Results with no observation yet, bound to the source as it is before the tests run.
    pub fn new(analysis: &Analysis, claims: &RunnableClaims, partition: Partition) -> Self {
        Self {
            format: FORMAT,
            digest: digest(analysis, claims),
            partition,
            observations: Vec::new(),
        }
    }

    /// The observations of a whole run. With a partition missing, a failure could go unseen.
    pub fn merge(
        paths: &[PathBuf],
        analysis: &Analysis,
        claims: &RunnableClaims,
    ) -> Result<Vec<Observation>, Diagnostic> {
        let digest = digest(analysis, claims);
        let parts = paths.iter().map(|path| Self::load(path, &digest, claims));
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        parts.sort_by_key(|part| part.partition.number);
        let count = parts.len();
        let whole = (1..=count).map(|number| Partition { number, count });
        if !parts.iter().map(|part| part.partition).eq(whole) {
            let given = Vec::from_iter(parts.iter().map(|part| part.partition.to_string()));
            let message = format!("the partitions {} are not one whole run", given.join(", "));
            return Err(Diagnostic::fatal("results", message)
                .help("give `--merge` the file of each partition, once"));
        }
        Ok(parts
            .into_iter()
            .flat_map(|part| part.observations)
            .collect())
    }

    fn load(path: &Path, digest: &str, claims: &RunnableClaims) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let fault = |problem: &dyn Display| {
            let message = format!("cannot merge `{}`: {problem}", path.display());
            Diagnostic::fatal("results", message).help(
                "give `--merge` what `verify --partition M/N --save FILE` wrote, with the same \
                 source, version, packages and features",
            )
        };
        let text = text::read(path, SIZE_LIMIT).map_err(|error| fault(&error))?;
        let Versioned { format } = serde_json::from_str(&text).map_err(|error| fault(&error))?;
        if format != FORMAT {
            return Err(fault(&format_args!(
                "it has format {format}, and this is format {FORMAT}"
            )));
        }
        let mut results: Self = serde_json::from_str(&text).map_err(|error| fault(&error))?;
        let is_foreign = |seen: &Observation| seen.claim >= claims.all.len();
        if results.digest != digest || results.observations.iter().any(is_foreign) {
            return Err(fault(&"it is about other tests or other code"));
        }
        // The file may come from a version that kept secrets.
        for seen in &mut results.observations {
            if let Some(complaint) = &mut seen.complaint {
                Redactor::default().redact_text(complaint);
            }
        }
        Ok(results)
    }
}

/// The same on every checkout of one commit, whatever its line endings.
fn digest(analysis: &Analysis, claims: &RunnableClaims) -> String {
    let mut digest = Sha256::new();
    let mut files = BTreeSet::new();
    for &(case, place) in &claims.all {
        let entry = analysis.assessment.entry(case);
        let test = &entry.claims()[place].test;
        digest.update(format!("{} {}\n", entry.full_id(), test.name));
        files.extend([&entry.operation.location.file, &test.location.file]);
    }
    for file in files {
        let mut bytes = fs::read(analysis.workspace.root.join(&**file)).unwrap_or_default();
        bytes.retain(|&byte| byte != b'\r');
        digest.update(bytes);
    }
    hex::encode(digest.finalize())
}
