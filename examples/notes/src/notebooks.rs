//! Notebooks, each of one user.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use crate::Database;
use crate::error::{Error, Result};
use crate::users::CurrentUser;

#[derive(Serialize)]
pub struct Notebook {
    pub id: i64,
    name: String,
}

#[derive(Deserialize)]
pub struct NewNotebook {
    name: String,
}

impl Notebook {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let (id, name) = row.try_into()?;
        Ok(Self { id, name })
    }

    /// The notebook with this id, if it is the user's.
    pub fn find(connection: &Connection, user: &CurrentUser, id: i64) -> Result<Self> {
        let sql = "SELECT id, name FROM notebooks WHERE id = ? AND user_id = ?";
        Ok(connection.query_row(sql, [id, user.id], Self::from_row)?)
    }
}

pub async fn list_notebooks(
    State(database): State<Database>,
    user: CurrentUser,
) -> Result<Json<Vec<Notebook>>> {
    let connection = database.lock().await;
    let mut query = connection.prepare("SELECT id, name FROM notebooks WHERE user_id = ?")?;
    let notebooks = query.query_map([user.id], Notebook::from_row)?;
    Ok(Json(notebooks.collect::<rusqlite::Result<_>>()?))
}

pub async fn create_notebook(
    State(database): State<Database>,
    user: CurrentUser,
    Json(notebook): Json<NewNotebook>,
) -> Result<(StatusCode, Json<Notebook>)> {
    if notebook.name.trim().is_empty() {
        return Err(Error::Invalid("a notebook needs a name"));
    }
    let notebook = database.lock().await.query_row(
        "INSERT INTO notebooks (user_id, name) VALUES (?, ?) RETURNING id, name",
        (user.id, notebook.name),
        Notebook::from_row,
    )?;
    Ok((StatusCode::CREATED, Json(notebook)))
}

pub async fn get_notebook(
    State(database): State<Database>,
    user: CurrentUser,
    Path(notebook_id): Path<i64>,
) -> Result<Json<Notebook>> {
    Notebook::find(&*database.lock().await, &user, notebook_id).map(Json)
}

pub async fn delete_notebook(
    State(database): State<Database>,
    user: CurrentUser,
    Path(notebook_id): Path<i64>,
) -> Result<StatusCode> {
    let connection = database.lock().await;
    let notebook = Notebook::find(&connection, &user, notebook_id)?;
    connection.execute("DELETE FROM notebooks WHERE id = ?", [notebook.id])?;
    Ok(StatusCode::NO_CONTENT)
}
