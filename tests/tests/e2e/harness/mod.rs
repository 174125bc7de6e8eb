//! The harness, and the stubs written for it.
