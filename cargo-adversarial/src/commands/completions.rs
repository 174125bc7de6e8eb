//! `cargo adversarial completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::context::Exit;
use crate::terminal;

/// Print a completion script for the `cargo-adversarial` command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial completions bash > ~/.local/share/bash-completion/completions/cargo-adversarial
  cargo adversarial completions zsh > ~/.zfunc/_cargo-adversarial
  cargo adversarial completions fish > ~/.config/fish/completions/cargo-adversarial.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> Result<Exit> {
    // A script for `cargo` itself would replace the completions that cargo has.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    terminal::print_bytes(&script)?;
    Ok(Exit::Done)
}
