//! The HTML report, in a real browser: `cargo test -p adversarial-tests -- --ignored gate::page`.

use std::path::PathBuf;

use adversarial_tests::Project;
use serde_json::json;

use super::browser::{Browser, DESKTOP, DOWN, ENTER, ESCAPE, PHONE, RIGHT, TAB, UP};
use super::formats::awkward;
use super::order::notes;
use super::{OVER_MAX, WRONG_TENANT, crm, large_service, test_of};

const IDS: &str = "#cases summary code";
const OPEN_CASE: &str = "#cases details[open]";

fn page(project: &Project, command: &[&str]) -> PathBuf {
    let run = project.run(&[command, &["--format=html", "--output=report.html"]].concat());
    run.says("Wrote");
    project.path("report.html")
}

/// Does a job on the page that this command makes, on a desktop and on a phone.
pub fn at_both_widths(project: &Project, command: &[&str], job: impl Fn(&Browser)) {
    let page = page(project, command);
    let browser = Browser::open(&page);
    for size in [DESKTOP, PHONE] {
        browser.load(&page, size);
        job(&browser);
        let overflows = "document.documentElement.scrollWidth > innerWidth";
        assert_eq!(browser.value(overflows), false, "at {size:?}");
        assert_eq!(browser.console(), json!([]));
    }
}

fn search(browser: &Browser, words: &str) -> Vec<String> {
    browser.press(&format!("{ESCAPE}{TAB}/{words}"));
    browser.texts(IDS)
}

/// Whether the reader can see what has the focus.
fn focus_shows(browser: &Browser) -> bool {
    browser.value(
        "(({ x, y, width }) => document.activeElement !== document.body
            && document.activeElement.contains(document.elementFromPoint(x + width / 2, y + 4)))
        (document.activeElement.getBoundingClientRect())",
    ) == true
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_case_shows_what_explain_does_and_all_text_stays_text() {
    let project = awkward();
    project.write("tests/api.rs", test_of(OVER_MAX));
    at_both_widths(&project, &["report"], |browser| {
        let details = || browser.texts(OPEN_CASE).concat();
        assert_eq!(browser.texts(IDS)[0], WRONG_TENANT);
        for part in [
            "pub fn list_contacts(ids: Vec<u64>, org_id: u64)",
            "GET /a|b/`c`/",
            "Create two tenants or users",
        ] {
            assert!(details().contains(part), "{part} in {}", details());
        }
        assert!(
            browser
                .texts("#meanings dd")
                .concat()
                .contains("not the caller's")
        );

        assert_eq!(search(browser, "IDS over-"), [OVER_MAX]);
        assert!(details().contains("MET") && details().contains("tests/api.rs:3"));
        browser.press(&format!("{ESCAPE}{TAB}W"));
        assert_eq!(browser.texts(IDS), ["list_contacts/ids/empty"]);
        assert!(details().contains("</script><b>x</b>"), "{}", details());
        assert_eq!(browser.texts("b").len(), 0);

        let ground = |scheme| {
            browser.prefer(scheme);
            browser.value("getComputedStyle(document.body).backgroundColor")
        };
        assert_eq!(
            [ground("dark"), ground("light")],
            ["rgb(16, 19, 24)", "rgb(246, 247, 249)"]
        );
        assert_eq!(
            browser.value("performance.getEntriesByType('resource')"),
            json!([])
        );
    });
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn links_reload_back_and_forward_all_keep_the_place() {
    at_both_widths(&notes(), &["report"], |browser| {
        let shown = || {
            let controls = browser.value("[search.value, severity.value]");
            (
                controls,
                browser.texts(IDS),
                browser.texts(&format!("{OPEN_CASE} summary code")),
            )
        };
        let mut places = vec![shown()];
        browser.press("/archive_3");
        places.push(shown());
        browser.press(&format!("{TAB}{TAB}H"));
        places.push(shown());
        assert_eq!(places[2].0, json!(["archive_3", "high"]));
        assert!(places[2].1.len() < places[1].1.len());
        for (button, place) in [
            ("back", 1),
            ("back", 0),
            ("forward", 1),
            ("forward", 2),
            ("refresh", 2),
        ] {
            browser.go(button);
            assert_eq!(shown(), places[place], "after {button}");
        }

        browser.click("#cases details:last-child summary");
        browser.go("refresh");
        assert_eq!(shown().2[..], places[2].1[places[2].1.len() - 1..]);
        assert!(focus_shows(browser));

        browser.click("#tasks a[href*=anonymous]");
        assert_eq!(browser.texts("#case-count"), ["6 in anonymous@Session"]);
        assert!(focus_shows(browser));
    });
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn an_operation_with_no_case_is_listed() {
    let project = crm();
    project.append("src/lib.rs", "#[adversarial_operation]\npub fn health() {}");
    at_both_widths(&project, &["report"], |browser| {
        assert_eq!(browser.texts("#rows .name"), ["list_contacts", "health"]);
        search(browser, "health");
        browser.click("#rows th button");
        assert!(browser.texts("#empty")[0].contains("implies no case"));
    });
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_filter_is_named_and_never_makes_open_cases_look_met() {
    let project = crm();
    project.write("tests/api.rs", test_of(OVER_MAX));
    let looks_open = |browser: &Browser| {
        assert_eq!(browser.texts(IDS), [OVER_MAX]);
        assert_eq!(browser.texts("#rows .met").len(), 0);
        assert_eq!(
            browser.texts("#rows [title*='boundary: open cases']"),
            ["·"]
        );
    };
    at_both_widths(&project, &["report", "over-max"], |browser| {
        assert!(browser.texts("#scope:not([hidden])")[0].contains("the filter over-max"));
        looks_open(browser);
    });
    at_both_widths(&project, &["report"], |browser| {
        browser.press(&format!("/{TAB}M"));
        looks_open(browser);
    });
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_failing_check_leads_with_its_new_gaps_in_the_terminals_order() {
    let project = large_service(30);
    project.run(&["init"]).success();
    project.append(
        "src/lib.rs",
        "#[adversarial_operation(params(ids(max = 9)))]\npub fn zip(ids: Vec<u8>) {}",
    );
    let terminal = project.run(&["report"]).stdout;
    at_both_widths(&project, &["check"], |browser| {
        assert_eq!(
            browser.texts("#tasks h2"),
            ["New gaps", "Most worth an hour"]
        );
        assert_eq!(
            browser.value(
                "document.querySelector('#tasks a').getBoundingClientRect().bottom < innerHeight"
            ),
            true
        );
        assert_eq!(browser.texts("#rows .name")[0], "zip");
        assert_eq!(
            browser.texts("#cases details:first-child .marks .badge"),
            ["new"]
        );
        assert!(!browser.texts("#cases .baselined").is_empty());
        let names = browser.texts("#tasks .name");
        let places: Vec<_> = names
            .iter()
            .map(|name| terminal.find(name).expect(name))
            .collect();
        assert!(places.is_sorted(), "{names:?} in {terminal}");
    });
}

#[cfg(unix)]
#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_copied_command_works_in_a_package_with_no_library() {
    let (service, project) = (notes(), Project::empty());
    let source = service.read("src/lib.rs") + "fn main() {}";
    service.write("src/main.rs", source).remove("src/lib.rs");
    project.copy(service.root(), "the api");
    at_both_widths(
        &project,
        &["report", "--manifest-path=the api/Cargo.toml"],
        |browser| {
            browser.click("#cases .command button");
            assert_ne!(browser.texts("#cases .command button"), ["Copy"]);
            super::order::shell(&project, &browser.texts("#cases .command pre")[0])
                .success()
                .says("stub");
        },
    );
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn long_names_are_whole_and_the_focus_stays_in_sight() {
    let project = large_service(60);
    project.replace(
        "src/lib.rs",
        "change_",
        "change_the_collections_of_a_member_of_an_organization_",
    );
    at_both_widths(&project, &["report"], |browser| {
        let cut = "[...document.querySelectorAll('.name, #rows th, #rows th button')]
            .filter(name => name.scrollWidth > name.clientWidth + 1 || name.scrollHeight > name.clientHeight + 1).length";
        assert_eq!(browser.value(cut), 0);
        browser.press(&format!("/{}{}", TAB.repeat(6), DOWN.repeat(30)));
        browser.press(&UP.repeat(25));
        assert!(focus_shows(browser), "it is under the headings");
        let focused = || browser.value("document.activeElement.dataset.key");
        browser.press(&format!("{RIGHT}{ENTER}"));
        let cell = focused();
        browser.press(ESCAPE);
        assert!(cell.is_string() && focused() == cell);

        search(browser, "_7/");
        browser.click("#cases details:last-child summary");
        browser.press(ESCAPE);
        assert!(focus_shows(browser), "it went with the filtered list");
    });
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_search_finds_tests_packages_and_wildcard_ids() {
    let project = crm();
    project.replace("Cargo.toml", "name = \"crm\"", "name = \"address-book\"");
    project.write(
        "tests/limits.rs",
        test_of(OVER_MAX).replace("fn list_", "fn refuses_"),
    );
    at_both_widths(&project, &["report"], |browser| {
        let all = browser.texts(IDS);
        assert_eq!(search(browser, "address-book"), all);
        for words in [
            "refuses_contacts",
            "tests/limits.rs",
            "*/ids/over-max",
            "address_book::list_*/*/over-*",
        ] {
            assert_eq!(search(browser, words), [OVER_MAX], "{words}");
        }
        assert_eq!(search(browser, "*/*/over").len(), 0);
    });
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_page_of_verify_leads_with_the_failed_test() {
    let project = Project::with_manifest(
        "page_of_verify",
        "[dependencies]\nadversarial-macros.workspace = true\n",
    );
    let tests = test_of(OVER_MAX)
        + "#[cfg(test)]\nfn works() -> bool { list_contacts(vec![1; 401], 1); false }\n";
    project.write(
        "src/lib.rs",
        format!(
            "use adversarial_macros::*;\n{}{tests}",
            super::LIST_CONTACTS
        ),
    );
    at_both_widths(&project, &["verify"], |browser| {
        assert_eq!(browser.texts("#tasks h2")[0], "Failed");
        browser.click("#tasks a");
        assert_eq!(browser.texts(&format!("{OPEN_CASE} .status")), ["FAILED"]);
        assert!(browser.texts(OPEN_CASE)[0].contains("assertion failed"));
    });
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn twenty_thousand_cases_are_paged_and_the_keyboard_reaches_them_all() {
    let browser = Browser::open(&page(&large_service(900), &["report"]));
    let total: usize = browser.texts("#totals dd")[1]
        .replace(',', "")
        .parse()
        .unwrap();
    assert!(total >= 20_000, "{total}");
    assert_eq!(
        (browser.texts(IDS).len(), browser.texts("#rows tr").len()),
        (50, 50)
    );

    // Past the filters, into the heat map, and to the second operation's first strategy.
    browser.press(&format!("/{}{DOWN}{RIGHT}{ENTER}", TAB.repeat(6)));
    let second = &browser.texts("#rows .name")[1];
    assert!(browser.texts("#case-count")[0].ends_with(&format!("in {second}, boundary")));
    assert!(
        browser
            .texts(IDS)
            .iter()
            .all(|id| id.starts_with(&format!("{second}/")))
    );

    browser.press(&format!("{TAB}{ENTER}"));
    assert_eq!(browser.texts("#rows tr").len(), 100);
    assert_eq!(
        search(&browser, "change_899 anonymous"),
        ["change_899/-/anonymous"]
    );
    assert_eq!(browser.console(), json!([]));
}

#[test]
fn the_page_holds_no_body_of_a_closure_or_of_a_neighbour() {
    let project = adversarial_tests::Project::with_manifest("app", "[dependencies]\naxum = '*'");
    project.write(
        "src/lib.rs",
        "use axum::{Router, extract::Path, routing::get};
         fn app() -> Router {
             let _ = (IN_A_BODY, 1); async fn inner(Path(shown): Path<u8>) { IN_A_BODY }
             Router::new().route(\"/{a}\", get(|Path(a): Path<u8>| async { IN_A_BODY })).route(\"/b/{b}\", get(inner))
         }",
    );
    let page = project.run(&["report", "--format", "html"]);
    page.says("async fn inner(Path(shown)").says("get_a");
    assert!(!page.to_string().contains("IN_A_BODY"));
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn the_page_of_run_shows_findings_questions_and_unreached_operations() {
    at_both_widths(&Project::fixture("shelf"), &["run"], |browser| {
        let finding = browser.texts("#findings details[open]").concat();
        for part in ["curl ", "/pages/51", "500", "<b>too many</b>"] {
            assert!(finding.contains(part), "{part} in {finding}");
        }
        assert_eq!(browser.texts("b").len(), 0);
        assert!(browser.texts("#questions").concat().contains("dust/-/"));
        assert_eq!(browser.texts("#unreached .name"), ["vault"]);
        browser.click("#findings a");
        assert_eq!(browser.texts(&format!("{OPEN_CASE} .status")), ["FAILED"]);
    });
}
