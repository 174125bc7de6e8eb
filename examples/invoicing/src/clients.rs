//! The people and companies that a user bills.

use adversarial_macros::adversarial_operation;
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;

use crate::auth::{AuthUser, User};
use crate::error::{Error, Result};
use crate::ledger::{Client, Ledger};
use crate::{App, Defect};

const MAX_LIMIT: usize = 100;
const MAX_NAME: usize = 40;
const MAX_NOTE: usize = 500;

#[derive(Deserialize)]
pub struct Page {
    limit: Option<usize>,
    offset: Option<usize>,
}

// The scan reads a limit from a plain comparison, and this one depends on the defect.
#[adversarial_operation(params(limit(min = 1, max = MAX_LIMIT)))]
pub async fn list_clients(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Query(page): Query<Page>,
) -> Result<Json<Vec<Client>>> {
    let (limit, offset) = (page.limit.unwrap_or(MAX_LIMIT), page.offset.unwrap_or(0));
    let most = MAX_LIMIT + usize::from(app.has(Defect::LimitOffByOne));
    if !(1..=most).contains(&limit) {
        return Err(Error::Invalid("the limit is from 1 to 100"));
    }
    let end = match app.has(Defect::OffsetOverflow) {
        true => offset + limit,
        false => offset.saturating_add(limit),
    };
    let is_shown =
        |it: &&Client| !it.deleted && (it.owner == user || app.has(Defect::ListAllClients));
    let ledger = app.ledger();
    Ok(Json(
        ledger
            .clients
            .values()
            .filter(is_shown)
            .take(end)
            .skip(offset)
            .cloned()
            .collect(),
    ))
}

#[derive(Deserialize)]
pub struct NewClient {
    name: String,
    note: Option<String>,
}

pub async fn create_client(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Json(client): Json<NewClient>,
) -> Result<(StatusCode, Json<Client>)> {
    if !(1..=MAX_NAME).contains(&client.name.chars().count()) {
        return Err(Error::Invalid("a name has 1 to 40 characters"));
    }
    if let Some(note) = &client.note {
        check_note(note)?;
    }
    let name = match app.has(Defect::CutName) {
        true => &client.name[..client.name.len().min(MAX_NAME)],
        false => &client.name,
    };
    let mut ledger = app.ledger();
    check_unused(&ledger, user, name, None)?;
    Ok((
        StatusCode::CREATED,
        Json(ledger.add_client(user, name, client.note).clone()),
    ))
}

pub async fn get_client(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path(client_id): Path<u64>,
) -> Result<Json<Client>> {
    let client = app.ledger().clients.get(&client_id).cloned();
    let client = client.filter(|it| !it.deleted || app.has(Defect::ReadDeleted));
    match client.ok_or(Error::NotFound)? {
        client if client.owner == user || app.has(Defect::ReadAnyClient) => Ok(Json(client)),
        _ if app.has(Defect::RevealClients) => Err(Error::Forbidden),
        _ => Err(Error::NotFound),
    }
}

#[derive(Deserialize)]
pub struct ClientChange {
    name: Option<String>,
    note: Option<String>,
}

#[adversarial_operation(params(name(min = 1, max = MAX_NAME), note(max = MAX_NOTE)))]
pub async fn update_client(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path(client_id): Path<u64>,
    Json(change): Json<ClientChange>,
) -> Result<Json<Client>> {
    let mut ledger = app.ledger();
    let owner = match ledger.clients.get(&client_id) {
        Some(client) if app.has(Defect::UpdateThenRefuse) => client.owner,
        _ => user,
    };
    ledger.client(owner, client_id)?;
    change.note.as_deref().map_or(Ok(()), check_note)?;
    if let Some(name) = change.name {
        if !(1..=MAX_NAME).contains(&name.chars().count()) {
            return Err(Error::Invalid("a name has 1 to 40 characters"));
        }
        check_unused(&ledger, owner, &name, Some(client_id))?;
        ledger.client(owner, client_id)?.name = name;
    }
    if change.note.is_some() || app.has(Defect::WipeNote) {
        ledger.client(owner, client_id)?.note = change.note;
    }
    Ok(Json(ledger.client(user, client_id)?.clone()))
}

pub async fn delete_client(
    State(app): State<App>,
    AuthUser(user): AuthUser,
    Path(client_id): Path<u64>,
) -> Result<StatusCode> {
    let mut ledger = app.ledger();
    ledger.client(user, client_id)?.deleted = true;
    ledger
        .invoices
        .retain(|_, invoice| invoice.client_id != client_id);
    Ok(StatusCode::NO_CONTENT)
}

fn check_note(note: &str) -> Result<()> {
    if note.chars().count() > MAX_NOTE {
        return Err(Error::Invalid("a note has at most 500 characters"));
    }
    Ok(())
}

fn check_unused(ledger: &Ledger, user: User, name: &str, except: Option<u64>) -> Result<()> {
    let mut others = ledger
        .clients
        .values()
        .filter(|it| !it.deleted && Some(it.id) != except);
    if others.any(|client| client.owner == user && client.name == name) {
        return Err(Error::Conflict("another client has this name"));
    }
    Ok(())
}
