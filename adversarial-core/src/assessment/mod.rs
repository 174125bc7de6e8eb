//! Cases against claims.
