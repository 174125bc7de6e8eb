//! Users bill their clients, and record the payments. Each [`Defect`] breaks one rule.

mod auth;
mod clients;
mod defect;
mod error;
mod invoices;
mod ledger;
mod payments;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::routing::{delete, get, post};

pub use self::defect::Defect;
use self::ledger::Ledger;

/// The service, with the books of `Ledger::sample`, and with at most one defect.
pub fn app(defect: Option<Defect>) -> Router {
    Router::new()
        .route(
            "/clients",
            get(clients::list_clients).post(clients::create_client),
        )
        .route(
            "/clients/{client_id}",
            get(clients::get_client)
                .patch(clients::update_client)
                .delete(clients::delete_client),
        )
        .route(
            "/clients/{client_id}/invoices",
            get(invoices::list_invoices).post(invoices::create_invoice),
        )
        .route(
            "/clients/{client_id}/invoices/{invoice_id}",
            get(invoices::get_invoice).delete(invoices::delete_invoice),
        )
        .route("/invoices/{invoice_id}/send", post(invoices::send_invoice))
        .route("/invoices/archive", post(invoices::archive_invoices))
        .route(
            "/payments",
            get(payments::list_payments).post(payments::create_payment),
        )
        .route("/payments/{payment_id}", delete(payments::delete_payment))
        .route("/revenue", get(payments::total_revenue))
        .with_state(App {
            ledger: Arc::new(Mutex::new(Ledger::sample())),
            defect,
        })
}

#[derive(Clone)]
struct App {
    ledger: Arc<Mutex<Ledger>>,
    defect: Option<Defect>,
}

impl App {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has(&self, defect: Defect) -> bool {
        self.defect == Some(defect)
    }
}

/// Lets other requests go first. Behind a socket they need some time to arrive.
async fn wait() {
    match tokio::runtime::Handle::try_current() {
        Ok(_) => tokio::time::sleep(std::time::Duration::from_millis(20)).await,
        Err(_) => tokio::task::yield_now().await,
    }
}
