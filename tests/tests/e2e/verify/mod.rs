//! Verifying claims, and adopting unmarked tests.
