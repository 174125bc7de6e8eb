//! Where this binary was installed from, and so where its libraries are to be had.

use std::env;
use std::path::{Path, PathBuf};

use adversarial_core::text;
use anyhow::{Result, bail};
use toml_edit::{DocumentMut, InlineTable, Value};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// How the id of the default registry ends, by whichever protocol cargo reaches it.
const DEFAULT_REGISTRY: &str = "/rust-lang/crates.io-index";

/// A source of cargo packages.
#[derive(Debug, PartialEq)]
pub enum Origin {
    /// The folder that holds this package's folder.
    Path(PathBuf),
    Git {
        url: String,
        revision: String,
    },
    /// The index of a registry, unless it is crates.io.
    Registry(Option<String>),
}

impl Origin {
    /// What `cargo install` recorded. A binary that it did not install was built in a checkout.
    pub fn of_this_binary() -> Self {
        let checkout = || Self::Path(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(""));
        installed_from()
            .as_deref()
            .and_then(Self::remote)
            .unwrap_or_else(checkout)
    }

    /// Reads one of cargo's source ids, such as `git+https://host/repo?branch=main#0a1b2c`.
    fn remote(source: &str) -> Option<Self> {
        let registry = |index| Self::Registry(Some(without_credentials(index)));
        match source.split_once('+')? {
            ("git", rest) => {
                let (url, revision) = rest.rsplit_once('#')?;
                let url = without_credentials(url.split('?').next()?);
                Some(Self::Git {
                    url,
                    revision: revision.into(),
                })
            }
            ("registry", index) if index.ends_with(DEFAULT_REGISTRY) => Some(Self::Registry(None)),
            ("registry", index) => Some(registry(index)),
            ("sparse", _) => Some(registry(source)),
            _ => None,
        }
    }

    /// How a manifest depends on this package of ours.
    pub fn dependency(&self, package: &str) -> Result<Value> {
        let keys = match self {
            Self::Registry(None) => return Ok(VERSION.into()),
            Self::Registry(Some(index)) => {
                vec![
                    ("version", VERSION.into()),
                    ("registry-index", index.clone()),
                ]
            }
            Self::Git { url, revision } => vec![("git", url.clone()), ("rev", revision.clone())],
            Self::Path(checkout) => {
                // An unpacked package has its version in its folder's name.
                let folders = [package.into(), format!("{package}-{VERSION}")];
                let mut folders = folders.iter().map(|folder| checkout.join(folder));
                let Some(folder) = folders.find(|folder| folder.join("Cargo.toml").is_file())
                else {
                    bail!(
                        "this binary was built in `{}`, which does not hold `{package}`\n\
                         add `{package}` to [dev-dependencies] yourself, and run this again",
                        checkout.display()
                    );
                };
                vec![("path", folder.display().to_string())]
            }
        };
        Ok(InlineTable::from_iter(keys).into())
    }
}

/// `cargo install` keeps `NAME VERSION (SOURCE)` keys in a file beside its `bin` folder.
fn installed_from() -> Option<String> {
    let binary = env::current_exe().ok()?;
    let record = text::read(&binary.parent()?.with_file_name(".crates.toml"), 1 << 24).ok()?;
    let record: DocumentMut = record.parse().ok()?;
    let ours = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
    let mut installed = record.get("v1")?.as_table_like()?.iter();
    installed.find_map(|(key, _)| Some(key.strip_prefix(ours)?.strip_suffix(')')?.into()))
}

/// A manifest gets committed, and a token in an HTTP URL must not be. SSH needs its user name.
fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else {
        return url.into();
    };
    let authority = rest.split('/').next().unwrap_or_default();
    match authority.rfind('@') {
        Some(at) if scheme.contains("http") => format!("{scheme}://{}", &rest[at + 1..]),
        _ => url.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dependency(source: &str) -> String {
        Origin::remote(source)
            .unwrap()
            .dependency("adversarial-runtime")
            .unwrap()
            .to_string()
    }

    #[test]
    fn a_git_source_is_pinned_to_its_commit_and_loses_its_token() {
        assert_eq!(
            dependency("git+https://me:token@example.invalid/tool?branch=next#0a1b"),
            r#"{ git = "https://example.invalid/tool", rev = "0a1b" }"#
        );
        assert_eq!(
            dependency("git+ssh://git@example.invalid/tool#0a1b"),
            r#"{ git = "ssh://git@example.invalid/tool", rev = "0a1b" }"#
        );
    }

    #[test]
    fn a_registry_source_gives_this_version() {
        assert_eq!(
            dependency(&format!(
                "registry+https://example.invalid{DEFAULT_REGISTRY}"
            )),
            format!("\"{VERSION}\"")
        );
        assert!(
            dependency("sparse+https://example.invalid/index/")
                .ends_with(r#"registry-index = "sparse+https://example.invalid/index/" }"#)
        );
    }
}
