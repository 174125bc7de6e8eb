//! `verify` and `adopt`.

mod dishonest;
mod probes;
