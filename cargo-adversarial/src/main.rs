//! `cargo adversarial`: the command line.

mod commands;
mod context;
mod files;
mod formats;
mod history;
mod invocation;
mod message;
mod openapi;
mod os;
mod problems;
mod terminal;

use std::env;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::{Cli, runner};
use crate::context::Exit;

/// Parsing is mostly allocation, and the system's allocator is slow at it across threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // Cargo passes the subcommand's name first. A direct call does not.
    let mut arguments = Vec::from_iter(env::args_os());
    if arguments.get(1).is_some_and(|first| first == "adversarial") {
        arguments.remove(1);
    }
    let done = match arguments.as_slice() {
        // Under nextest this happens for each test, and has no time for the command line's parser.
        [_, flag, rest @ ..] if flag == runner::FLAG => runner::run(rest),
        _ => Cli::parse_from(arguments).run(),
    };
    let exit = done.unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::Incomplete
    });
    exit.into()
}
