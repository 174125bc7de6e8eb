//! Records the requests of each test, for `cargo adversarial verify` and `adopt`.
//!
//! Add [`Record`] where the app is built, outside its other middleware. It records only in the
//! build that those two commands make. In any other build it passes
//! requests on, and no environment variable can turn it on.

#[cfg(feature = "actix-web")]
mod actix;
#[cfg(any(feature = "actix-web", feature = "tower"))]
mod capture;
mod headers;
mod line;
#[cfg(test)]
mod tests;
#[cfg(feature = "tower")]
mod tower;

pub use self::headers::HeaderRole;
pub use self::line::{Line, Period};

/// A tower layer with the feature `tower`, and an actix-web middleware with `actix-web`.
///
/// ```
/// let router: axum::Router = axum::Router::new().layer(adversarial_record::Record);
/// let app = actix_web::App::new().wrap(adversarial_record::Record);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Record;
