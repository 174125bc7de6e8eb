//! The HTML report, in a real browser: `cargo test -p adversarial-tests -- --ignored gate::page`.

use adversarial_tests::Project;
use serde_json::json;

use super::browser::{Browser, DOWN, ENTER, ESCAPE, RIGHT, TAB};
use super::formats::awkward;
use super::{OVER_MAX, WRONG_TENANT, large_service, test_of};

const IDS: &str = "#cases summary code";

fn open(project: &Project) -> Browser {
    project
        .run(&["report", "--format", "html", "--output", "report.html"])
        .success();
    Browser::open(&project.path("report.html"))
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_case_shows_its_source_tests_and_stub_and_all_text_stays_text() {
    let project = awkward();
    project.write("tests/api.rs", test_of(OVER_MAX));
    let browser = open(&project);
    let details = || browser.texts("#cases details[open]").concat();
    browser.press("/");
    assert_eq!(browser.texts(IDS)[0], WRONG_TENANT);
    assert!(details().contains("pub fn list_contacts(ids: Vec<u64>, org_id: u64)"));
    assert!(details().contains(&format!("cargo adversarial stub {WRONG_TENANT}")));
    assert!(details().contains("GET /a|b/`c`/"));

    browser.press("IDS over-");
    assert_eq!(browser.texts(IDS), [OVER_MAX]);
    assert!(
        details().contains("MET") && details().contains("tests/api.rs:3"),
        "{}",
        details()
    );
    browser.press(&format!("{ESCAPE}{TAB}W"));
    assert_eq!(browser.texts(IDS), ["list_contacts/ids/empty"]);
    assert!(details().contains("</script><b>x</b>"), "{}", details());
    assert_eq!(browser.texts("b").len(), 0);

    let ground = |scheme| {
        browser.prefer(scheme);
        browser.value("getComputedStyle(document.body).backgroundColor")
    };
    assert_eq!(
        [ground("light"), ground("dark")],
        ["rgb(246, 247, 249)", "rgb(16, 19, 24)"]
    );
    assert_eq!(
        browser.value("performance.getEntriesByType('resource')"),
        json!([])
    );
    assert_eq!(browser.console(), json!([]));
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn twenty_thousand_cases_are_paged_and_the_keyboard_reaches_them_all() {
    let project = large_service(900);
    let browser = open(&project);
    let total = browser.texts("#totals dd")[1]
        .replace(',', "")
        .parse::<usize>()
        .unwrap();
    assert!(total >= 20_000, "{total}");
    assert_eq!(
        (browser.texts(IDS).len(), browser.texts("#rows tr").len()),
        (50, 50)
    );

    // Past the filters, into the heat map, and to the second operation's first strategy.
    browser.press(&format!("/{}{DOWN}{RIGHT}{ENTER}", TAB.repeat(6)));
    let second = &browser.texts("#rows th")[1];
    assert!(browser.texts("#case-count")[0].ends_with(&format!("in {second}, boundary")));
    assert!(
        browser
            .texts(IDS)
            .iter()
            .all(|id| id.starts_with(&format!("{second}/")))
    );

    browser.press(&format!("{TAB}{ENTER}"));
    assert_eq!(browser.texts("#rows tr").len(), 100);
    browser.press(&format!("{ESCAPE}/change_899 anonymous"));
    assert_eq!(browser.texts(IDS), ["change_899/-/anonymous"]);
    browser.press(&format!("{}{ENTER}", TAB.repeat(8)));
    assert_ne!(browser.texts(".command button"), ["Copy"]);
    assert_eq!(browser.console(), json!([]));
}
