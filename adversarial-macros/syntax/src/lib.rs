//! Case ids and the grammar of the two attributes.
//!
//! The macros and the scanner both read attributes through this crate, so what compiles and
//! what is counted cannot drift apart.

mod body;
mod id;
mod marker;
mod operation;

pub use body::{Unwritten, takes_case, unwritten};
pub use id::{IdError, IdPattern, WHOLE_OPERATION, matches_wildcard};
pub use marker::Marker;
pub use operation::{AUTH_LEVELS, OperationAttribute, PARAM_KINDS, ParamAttribute, parse_route};
