//! What the scan finds.
