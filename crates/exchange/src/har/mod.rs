//! HAR 1.2, the format in which browsers, proxies and API testers save their traffic.

mod export;
mod import;
#[cfg(test)]
mod tests;
mod text;

pub use self::export::export;
pub use self::import::{Omission, Traffic, Unreadable, import};
