//! Runs `adversarial.plan.json`. `DEFECT=send-race` switches a defect on.

use adversarial_runtime::Harness;
use adversarial_runtime::plan::{Actor, Fixture};
use invoicing::{Defect, app};

async fn fixture() -> Fixture {
    let user = |name: &str, [first, second, draft, sent, payment]: [u64; 5]| {
        Actor::new(name)
            .bearer(format!("{name}-token"))
            .owns("client", [first, second])
            .owns_in_state("invoice", "draft", draft)
            .owns_in_state("invoice", "sent", sent)
            .owns("payment", [payment])
    };
    let defect = Defect::from_env();
    Fixture::tower(app(defect))
        .mode(defect.map_or("correct".into(), |defect| format!("{defect:?}")))
        .actor(user("alice", [1, 2, 3, 4, 5]))
        .actor(user("bob", [6, 7, 8, 9, 10]))
        .actor(Actor::new("admin").bearer("admin-token"))
        // A full batch takes more invoices than the books start with.
        .bind("invoice", "create_invoice", "/id")
}

fn main() {
    Harness::new().fixture(fixture).run();
}
