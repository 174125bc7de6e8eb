//! `cargo adversarial`: the command line.

mod commands;
mod context;
mod files;
mod formats;
mod history;
mod invocation;
mod openapi;
mod problems;
mod terminal;

use std::env;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Cli;
use crate::context::Exit;

/// Parsing is mostly allocation, and the system's allocator is slow at it across threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // Cargo passes the subcommand's name first. A direct call does not.
    let by_cargo = |(at, argument): &(usize, _)| *at == 1 && argument == "adversarial";
    let arguments = env::args_os()
        .enumerate()
        .filter(|it| !by_cargo(it))
        .map(|(_, it)| it);
    let exit = Cli::parse_from(arguments).run().unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::Incomplete
    });
    exit.into()
}
