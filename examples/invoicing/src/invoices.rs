//! Invoices: drafted, sent once, and at last archived.

use std::collections::BTreeSet;

use adversarial_macros::adversarial_operation;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use crate::auth::AuthUser;
use crate::error::{Error, Result};
use crate::ledger::{Invoice, Line};
use crate::{App, Defect};

const MAX_LINES: usize = 20;
const MAX_BATCH: usize = 5;

pub async fn list_invoices(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path(client_id): Path<u64>,
) -> Result<Json<Vec<Invoice>>> {
    let mut ledger = app.ledger();
    ledger.client(user, client_id)?;
    Ok(Json(
        ledger
            .invoices
            .values()
            .filter(|it| it.client_id == client_id)
            .cloned()
            .collect(),
    ))
}

#[derive(Deserialize)]
pub struct NewInvoice {
    lines: Vec<Line>,
}

#[adversarial_operation(params(lines(min = 1, max = MAX_LINES)))]
pub async fn create_invoice(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path(client_id): Path<u64>,
    Json(NewInvoice { lines }): Json<NewInvoice>,
) -> Result<(StatusCode, Json<Invoice>)> {
    if lines.is_empty() || lines.len() > MAX_LINES && !app.has(Defect::UnboundedLines) {
        return Err(Error::Invalid("an invoice has 1 to 20 lines"));
    }
    let mut ledger = app.ledger();
    ledger.client(user, client_id)?;
    Ok((
        StatusCode::CREATED,
        Json(ledger.add_invoice(user, client_id, lines).clone()),
    ))
}

pub async fn get_invoice(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path((client_id, invoice_id)): Path<(u64, u64)>,
) -> Result<Json<Invoice>> {
    let mut ledger = app.ledger();
    ledger.client(user, client_id)?;
    let invoice = ledger.invoice(user, invoice_id)?;
    if invoice.client_id != client_id && !app.has(Defect::InvoiceUnderAnyClient) {
        return Err(Error::NotFound);
    }
    Ok(Json(invoice.clone()))
}

pub async fn delete_invoice(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path((client_id, invoice_id)): Path<(u64, u64)>,
) -> Result<StatusCode> {
    let mut ledger = app.ledger();
    if ledger.invoice(user, invoice_id)?.client_id != client_id {
        return Err(Error::NotFound);
    }
    ledger.invoices.remove(&invoice_id);
    Ok(StatusCode::NO_CONTENT)
}

#[adversarial_operation(states("draft"))]
pub async fn send_invoice(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path(invoice_id): Path<u64>,
) -> Result<StatusCode> {
    {
        let mut ledger = app.ledger();
        let invoice = ledger.invoice(user, invoice_id)?;
        if invoice.times_sent > 0 && !app.has(Defect::SendTwice) {
            return Err(Error::Conflict("the invoice has been sent"));
        }
        invoice.times_sent += u32::from(!app.has(Defect::SendRace));
    }
    // Stands for the wait on a mail server.
    crate::wait().await;
    if app.has(Defect::SendRace) {
        app.ledger().invoice(user, invoice_id)?.times_sent += 1;
    }
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
pub struct Batch {
    ids: Vec<u64>,
}

#[derive(Serialize)]
pub struct Archived {
    count: usize,
}

#[adversarial_operation(params(ids(min = 1)))]
pub async fn archive_invoices(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Json(Batch { ids }): Json<Batch>,
) -> Result<Json<Archived>> {
    if ids.len() > MAX_BATCH || ids.is_empty() && !app.has(Defect::ArchiveAllIfEmpty) {
        return Err(Error::Invalid("a batch has 1 to 5 invoices"));
    }
    if BTreeSet::from_iter(&ids).len() < ids.len() && !app.has(Defect::CountDuplicates) {
        return Err(Error::Invalid("an invoice stands twice in the batch"));
    }
    let mut ledger = app.ledger();
    let checked = if app.has(Defect::CheckFirstOnly) {
        1
    } else {
        ids.len()
    };
    for &id in ids.iter().take(checked) {
        ledger.invoice(user, id)?;
    }
    for invoice in ledger.invoices.values_mut() {
        invoice.archived |= ids.contains(&invoice.id) || ids.is_empty() && invoice.owner == user;
    }
    Ok(Json(Archived { count: ids.len() }))
}
