use adversarial_macros::adversarial_operation;

#[adversarial_operation(params(ids(max = MAX_IDZ)))]
fn list() {}

fn main() {
    list();
}
