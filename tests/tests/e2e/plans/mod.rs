//! Frozen plans, evidence and replay.
