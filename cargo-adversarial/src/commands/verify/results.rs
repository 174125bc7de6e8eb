//! The file in which a partition leaves its findings, to be merged with the others'.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_core::text;
use adversarial_exchange::Redactor;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::finding::{Claims, Finding};
use super::suite::Partition;
use crate::files;

const FORMAT: u32 = 1;
const SIZE_LIMIT: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub struct Results {
    format: u32,
    /// Of the claims, and of the files that hold their tests and their operations.
    digest: String,
    partition: Partition,
    pub findings: Vec<Finding>,
}

impl Results {
    pub fn new(digest: String, partition: Partition, findings: Vec<Finding>) -> Self {
        Self {
            format: FORMAT,
            digest,
            partition,
            findings,
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write_output(path, (serde_json::to_string(self)? + "\n").as_bytes())
    }

    fn load(path: &Path, digest: &str, claims: &Claims) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let fault = |problem: &dyn std::fmt::Display| {
            Diagnostic::fatal(
                "results",
                format!("cannot merge `{}`: {problem}", path.display()),
            )
            .help(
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
        if results.digest != digest
            || results
                .findings
                .iter()
                .any(|it| it.claim >= claims.all.len())
        {
            return Err(fault(&"it is about other tests or other code"));
        }
        // The file may come from a version that kept secrets.
        for finding in &mut results.findings {
            if let Some(complaint) = &mut finding.complaint {
                Redactor::default().redact_text(complaint);
            }
        }
        Ok(results)
    }
}

/// The findings of a whole run. With a partition missing, a failure could go unseen.
pub fn merge(paths: &[PathBuf], digest: &str, claims: &Claims) -> Result<Vec<Finding>> {
    let parts = paths.iter().map(|path| Results::load(path, digest, claims));
    let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
    parts.sort_by_key(|part| part.partition.number);
    let whole = (1..=parts.len()).map(|number| Partition {
        number,
        count: parts.len(),
    });
    let given = Vec::from_iter(parts.iter().map(|part| part.partition.to_string())).join(", ");
    ensure!(
        parts.iter().map(|part| part.partition).eq(whole),
        Diagnostic::fatal(
            "results",
            format!("the partitions {given} are not one whole run")
        )
        .help("give `--merge` the file of each partition, once")
    );
    Ok(parts.into_iter().flat_map(|part| part.findings).collect())
}

/// The same on every checkout of one commit, whatever its line endings.
pub fn digest(analysis: &Analysis, claims: &Claims) -> String {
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
    digest
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
