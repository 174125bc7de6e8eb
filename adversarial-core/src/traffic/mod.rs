//! Recorded traffic against cases.
