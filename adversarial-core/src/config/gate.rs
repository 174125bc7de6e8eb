//! The parts of the configuration that decide what fails the gate.
/// To be filled in.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct GateConfig {}
/// To be filled in.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct Waiver {}
