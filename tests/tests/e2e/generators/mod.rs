//! Kinds of case, and the generators that give them.

mod built_in;
