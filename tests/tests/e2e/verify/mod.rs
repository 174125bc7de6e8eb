//! `verify` and `adopt`.

mod adopt;
mod dishonest;
mod har;
mod probes;
