//! An assessment as text for people.

mod style;

pub use self::style::{Count, Message, Palette, Printable, Style, count};
