//! `generators check` and `new`, and the limits on a generator's file.

use adversarial_tests::Project;

use super::{FILE, HANDOVER, project_with};

/// Checks [`HANDOVER`] with one edit, and asserts the exit, the line and the message.
#[track_caller]
fn after_edit(old: &str, new: &str, exit: i32, line: u32, message: &str) {
    assert!(HANDOVER.contains(old), "{old}");
    let project = Project::empty();
    project.write("own.yaml", HANDOVER.replacen(old, new, 1));
    let run = project.run(&["generators", "check", "own.yaml"]);
    run.exits(exit)
        .says(message)
        .says(&format!("own.yaml:{line}\n"))
        .says("help");
}

#[test]
fn a_sound_generator_gets_no_remark() {
    let run = project_with(HANDOVER).run(&["generators", "check"]);
    run.success()
        .says("1 valid generator, 1 example rendered, 0 errors, 0 warnings");
}

#[test]
fn each_criterion_has_its_line_and_its_fix() {
    after_edit(
        "GEN-IDOR-007",
        "GEN-idor-7",
        1,
        1,
        "`GEN-idor-7` is not a generator id",
    );
    after_edit(
        "GEN-IDOR-007",
        "GEN-STD-IDOR-001",
        1,
        1,
        "replaces: GEN-STD-IDOR-001",
    );
    after_edit("GEN-IDOR-007", "GEN-STD-MINE-001", 1, 1, "reserved");
    after_edit("Access after a handover", "' '", 1, 2, "has no `name`");
    after_edit(
        "strategy: idor",
        "strategy: guess",
        1,
        3,
        "privilege_escalation",
    );
    after_edit("strategy: idor", "", 1, 1, "has no `strategy`");
    after_edit("ACTIVE", "active", 1, 4, "ACTIVE");
    after_edit(
        "  title_pattern",
        "  # title_pattern",
        1,
        8,
        "has no `title_pattern`",
    );
    after_edit(
        "no longer {{action}}",
        "no longer {{acton}}",
        1,
        12,
        "nearest is `action`",
    );
    after_edit(
        "\"{{concept}}_ref",
        "\"{{thing}}_ref",
        1,
        24,
        "`{{thing}}` names no variable",
    );
    after_edit(
        "Try to {{action}}",
        "Try to {action}",
        1,
        20,
        "write `{{action}}`",
    );
    after_edit(
        "Try to {{action}}",
        "Try to $action",
        1,
        20,
        "write `{{action}}`",
    );
    after_edit(
        "Try to {{action}}",
        "Try to {{action}",
        1,
        20,
        "is not a placeholder",
    );
    after_edit(
        "action: \"Try to {{action}} it\"",
        "notes: x",
        1,
        20,
        "has no `action`",
    );
    after_edit("    type: action\n", "", 1, 34, "`action` has no `type`");
    after_edit("name: who", "name: action", 1, 40, "defined twice");
    after_edit(" action: DELETE,", "", 1, 50, "no value for `action`");
    after_edit("outputs:", "output:", 1, 48, "`output`");
    after_edit(
        "outputs: [scenario]",
        "replaces: GEN-STD-NO-001",
        1,
        48,
        "no built-in generator",
    );
    after_edit(
        "requires_relationships: false",
        "when: [mutate]",
        1,
        47,
        "nearest is `mutates`",
    );
}

#[test]
fn every_missing_part_is_reported_at_once() {
    let run = project_with("id: GEN-A-001\n").run(&["generators", "check"]);
    for part in [
        "`name`",
        "`strategy`",
        "`hypothesis_pattern`",
        "`setup`",
        "`steps`",
        "variables",
    ] {
        run.exits(1).says(&format!("has no {part}"));
    }
}

#[test]
fn common_mistakes_are_warnings() {
    after_edit(
        "A {{concept}} can",
        "A C-FLEET-VAN can",
        0,
        14,
        "spells out `C-FLEET-VAN`",
    );
    after_edit("\"Try to {{action}} it\"", "Test it", 0, 20, "too vague");
    after_edit(
        "strategy: idor",
        "strategy: replay",
        0,
        3,
        "the id says `idor`",
    );
    after_edit(
        "GEN-STD-IDOR-001",
        "GEN-IDOR-999",
        0,
        54,
        "no generator here",
    );
    let spare = "variables:\n  - { name: spare, type: string, description: Left over }\n";
    after_edit("variables:\n", spare, 0, 30, "`spare` is never used");

    let bare = HANDOVER
        .split("applicable_to")
        .next()
        .unwrap()
        .replace("default", "#");
    let run = project_with(&bare).run(&["generators", "check"]);
    run.success()
        .says("add `applicable_to`")
        .says("has no example")
        .says("no value for `who`");
}

#[test]
fn two_generators_cannot_share_an_id() {
    let project = project_with(HANDOVER);
    project.write("adversarial/generators/sub/twin.yml", HANDOVER);
    let run = project.run(&["generators", "check"]);
    run.exits(1)
        .says("twin.yml:1")
        .says(&format!("{FILE} has this one"));
}

#[test]
fn an_invalid_generator_leaves_a_report_incomplete() {
    project_with("id: [")
        .run(&["report"])
        .exits(2)
        .says("own.yaml:1");
}

#[test]
fn files_past_a_limit_are_refused() {
    let level = |n: usize| {
        format!(
            "\n        l{n}: &l{n} [{}]",
            format!("*l{}, ", n - 1).repeat(9)
        )
    };
    let bomb = format!(
        "parameters:\n        l0: &l0 [x]{}",
        (1..12).map(level).collect::<String>()
    );
    let nested = |depth| {
        format!(
            "parameters:\n        a: {}{}",
            "[".repeat(depth),
            "]".repeat(depth)
        )
    };
    let project = Project::empty();
    let check = |file: &str, text: &[u8]| {
        project
            .write(file, text)
            .run(&["generators", "check", file])
    };
    for parameters in [bomb, nested(20), nested(100_000)] {
        let text = HANDOVER.replace("parameters:", &parameters);
        check("a.yaml", text.as_bytes())
            .exits(1)
            .says("the limits are 16 levels, 20000 values");
    }
    check("b.toml", format!("a = {}", "[".repeat(100_000)).as_bytes())
        .exits(1)
        .says("b.toml:1");
    let swollen = HANDOVER.replace(
        "Keep the session open",
        &format!("a {}", "{{who}}".repeat(300)),
    );
    check("a.yaml", swollen.as_bytes())
        .exits(1)
        .says("placeholders, and the limit is 256");
    check("c.yaml", &vec![b'#'; 300_000])
        .exits(1)
        .says("256 KiB");
    check("d.yaml", b"name: caf\xe9").exits(1).says("UTF-8");
    project
        .run(&["generators", "check", "missing"])
        .exits(2)
        .says("no file or folder");
}

#[test]
fn a_new_draft_is_valid_in_both_languages_and_overwrites_nothing() {
    let project = Project::new("fleet");
    project
        .run(&["generators", "new", "Odd Amount"])
        .success()
        .says("GEN-MUTATION-001");
    project
        .run(&["generators", "new", "007", "--format", "toml"])
        .success()
        .says("GEN-MUTATION-002");
    project
        .run(&["generators", "check"])
        .success()
        .says("2 valid generators")
        .says("0 warnings");
    let render = |id| {
        project.run(&[
            "generators",
            "render",
            id,
            "--set",
            "operation=a",
            "param=b",
        ])
    };
    assert_eq!(
        render("GEN-MUTATION-001").success().stdout,
        render("GEN-MUTATION-002").stdout
    );

    project
        .run(&["generators", "new", "empty"])
        .exits(2)
        .says("already gives the kind");
    project.write("adversarial/generators/odd-amount.yaml", "half written");
    project
        .run(&["generators", "new", "odd-amount"])
        .exits(2)
        .says("already exists");
    assert_eq!(
        project.read("adversarial/generators/odd-amount.yaml"),
        "half written"
    );

    let toml = "adversarial/generators/007.toml";
    project.replace(toml, "steps = [{ action", "steps = [{ notes");
    project
        .run(&["generators", "check", toml])
        .exits(1)
        .says("007.toml:25\n");
}
