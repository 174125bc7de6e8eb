//! The tool works once it is installed outside the checkout. From git, only what is committed is seen.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use adversarial_tests::{Project, Run, published_packages, repository};

const CLI: &str = "cargo-adversarial";

const LIBRARY: &str = "#[adversarial_macros::adversarial_operation(params(ids(max = 2)))]
pub fn archive(ids: Vec<u64>) -> bool {
    ids.len() <= 2
}
";

/// A service that has one note, and fails when asked for another.
const SERVICE: &str = r#"use std::io::{Read, Write};

#[adversarial_macros::adversarial_operation(route = "GET /notes/{id}")]
fn show(id: u64) -> String {
    let status = if id == 1 { 200 } else { 500 };
    format!("HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: 0\r\n\r\n")
}

fn main() {
    let address = std::env::args().nth(1).unwrap();
    for mut stream in std::net::TcpListener::bind(address).unwrap().incoming().flatten() {
        let mut request = [0; 1 << 16];
        _ = stream.read(&mut request);
        let id = request.starts_with(b"GET /notes/1 ").into();
        _ = stream.write_all(show(id).as_bytes());
    }
}
"#;

/// Both installations build in one place.
static TURN: Mutex<()> = Mutex::new(());

#[test]
#[ignore = "installs the tool"]
fn installed_from_packages_it_works_on_another_project() {
    let _turn = TURN.lock();
    from_packages();
}

#[test]
#[ignore = "installs the tool"]
fn installed_from_git_it_works_on_another_project() {
    let _turn = TURN.lock();
    from_git();
}

#[test]
fn each_package_holds_its_licences_and_the_readme() {
    for (name, _) in published_packages() {
        let mut list = Project::empty().command(env!("CARGO"));
        list.args(["package", "--list", "--allow-dirty", "--package", &name]);
        let list = Run::of(list.current_dir(repository()));
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
            assert!(
                list.success().stdout.lines().any(|line| line == file),
                "{list}"
            );
        }
    }
}

fn from_packages() {
    let home = Project::empty();
    let mut package = home.command(env!("CARGO"));
    package.arg("package").args(
        published_packages()
            .into_iter()
            .map(|(name, _)| format!("--package={name}")),
    );
    package.args(["--no-verify", "--allow-dirty", "--target-dir"]);
    Run::of(package.arg(home.root()).current_dir(repository())).success();

    let version = Project::empty().run(&["--version"]).stdout;
    let folder = |name: &str| format!("{name}-{}", version.split_whitespace().last().unwrap());
    for (name, _) in published_packages() {
        let archive = format!("package/{}.crate", folder(&name));
        Run::of(home.command("tar").args(["-xf", &archive])).success();
    }
    // The libraries are in no registry, so their packages stand in for it.
    let patches = |user: &str| {
        let patch = |name: String| {
            let path = home.path(&folder(&name));
            format!("patch.crates-io.{name}.path = '{}'\n", path.display())
        };
        String::from_iter(
            our_packages_in(user)
                .into_iter()
                .filter(|name| name != user)
                .map(patch),
        )
    };
    home.write("patches.toml", patches(CLI));
    let source = format!("--path={}", folder(CLI));
    let binary = install(&home, &[&source, "--locked", "--config=patches.toml"]);

    let project = Project::empty();
    project.write(".cargo/config.toml", patches("adversarial-runtime"));
    let macros = format!(
        "path = '{}'",
        home.path(&folder("adversarial-macros")).display()
    );
    stub_and_test(&binary, &project, "from_packages", &macros);
    run_a_service(&binary, &project);
}

fn from_git() {
    let home = Project::empty();
    let path = repository().to_str().unwrap().replace('\\', "/");
    let url = format!("file:///{}", path.trim_start_matches('/'));
    let binary = install(&home, &["--locked", "--git", &url, CLI]);

    let mut head = home.command("git");
    let head = Run::of(head.args(["rev-parse", "HEAD"]).current_dir(repository())).stdout;
    let macros = format!("git = '{url}', rev = '{}'", head.trim());
    let project = Project::empty();
    stub_and_test(&binary, &project, "from_git", &macros);
    run_a_service(&binary, &project);
    let manifest = project.read("Cargo.toml");
    assert_eq!(manifest.matches(&url).count(), 2, "{manifest}");
}

/// Those of our packages that this one is built from.
fn our_packages_in(package: &str) -> Vec<String> {
    let mut tree = Project::empty().command(env!("CARGO"));
    tree.args([
        "tree",
        "--prefix=none",
        "--edges=no-dev",
        "--all-features",
        "--package",
        package,
    ]);
    let tree = Run::of(tree.current_dir(repository()));
    let used = Vec::from_iter(
        tree.success()
            .stdout
            .lines()
            .filter_map(|line| line.split(' ').next()),
    );
    let ours = published_packages().into_iter().map(|(name, _)| name);
    ours.filter(|name| used.contains(&name.as_str())).collect()
}

/// Installs into a folder of its own, and gives the binary.
fn install(home: &Project, source: &[impl AsRef<OsStr>]) -> PathBuf {
    let mut install = home.command(env!("CARGO"));
    install
        .args(["install", "--debug", "--root", "."])
        .args(source);
    // Most of the libraries are built there already.
    Run::of(install.arg("--target-dir").arg(repository().join("target"))).success();
    home.path("bin").join(CLI)
}

/// The main job, in a crate of edition 2021 with no lockfile. Its resolver takes the newest version
/// of everything, whatever Rust that needs.
fn stub_and_test(binary: &Path, project: &Project, name: &str, macros: &str) {
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2021'\n\n\
         [dependencies]\nadversarial-macros = {{ {macros} }}\n"
    );
    project
        .write("Cargo.toml", manifest)
        .write("src/lib.rs", LIBRARY);
    let run = |arguments: &[&str]| Run::of(project.command(binary).args(arguments));
    run(&["check"]).exits(1).says("archive");
    run(&["stub", "over-max"]).success();
    project.replace(
        "tests/adversarial/archive.rs",
        r#"todo!("{case}: send `case.value()`, assert the outcome")"#,
        &format!("assert!(!{name}::archive(case.value()));"),
    );

    let mut cargo = project.command(env!("CARGO"));
    project.remove("Cargo.lock");
    Run::of(cargo.args(["test", "--test=adversarial"]))
        .success()
        .says("1 passed");
    run(&["report", "over-max"]).success().says("1 met");
}

fn run_a_service(binary: &Path, project: &Project) {
    project
        .write("src/main.rs", SERVICE)
        .write("adversarial.toml", "service.args = ['127.0.0.1:{port}']");
    Run::of(project.command(binary).args(["run", "show"]))
        .exits(1)
        .says("500");
}
