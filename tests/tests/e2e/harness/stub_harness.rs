//! `stub`, into a harness target.

use std::fs;

use adversarial_tests::{Project, Run, binary, repository};

use super::{SHARED_BUILD, tests_with};

const LIBRARY: &str = r#"use adversarial_macros::adversarial_operation;

#[adversarial_operation(mutates, params(ids(max = 400), org_id(tenant_scoped)))]
pub fn archive(ids: Vec<u64>, org_id: u64) -> usize {
    ids.len() + org_id as usize
}

#[adversarial_operation(params(größe(max = 3)))]
pub fn r#move(größe: u8) -> u8 {
    größe
}
"#;
const DEPENDENCIES: &str = "[dependencies]\nadversarial-macros.workspace = true\n";
const MAIN: &str = "tests/adversarial/main.rs";

fn project(name: &str, more_manifest: &str) -> Project {
    let project = Project::with_manifest(name, &format!("{DEPENDENCIES}{more_manifest}"));
    project.write("src/lib.rs", LIBRARY);
    project
}

fn assert_unchanged_by(project: &Project, arguments: &[&str]) {
    project.commit("before").run(arguments).success();
    assert_eq!(project.git(&["status", "--porcelain"]).stdout, "");
}

#[test]
fn stubs_compile_cleanly_cover_nothing_and_are_written_once() {
    let project = project("stubbed", SHARED_BUILD);
    assert_unchanged_by(&project, &["stub", "--dry-run"]);
    project
        .run(&["stub", "--dry-run"])
        .says("+++ b/tests/adversarial/archive.rs");

    project
        .run(&["stub"])
        .success()
        .says("cargo test -p stubbed --test adversarial");
    let gating = project.read("tests/adversarial/archive.rs");
    assert!(gating.contains("async fn ids_over_max(case: Case)") && gating.contains("401 items"));
    assert!(!gating.contains("ids/single"));
    assert_unchanged_by(&project, &["stub"]);

    project.run(&["stub", "--all"]).success();
    assert!(
        project
            .read("tests/adversarial/archive.rs")
            .starts_with(&gating)
    );
    let report = project.report();
    assert_eq!(report.with_status("not_assessed"), report.ids());

    project.cargo(&["fmt", "--check"]).success();
    let run = project.cargo(&["test", "--test=adversarial"]);
    run.success()
        .never_says("warning: unused")
        .never_says("(test \"adversarial\") generated");
    assert_eq!(tests_with(&run, "ignored").len(), report.ids().len());
    run.says("move/größe/over-max::case_move::")
        .never_says("::open");
}

#[test]
fn the_manifest_keeps_its_layout_and_points_at_this_checkout() {
    let manifest = "[package]   # ours\r\nname    = 'kept'\r\nedition = '2021'\r\n\r\n\
                    [dev-dependencies]\r\n# why\r\nzzz = { path = 'zzz' }\r\n";
    let project = Project::empty();
    project
        .write("Cargo.toml", manifest)
        .write("src/lib.rs", LIBRARY);
    project.run(&["stub"]).success();

    let edited = project.read("Cargo.toml");
    let is_ours = |line: &&str| line.starts_with("adversarial-runtime = { path = ");
    let (ours, rest): (Vec<_>, Vec<_>) = edited.split_inclusive('\n').partition(is_ours);
    let target = "\r\n[[test]]\r\nname = \"adversarial\"\r\nharness = false\r\n";
    assert_eq!(rest.concat(), format!("{manifest}{target}"));
    assert!(ours[0].contains(repository().join("adversarial-runtime").to_str().unwrap()));
    assert!(project.read(MAIN).contains("Harness::new().run();"));
}

#[test]
fn an_installed_binary_points_at_where_it_came_from() {
    let home = tempfile::tempdir_in(binary().parent().unwrap()).unwrap();
    let installed = home.path().join("bin").join(binary().file_name().unwrap());
    fs::create_dir(installed.parent().unwrap()).unwrap();
    fs::hard_link(binary(), &installed).unwrap();
    let version = Project::empty().run(&["--version"]).stdout;
    let record = format!(
        "[v1]\n\"{} (git+file:///srv/tool#0a1b)\" = []\n",
        version.trim()
    );
    fs::write(home.path().join(".crates.toml"), record).unwrap();

    let project = Project::empty();
    project.write(
        "Cargo.toml",
        "[package]\nname = 'from_git'\nedition = '2024'\n",
    );
    Run::of(
        project
            .write("src/lib.rs", LIBRARY)
            .command(installed)
            .arg("stub"),
    )
    .success();
    let dependency = r#"adversarial-runtime = { git = "file:///srv/tool", rev = "0a1b" }"#;
    assert!(project.read("Cargo.toml").contains(dependency));
}

#[test]
fn each_package_gets_one_harness_and_may_share_that_of_its_tests() {
    let project = Project::empty();
    project.write("Cargo.toml", "[workspace]\nmembers = ['a', 'b', 'c']\n");
    for (name, rest) in [
        ("a", "[dependencies]\nb.path = '../b'"),
        ("b", ""),
        ("c", ""),
    ] {
        let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n{rest}\n");
        project.write(&format!("{name}/Cargo.toml"), manifest);
        project.write(&format!("{name}/src/lib.rs"), LIBRARY);
    }
    project.run(&["stub", "--package=a"]).success();
    project
        .run(&["stub"])
        .success()
        .says("cargo test --workspace");
    assert!(
        project
            .read("a/tests/adversarial/b_archive.rs")
            .contains("\"b::archive/ids/over-max\"")
    );
    assert!(!project.path("b/tests").exists() && project.path("c/tests/adversarial").is_dir());
    assert_unchanged_by(&project, &["stub"]);
}

#[test]
fn new_stubs_join_the_users_text_in_the_projects_format() {
    let project = project("joined", "");
    project
        .write("rustfmt.toml", "tab_spaces = 2")
        .run(&["stub", "move"])
        .success();
    let own = "\u{feff}// mine\r\nfn ids_over_max() {}";
    project
        .write("tests/adversarial/archive.rs", own)
        .run(&["stub", "archive"])
        .success();

    let stubs = project.read("tests/adversarial/archive.rs");
    assert!(stubs.starts_with(own), "{stubs}");
    assert!(stubs.contains("fn ids_over_max_2(case: adversarial_runtime::Case) {\r\n  // Call:"));
    assert!(
        project
            .read(MAIN)
            .contains("\n\nmod archive;\nmod case_move;\n\nfn main() {\n  adv")
    );
}

#[test]
fn an_interrupted_run_is_completed_by_the_next() {
    let project = project("interrupted", "");
    let manifest = project.read("Cargo.toml");
    project.run(&["stub"]).success();
    project.commit("whole");
    for lost in [None, Some(MAIN)] {
        project.write("Cargo.toml", &manifest);
        lost.map(|file| project.remove(file));
        project.run(&["stub"]).success();
        assert_eq!(project.git(&["diff"]).stdout, "");
    }
}

#[test]
fn a_target_of_the_users_is_left_alone() {
    let project = project("taken", "");
    project
        .write("tests/adversarial.rs", "#[test]\nfn mine() {}\n")
        .run(&["stub"])
        .success();
    assert_eq!(
        project.read("tests/adversarial.rs"),
        "#[test]\nfn mine() {}\n"
    );
    assert!(
        project
            .read("tests/adversarial_2/main.rs")
            .contains("mod archive;")
    );
    assert_unchanged_by(&project, &["stub"]);
}

#[test]
fn what_cannot_be_done_is_refused_with_the_way_out() {
    let project = project("refused", "");
    project
        .run(&["stub", "no_such_operation"])
        .exits(2)
        .says("no case matches");
    project
        .remove("src/lib.rs")
        .write("src/main.rs", "fn main() {}\n")
        .run(&["stub"])
        .exits(1)
        .says("no operation");
    assert!(!project.path("tests").exists());
}

#[test]
fn a_program_gets_its_stubs_beside_its_operations() {
    let project = project("program", "");
    project
        .remove("src/lib.rs")
        .write("src/main.rs", "mod api;\n\nfn main() {}\n")
        .write("src/api.rs", LIBRARY);
    project.run(&["stub", "move"]).success();
    project.run(&["stub"]).says("cargo test -p program");
    assert_eq!(project.read("src/api.rs").matches("mod tests").count(), 1);
    assert_unchanged_by(&project, &["stub"]);
    assert!(!project.path("tests").exists());
    project
        .cargo(&["test"])
        .success()
        .says("api::tests::archive_ids_over_max ... ignored");
}
