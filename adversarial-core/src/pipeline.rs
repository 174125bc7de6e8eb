//! From a workspace to its assessment, for the command line and the harness alike.

use std::path::Path;

#[cfg(feature = "report")]
use crate::assessment::View;
use crate::assessment::{Assessment, Baseline, Record};
use crate::config::{Config, Date};
use crate::diagnostic::Diagnostic;
pub use crate::feature::Feature;
use crate::generator::Generators;
use crate::marker::Test;
use crate::scan::{self, HarnessTarget, Options};
use crate::workspace::Workspace;
use adversarial_model::sort::Order;
use adversarial_source::parallel;

/// An assessment, and all that it was made from.
#[derive(Debug)]
pub struct Analysis {
    /// The workspace.
    pub workspace: Workspace,
    /// Its configuration.
    pub config: Config,
    /// The generators in force.
    pub generators: Generators,
    /// The cargo features of ours that it takes to read this workspace.
    pub features: Vec<Feature>,
    /// The targets that run our harness.
    pub harnesses: Vec<HarnessTarget>,
    /// Every test that will run, with [`Options::list_tests`].
    pub tests: Vec<Test>,
    /// Folders outside `[claims] paths` that hold tests in other languages.
    pub foreign_test_folders: Vec<String>,
    /// The day by which waivers were judged, in UTC.
    pub today: Date,
    /// The cases, how they stand, and every diagnostic.
    pub assessment: Assessment,
}

impl Analysis {
    /// Assesses the workspace that holds this manifest, or else the current folder.
    pub fn load(manifest: Option<&Path>, options: Options) -> Result<Self, Diagnostic> {
        Generators::prepare();
        Self::configured(Workspace::load_to_scan(manifest)?, options)
    }

    /// Assesses a workspace under its own configuration.
    pub fn configured(workspace: Workspace, options: Options) -> Result<Self, Diagnostic> {
        let config = Config::load_through(&workspace.overlay, &workspace.root)?;
        Ok(Self::of(workspace, config, options))
    }

    /// The view that reports start from: gaps count from the severity that the gate denies.
    #[cfg(feature = "report")]
    pub fn view(&self) -> View<'_> {
        let applied = self.assessment.gate().and_then(|gate| gate.deny);
        View {
            least: applied.unwrap_or(self.config.gate.deny),
            ..View::of(&self.assessment)
        }
    }

    /// Assesses a workspace. What cannot be read becomes a diagnostic, and the rest goes on.
    pub fn of(workspace: Workspace, config: Config, options: Options) -> Self {
        let (scan, ((generators, generator_faults), baseline)) = parallel::join(
            || scan::scan(&workspace, &config, options),
            || {
                (
                    Generators::load(&workspace.root, &config),
                    Baseline::load_through(&workspace.overlay, &workspace.root),
                )
            },
        );
        let today = Date::today();
        let cases = generators.cases(&scan.operations);
        let mut assessment = Assessment::new(scan.operations, cases);
        assessment
            .diagnostics
            .extend(scan.diagnostics.into_iter().chain(generator_faults));
        let features = Feature::needed(&generators, &config, assessment.operations());
        assessment.diagnostics.extend(Feature::missing(&features));
        assessment.waive(&config, today);
        assessment.claim(scan.markers);
        match Record::load(&workspace) {
            Ok(record) => assessment.recall(&record, &workspace, &config.plan),
            Err(fault) => assessment.diagnostics.push(fault),
        }
        match baseline {
            Ok(Some(baseline)) => assessment.accept(&baseline),
            Ok(None) => {}
            Err(fault) => assessment.diagnostics.push(fault),
        }
        assessment.diagnostics.order();
        assessment.diagnostics.dedup();
        let scan::Scan {
            harnesses,
            tests,
            foreign_test_folders,
            ..
        } = scan;
        Self {
            workspace,
            config,
            generators,
            features,
            harnesses,
            tests,
            foreign_test_folders,
            today,
            assessment,
        }
    }
}
