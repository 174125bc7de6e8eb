//! The handlers.

use adversarial_macros::adversarial_operation;
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Deserialize;

use crate::auth::CurrentUser;
use crate::store::{Contact, Store};

const MAX_IDS: usize = 400;
const MAX_NAME: usize = 80;

#[derive(Deserialize)]
pub struct Selection {
    ids: Vec<u64>,
}

#[derive(Deserialize)]
pub struct NewContact {
    name: String,
}

/// The contacts with these ids. It is a POST only because the ids would not fit in a URL.
#[adversarial_operation(mutates = false, params(ids(max = MAX_IDS), org_id(tenant_scoped)))]
pub async fn list_contacts(
    State(store): State<Store>,
    user: CurrentUser,
    Path(org_id): Path<u64>,
    Json(selection): Json<Selection>,
) -> Result<Json<Vec<Contact>>, StatusCode> {
    user.belongs_to(org_id)?;
    let found = selection
        .ids
        .iter()
        .take(MAX_IDS)
        .filter_map(|&id| store.contact(org_id, id));
    Ok(Json(found.collect()))
}

#[adversarial_operation(params(org_id(tenant_scoped)))]
pub async fn get_contact(
    State(store): State<Store>,
    user: CurrentUser,
    Path((org_id, contact_id)): Path<(u64, u64)>,
) -> Result<Json<Contact>, StatusCode> {
    user.belongs_to(org_id)?;
    store
        .contact(org_id, contact_id)
        .map(Json)
        .ok_or(StatusCode::NOT_FOUND)
}

#[adversarial_operation(mutates, params(name(min = 1, max = MAX_NAME), org_id(tenant_scoped)))]
pub async fn create_contact(
    State(store): State<Store>,
    user: CurrentUser,
    Path(org_id): Path<u64>,
    Json(new): Json<NewContact>,
) -> Result<(StatusCode, Json<Contact>), StatusCode> {
    user.belongs_to(org_id)?;
    if !(1..=MAX_NAME).contains(&new.name.chars().count()) {
        return Err(StatusCode::UNPROCESSABLE_ENTITY);
    }
    let contact = store
        .add_contact(org_id, &new.name)
        .ok_or(StatusCode::CONFLICT)?;
    Ok((StatusCode::CREATED, Json(contact)))
}
