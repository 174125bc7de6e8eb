use adversarial_macros::adversarial_operation;

#[adversarial_operation(mutate)]
fn unknown_fact() {}

#[adversarial_operation(mutates, mutates = false)]
fn repeated_fact() {}

#[adversarial_operation(auth = "always")]
fn unknown_level() {}

#[adversarial_operation(route = "/contacts")]
fn route_without_method() {}

#[adversarial_operation(skip = "")]
fn skip_without_reason() {}

#[adversarial_operation(params(ids(kind = "list")))]
fn unknown_kind() {}

#[adversarial_operation(params(ids(max = "400")))]
fn bound_as_text() {}

#[adversarial_operation]
pub struct NoFunction;

// The items outlive their errors, so these cause no more.
fn main() {
    unknown_fact();
    bound_as_text();
    let _ = NoFunction;
}
