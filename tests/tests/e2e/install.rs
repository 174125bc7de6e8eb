//! The tool works once it is installed outside the checkout. These see only what is committed.

use std::ffi::OsStr;
use std::path::PathBuf;

use adversarial_tests::{Project, Run, repository};

const SOURCE: &str = "use axum::extract::Path;\n\n\
    pub async fn delete_note(Path(_id): Path<u64>) {}\n";

/// Installs into a folder of its own, and gives the binary.
fn install(home: &Project, source: &[impl AsRef<OsStr>]) -> PathBuf {
    let mut install = home.command(env!("CARGO"));
    install
        .args(["install", "--debug", "--root", "."])
        .args(source);
    // The libraries are built there already.
    Run::of(install.arg("--target-dir").arg(repository().join("target"))).success();
    home.path("bin/cargo-adversarial")
}

fn service(name: &str) -> Project {
    let project = Project::empty();
    let axum = "axum = { version = '0.8', default-features = false, features = ['form', 'json', 'query'] }";
    let manifest =
        format!("[package]\nname = '{name}'\nedition = '2024'\n\n[dependencies]\n{axum}\n");
    project
        .write("Cargo.toml", manifest)
        .write("src/lib.rs", SOURCE);
    project
}

/// One test, since both installations build in one place.
#[test]
#[ignore = "installs the tool twice"]
fn installed_from_packages_or_from_git_it_works_on_another_project() {
    from_packages();
    from_git();
}

fn from_packages() {
    let home = Project::empty();
    let mut package = home.command(env!("CARGO"));
    package.args([
        "package",
        "--workspace",
        "--no-verify",
        "--allow-dirty",
        "--target-dir",
    ]);
    Run::of(package.arg(home.root()).current_dir(repository())).success();
    let version = "0.1.0";
    let mut arguments = vec![format!("--path=cargo-adversarial-{version}")];
    let libraries = [
        "core", "exchange", "model", "plan", "record", "scan", "source", "syntax", "traffic",
    ]
    .map(|name| format!("adversarial-{name}"));
    for name in libraries
        .iter()
        .map(String::as_str)
        .chain(["cargo-adversarial"])
    {
        Run::of(
            home.command("tar")
                .args(["-xf", &format!("package/{name}-{version}.crate")]),
        )
        .success();
    }
    // The libraries are in no registry, so their packages stand in for it.
    arguments.extend(
        libraries.map(|name| format!("--config=patch.crates-io.{name}.path='{name}-{version}'")),
    );
    arguments.push("--locked".into());
    let binary = install(&home, &arguments);
    let project = service("checked-from-packages");
    Run::of(project.command(binary).args(["check", "--deny=low"]))
        .exits(1)
        .says("delete_note");
}

fn from_git() {
    let home = Project::empty();
    let url = format!(
        "file:///{}",
        repository()
            .to_str()
            .unwrap()
            .replace('\\', "/")
            .trim_start_matches('/')
    );
    let binary = install(&home, &["--locked", "--git", &url, "cargo-adversarial"]);
    let project = service("stubbed-from-git");
    Run::of(project.command(&binary).args(["check", "--deny=low"]))
        .exits(1)
        .says("delete_note");
    Run::of(
        project
            .command(&binary)
            .args(["stub", "delete_note/id/nonexistent"]),
    )
    .success();
    assert!(
        project.read("Cargo.toml").contains(&url),
        "{}",
        project.read("Cargo.toml")
    );
    project
        .cargo(&["test"])
        .success()
        .says("delete_note/id/nonexistent")
        .says("ignored");
}
