//! The baseline as a file: sorted text, one case a line.

use std::collections::BTreeMap;
use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::IdPattern;
use crate::assessment::identity::Identity;
use crate::diagnostic::{Diagnostic, Location};
use crate::operation::Auth;
use crate::overlay::Overlay;
use adversarial_model::sort::Order;

/// The first version has no routes and guards, and is still written where there are none.
const VERSION: u32 = 2;
const SIZE_LIMIT: u64 = 64 << 20;
const HEADER: &str = "\
# The gaps that `cargo adversarial check` accepts, one case a line.
# When one gets a test, `cargo adversarial baseline` takes it off this list.";

/// The gaps that a project has accepted for now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    /// Each full id, with the line that it was read from.
    pub(super) lines: BTreeMap<String, u32>,
    /// Of the operations that have routes, by path.
    pub(super) identities: BTreeMap<String, Identity>,
    /// The user's comments, each with the id that it stood above, if any.
    comments: Vec<(String, Option<String>)>,
}

impl Baseline {
    /// Its name, at the workspace root.
    pub const FILE: &str = "adversarial.baseline";

    /// Reads the baseline of the workspace at `root`, if it has one.
    pub fn load(root: &Path) -> Result<Option<Self>, Diagnostic> {
        Self::load_through(&Overlay::default(), root)
    }

    /// The same, where the file may be an unsaved buffer.
    pub fn load_through(overlay: &Overlay, root: &Path) -> Result<Option<Self>, Diagnostic> {
        match overlay.read(&root.join(Self::FILE), SIZE_LIMIT) {
            Ok(text) => Self::parse(&text).map(Some),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Diagnostic::fatal(
                "baseline",
                format!("cannot read {}: {error}", Self::FILE),
            )),
        }
    }

    /// Reads a baseline from its text. A merge may have left it unsorted, or with repeats.
    #[cfg_attr(test, adversarial_macros::adversarial_operation)]
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        const START_OVER: &str =
            "restore the file, or delete it and run `cargo adversarial baseline --accept`";
        let mut lines = Vec::new();
        let (mut comments, mut placed) = (Vec::new(), 0);
        let mut identities = BTreeMap::<_, Identity>::new();
        let mut versioned = false;
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            let fault = |message: String, help: &str| {
                let location = Location::new(Self::FILE, number);
                Err(Diagnostic::fatal("baseline", message)
                    .at(location)
                    .help(help))
            };
            if line.is_empty() || HEADER.lines().any(|own| own == line) {
                continue;
            } else if line.starts_with('#') {
                comments.push((line.to_owned(), None));
            } else if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"]
                .iter()
                .any(|marker| line.starts_with(marker))
            {
                return fault(
                    "the baseline has merge-conflict markers".into(),
                    "delete the marker lines, keeping both sides, then run \
                     `cargo adversarial baseline`",
                );
            } else if let Some(version) = line.strip_prefix("version ") {
                match version.trim().parse() {
                    Ok(1..=VERSION) => versioned = true,
                    Ok(newer) if newer > VERSION => {
                        let message = format!(
                            "the baseline is of version {newer}, which is newer than this \
                             program's {VERSION}"
                        );
                        return fault(message, "update cargo-adversarial");
                    }
                    _ => return fault(format!("there is no version `{version}`"), START_OVER),
                }
            } else if let Some((path, route)) = setting(line, "route ") {
                let identity = identities.entry(path.to_owned()).or_default();
                identity.routes.insert(route.to_owned());
            } else if let Some((path, auth)) = setting(line, "auth ") {
                let identity = identities.entry(path.to_owned()).or_default();
                // Of the two sides of a merge, the stricter holds.
                match auth {
                    "required" => identity.auth = Some(Auth::Required),
                    "optional" => _ = identity.auth.get_or_insert(Auth::Optional),
                    _ => return fault(format!("`{auth}` is no `auth`"), START_OVER),
                }
            } else {
                match line.parse::<IdPattern>() {
                    Ok(id) if id.has_wildcard() => {
                        let help = "to set many cases aside, write a `[[waiver]]`";
                        return fault("a baseline entry cannot have a wildcard".into(), help);
                    }
                    Ok(_) => {
                        lines.push((line.to_owned(), number));
                        for (_, above) in &mut comments[placed..] {
                            *above = Some(line.to_owned());
                        }
                        placed = comments.len();
                    }
                    Err(error) => return fault(format!("this is no case id: {error}"), START_OVER),
                }
            }
        }
        if !versioned {
            let message = "the baseline has no `version` line";
            let location = Location::new(Self::FILE, 1);
            return Err(Diagnostic::fatal("baseline", message)
                .at(location)
                .help(START_OVER));
        }
        Ok(Self {
            lines: lines.into_iter().collect(),
            identities,
            comments,
        })
    }

    /// Takes over the comments of the baseline that it replaces. Each stays above its entry, or
    /// where that entry was.
    pub fn with_comments_of(self, old: Self) -> Self {
        Self {
            comments: old.comments,
            ..self
        }
    }

    /// The full ids that it holds, sorted.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.lines.keys().map(String::as_str)
    }

    /// The paths of the operations that it says anything about.
    pub(super) fn paths(&self) -> FxHashSet<&str> {
        let with_gaps = self.ids().filter_map(|id| id.split('/').next());
        with_gaps
            .chain(self.identities.keys().map(String::as_str))
            .collect()
    }
}

/// The two sides of `KEYWORD PATH = VALUE`.
fn setting<'a>(line: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let (path, value) = line.strip_prefix(keyword)?.split_once(" = ")?;
    Some((path.trim(), value.trim()))
}

impl FromIterator<String> for Baseline {
    fn from_iter<Ids: IntoIterator<Item = String>>(ids: Ids) -> Self {
        Self {
            lines: ids.into_iter().map(|id| (id, 0)).collect(),
            ..Self::default()
        }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = if self.identities.is_empty() {
            1
        } else {
            VERSION
        };
        writeln!(f, "{HEADER}\nversion {version}\n")?;
        for (path, identity) in &self.identities {
            for route in &identity.routes {
                writeln!(f, "route {path} = {route}")?;
            }
            match identity.auth {
                Some(Auth::Required) => writeln!(f, "auth {path} = required")?,
                Some(Auth::Optional) => writeln!(f, "auth {path} = optional")?,
                Some(Auth::None) | None => {}
            }
        }
        if !self.identities.is_empty() && !self.lines.is_empty() {
            writeln!(f)?;
        }
        let comments = self
            .comments
            .iter()
            .map(|(text, above)| (above.as_deref(), text.as_str()));
        let mut lines: Vec<_> = comments
            .chain(self.ids().map(|id| (Some(id), id)))
            .collect();
        lines.order_by_key(|&(id, _)| (id.is_none(), id));
        lines.iter().try_for_each(|(_, line)| writeln!(f, "{line}"))
    }
}
