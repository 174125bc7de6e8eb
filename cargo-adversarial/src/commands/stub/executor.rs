//! The async runtime that a package's tests can count on, going by its dependencies.

use adversarial_core::workspace::Package;

use super::manifest::crate_name;

/// An expression for a runtime that has `block_on`.
pub fn runtime(package: &Package) -> Option<String> {
    let actix = || {
        Some(format!(
            "{}::rt::System::new()",
            crate_name(package, "actix-web")?
        ))
    };
    let threaded = || {
        Some(format!(
            "{}::runtime::Runtime::new()",
            tokio(package, "rt-multi-thread")?
        ))
    };
    let rocket = || {
        Some(format!(
            "{}::tokio::runtime::Runtime::new()",
            crate_name(package, "rocket")?
        ))
    };
    let single = || {
        let tokio = tokio(package, "rt")?;
        Some(format!(
            "{tokio}::runtime::Builder::new_current_thread().enable_all().build()"
        ))
    };
    actix().or_else(|| Some(threaded().or_else(rocket).or_else(single)? + ".unwrap()"))
}

/// The attribute of an async test.
pub fn test_attribute(package: &Package) -> Option<String> {
    tokio(package, "rt").or_else(|| tokio(package, "rt-multi-thread"))?;
    Some(format!("#[{}::test]", tokio(package, "macros")?))
}

/// What the package calls tokio, if it turns this feature on.
fn tokio(package: &Package, feature: &str) -> Option<String> {
    let entries = package
        .dependencies
        .iter()
        .filter(|used| used.package == "tokio" && !used.conditional);
    entries
        .flat_map(|entry| &entry.features)
        .find(|on| *on == feature || *on == "full")?;
    crate_name(package, "tokio")
}
