//! `cargo adversarial lsp`. `scanner` keeps an analysis up to date on a thread of its own, `server`
//! speaks the protocol, and the other modules answer one request each from a `Snapshot`.

mod actions;
mod completion;
mod diagnostics;
mod document;
mod facts;
mod ids;
mod navigation;
mod protocol;
mod scanner;
mod server;
mod snapshot;
mod summary;

use anyhow::Result;

use crate::context::{Context, Exit};

/// Serve an editor, as a language server beside rust-analyzer
///
/// It completes case ids, checks markers, sums up each handler, and offers stubs. It reads unsaved
/// buffers, and builds nothing. Your editor starts it, and speaks to it on standard input and output.
#[derive(clap::Args)]
pub struct Args {
    /// Some clients pass this, and there is no other way to connect
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: Args, context: &Context) -> Result<Exit> {
    server::serve(context)?;
    Ok(Exit::Done)
}
