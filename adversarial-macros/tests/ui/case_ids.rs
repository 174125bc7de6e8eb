use adversarial_macros::adversarial_case;

#[adversarial_case]
fn no_id() {}

#[adversarial_case(list_contacts)]
fn not_a_string() {}

#[adversarial_case("list/ids/empty", "list/empty")]
fn two_parts() {}

#[adversarial_case("list/ids/over max")]
fn stray_character() {}

#[adversarial_case("list/ids/empty", "*/-/anonymous")]
fn wildcard_on_an_ordinary_test() {}

#[adversarial_case("list/ids/empty")]
mod no_function {}

fn main() {
    no_id();
    wildcard_on_an_ordinary_test();
}
