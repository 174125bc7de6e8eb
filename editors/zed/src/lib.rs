//! Tells Zed how to start the language server.

use zed_extension_api::{Command, Extension, LanguageServerId, Result, Worktree};

struct Adversarial;

impl Extension for Adversarial {
    fn new() -> Self {
        Self
    }

    fn language_server_command(
        &mut self,
        _: &LanguageServerId,
        worktree: &Worktree,
    ) -> Result<Command> {
        let program = worktree.which("cargo-adversarial");
        Ok(Command {
            command: program.ok_or("cargo-adversarial is not on PATH")?,
            args: vec!["lsp".into()],
            env: worktree.shell_env(),
        })
    }
}

zed_extension_api::register_extension!(Adversarial);
