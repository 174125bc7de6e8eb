//! Waivers.

use super::{OVER_MAX, WRONG_TENANT, crm, test_of, waiver};

#[test]
fn a_waiver_holds_until_its_date_however_that_is_written() {
    let project = crm();
    for until in ["", "until = 2999-01-01", "until = \"2999-01-01\""] {
        let config = format!(
            "\u{feff}{}",
            waiver("list_*/*/*", until).replace('\n', "\r\n")
        );
        project
            .write("adversarial.toml", config)
            .run(&["check"])
            .success();
    }
    assert_eq!(
        project.report().case(OVER_MAX)["waiver"]["until"],
        "2999-01-01"
    );
    project
        .run(&["report"])
        .says("WAIVED")
        .says("checked at the gateway");

    project.write(
        "adversarial.toml",
        waiver(OVER_MAX, "") + &waiver(WRONG_TENANT, "until = 2020-01-01"),
    );
    project
        .run(&["check"])
        .exits(1)
        .says("expired after 2020-01-01")
        .says("adversarial.toml:8");
    assert_eq!(project.report().with_status("waived"), [OVER_MAX]);
}

#[test]
fn a_waiver_that_matches_nothing_is_reported() {
    let project = crm();
    project.write("adversarial.toml", waiver("list_contacts/ids/overmax", ""));
    project
        .run(&["report"])
        .says("matches no case")
        .says("adversarial.toml:3")
        .says("you meant");
}

#[test]
fn a_malformed_waiver_is_refused_with_its_line() {
    let project = crm();
    let faults = [
        ("id = \"a/b/c\"", "reason", 1),
        ("id = \"a/b/c\"\nreason = \" \"", "needs a reason", 3),
        ("id = \"a/b\"\nreason = \"r\"", "operation/param/kind", 2),
        (
            "id = \"a/b/c\"\nreason = \"r\"\nuntil = \"01/02/2030\"",
            "expected a date",
            4,
        ),
        (
            "id = \"a/b/c\"\nreason = \"r\"\nexpires = 2030-01-01",
            "`until`",
            4,
        ),
    ];
    for (keys, advice, line) in faults {
        project.write("adversarial.toml", format!("[[waiver]]\n{keys}\n"));
        project
            .run(&["check"])
            .exits(2)
            .says(advice)
            .says(&format!("adversarial.toml:{line}"));
    }
}

#[test]
fn a_skip_is_shown_as_waived_and_a_test_outranks_it() {
    let project = crm();
    project.replace(
        "src/lib.rs",
        "ids(max = 400)",
        "ids(max = 400, skip = \"internal\")",
    );
    assert_eq!(
        project.report().case(OVER_MAX)["waiver"]["reason"],
        "internal"
    );
    project.write("tests/api.rs", test_of(OVER_MAX));
    assert_eq!(project.report().with_status("met"), [OVER_MAX]);
}
