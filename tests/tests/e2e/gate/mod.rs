//! Reports, and the gate.
