//! The larger example: every planted defect is found, and the correct service raises nothing.

use adversarial_tests::Run;

use super::{Built, example, plan};

/// Each defect, and a case that must find it.
pub const DEFECTS: [(&str, &str); 24] = [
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

/// Runs the case that must find a defect, and gives the file with its evidence.
fn find(built: &Built, defect: &str, case: &str) -> String {
    let evidence = format!("{defect}.jsonl");
    let mut harness = built.command(&evidence);
    harness
        .env("DEFECT", defect)
        .args(["--exact", &format!("{case}::plan")]);
    Run::of(&mut harness)
        .exits(101)
        .says("the plan found a defect");
    evidence
}

#[test]
fn the_correct_service_raises_nothing() {
    let built = Built::invoicing();
    built.run("correct.jsonl", &[]).success();
    let summary = &built.replayed("correct.jsonl")["summary"];
    assert_eq!(
        ["findings", "inconclusive", "not_run"].map(|count| &summary[count]),
        [0; 3]
    );
}

#[test]
fn each_defect_is_found_by_its_case() {
    let built = Built::invoicing();
    for (defect, case) in DEFECTS {
        let evidence = find(&built, defect, case);
        assert_eq!(built.replayed(&evidence)["cases"][case], "fail", "{defect}");
    }
}

#[test]
fn printed_tests_fail_with_their_defect_and_pass_without_it() {
    let built = Built::invoicing();
    let found = DEFECTS.map(|(defect, case)| (find(&built, defect, case), case.to_owned()));
    let mut trials = found.to_vec();
    trials.dedup_by(|(_, one), (_, other)| one == other);
    let passing = [
        "archive_invoices/ids/at-max",
        "create_payment/-/replay-deleted",
    ];
    built.run("correct.jsonl", &passing).success();
    trials.extend(passing.map(|case| ("correct.jsonl".into(), case.into())));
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

#[test]
fn it_decides_most_high_and_critical_cases_even_with_no_declared_outcome() {
    let project = example("invoicing");
    let config = project.read("adversarial.toml");
    project.write(
        "adversarial.toml",
        config.split("[plan.package.invoicing.").next().unwrap(),
    );
    project.run(&["plan"]).success();
    let (report, plan) = (project.report(), plan(&project));
    let decides = |id: &str| {
        let mut trials = plan["trials"].as_array().unwrap().iter();
        trials.any(|trial| trial["case"] == id && trial["decides"] == true)
    };
    let cases = report.rows("cases").iter();
    let serious =
        cases.filter(|case| matches!(case["severity"].as_str(), Some("high" | "critical")));
    let (decided, open): (Vec<_>, Vec<_>) =
        serious.partition(|case| decides(case["id"].as_str().unwrap()));
    let (decided, open) = (decided.len(), open.len());
    assert!(decided * 10 >= (decided + open) * 7, "{decided} and {open}");
    assert!(!decides("create_client/-/double-submit"));
}
