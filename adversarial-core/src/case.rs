//! Implied cases.
