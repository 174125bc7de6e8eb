//! The larger example: every planted defect is found, and the correct service raises nothing.

use adversarial_tests::Run;

use super::{Built, example};

/// Each defect, and a case that must find it.
const DEFECTS: [(&str, &str); 24] = [
    ("read-any-client", "get_client/client_id/wrong-tenant"),
    ("list-all-clients", "get_client/client_id/wrong-tenant"),
    ("reveal-clients", "get_client/client_id/wrong-tenant"),
    ("update-then-refuse", "update_client/client_id/wrong-tenant"),
    (
        "delete-any-payment",
        "delete_payment/payment_id/wrong-tenant",
    ),
    (
        "invoice-under-any-client",
        "get_invoice/invoice_id/wrong-parent",
    ),
    ("revenue-for-anyone", "total_revenue/-/wrong-role"),
    ("any-token", "create_payment/-/bad-credentials"),
    ("limit-off-by-one", "list_clients/limit/over-max"),
    ("offset-overflow", "list_clients/offset/huge"),
    ("negative-payment", "create_payment/amount/negative"),
    ("cut-name", "create_client/name/unicode"),
    ("unbounded-lines", "create_invoice/lines/over-max"),
    ("check-first-only", "archive_invoices/ids/mixed-tenant"),
    ("archive-all-if-empty", "archive_invoices/ids/under-min"),
    ("count-duplicates", "archive_invoices/ids/duplicates"),
    ("send-twice", "send_invoice/-/wrong-state"),
    ("send-race", "send_invoice/-/concurrent-submit"),
    ("read-deleted", "get_client/client_id/deleted"),
    ("wipe-note", "update_client/note/absent"),
    ("ignore-key", "create_payment/-/replay-same"),
    ("key-ignores-body", "create_payment/-/replay-changed"),
    ("shared-keys", "create_payment/-/replay-other-caller"),
    ("key-race", "create_payment/-/concurrent-submit"),
];

#[test]
fn the_plan_and_the_tests_made_from_it_find_each_defect_and_nothing_else() {
    let built = Built::new(example("invoicing"));
    built.run("correct.jsonl", &[]).success();
    let summary = &built.replayed("correct.jsonl")["summary"];
    assert_eq!(
        ["findings", "inconclusive", "not_run"].map(|count| &summary[count]),
        [0; 3]
    );

    let mut trials = Vec::new();
    for (defect, case) in DEFECTS {
        let evidence = format!("{defect}.jsonl");
        let mut harness = built.command(&evidence);
        harness
            .env("DEFECT", defect)
            .args(["--exact", &format!("{case}::plan")]);
        Run::of(&mut harness)
            .exits(101)
            .says("the plan found a defect");
        assert_eq!(built.replayed(&evidence)["cases"][case], "fail", "{defect}");
        trials.push((evidence, case.to_owned()));
    }
    trials.dedup_by(|(_, one), (_, other)| one == other);
    trials.push(("correct.jsonl".into(), "archive_invoices/ids/at-max".into()));
    trials.push((
        "correct.jsonl".into(),
        "create_payment/-/replay-deleted".into(),
    ));
    built.write_regressions(&trials);
    let regressions = built.project.cargo(&["test", "--test=regressions"]);
    regressions
        .success()
        .says(&format!("{} passed", trials.len()))
        .never_says("warning");

    let binary = regressions
        .stderr
        .rsplit_once('(')
        .unwrap()
        .1
        .trim_end()
        .trim_end_matches(')');
    for (defect, case) in DEFECTS {
        let words = case
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let mut test = built.project.command(binary);
        test.env("DEFECT", defect)
            .args(["--exact", &Vec::from_iter(words).join("_")]);
        Run::of(&mut test).exits(101).says("1 failed");
    }
}

/// The defects that Schemathesis finds, as docs/plans.md reports.
const FOUND_BY_FUZZING: [&str; 7] = [
    "read-any-client",
    "any-token",
    "limit-off-by-one",
    "offset-overflow",
    "archive-all-if-empty",
    "send-twice",
    "key-ignores-body",
];

#[test]
fn a_quarter_of_the_steps_find_what_fuzzing_finds() {
    let built = Built::new(example("invoicing"));
    built.project.run(&["plan", "--budget=152"]).success();
    built.run("correct.jsonl", &[]).success();
    assert_eq!(built.replayed("correct.jsonl")["summary"]["requests"], 206);
    for defect in FOUND_BY_FUZZING {
        let mut harness = built.command(&format!("{defect}.jsonl"));
        Run::of(harness.env("DEFECT", defect))
            .exits(101)
            .says("the plan found a defect");
    }
}

#[test]
fn it_decides_most_high_and_critical_cases_even_with_no_declared_outcome() {
    let project = example("invoicing");
    let config = project.read("adversarial.toml");
    project.write(
        "adversarial.toml",
        config.split("[plan.package.invoicing.").next().unwrap(),
    );
    project.run(&["plan"]).success();
    let report = project.report();
    let cases = report.rows("cases").iter();
    let serious =
        cases.filter(|case| matches!(case["severity"].as_str(), Some("high" | "critical")));
    let (met, open): (Vec<_>, Vec<_>) = serious.partition(|case| case["status"] == "met");
    assert!(
        met.len() * 10 >= (met.len() + open.len()) * 7,
        "{} and {}",
        met.len(),
        open.len()
    );
    assert_eq!(
        report.case("create_client/-/double-submit")["status"],
        "not_assessed"
    );
}
