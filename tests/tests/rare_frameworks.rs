//! The services under `conformance/rare`: `cargo test -p adversarial-tests --test rare_frameworks`.

use std::process::Command;

use adversarial_tests::{Run, assert_conforms, repository};

fn conforms(name: &str) {
    let folder = repository().join("tests/conformance/rare");
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--workspace", "--locked", "--target-dir=target"]);
    Run::of(build.current_dir(&folder)).success();
    let binary = folder.join(format!("target/debug/conformance-{name}"));
    assert_conforms(folder.to_str().unwrap(), binary.to_str().unwrap());
}

#[test]
fn dropshot() {
    conforms("dropshot");
}

#[test]
fn validator_garde_serde_with_and_serde_qs() {
    conforms("libraries");
}

#[test]
fn loco() {
    conforms("loco");
}

#[test]
fn poem() {
    conforms("poem");
}

#[test]
fn salvo() {
    conforms("salvo");
}

#[test]
fn warp() {
    conforms("warp");
}
