//! A client of the language server, as an editor would be.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use ls_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

/// A running language server, and the buffers that it has been told of.
pub struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    /// Numbers both the requests and the versions of buffers.
    counter: i32,
    /// What the server offers.
    pub capabilities: Value,
}

impl Editor {
    /// Starts the server with this command, for this folder.
    pub fn start(command: &mut Command, root: &Path, capabilities: Value) -> Self {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self {
            server,
            output,
            counter: 0,
            capabilities: Value::Null,
        };
        let params = json!({ "rootUri": Self::uri(root), "capabilities": capabilities });
        editor.capabilities = editor.ask("initialize", params)["capabilities"].take();
        editor.tell("initialized", json!({}));
        editor
    }

    /// The server's process.
    pub fn id(&self) -> u32 {
        self.server.id()
    }

    /// How the protocol names a file.
    pub fn uri(file: &Path) -> Value {
        json!(Uri::from_file_path(file).unwrap())
    }

    /// Opens a buffer with this text, and gives its diagnostics.
    pub fn open(&mut self, file: &Path, text: &str) -> Value {
        self.counter += 1;
        let document = json!({ "uri": Self::uri(file), "languageId": "", "version": self.counter, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(file)
    }

    /// Replaces a buffer's text, and waits for nothing.
    pub fn change(&mut self, file: &Path, text: &str) {
        self.counter += 1;
        let document = json!({ "uri": Self::uri(file), "version": self.counter });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.tell("textDocument/didChange", params);
    }

    /// The next diagnostics that the server gives for this file.
    pub fn diagnostics(&mut self, file: &Path) -> Value {
        loop {
            if let Message::Notification(Notification { mut params, .. }) = self.read()
                && params["uri"] == Self::uri(file)
            {
                return params["diagnostics"].take();
            }
        }
    }

    /// Makes a `textDocument/` request about the place in a buffer where `before` ends.
    pub fn ask_at(&mut self, method: &str, file: &Path, before: &str) -> Value {
        let line = before.rsplit('\n').next().unwrap();
        let position = json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() });
        let params = json!({
            "textDocument": { "uri": Self::uri(file) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "diagnostics": [], "includeDeclaration": false, "triggerKind": 1 },
        });
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// The result of a request, or else `{ "error": CODE }`.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        self.write(Request::new(self.counter.into(), method.into(), params).into());
        loop {
            if let Message::Response(response) = self.read() {
                return response
                    .response_result
                    .unwrap_or_else(|error| json!({ "error": error.code }));
            }
        }
    }

    /// Sends a notification.
    pub fn tell(&mut self, method: &str, params: Value) {
        self.write(Notification::new(method.into(), params).into());
    }

    /// Leaves as the protocol asks, and tells whether the server ended well.
    pub fn quit(mut self) -> bool {
        self.ask("shutdown", Value::Null);
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().success()
    }

    fn read(&mut self) -> Message {
        Message::read(&mut self.output)
            .unwrap()
            .expect("the server is running")
    }

    fn write(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
