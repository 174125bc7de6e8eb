//! The JSON report, with the look-ups that tests need.

use std::ops::Deref;

use serde_json::Value;

/// The output of `--format json`. It can also be indexed as JSON.
#[derive(Debug, PartialEq)]
pub struct Report(pub Value);

impl Report {
    /// The id of every case.
    pub fn ids(&self) -> Vec<&str> {
        self.column("cases", "id")
    }

    /// The name of every operation.
    pub fn operations(&self) -> Vec<&str> {
        self.column("operations", "name")
    }

    /// The code of every diagnostic.
    pub fn codes(&self) -> Vec<&str> {
        self.column("diagnostics", "code")
    }

    /// The ids of the cases that have this status, such as `met`.
    pub fn with_status(&self, status: &str) -> Vec<&str> {
        let cases = self
            .rows("cases")
            .iter()
            .filter(|case| case["status"] == status);
        cases.filter_map(|case| case["id"].as_str()).collect()
    }

    /// The case with this id, which must exist.
    #[track_caller]
    pub fn case(&self, id: &str) -> &Value {
        self.row("cases", "id", id)
    }

    /// The operation with this name, which must exist.
    #[track_caller]
    pub fn operation(&self, name: &str) -> &Value {
        self.row("operations", "name", name)
    }

    /// The first diagnostic with this code, which must exist.
    #[track_caller]
    pub fn diagnostic(&self, code: &str) -> &Value {
        self.row("diagnostics", "code", code)
    }

    /// The items of `operations`, `cases` or `diagnostics`.
    pub fn rows(&self, table: &str) -> &[Value] {
        self[table].as_array().expect("the report has this list")
    }

    fn column(&self, table: &str, key: &str) -> Vec<&str> {
        self.rows(table)
            .iter()
            .filter_map(|row| row[key].as_str())
            .collect()
    }

    #[track_caller]
    fn row(&self, table: &str, key: &str, wanted: &str) -> &Value {
        match self.rows(table).iter().find(|row| row[key] == wanted) {
            Some(row) => row,
            None => panic!(
                "no `{wanted}` among the {table}: {:#?}",
                self.column(table, key)
            ),
        }
    }
}

impl Deref for Report {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}
