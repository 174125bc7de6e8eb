//! The workspace as cargo sees it: packages, their targets and their dependencies.

use std::collections::BTreeMap;
use std::env;
use std::panic::resume_unwind;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, ScopedJoinHandle};

use cargo_metadata::{DependencyKind, MetadataCommand, TargetKind as CargoKind};

use crate::file::{Contents, File, STACK_SIZE};
use crate::read_ahead::ReadAhead;
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::overlay::Overlay;
use adversarial_model::sort::Order;

/// A cargo workspace.
#[derive(Clone, Debug)]
pub struct Workspace {
    /// The folder of the root manifest.
    pub root: PathBuf,
    /// Where cargo builds.
    pub target_directory: PathBuf,
    /// The members, by name.
    pub packages: Vec<Package>,
    /// The packages that members depend on by path, and that are no members. What a member
    /// mounts from them is read.
    pub path_dependencies: Vec<PathDependency>,
    /// Unsaved buffers. Every read of the scan goes through it.
    pub overlay: Overlay,
    pub(crate) read_ahead: ReadAhead,
}

/// A member of the workspace.
#[derive(Clone, Debug)]
pub struct Package {
    /// Its name in the manifest.
    pub name: String,
    /// Its `Cargo.toml`.
    pub manifest: PathBuf,
    /// What it builds, without build scripts.
    pub targets: Vec<Target>,
    /// Whether it has a build script.
    pub has_build_script: bool,
    /// Its normal and development dependencies.
    pub dependencies: Vec<Dependency>,
    /// Its features, and what each turns on.
    pub features: BTreeMap<String, Vec<String>>,
}

/// A package on this disk that is no member.
#[derive(Clone, Debug)]
pub struct PathDependency {
    /// It has only its library, whose tests `cargo test --workspace` does not run.
    pub package: Package,
    /// The index of the first member that depends on it.
    pub member: usize,
}

/// One crate of a package.
#[derive(Clone, Debug)]
pub struct Target {
    /// What selects it on cargo's command line.
    pub id: TargetId,
    /// Its root source file.
    pub root: PathBuf,
    /// Its Rust edition, such as `2024`.
    pub edition: &'static str,
    /// Whether `cargo test` runs it.
    pub tested: bool,
    /// The features without which cargo leaves it out.
    pub required_features: Vec<String>,
}

/// What selects a target on cargo's command line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TargetId {
    /// The package's name.
    pub package: String,
    /// The sort of target.
    pub kind: TargetKind,
    /// The target's name.
    pub name: String,
}

/// The sorts of target that can hold operations or tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TargetKind {
    /// A library of any crate type.
    Lib,
    /// A program.
    Bin,
    /// An integration test.
    Test,
    /// An example.
    Example,
    /// A benchmark.
    Bench,
}

/// A dependency of a package.
#[derive(Clone, Debug)]
pub struct Dependency {
    /// The package depended on.
    pub package: String,
    /// Its key in the manifest, where that differs.
    pub rename: Option<String>,
    /// Its folder, for a path dependency.
    pub path: Option<PathBuf>,
    /// Whether only tests, examples and benchmarks get it.
    pub development: bool,
    /// Whether a feature or a platform decides if it is used.
    pub conditional: bool,
    /// Whether a feature decides if it is used.
    pub optional: bool,
    /// The major and minor version that its requirement starts with.
    pub version: Option<(u64, u64)>,
    /// The features asked of it.
    pub features: Vec<String>,
}

impl Workspace {
    /// Asks cargo about the workspace that holds this manifest, or else the current folder.
    #[cfg_attr(test, adversarial_macros::adversarial_operation)]
    pub fn load(manifest: Option<&Path>) -> Result<Self, Diagnostic> {
        let manifest = find_manifest(manifest)?;
        let metadata = metadata(&manifest)?;
        let mut packages: Vec<_> = metadata.packages.into_iter().map(Package::from).collect();
        packages.order_by(|a, b| a.name.cmp(&b.name));
        let mut workspace = Self {
            path_dependencies: Vec::new(),
            root: metadata.workspace_root.into(),
            target_directory: metadata.target_directory.into(),
            packages,
            overlay: Overlay::default(),
            read_ahead: ReadAhead::default(),
        };
        // One that cargo cannot read stays out of sight, and so is a blind spot where it is mounted.
        workspace.add_path_dependencies(|manifest| {
            let packages = self::metadata(manifest)
                .into_iter()
                .flat_map(|found| found.packages);
            packages.map(Package::from).collect()
        });
        Ok(workspace)
    }

    /// The same, for a scan that follows at once. It reads source while it waits for cargo.
    pub fn load_to_scan(manifest: Option<&Path>) -> Result<Self, Diagnostic> {
        let manifest = find_manifest(manifest)?;
        let folder = normalize(manifest.parent().unwrap_or(&manifest));
        let is_loaded = AtomicBool::new(false);
        thread::scope(|scope| {
            let read = || ReadAhead::below(&folder, || is_loaded.load(Relaxed));
            let reading = thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, read);
            let loaded = Self::load(Some(&manifest));
            is_loaded.store(true, Relaxed);
            let finish = |reading: ScopedJoinHandle<_>| {
                reading.join().unwrap_or_else(|panic| resume_unwind(panic))
            };
            Ok(Self {
                read_ahead: reading.map(finish).unwrap_or_default(),
                ..loaded?
            })
        })
    }

    /// Reads and outlines a Rust file.
    pub fn read_source(&self, path: &Path) -> Result<File, Diagnostic> {
        let name = self.relative(path).into();
        let early = self
            .read_ahead
            .take(path)
            .filter(|_| !self.overlay.holds(path));
        let contents = early.map_or_else(|| Contents::read(&self.overlay, path, &name), Ok)?;
        Ok(File::new(path, name, contents))
    }

    /// Whether there is such a file or folder.
    pub(crate) fn has_file(&self, path: &Path) -> bool {
        self.read_ahead.has(path) || self.overlay.exists(path)
    }

    /// `read` gives the package of a manifest, and any others that it learns of at once.
    pub(crate) fn add_path_dependencies(&mut self, read: impl Fn(&Path) -> Vec<Package>) {
        let mut known = BTreeMap::new();
        let mut index = 0;
        while index < self.packages.len() + self.path_dependencies.len() {
            let member = self.member_behind(index);
            let dependencies = self
                .readable_at(index)
                .dependencies
                .iter()
                .filter(|dependency| !dependency.development);
            for dependency in dependencies.cloned().collect::<Vec<_>>() {
                let Some(folder) = dependency
                    .path
                    .as_ref()
                    .filter(|_| self.index_of(&dependency).is_none())
                else {
                    continue;
                };
                let manifest = folder.join("Cargo.toml");
                if !known.contains_key(&manifest) {
                    known.extend(
                        read(&manifest)
                            .into_iter()
                            .map(|package| (package.manifest.clone(), package)),
                    );
                }
                if let Some(mut package) = known.remove(&manifest) {
                    package.targets.retain_mut(|target| {
                        target.tested = false;
                        target.id.kind == TargetKind::Lib
                    });
                    self.path_dependencies
                        .push(PathDependency { package, member });
                }
            }
            index += 1;
        }
    }

    /// The members, and then the path dependencies.
    pub fn readable(&self) -> impl Iterator<Item = &Package> + use<'_> {
        let others = self.path_dependencies.iter().map(|other| &other.package);
        self.packages.iter().chain(others)
    }

    /// One of the [readable](Self::readable) packages.
    pub fn readable_at(&self, index: usize) -> &Package {
        let other = || &self.path_dependencies[index - self.packages.len()].package;
        self.packages.get(index).unwrap_or_else(other)
    }

    /// Where among the [readable](Self::readable) packages a dependency points.
    pub fn index_of(&self, dependency: &Dependency) -> Option<usize> {
        let folder = dependency.path.as_deref()?;
        self.member(dependency).or_else(|| {
            let mut others = self.path_dependencies.iter();
            Some(
                self.packages.len()
                    + others.position(|other| other.package.manifest.parent() == Some(folder))?,
            )
        })
    }

    /// The index of the member that a [readable](Self::readable) package is, or is used by.
    pub fn member_behind(&self, index: usize) -> usize {
        index
            .checked_sub(self.packages.len())
            .map_or(index, |other| self.path_dependencies[other].member)
    }

    /// The member with this name.
    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    /// The index of the member that a dependency points at.
    pub fn member(&self, dependency: &Dependency) -> Option<usize> {
        let index = self
            .packages
            .binary_search_by(|package| package.name.cmp(&dependency.package));
        index
            .ok()
            .filter(|&index| self.packages[index].manifest.parent() == dependency.path.as_deref())
    }

    /// A path as reports give it: relative to the root, with `/`.
    pub fn relative(&self, path: &Path) -> String {
        let path = normalize(path);
        let common = self
            .root
            .components()
            .zip(path.components())
            .take_while(|(a, b)| a == b);
        let common = common.count();
        let up = self.root.components().skip(common).map(|_| "..".into());
        let down = path
            .components()
            .skip(common)
            .map(|part| part.as_os_str().to_string_lossy());
        up.chain(down).collect::<Vec<_>>().join("/")
    }
}

/// Removes `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !normal.pop() {
            normal.push(component);
        }
    }
    normal
}

fn metadata(manifest: &Path) -> Result<cargo_metadata::Metadata, Diagnostic> {
    let mut command = MetadataCommand::new();
    // In the project's folder, rustup would obey its `rust-toolchain.toml`, which can name
    // any program to run. Anyone can put such a file in the temporary folder, too.
    let neutral = manifest.ancestors().last().unwrap_or(manifest);
    command
        .manifest_path(manifest)
        .no_deps()
        .current_dir(neutral);
    command.exec().map_err(|error| {
        let said = match error {
            cargo_metadata::Error::CargoMetadata { stderr } => stderr,
            other => other.to_string(),
        };
        let said = said.trim().trim_start_matches("error: ");
        Diagnostic::fatal(
            "manifest",
            format!("cargo cannot read the workspace: {said}"),
        )
        .help("fix the manifest until `cargo metadata --no-deps` succeeds")
    })
}

fn find_manifest(given: Option<&Path>) -> Result<PathBuf, Diagnostic> {
    let missing = |message: String| {
        Diagnostic::fatal("manifest", message)
            .help("run this in a cargo project, or name its Cargo.toml with `--manifest-path`")
    };
    let here = env::current_dir().map_err(|error| missing(error.to_string()))?;
    match given {
        Some(given) if here.join(given).is_file() => Ok(here.join(given)),
        Some(given) => Err(missing(format!(
            "there is no manifest at `{}`",
            given.display()
        ))),
        None => (here.ancestors().map(|folder| folder.join("Cargo.toml")))
            .find(|manifest| manifest.is_file())
            .ok_or_else(|| missing(format!("no Cargo.toml in `{}` or above", here.display()))),
    }
}

impl From<cargo_metadata::Package> for Package {
    fn from(package: cargo_metadata::Package) -> Self {
        let name = package.name.to_string();
        let target = |target: cargo_metadata::Target| {
            let kind = match target.kind.first()? {
                CargoKind::CustomBuild => return None,
                CargoKind::Bin => TargetKind::Bin,
                CargoKind::Test => TargetKind::Test,
                CargoKind::Example => TargetKind::Example,
                CargoKind::Bench => TargetKind::Bench,
                _ => TargetKind::Lib,
            };
            Some(Target {
                id: TargetId {
                    package: name.clone(),
                    kind,
                    name: target.name,
                },
                root: normalize(target.src_path.as_std_path()),
                edition: target.edition.as_str(),
                tested: target.test,
                required_features: target.required_features,
            })
        };
        let dependencies = (package.dependencies.into_iter())
            .filter(|dependency| dependency.kind != DependencyKind::Build)
            .map(|dependency| Dependency {
                package: dependency.name,
                rename: dependency.rename,
                path: dependency.path.map(PathBuf::from),
                development: dependency.kind == DependencyKind::Development,
                conditional: dependency.optional || dependency.target.is_some(),
                optional: dependency.optional,
                version: (dependency.req.comparators.first())
                    .map(|least| (least.major, least.minor.unwrap_or(0))),
                features: dependency.features,
            });
        Self {
            has_build_script: package
                .targets
                .iter()
                .any(cargo_metadata::Target::is_custom_build),
            targets: package.targets.into_iter().filter_map(target).collect(),
            manifest: package.manifest_path.into(),
            dependencies: dependencies.collect(),
            features: package.features,
            name,
        }
    }
}
