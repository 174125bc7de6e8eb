#[test]
fn run_reaches_every_operation_and_finds_nothing() {
    let binary = env!("CARGO_BIN_EXE_conformance-axum");
    adversarial_tests::assert_conforms(env!("CARGO_MANIFEST_DIR"), binary);
}
