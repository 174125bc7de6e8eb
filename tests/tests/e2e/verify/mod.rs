//! `verify` and `adopt`.

mod adopt;
mod adoption;
mod dishonest;
mod har;
mod probes;
mod script;
mod traffic;
