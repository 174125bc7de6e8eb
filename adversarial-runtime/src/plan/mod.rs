//! Runs the frozen plan against a fixture.
