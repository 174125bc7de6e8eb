//! The server's loop: it keeps the buffers, has them scanned, and answers when it knows enough.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::path::{Path, PathBuf};

use adversarial_core::generator::Generators;
use adversarial_core::pipeline::Analysis;
use adversarial_core::workspace::normalize;
use anyhow::Result;
use crossbeam_channel::{Sender, select};
use ls_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Notification as Method, PublishDiagnostics, ShowMessage,
};
use ls_types::request::{Completion, RegisterCapability, Request as _};
use ls_types::{MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::diagnostics;
use super::document::Document;
use super::protocol::{Client, refusal};
use super::scanner::{self, Job, Outcome};
use super::snapshot::{Snapshot, path_of};
use crate::context::Context;
use crate::formats;

/// The files whose change on disk, as by git or a run, can change the analysis.
const WATCHED: [&str; 4] = [
    "**/*.{rs,proto}",
    "**/Cargo.toml",
    "**/adversarial.*",
    "**/*.{yaml,yml}",
];

/// Serves one client on standard input and output, until it leaves.
pub fn serve(context: &Context) -> Result<()> {
    Generators::prepare();
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start()?;
    let client = Client::of(&params["capabilities"]);
    connection.initialize_finish(id, client.welcome())?;

    let given = context
        .manifest_path
        .as_deref()
        .map(std::path::absolute)
        .transpose()?;
    let folders = [&params["workspaceFolders"][0]["uri"], &params["rootUri"]];
    let folder = folders
        .into_iter()
        .find_map(|uri| path_of(&uri.as_str()?.parse().ok()?));
    let (jobs, outcomes) = scanner::start();
    let mut server = Server {
        context,
        client,
        to_client: connection.sender.clone(),
        jobs,
        manifest: given
            .as_deref()
            .map(normalize)
            .or_else(|| manifest_above(&folder?)),
        state: State {
            stale: true,
            ..State::default()
        },
    };
    if client.watches {
        let watchers = json!({ "watchers": WATCHED.map(|glob| json!({ "globPattern": glob })) });
        let watch = json!({ "id": "files", "method": DidChangeWatchedFiles::METHOD, "registerOptions": watchers });
        server.ask(
            RegisterCapability::METHOD,
            json!({ "registrations": [watch] }),
        );
    }
    loop {
        // A burst of edits is scanned once.
        if connection.receiver.is_empty() {
            server.advance();
        }
        select! {
            recv(connection.receiver) -> message => match message {
                Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => break,
                Ok(Message::Request(request)) => server.state.waiting.push(request),
                Ok(Message::Notification(notification)) => server.hear(notification),
                Ok(Message::Response(_)) => {}
                Err(_) => break,
            },
            recv(outcomes) -> outcome => server.take_outcome(outcome?),
        }
    }
    drop((server, connection));
    Ok(threads.join()?)
}

struct Server<'a> {
    context: &'a Context,
    client: Client,
    to_client: Sender<Message>,
    jobs: Sender<Job>,
    /// Where the editor's folder has none, the first Rust file that is opened leads to it.
    manifest: Option<PathBuf>,
    state: State,
}

#[derive(Default)]
struct State {
    buffers: BTreeMap<PathBuf, Document>,
    analysis: Option<Analysis>,
    /// Whether anything changed since the last scan began, and whether on disk.
    stale: bool,
    stale_on_disk: bool,
    scanning: bool,
    /// Whether a scan has ended since the client was last told.
    has_news: bool,
    /// The buffers that changed since then.
    edited: BTreeSet<PathBuf>,
    published: BTreeMap<PathBuf, Vec<ls_types::Diagnostic>>,
    /// Why the last scan failed, so that it is said once.
    fault: Option<String>,
    waiting: Vec<Request>,
    asked: i32,
}

impl Server<'_> {
    fn hear(&mut self, notification: Notification) {
        if let Some(params) = params_of::<DidOpenTextDocument>(&notification) {
            let opened = params.text_document;
            self.set_buffer(
                &opened.uri,
                Some(Document::new(&opened.text, Some(opened.version))),
            );
        } else if let Some(mut params) = params_of::<DidChangeTextDocument>(&notification) {
            let document = params.text_document;
            if let Some(change) = params.content_changes.pop() {
                self.set_buffer(
                    &document.uri,
                    Some(Document::new(&change.text, Some(document.version))),
                );
            }
        } else if let Some(params) = params_of::<DidCloseTextDocument>(&notification) {
            self.set_buffer(&params.text_document.uri, None);
        } else if let Some(params) = params_of::<DidChangeWatchedFiles>(&notification) {
            let built = self
                .state
                .analysis
                .as_ref()
                .map(|analysis| &analysis.workspace.target_directory);
            let mut paths = params
                .changes
                .iter()
                .filter_map(|change| path_of(&change.uri));
            self.state.stale_on_disk |=
                paths.any(|path| built.is_none_or(|built| !path.starts_with(built)));
        } else if notification.method == DidSaveTextDocument::METHOD {
            self.state.stale_on_disk = true;
        }
    }

    fn set_buffer(&mut self, uri: &Uri, document: Option<Document>) {
        let Some(path) = path_of(uri) else { return };
        if self.manifest.is_none() {
            self.manifest = manifest_above(&path);
        }
        // Their positions are those of the text before.
        let is_about_it =
            |request: &mut Request| request.params["textDocument"]["uri"] == uri.as_str();
        for request in Vec::from_iter(self.state.waiting.extract_if(.., is_about_it)) {
            self.send(refusal(
                &request,
                ErrorCode::ContentModified,
                "the text changed".into(),
            ));
        }
        match document {
            Some(document) => self.state.buffers.insert(path.clone(), document),
            None => self.state.buffers.remove(&path),
        };
        self.state.edited.insert(path);
        self.state.stale = true;
    }

    fn take_outcome(&mut self, outcome: Outcome) {
        (self.state.scanning, self.state.has_news) = (false, true);
        let fault = outcome.as_ref().err().map(formats::with_help);
        if let Some(message) = fault.clone().filter(|_| fault != self.state.fault) {
            self.tell::<ShowMessage>(ShowMessageParams {
                typ: MessageType::WARNING,
                message,
            });
        }
        self.state.fault = fault;
        if let Ok(Some(mut analysis)) = outcome {
            self.context.narrow(&mut analysis.assessment);
            // Freeing a large one takes as long as a completion may.
            let outdated = self.state.analysis.replace(analysis);
            std::thread::spawn(|| drop(outdated));
        }
    }

    /// Starts a scan if one is due, and sends all that there is to send.
    fn advance(&mut self) {
        let state = &mut self.state;
        if let Some(manifest) = &self.manifest
            && !state.scanning
            && (state.stale || state.stale_on_disk)
        {
            let texts = state
                .buffers
                .iter()
                .map(|(path, buffer)| (path.clone(), buffer.text.clone()));
            let job = Job {
                manifest: manifest.clone(),
                buffers: texts.collect(),
                reload: take(&mut state.stale_on_disk),
            };
            (state.scanning, state.stale) = (self.jobs.send(job).is_ok(), false);
        }
        // Completion must keep up with typing, and the last analysis serves it well enough.
        let (scanning, analysed) = (state.scanning, state.analysis.is_some());
        let is_due =
            |request: &mut Request| !scanning || analysed && request.method == Completion::METHOD;
        for request in Vec::from_iter(state.waiting.extract_if(.., is_due)) {
            self.send(match self.snapshot() {
                Some(snapshot) => self.client.answer(snapshot, request),
                None => Response::new_ok(request.id, Value::Null),
            });
        }
        if !scanning && take(&mut self.state.has_news) {
            self.publish();
        }
    }

    fn publish(&mut self) {
        let now = self.snapshot().map(diagnostics::of).unwrap_or_default();
        let (before, edited) = (
            take(&mut self.state.published),
            take(&mut self.state.edited),
        );
        let paths: BTreeSet<_> = now.keys().chain(before.keys()).chain(&edited).collect();
        for path in paths {
            if let Some(uri) = Uri::from_file_path(path)
                && (edited.contains(path) || now.get(path) != before.get(path))
            {
                let version = self
                    .state
                    .buffers
                    .get(path)
                    .and_then(|buffer| buffer.version);
                let diagnostics = now.get(path).cloned().unwrap_or_default();
                self.tell::<PublishDiagnostics>(PublishDiagnosticsParams::new(
                    uri,
                    diagnostics,
                    version,
                ));
            }
        }
        self.state.published = now;
        if let Some(refresh) = self.client.refresh {
            self.ask(refresh, Value::Null);
        }
    }

    fn snapshot(&self) -> Option<Snapshot<'_>> {
        Some(Snapshot {
            analysis: self.state.analysis.as_ref()?,
            buffers: &self.state.buffers,
        })
    }

    fn tell<M: Method>(&self, params: M::Params) {
        self.send(Notification::new(M::METHOD.into(), params));
    }

    /// No answer of the client's matters to us.
    fn ask(&mut self, method: &str, params: Value) {
        self.state.asked += 1;
        self.send(Request::new(self.state.asked.into(), method.into(), params));
    }

    /// If the client has left, the loop is about to learn that too.
    fn send(&self, message: impl Into<Message>) {
        _ = self.to_client.send(message.into());
    }
}

fn params_of<M: Method>(notification: &Notification) -> Option<M::Params> {
    let params = (notification.method == M::METHOD).then_some(&notification.params)?;
    serde::Deserialize::deserialize(params).ok()
}

fn manifest_above(path: &Path) -> Option<PathBuf> {
    let mut manifests = path.ancestors().map(|folder| folder.join("Cargo.toml"));
    manifests.find(|manifest| manifest.is_file())
}
