//! What each test sent, and the answer that it got.

use std::fmt;

use adversarial_core::text::Printable;
use serde_json::{Value, json};

use super::row::Row;
use crate::terminal::{PALETTE, Palette};

pub struct Text<'a> {
    pub rows: &'a [Row<'a>],
    /// Whether to show the rows that are not proposed.
    pub all: bool,
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Palette {
            strong,
            faint,
            good,
            pointer,
            ..
        } = PALETTE;
        let shown = Vec::from_iter(self.rows.iter().filter(|row| self.all || row.is_proposed()));
        for rows in shown.chunk_by(|a, b| a.test.location == b.test.location) {
            let (name, location) = (
                Printable(&rows[0].test.name),
                Printable(&rows[0].test.location),
            );
            writeln!(
                f,
                "{strong}{name}{strong:#}  {pointer}{location}{pointer:#}"
            )?;
            let width = rows
                .iter()
                .map(|row| row.entry.id().chars().count())
                .max()
                .unwrap_or(0);
            for Row {
                entry, sighting, ..
            } in rows
            {
                let (id, route) = (Printable(entry.id()), Printable(sighting.route));
                let line = format!("{id:width$}  {route} got {}", Printable(sighting.answer));
                match sighting.doubt {
                    None => writeln!(f, "  {good}+{good:#} {line}")?,
                    Some(doubt) => writeln!(f, "  {faint}? {line}: {doubt}{faint:#}")?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

pub fn json(rows: &[Row<'_>]) -> Value {
    let row = |Row {
                   test,
                   entry,
                   sighting,
               }: &Row<'_>| {
        json!({
            "case": entry.id(),
            "test": { "name": test.name, "file": test.location.file, "line": test.location.line },
            "route": sighting.route,
            "status": sighting.answer.status,
            "redirect": sighting.answer.redirect,
            "doubt": sighting.doubt,
        })
    };
    let those = |proposed| {
        Value::from_iter(
            rows.iter()
                .filter(|row| row.is_proposed() == proposed)
                .map(row),
        )
    };
    json!({ "schema": 1, "proposed": those(true), "skipped": those(false) })
}
