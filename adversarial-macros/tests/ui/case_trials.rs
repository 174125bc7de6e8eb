use adversarial_macros::adversarial_case;

pub struct Case;

#[adversarial_case("list/ids/empty")]
#[test]
fn also_a_test(_: Case) {}

#[adversarial_case("list/ids/empty")]
#[should_panic]
fn expects_a_panic(_: Case) {}

fn main() {
    expects_a_panic(Case);
}
