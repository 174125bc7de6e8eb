//! HTTP requests with their responses: the one type, its redaction, and HAR files.

pub mod har;

pub use adversarial_exchange::*;
