//! What trials make of a service with one fault, and what they keep of any service.

use std::sync::LazyLock;

use adversarial_exchange::{Request, Response};
use adversarial_plan::{Evidence, Frozen, Outcome, replay};
use adversarial_tests::Project;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::stand_in::{Notes, frozen, outcome, planned, run, setup, with_json};

static PLAN: LazyLock<Frozen> = LazyLock::new(|| frozen(&planned("")));

/// Writes evidence to a file, and reads that.
fn reread(evidence: &Evidence) -> Evidence {
    let folder = Project::empty();
    folder.write("run.jsonl", evidence.to_bytes().unwrap());
    Evidence::read(&[folder.path("run.jsonl")]).unwrap()
}

#[test]
fn a_service_with_no_fault_passes() {
    let evidence = run(&PLAN, setup(), "", Notes::answer);
    let outcomes = evidence.case_outcomes().into_iter();
    assert_eq!(
        Vec::from_iter(outcomes.filter(|(_, outcome)| !outcome.is_ok())),
        []
    );
}

#[test]
fn a_wrong_method_or_media_type_is_no_refusal() {
    for case in [
        "create_note/title/over-max",
        "get_note/-/anonymous",
        "delete_note/id/wrong-tenant",
    ] {
        assert_eq!(outcome(&PLAN, case, Notes::answer), Outcome::Pass, "{case}");
        for status in [405, 415] {
            let misdirected = outcome(&PLAN, case, |notes, request| match notes.answer(request) {
                refusal if refusal.is_client_error() => Response::new(status),
                answer => answer,
            });
            assert_eq!(misdirected, Outcome::Inconclusive, "{case} with {status}");
        }
    }
}

#[test]
fn a_delete_of_nothing_may_delete_nothing_else() {
    const CASE: &str = "delete_note/id/nonexistent";
    for status in [204, 404] {
        let with_loss_of = |lost: Option<u64>| {
            outcome(&PLAN, CASE, |notes, request| {
                let answer = notes.answer(request);
                if request.method != "DELETE" || answer.is_success() {
                    return answer;
                }
                notes.0.retain(|id, _| Some(*id) != lost);
                Response::new(status)
            })
        };
        assert!(with_loss_of(None).is_ok(), "{status}");
        // The note that the valid request names, and one that no request does.
        assert_eq!(
            [Some(1), Some(2)].map(with_loss_of),
            [Outcome::Fail; 2],
            "{status}"
        );
    }
}

#[test]
fn evidence_keeps_no_secret_and_stays_readable() {
    let pem = "-----BEGIN PRIVATE KEY-----\nHiddenPemBody\n-----END PRIVATE KEY-----";
    let evidence = run(&PLAN, setup(), "", |notes, request| {
        let credential = request.headers.get("authorization").unwrap_or_default();
        let body = json!({
            "title": "Shopping list",
            "certificate": pem,
            "detail": format!("sent {credential}, and upstream got Bearer HiddenUpstream0123"),
            "hint": concat!("ghp", "_HiddenHiddenHiddenHiddenHiddenHidden"),
            "database": "postgres://app:HiddenPassword@db.invalid/app",
            "master_key": "HiddenMaster",
            "api_key_plaintext": "HiddenPlaintext",
            "backup_codes": ["HiddenCode1", "HiddenCode2"],
        });
        let mut answer = with_json(notes.answer(request).status, body);
        answer
            .headers
            .append("set-cookie", "sid=HiddenCookie; HttpOnly");
        answer
    });
    let text = String::from_utf8(evidence.to_bytes().unwrap()).unwrap();
    for secret in ["Hidden", "-Credential"] {
        let kept = text.find(secret).map(|at| &text[at - 40..at + 40]);
        assert_eq!(kept, None);
    }
    assert!(text.contains("Shopping list"));
    assert_eq!(replay(&mut reread(&evidence)).unwrap(), []);
}

#[test]
fn a_sign_in_with_a_huge_value_is_replayed() {
    for operation in ["log_in", "log_in_by_form"] {
        for param in ["username", "password"] {
            let case = format!("{operation}/{param}/huge");
            let evidence = run(&PLAN, setup(), &case, Notes::answer);
            let mut sent = evidence.trials[0].exchanges();
            assert!(
                sent.any(|(_, exchange)| exchange.request.body.truncated),
                "{case}"
            );
            assert_eq!(replay(&mut reread(&evidence)).unwrap(), [], "{case}");
        }
    }
}

/// What a service may do in place of its right answer.
#[derive(Clone, Debug)]
enum Whim {
    Status(u16),
    Echo,
    Token(String),
    Bytes(Vec<u8>),
    Long,
}

impl Whim {
    fn answer(&self, request: &Request, right: Response) -> Response {
        match self {
            Self::Status(status) => Response {
                status: *status,
                ..right
            },
            Self::Echo => right.with_body(request.body.clone()),
            Self::Token(token) => with_json(right.status, json!({ "id": 9, "token": token })),
            Self::Bytes(bytes) => right.with_body(bytes.clone()),
            Self::Long => right.with_body("é".repeat(9000)),
        }
    }
}

fn whim() -> impl Strategy<Value = Whim> {
    prop_oneof![
        select(&[200, 204, 303, 400, 404, 405, 429, 500][..]).prop_map(Whim::Status),
        Just(Whim::Echo),
        "[a-zA-Z0-9]{1,24}|notes|alice|title|application/json".prop_map(Whim::Token),
        prop::collection::vec(any::<u8>(), 0..20).prop_map(Whim::Bytes),
        Just(Whim::Long),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        max_shrink_iters: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_the_executor_writes_is_replayed(
        trial in select(Vec::from_iter(PLAN.plan.trials.iter().map(|trial| trial.case.clone()))),
        password in "[ -~é]{1,16}|alice|password",
        whims in prop::collection::vec(prop::option::of(whim()), 1..6),
    ) {
        let mut given = setup();
        given.shared = given.shared.value("password", password);
        let mut whims = whims.iter().cycle();
        let written = run(&PLAN, given, &trial, |notes, request| {
            let right = notes.answer(request);
            match whims.next() {
                Some(Some(whim)) => whim.answer(request, right),
                _ => right,
            }
        });
        let mut read = reread(&written);
        prop_assert_eq!(replay(&mut read).map_err(|fault| fault.message), Ok(Vec::new()));
        prop_assert_eq!(read.case_outcomes(), written.case_outcomes());
    }
}
