//! The parts of the configuration that generators read.
/// To be filled in.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct KindSetting {}
/// To be filled in.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct GeneratorsConfig {}
/// To be filled in.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct Invariant {}
