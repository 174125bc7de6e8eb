//! `init`, `baseline`, and the baseline's file.

use adversarial_tests::Project;

use super::{LIST_CONTACTS, OVER_MAX, WRONG_TENANT, crm, test_of};

const FILE: &str = "adversarial.baseline";

fn adopted() -> Project {
    let project = crm();
    project
        .run(&["init"])
        .success()
        .says("cargo adversarial check --format github");
    project
}

#[test]
fn init_accepts_the_gated_gaps_and_keeps_files_that_exist() {
    let project = adopted();
    let baseline = project.read(FILE);
    let entries: Vec<_> = baseline
        .lines()
        .filter(|line| line.starts_with("crm::"))
        .collect();
    assert!(
        entries.is_sorted() && entries.contains(&&*format!("crm::{OVER_MAX}")),
        "{baseline}"
    );
    assert_eq!(project.report()["summary"]["baselined"], entries.len());
    project
        .run(&["check"])
        .success()
        .says(" 0 met")
        .says("in the baseline")
        .never_says("warning");

    project
        .write("adversarial.toml", "# mine\n")
        .append("src/lib.rs", &LIST_CONTACTS.replace("list", "find"));
    project
        .run(&["init"])
        .success()
        .says("Kept")
        .says("does not pass yet");
    assert_eq!(
        (project.read("adversarial.toml"), project.read(FILE)),
        ("# mine\n".into(), baseline)
    );
}

#[test]
fn the_examples_in_a_new_configuration_are_valid() {
    let project = adopted();
    let config = project.read("adversarial.toml");
    let is_example = |line: &&str| line.starts_with("# [") || line.contains(" = ");
    let lines = config.lines().map(|it| {
        if is_example(&it) {
            it.trim_start_matches("# ")
        } else {
            it
        }
    });
    let config =
        adversarial_core::config::Config::parse(lines.collect::<Vec<_>>().join("\n")).unwrap();
    assert_eq!(
        (
            config.waivers.len(),
            config.operations.len(),
            config.claims.paths.len()
        ),
        (1, 1, 1)
    );
}

#[test]
fn the_baseline_only_shrinks_unless_told() {
    let project = adopted();
    project.append("src/lib.rs", &LIST_CONTACTS.replace("list", "find"));
    project.write("tests/api.rs", test_of(OVER_MAX));
    project
        .run(&["baseline"])
        .success()
        .says("1 pruned, 0 accepted")
        .says("Left out");
    assert!(!project.read(FILE).contains("over-max"));
    project
        .run(&["baseline", "--accept", "over-max"])
        .success()
        .says("0 pruned, 1 accepted");
    project
        .run(&["check"])
        .exits(1)
        .says("find_contacts/org_id/wrong-tenant");
    project.run(&["baseline", "--accept"]).success();
    project.run(&["check"]).success();
    project
        .remove(FILE)
        .run(&["baseline"])
        .exits(2)
        .says("no baseline");
}

#[test]
fn entries_follow_a_move_and_survive_a_namesake() {
    let project = adopted();
    let namesake = "mod other { #[adversarial_operation] fn list_contacts(all: bool) {} }";
    project
        .append("src/lib.rs", namesake)
        .run(&["check"])
        .success();
    project.write(
        "src/lib.rs",
        format!("mod moved {{{LIST_CONTACTS}}}\n{namesake}"),
    );
    project.run(&["check"]).success().says("old path");
    project.write(
        "src/lib.rs",
        format!("mod a {{{LIST_CONTACTS}}}\nmod b {{{LIST_CONTACTS}}}"),
    );
    project
        .run(&["check"])
        .exits(1)
        .says("is gone")
        .says("b::list_contacts");
}

#[test]
fn a_baseline_from_windows_or_a_merge_reads_the_same_and_keeps_its_endings() {
    let project = adopted();
    let clean = project.report();
    let lines: Vec<_> = project
        .read(FILE)
        .lines()
        .rev()
        .map(|it| format!("{it} \r\n\r\n{it}\r\n"))
        .collect();
    project.write(FILE, format!("\u{feff}{}", lines.concat()));
    assert_eq!(project.report(), clean);
    project
        .write("tests/api.rs", test_of(OVER_MAX))
        .run(&["baseline"])
        .success();
    let pruned = project.read(FILE);
    assert!(
        pruned.starts_with("\u{feff}#") && pruned.ends_with(&format!("{WRONG_TENANT}\r\n")),
        "{pruned:?}"
    );
}

#[test]
fn a_damaged_baseline_is_named_and_never_overwritten() {
    let project = crm();
    let faults = [
        (
            "version 1\n<<<<<<< HEAD\na/b/c\n=======\n>>>>>>> main\n",
            "merge-conflict markers",
            2,
        ),
        ("version 3\nsomething new\n", "newer", 1),
        ("a/b/c\n", "no `version` line", 1),
        ("version 1\n\na/b\n", "no case id", 3),
        ("version 1\n*/*/*\n", "wildcard", 2),
    ];
    for (text, cause, line) in faults {
        project.write(FILE, text);
        project
            .run(&["check"])
            .exits(2)
            .says(cause)
            .says(&format!("{FILE}:{line}"));
        project.run(&["baseline", "--accept"]).exits(2);
        assert_eq!(project.read(FILE), text);
    }
}

#[test]
fn nothing_is_pruned_while_a_source_file_cannot_be_read() {
    let project = adopted();
    let baseline = project.read(FILE);
    project.write(
        "src/lib.rs",
        format!("mod api;\n{}", LIST_CONTACTS.replace("list", "find")),
    );
    project.run(&["baseline"]).exits(2).says("incomplete");
    project.run(&["check"]).exits(2).never_says("is gone");
    assert_eq!(project.read(FILE), baseline);
}

/// A limit on file size stops a write part-way: with a signal, or where that is ignored, with an
/// error as from a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_is_killed_or_runs_out_of_room_leaves_the_old_file() {
    use adversarial_tests::{Run, binary};

    let project = super::large_service(40);
    project
        .write(FILE, "version 1\n")
        .write("report.json", "old");
    for (prelude, code) in [("", None), ("trap '' XFSZ;", Some(2))] {
        for command in [
            "baseline --accept",
            "report --format json --output report.json",
        ] {
            let script = format!("{prelude} ulimit -c 0; ulimit -f 2; exec \"$0\" {command}");
            let run = Run::of(project.command("sh").arg("-c").arg(script).arg(binary()));
            assert_eq!(run.code, code, "{run}");
            assert!(
                code.is_none() || run.stderr.contains("cannot write"),
                "{run}"
            );
            assert_eq!(
                [project.read(FILE), project.read("report.json")],
                ["version 1\n", "old"]
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_rewrite_keeps_permissions_and_links() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = crm();
    project.write("shared.txt", "version 1\n");
    fs::set_permissions(
        project.path("shared.txt"),
        fs::Permissions::from_mode(0o640),
    )
    .unwrap();
    symlink("shared.txt", project.path(FILE)).unwrap();
    project.run(&["baseline", "--accept"]).success();
    assert!(project.path(FILE).is_symlink() && project.read("shared.txt").contains(OVER_MAX));
    assert_eq!(
        fs::metadata(project.path(FILE))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn the_users_comments_outlive_a_rewrite_and_no_report_replaces_the_file() {
    let project = Project::new("notes");
    let operation = |name| {
        format!("#[adversarial_operation(params(id(tenant_scoped)))] fn {name}(id: u64) {{}}")
    };
    project
        .write("src/lib.rs", operation("show"))
        .run(&["init"])
        .success();
    project
        .replace(
            "adversarial.baseline",
            "notes::show",
            "# Agreed.\nnotes::show",
        )
        .append("adversarial.baseline", "# The end.\n");
    project
        .append("src/lib.rs", &operation("find"))
        .run(&["baseline", "--accept"])
        .success();
    project
        .run(&["report", "--output", "adversarial.baseline"])
        .exits(2)
        .says("not replaced");
    let entries =
        "notes::find/id/wrong-tenant\n# Agreed.\nnotes::show/id/wrong-tenant\n# The end.\n";
    assert!(
        project.read("adversarial.baseline").ends_with(entries),
        "{}",
        project.read("adversarial.baseline")
    );
}

#[test]
fn commands_that_write_at_once_lose_nothing() {
    let project = super::large_service(6);
    let start = |arguments: &[&str]| project.adversarial(arguments).arg("-q").spawn().unwrap();
    let names = Vec::from_iter((0..6).map(|number| format!("change_{number}")));
    let (accepted, stubbed) = names.split_at(3);
    let accepts = accepted
        .iter()
        .map(|name| start(&["baseline", "--accept", name]));
    let stubs = stubbed.iter().map(|name| start(&["stub", name]));
    for mut command in Vec::from_iter(accepts.chain(stubs)) {
        assert!(command.wait().unwrap().success());
    }
    let (baseline, main) = (
        project.read(FILE),
        project.read("tests/adversarial/main.rs"),
    );
    assert!(
        accepted.iter().all(|name| baseline.contains(name)),
        "{baseline}"
    );
    assert!(stubbed.iter().all(|name| main.contains(name)), "{main}");
}
