//! What is known about an operation beyond the shape of its inputs.

pub mod caller;
pub mod declared;
pub mod effect;
pub mod idle;
pub mod ids;
pub mod limits;
pub mod literals;
#[cfg(test)]
mod tests;
mod variables;
