//! An address book that several organisations share.
//!
//! Its tests pass, and it has a bug. Run `cargo adversarial check` to see where nobody looked.

mod api;
mod auth;
mod store;

use axum::Router;
use axum::routing::{get, post};

pub use crate::store::Store;

/// The service, over this store.
pub fn app(store: Store) -> Router {
    Router::new()
        .route("/orgs/{org_id}/contacts", post(api::create_contact))
        .route("/orgs/{org_id}/contacts/list", post(api::list_contacts))
        .route(
            "/orgs/{org_id}/contacts/{contact_id}",
            get(api::get_contact),
        )
        .with_state(store)
}
