//! Each mistake is reported once, on the token at fault.

#[test]
fn mistakes_are_reported_on_their_token() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
