//! Whether a function runs as a test under `cargo test --workspace`, and why not.

use std::sync::OnceLock;

use adversarial_syntax::Unwritten;
use quote::ToTokens;

use super::harness::{self, Course};
use super::substance;
use crate::HarnessTarget;
use crate::marker::{Test, TestKind, Void};
use adversarial_source::file::attribute::{Attribute, Meta};
use adversarial_source::file::lexer::Lexer;
use adversarial_source::file::outline::Sort;
use adversarial_source::program::{Code, Crate, Def, Namespace, Resolved};
use adversarial_source::workspace::TargetKind;

/// Attributes that register a test with libtest, by the last segment of their path.
const TEST_ATTRIBUTES: [&str; 7] = [
    "test",
    "rstest",
    "test_case",
    "test_matrix",
    "quickcheck",
    "proptest",
    "property_test",
];

const MANIFEST_LIMIT: u64 = 16 << 20;

pub struct Liveness<'c, 'a> {
    code: &'c Code<'a>,
    /// By package. cargo does not tell of `harness`, so the manifest is read for it.
    manifests: Vec<OnceLock<toml::Table>>,
    /// By crate.
    runners: Vec<OnceLock<Runner>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Libtest,
    Ours { registers_fixture: bool },
    Other,
}

impl<'c, 'a> Liveness<'c, 'a> {
    pub fn new(code: &'c Code<'a>) -> Self {
        Self {
            code,
            manifests: code
                .workspace
                .packages
                .iter()
                .map(|_| OnceLock::new())
                .collect(),
            runners: code.crates.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn is_test_attribute(&self, attribute: &Attribute) -> bool {
        let own = |path: &String| path.rsplit("::").next() == Some(attribute.meta.name);
        TEST_ATTRIBUTES.contains(&attribute.meta.name) && attribute.meta.root != "wasm_bindgen_test"
            || self.code.config.attributes.test.iter().any(own)
    }

    pub fn test(&self, def: Def<'a>) -> Test {
        let is_trial = def.sort() == Sort::Function
            && def.head().contains("Case")
            && !def
                .attributes()
                .any(|attribute| self.is_test_attribute(&attribute))
            && def
                .syn_signature()
                .is_some_and(|signature| adversarial_syntax::takes_case(&signature));
        let path = def.path();
        Test {
            name: path
                .split_once("::")
                .map(|(_, within)| within)
                .filter(|_| !def.name().is_empty())
                .unwrap_or(&def.file().name)
                .to_owned(),
            location: def.location(),
            first_line: def.file().location(def.item().whole.start).line,
            kind: if is_trial {
                TestKind::Trial
            } else {
                TestKind::Ordinary
            },
            target: Some(self.code.crate_of(def.module).target.id.clone()),
            should_panic: def.attribute("should_panic").is_some(),
        }
    }

    /// Why the function checks nothing. `conditions` are those on the marker itself.
    pub fn void(&self, def: Def<'a>, kind: TestKind, conditions: &[String]) -> Option<Void> {
        let registration = def
            .attributes()
            .find(|attribute| self.is_test_attribute(attribute));
        // A template of rstest_reuse only lends its rows to other tests.
        let is_free_function = def.sort() == Sort::Function
            && def.owner().is_none()
            && !def.module().in_macro
            && def.attribute("template").is_none();
        if !is_free_function || (kind == TestKind::Ordinary && registration.is_none()) {
            return Some(Void::NotATest);
        }
        let Some(mut body) = def.block() else {
            return Some(Void::NotATest);
        };
        let options = self
            .code
            .test_options(self.code.crate_of(def.module).package_index);
        let mut off = None;
        body.stmts.retain(|statement| {
            let own = def
                .body()
                .contains("cfg")
                .then(|| conditions_on(statement))
                .into_iter()
                .flatten()
                .find(|condition| options.holds(condition) != Some(true));
            own.map(|condition| off = Some(condition)).is_none()
        });
        let unwritten = adversarial_syntax::unwritten(&body).map(|why| match why {
            Unwritten::Empty => off.map_or(Void::EmptyBody, Void::CfgOff),
            Unwritten::Todo => Void::Stub,
        });
        let mut conditions = conditions.to_vec();
        conditions.extend(
            registration
                .iter()
                .flat_map(|attribute| &attribute.conditions)
                .map(|&condition| condition.to_owned()),
        );
        let runner = match (kind, self.runner(def.module().krate)) {
            (TestKind::Trial, Runner::Ours { .. }) | (TestKind::Ordinary, Runner::Libtest) => None,
            (TestKind::Trial, _) => Some(Void::NoHarness),
            _ => Some(Void::NoLibtest),
        };
        let ignored = self.is_ignored(def).then_some(Void::Ignored);
        runner
            .or_else(|| self.compiled_out(def, conditions))
            .or(unwritten)
            .or(ignored)
            .or_else(|| substance::void(self.code, def))
    }

    fn compiled_out(&self, def: Def<'a>, mut conditions: Vec<String>) -> Option<Void> {
        let krate = self.code.crate_of(def.module);
        if !krate.target.tested {
            return Some(Void::TargetOff("it does not have `test = true`".into()));
        }
        let features = &self.code.features[krate.package_index];
        if let Some(missing) = krate
            .target
            .required_features
            .iter()
            .find(|feature| !features.contains(*feature))
        {
            return Some(Void::TargetOff(format!(
                "it requires the feature `{missing}`"
            )));
        }
        conditions.extend(def.conditions());
        conditions.extend(
            self.code
                .ancestors(def.module)
                .flat_map(|module| module.conditions.clone()),
        );
        let options = self.code.test_options(krate.package_index);
        conditions
            .into_iter()
            .find(|condition| options.holds(condition) != Some(true))
            .map(Void::CfgOff)
    }

    /// An `#[ignore]` on one of a test's rows voids them all, since a marker names no row.
    fn is_ignored(&self, def: Def<'a>) -> bool {
        let options = self
            .code
            .test_options(self.code.crate_of(def.module).package_index);
        def.attributes().any(|Attribute { meta, conditions }| {
            let ignores_its_row = matches!(meta.name, "test_case" | "test_matrix") && {
                let tokens: Vec<_> = Lexer::new(meta.list).map(|token| token.text).collect();
                tokens
                    .windows(3)
                    .any(|tokens| matches!(tokens, ["=", ">", "ignore" | "inconclusive"]))
            };
            // test-with adds `#[ignore]` wherever its condition fails.
            (meta.name == "ignore"
                || self.comes_from(def, meta.root, "test_with")
                || ignores_its_row)
                && conditions
                    .iter()
                    .all(|condition| options.holds(condition) != Some(false))
        })
    }

    /// Whether the first segment of an attribute's path is, or is imported from, this package.
    fn comes_from(&self, def: Def<'a>, root: &str, package: &str) -> bool {
        root == package
            || matches!(self.code.resolve(def.module, &[root], Namespace::Value), Some(Resolved::Outside(path)) if path[0] == package)
    }

    /// The crate as a harness target, if it is one and will run.
    pub fn harness(&self, index: usize) -> Option<HarnessTarget> {
        let krate = &self.code.crates[index];
        self.main(krate).filter(|main| {
            main.file().mentions_us && self.compiled_out(*main, Vec::new()).is_none()
        })?;
        let Runner::Ours { registers_fixture } = self.runner(index) else {
            return None;
        };
        Some(HarnessTarget {
            id: krate.target.id.clone(),
            root: krate.target.root.clone(),
            registers_fixture,
        })
    }

    fn main(&self, krate: &Crate) -> Option<Def<'a>> {
        let options = self.code.test_options(krate.package_index);
        let is_on = |def: &Def| {
            def.conditions()
                .iter()
                .all(|condition| options.holds(condition) == Some(true))
        };
        self.code
            .items(krate.root)
            .find(|def| def.sort() == Sort::Function && def.name() == "main" && is_on(def))
    }

    fn runner(&self, index: usize) -> Runner {
        *self.runners[index].get_or_init(|| {
            let krate = &self.code.crates[index];
            if self.uses_libtest(krate) {
                return Runner::Libtest;
            }
            match self
                .main(krate)
                .filter(|main| main.file().mentions_us)
                .map(|main| harness::course(self.code, main))
            {
                Some(Course::Runs { registers_fixture }) => Runner::Ours { registers_fixture },
                _ => Runner::Other,
            }
        })
    }

    fn uses_libtest(&self, krate: &Crate) -> bool {
        let manifest = self.manifests[krate.package_index].get_or_init(|| {
            let text = self
                .code
                .workspace
                .overlay
                .read(&krate.package.manifest, MANIFEST_LIMIT)
                .unwrap_or_default();
            text.parse().unwrap_or_default()
        });
        let listed = |key| {
            let is_this = |entry: &&toml::Value| {
                entry.get("name").and_then(toml::Value::as_str) == Some(&krate.target.id.name)
            };
            manifest.get(key)?.as_array()?.iter().find(is_this)
        };
        let entry = match krate.target.id.kind {
            TargetKind::Lib => manifest.get("lib"),
            TargetKind::Bin => listed("bin"),
            TargetKind::Test => listed("test"),
            TargetKind::Example => listed("example"),
            TargetKind::Bench => listed("bench"),
        };
        entry
            .and_then(|entry| entry.get("harness")?.as_bool())
            .unwrap_or(true)
    }
}

/// The `cfg` predicates among the attributes that a statement opens with.
fn conditions_on(statement: &syn::Stmt) -> Vec<String> {
    let text = statement.to_token_stream().to_string();
    let mut lexer = Lexer::new(&text);
    let attributes = std::iter::from_fn(|| {
        (lexer.eat("#") && lexer.eat("[")).then(|| lexer.skip_group().ok())?
    });
    let attributes = attributes.map(|inside| Meta::read(inside.of(&text)));
    attributes
        .filter(|meta| meta.name == "cfg")
        .map(|meta| meta.list.to_owned())
        .collect()
}
