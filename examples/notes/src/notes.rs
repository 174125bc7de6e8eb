//! Notes, each in one notebook.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::Database;
use crate::error::{Error, Result};
use crate::notebooks::Notebook;
use crate::users::CurrentUser;

const PAGE_SIZE: u32 = 50;

#[derive(Serialize)]
pub struct Note {
    id: i64,
    title: String,
    text: String,
}

#[derive(Deserialize)]
pub struct Draft {
    title: String,
    text: String,
}

#[derive(Deserialize)]
pub struct Paging {
    page: Option<u32>,
}

impl Note {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let (id, title, text) = row.try_into()?;
        Ok(Self { id, title, text })
    }
}

pub async fn list_notes(
    State(database): State<Database>,
    user: CurrentUser,
    Path(notebook_id): Path<i64>,
    Query(paging): Query<Paging>,
) -> Result<Json<Vec<Note>>> {
    let offset = paging.page.unwrap_or(0) * PAGE_SIZE;
    let connection = database.lock().await;
    let notebook = Notebook::find(&connection, &user, notebook_id)?;
    let mut query = connection.prepare(
        "SELECT id, title, text FROM notes WHERE notebook_id = ? ORDER BY id LIMIT ? OFFSET ?",
    )?;
    let notes = query.query_map((notebook.id, PAGE_SIZE, offset), Note::from_row)?;
    Ok(Json(notes.collect::<rusqlite::Result<_>>()?))
}

pub async fn create_note(
    State(database): State<Database>,
    user: CurrentUser,
    Path(notebook_id): Path<i64>,
    Json(draft): Json<Draft>,
) -> Result<(StatusCode, Json<Note>)> {
    let connection = database.lock().await;
    let notebook = Notebook::find(&connection, &user, notebook_id)?;
    let note = connection.query_row(
        "INSERT INTO notes (user_id, notebook_id, title, text) VALUES (?, ?, ?, ?)
         RETURNING id, title, text",
        (user.id, notebook.id, draft.title, draft.text),
        Note::from_row,
    )?;
    Ok((StatusCode::CREATED, Json(note)))
}

pub async fn get_note(
    State(database): State<Database>,
    user: CurrentUser,
    Path(note_id): Path<i64>,
) -> Result<Json<Note>> {
    let note = database.lock().await.query_row(
        "SELECT id, title, text FROM notes WHERE id = ? AND user_id = ?",
        [note_id, user.id],
        Note::from_row,
    )?;
    Ok(Json(note))
}

pub async fn update_note(
    State(database): State<Database>,
    user: CurrentUser,
    Path(note_id): Path<i64>,
    Json(draft): Json<Draft>,
) -> Result<Json<Note>> {
    let note = database.lock().await.query_row(
        "UPDATE notes SET title = ?, text = ? WHERE id = ? AND user_id = ?
         RETURNING id, title, text",
        (draft.title, draft.text, note_id, user.id),
        Note::from_row,
    )?;
    Ok(Json(note))
}

pub async fn delete_note(
    State(database): State<Database>,
    _user: CurrentUser,
    Path(note_id): Path<i64>,
) -> Result<StatusCode> {
    let connection = database.lock().await;
    match connection.execute("DELETE FROM notes WHERE id = ?", [note_id])? {
        0 => Err(Error::NotFound),
        _ => Ok(StatusCode::NO_CONTENT),
    }
}
