// Starts `cargo-adversarial lsp` for the open folder.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = async () => {
  const settings = workspace.getConfiguration("adversarial");
  /** @type {string} */
  const manifest = settings.get("manifestPath", "");
  const server = {
    command: settings.get("server", "cargo-adversarial"),
    args: manifest ? ["lsp", "--manifest-path", manifest] : ["lsp"],
  };
  // A stub may edit Cargo.toml, so the server must know of that buffer too.
  const documentSelector = [
    { scheme: "file", language: "rust" },
    { scheme: "file", pattern: "**/{adversarial,Cargo}.toml" },
  ];
  client = new LanguageClient("adversarial", "cargo adversarial", server, { documentSelector });
  await client.start();
};

exports.deactivate = () => client?.stop();
