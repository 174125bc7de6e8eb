//! Built-in kinds, and a team's own generators.
