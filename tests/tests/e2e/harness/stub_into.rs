//! `stub --into`.

use adversarial_tests::Project;

use super::tests_with;

const OPERATION: &str = r#"#[cfg_attr(
    test,
    adversarial_macros::adversarial_operation(params(ids(max = 400)))
)]
pub fn archive(ids: Vec<u64>) -> usize {
    ids.len()
}
"#;

#[test]
fn stubs_take_the_style_of_each_file_and_compile_cleanly() {
    let dependencies = "[dev-dependencies]\n\
                        rstest = { version = \"0.29\", default-features = false }\n\
                        tokio.workspace = true\n\n[lints.rust]\nwarnings = \"deny\"\n";
    let project = Project::with_manifest("into", dependencies);
    project.remove("src/lib.rs").write(
        "src/main.rs",
        format!(
            "mod bare;\nmod loose;\n\n{OPERATION}\nfn main() {{\n    archive(vec![]);\n}}\n\n\
             #[cfg(test)]\nmod tests {{\n    #[tokio::test(flavor = \"multi_thread\")]\n    \
             async fn mine() -> Result<(), String> {{\n        Ok(())\n    }}\n}}\n"
        ),
    );
    project
        .write("src/bare.rs", "//! No tests.\n")
        .write("src/loose.rs", "#[test]\nfn mine() {}\n");
    project.write(
        "tests/fixtures.rs",
        "use rstest::{fixture, rstest};\n\n#[fixture]\nfn store() -> Vec<u8> {\n    vec![]\n}\n\n\
         /// Mine.\n#[rstest]\n#[should_panic]\nfn mine(mut store: Vec<u8>) {\n    store.remove(0);\n}\n",
    );
    let stubs = [
        (
            "over-max",
            "src/main.rs",
            "    async fn archive_ids_over_max() -> Result<(), String> {",
        ),
        (
            "at-max",
            "src/bare.rs",
            "#[cfg(test)]\nmod tests {\n    #[adversarial_macros::",
        ),
        (
            "empty",
            "src/loose.rs",
            "}\n\n#[cfg(test)]\n#[adversarial_macros::",
        ),
        (
            "single",
            "tests/fixtures.rs",
            ")]\n#[rstest]\nfn archive_ids_single(store: Vec<u8>) {",
        ),
        (
            "duplicates",
            "tests/new.rs",
            "#[tokio::test]\nasync fn archive_ids_duplicates() {",
        ),
    ];
    for (kind, file, expected) in stubs {
        project
            .run(&["stub", kind, "--into", file])
            .success()
            .says("1 stub");
        let written = project.read(file);
        assert!(written.contains(expected), "{written}");
        project
            .run(&["stub", kind, "--into", "src/main.rs"])
            .success()
            .says("no stub is missing");
    }
    assert_eq!(project.report().with_status("met"), [""; 0]);

    project.cargo(&["fmt", "--check"]).success();
    project.cargo(&["check"]).success();
    let run = project.cargo(&["test"]);
    assert_eq!(tests_with(run.success(), "ignored").len(), stubs.len());
}

#[test]
fn a_generators_steps_become_comments_and_stay_text() {
    let project = Project::new("scenario");
    project.write("src/lib.rs", OPERATION);
    project.write(
        "adversarial/generators/own.yaml",
        include_str!("own_generator.yaml"),
    );
    project
        .run(&["stub", "reordered", "--into", "tests/own.rs"])
        .success();

    let written = project.read("tests/own.rs");
    assert!(
        written.contains("// Step 2:") && written.contains("compile_error!"),
        "{written}"
    );
    let code = written.lines().filter(|line| !line.starts_with("    // "));
    assert_eq!(code.count(), 5, "{written}");
}

#[test]
fn a_file_where_no_test_would_run_is_refused() {
    let project = Project::new("misplaced");
    project
        .write("src/lib.rs", OPERATION)
        .write("tests/broken.rs", "\nfn (");
    let into = |file| project.run(&["stub", "empty", "--into", file]);
    into("tests/broken.rs").exits(2).says("tests/broken.rs:2");
    let nested = |depth| format!("fn deep() {{ {}{} }}", "(".repeat(depth), ")".repeat(depth));
    project.write("tests/broken.rs", nested(100_000));
    into("tests/broken.rs").exits(2).says("tests/broken.rs:1");
    project.write("tests/broken.rs", nested(300));
    into("tests/broken.rs").success();
    project
        .remove("tests/broken.rs")
        .run(&["stub", "over-max"])
        .success();

    into("tests/adversarial/main.rs")
        .exits(2)
        .says("is part of a harness");
    into("src/undeclared.rs").exits(2).says("does not exist");
    into("Cargo.toml").exits(2).says("is no Rust file");
    into("../outside.rs").exits(2).says("lies in no package");
}
