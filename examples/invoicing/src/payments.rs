//! Payments, which a client of the service may safely send again.

use adversarial_macros::adversarial_operation;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use serde::Deserialize;

use crate::auth::{AdminUser, AuthUser};
use crate::error::{Error, Result};
use crate::ledger::Payment;
use crate::{App, Defect};

const MAX_AMOUNT: i64 = 1_000_000;

pub async fn list_payments(State(app): State<App>, AuthUser(user): AuthUser) -> Json<Vec<Payment>> {
    Json(
        app.ledger()
            .payments
            .values()
            .filter(|it| it.owner == user)
            .cloned()
            .collect(),
    )
}

#[derive(Deserialize)]
pub struct NewPayment {
    invoice_id: u64,
    amount: i64,
}

#[adversarial_operation(params(amount(min = 1)))]
pub async fn create_payment(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    headers: HeaderMap,
    Json(NewPayment { invoice_id, amount }): Json<NewPayment>,
) -> Result<(StatusCode, Json<Payment>)> {
    if amount > MAX_AMOUNT || amount == 0 || amount < 0 && !app.has(Defect::NegativePayment) {
        return Err(Error::Invalid("an amount is from 1 to 1,000,000"));
    }
    let key = headers
        .get("idempotency-key")
        .filter(|_| !app.has(Defect::IgnoreKey));
    let holder = if app.has(Defect::SharedKeys) {
        "everyone"
    } else {
        user
    };
    let key = key.map(|key| (holder, String::from_utf8_lossy(key.as_bytes()).into_owned()));

    let payment = {
        let mut ledger = app.ledger();
        if let Some(first) = key.as_ref().and_then(|key| ledger.receipts.get(key)) {
            let is_same = (first.invoice_id, first.amount) == (invoice_id, amount);
            let is_unchecked = app.has(Defect::KeyIgnoresBody) || first.owner != user;
            if !is_same && !is_unchecked {
                return Err(Error::Conflict("this key was used for another payment"));
            }
            return Ok((StatusCode::CREATED, Json(first.clone())));
        }
        ledger.invoice(user, invoice_id)?;
        let payment = ledger.add_payment(user, invoice_id, amount);
        if !app.has(Defect::KeyRace) {
            ledger
                .receipts
                .extend(key.clone().map(|key| (key, payment.clone())));
        }
        payment
    };
    // Stands for the wait on a bank.
    crate::wait().await;
    app.ledger()
        .receipts
        .extend(key.map(|key| (key, payment.clone())));
    Ok((StatusCode::CREATED, Json(payment)))
}

pub async fn delete_payment(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path(payment_id): Path<u64>,
) -> Result<StatusCode> {
    let mut ledger = app.ledger();
    let payment = ledger.payments.get(&payment_id);
    payment
        .filter(|it| it.owner == user || app.has(Defect::DeleteAnyPayment))
        .ok_or(Error::NotFound)?;
    ledger.payments.remove(&payment_id);
    Ok(StatusCode::NO_CONTENT)
}

pub async fn total_revenue(State(app): State<App>, _: AdminUser) -> Json<i64> {
    Json(
        app.ledger()
            .payments
            .values()
            .fold(0, |total, it| i64::saturating_add(total, it.amount)),
    )
}
