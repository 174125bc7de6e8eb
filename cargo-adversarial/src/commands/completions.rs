//! `cargo adversarial completions`.

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::context::Exit;
use crate::terminal;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo adversarial completions bash > ~/.local/share/bash-completion/completions/cargo-adversarial
  cargo adversarial completions zsh > ~/.zfunc/_cargo-adversarial
  cargo adversarial completions fish > ~/.config/fish/conf.d/cargo-adversarial.fish

In zsh and fish it completes `cargo adversarial`. In other shells, type `cargo-adversarial`.")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut Cli::command(),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    // Fish adds to cargo's own completions, and those for zsh call ours. In other shells, a script
    // for `cargo` would replace them.
    if shell == Shell::Fish {
        let mut cargo = Command::new("cargo").subcommand(Cli::command().name("adversarial"));
        clap_complete::generate(shell, &mut cargo, "cargo", &mut script);
    }
    terminal::print_bytes(&script)?;
    Ok(Exit::Done)
}
