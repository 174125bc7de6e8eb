//! What the client can do, what we offer it, and which function answers which request.

use anyhow::Result;
use ls_types::request::{
    CodeActionRequest, CodeActionResolveRequest, CodeLensRequest, Completion, GotoDefinition,
    HoverRequest, InlayHintRequest, References, Request as Method,
};
use lsp_server::{ErrorCode, Request, Response};
use serde_json::{Value, json};

use super::snapshot::Snapshot;
use super::{actions, completion, navigation, summary};

/// The capabilities of the client that matter to us.
#[derive(Clone, Copy)]
pub struct Client {
    shows_hints: bool,
    resolves_actions: bool,
    /// Whether it can tell us of files that change on disk.
    pub watches: bool,
    /// The request that makes it ask for the summaries again.
    pub refresh: Option<&'static str>,
}

impl Client {
    pub fn of(capabilities: &Value) -> Self {
        let (document, workspace) = (&capabilities["textDocument"], &capabilities["workspace"]);
        let shows_hints = document["inlayHint"].is_object();
        let (summaries, refresh) = match shows_hints {
            true => ("inlayHint", "workspace/inlayHint/refresh"),
            false => ("codeLens", "workspace/codeLens/refresh"),
        };
        let resolved = document["codeAction"]["resolveSupport"]["properties"].as_array();
        Self {
            shows_hints,
            resolves_actions: resolved
                .is_some_and(|properties| properties.contains(&json!("edit"))),
            watches: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            refresh: (workspace[summaries]["refreshSupport"] == true).then_some(refresh),
        }
    }

    /// The answer to `initialize`. Summaries come in one form, or an editor would show both.
    pub fn welcome(self) -> Value {
        const WHOLE_TEXT: u8 = 1;
        let mut capabilities = json!({
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
            "completionProvider": { "triggerCharacters": ["\"", "/"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix", "refactor"], "resolveProvider": true },
        });
        match self.shows_hints {
            true => capabilities["inlayHintProvider"] = json!(true),
            false => capabilities["codeLensProvider"] = json!({}),
        }
        let server =
            json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": capabilities, "serverInfo": server })
    }

    pub fn answer(self, snapshot: Snapshot, request: Request) -> Response {
        match request.method.as_str() {
            Completion::METHOD => {
                reply::<Completion>(request, |params| Ok(completion::complete(snapshot, params)))
            }
            HoverRequest::METHOD => {
                reply::<HoverRequest>(request, |params| Ok(navigation::hover(snapshot, params)))
            }
            GotoDefinition::METHOD => reply::<GotoDefinition>(request, |params| {
                Ok(navigation::definition(snapshot, params))
            }),
            References::METHOD => reply::<References>(request, |params| {
                Ok(navigation::references(snapshot, params))
            }),
            InlayHintRequest::METHOD => {
                reply::<InlayHintRequest>(request, |params| Ok(summary::hints(snapshot, params)))
            }
            CodeLensRequest::METHOD => {
                reply::<CodeLensRequest>(request, |params| Ok(summary::lenses(snapshot, params)))
            }
            CodeActionResolveRequest::METHOD => {
                reply::<CodeActionResolveRequest>(request, |action| {
                    actions::make_room(actions::resolve(snapshot, action)?)
                })
            }
            CodeActionRequest::METHOD => reply::<CodeActionRequest>(request, |params| {
                let offered = actions::offer(snapshot, params).into_iter().flatten();
                let ready = offered.filter_map(|action| match self.resolves_actions {
                    true => Some(action),
                    false => actions::resolve(snapshot, action).ok(),
                });
                Ok(Some(ready.map(Into::into).collect()))
            }),
            method => refusal(
                &request,
                ErrorCode::MethodNotFound,
                format!("no `{method}` here"),
            ),
        }
    }
}

fn reply<M: Method>(
    mut request: Request,
    answer: impl FnOnce(M::Params) -> Result<M::Result>,
) -> Response {
    match serde_json::from_value(request.params.take()).map(answer) {
        Ok(Ok(result)) => Response::new_ok(request.id, result),
        Ok(Err(error)) => refusal(&request, ErrorCode::RequestFailed, format!("{error:#}")),
        Err(error) => refusal(&request, ErrorCode::InvalidParams, error.to_string()),
    }
}

pub fn refusal(request: &Request, code: ErrorCode, message: String) -> Response {
    Response::new_err(request.id.clone(), code as i32, message)
}
