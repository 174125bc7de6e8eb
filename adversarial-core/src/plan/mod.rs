//! Frozen plans.
/// To be filled in.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
pub struct PlanConfig {}
