//! An analysis together with the editor's buffers: what each request is answered from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use adversarial_core::assessment::{Entry, Filter, View};
use adversarial_core::diagnostic::Location;
use adversarial_core::pipeline::Analysis;
use adversarial_core::text;
use adversarial_core::workspace::normalize;
use ls_types::{Position, Range, TextDocumentPositionParams, Uri};

use super::document::{Document, Shift};
use super::ids::{self, Slot};

const SIZE_LIMIT: u64 = 32 << 20;

#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub analysis: &'a Analysis,
    pub buffers: &'a BTreeMap<PathBuf, Document>,
}

/// A file as the editor shows it, which may be ahead of what was scanned.
pub struct File {
    pub path: PathBuf,
    pub document: Document,
    shift: Shift,
}

/// What the cursor is on.
pub enum Subject<'a> {
    /// An id as it is written, and the cases that it names.
    Id(String, Vec<Entry<'a>>),
    /// The operation with this index.
    Operation(usize),
}

impl<'a> Snapshot<'a> {
    pub fn view(self) -> View<'a> {
        self.analysis.view()
    }

    /// A file that cannot be read is empty.
    pub fn file(self, path: PathBuf) -> File {
        let saved = || Document::new(&text::read(&path, SIZE_LIMIT).unwrap_or_default(), None);
        let document = self.buffers.get(&path).cloned().unwrap_or_else(saved);
        let scanned = self.analysis.workspace.overlay.read(&path, SIZE_LIMIT);
        let shift = Shift::between(scanned.as_deref().unwrap_or(&document.text), &document.text);
        File {
            path,
            document,
            shift,
        }
    }

    pub fn file_at(self, uri: &Uri) -> Option<File> {
        path_of(uri).map(|path| self.file(path))
    }

    pub fn path_of(self, location: &Location) -> PathBuf {
        normalize(&self.analysis.workspace.root.join(&*location.file))
    }

    /// These places for the editor, each once.
    pub fn locate<'l>(
        self,
        locations: impl IntoIterator<Item = &'l Location>,
    ) -> Vec<ls_types::Location> {
        let mut locations = Vec::from_iter(locations);
        locations.sort();
        locations.dedup();
        let mut located = Vec::new();
        for in_file in locations.chunk_by(|a, b| a.file == b.file) {
            let file = self.file(self.path_of(in_file[0]));
            if let Some(uri) = Uri::from_file_path(&file.path) {
                located.extend(
                    in_file.iter().map(|&location| {
                        ls_types::Location::new(uri.clone(), file.range(location))
                    }),
                );
            }
        }
        located
    }

    /// The operations of a file, each with its index and the range of its name.
    pub fn operations_in(self, file: &File) -> Vec<(usize, Range)> {
        let name = self.analysis.workspace.relative(&file.path);
        let selected = self.analysis.assessment.selected();
        let here = selected.filter(|(_, operation)| *operation.location.file == name);
        here.map(|(index, operation)| (index, file.range(&operation.location)))
            .collect()
    }

    pub fn subject_at(self, cursor: &TextDocumentPositionParams) -> Option<(Subject<'a>, Range)> {
        let file = self.file_at(&cursor.text_document.uri)?;
        self.subject_in(&file, cursor.position)
    }

    pub fn subject_in(self, file: &File, position: Position) -> Option<(Subject<'a>, Range)> {
        let (assessment, document) = (&self.analysis.assessment, &file.document);
        match ids::at(&file.path, &document.text, document.offset(position)) {
            Some(Slot::Case(bytes)) => {
                let id = &document.text[bytes.clone()];
                let filter: Filter = id.parse().ok().filter(|_| id.matches('/').count() == 2)?;
                let cases = assessment.entries().filter(|&entry| filter.matches(entry));
                Some((
                    Subject::Id(id.into(), cases.collect()),
                    document.range(bytes),
                ))
            }
            Some(Slot::Operation(bytes)) => {
                let named = assessment.operations_named(&document.text[bytes.clone()]);
                Some((Subject::Operation(*named.first()?), document.range(bytes)))
            }
            None => {
                let mut operations = self.operations_in(file).into_iter();
                let (index, name) =
                    operations.find(|(_, name)| (name.start..=name.end).contains(&position))?;
                Some((Subject::Operation(index), name))
            }
        }
    }
}

impl File {
    /// Where a place of the analysis is now. A point stands for the rest of its line.
    pub fn range(&self, location: &Location) -> Range {
        let line = self
            .document
            .line(self.shift.line(location.line.saturating_sub(1)));
        let column = |column: u32| line.end.min(line.start + column as usize);
        let bytes = match location.columns {
            Some(columns) if columns.start < columns.end => {
                column(columns.start)..column(columns.end)
            }
            Some(columns) => column(columns.start)..line.end,
            None => line.end - self.document.text[line.clone()].trim_start().len()..line.end,
        };
        self.document.range(bytes)
    }
}

/// The path of a file on this machine. Editors also open what is no such file.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = uri
        .to_file_path()
        .filter(|_| uri.scheme().as_str() == "file");
    path.as_deref().map(Path::new).map(normalize)
}
