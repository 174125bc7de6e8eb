//! Child processes that never outlive their time limit, or an interrupted run.

use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::os;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C ends the children first, and then the command with an error.
pub fn handle_interrupts() -> Result<()> {
    match ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)) {
        Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        other => other.context("cannot handle Ctrl-C"),
    }
}

fn carry_on() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

/// Runs a test. Past the limit it is ended with all that it started, and has no status.
pub fn run_within(command: Command, limit: Duration) -> Result<Option<ExitStatus>> {
    let mut command = CommandWrap::from(command);
    os::group(&mut command);
    let mut child = spawn(command)?;
    let status = wait(&mut *child, limit)?;
    if status.is_none() {
        child.kill()?;
    }
    carry_on().map(|()| status)
}

/// Runs a program that ends its own children when it is asked to stop.
pub fn run_supervisor(command: Command) -> Result<ExitStatus> {
    let mut child = spawn(command.into())?;
    if wait(&mut *child, Duration::MAX)?.is_none() {
        os::ask_to_stop(&*child)?;
    }
    let status = child.wait()?;
    carry_on().map(|()| status)
}

fn spawn(mut command: CommandWrap) -> Result<Box<dyn ChildWrapper>> {
    carry_on()?;
    let program = command.command().get_program().to_owned();
    command
        .spawn()
        .with_context(|| format!("cannot start `{}`", program.display()))
}

/// Looks often at first, since most tests take milliseconds.
fn wait(child: &mut dyn ChildWrapper, limit: Duration) -> Result<Option<ExitStatus>> {
    let start = Instant::now();
    loop {
        let (status, elapsed) = (child.try_wait()?, start.elapsed());
        if status.is_some() || elapsed >= limit || carry_on().is_err() {
            return Ok(status);
        }
        thread::sleep((elapsed / 32).clamp(Duration::from_micros(200), Duration::from_millis(20)));
    }
}
