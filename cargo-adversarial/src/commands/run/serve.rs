//! Holds the service for a test's `Fixture::service()`, which speaks as to a fixture's process.

use std::io;

use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::pipeline::Analysis;
use adversarial_plan::protocol::{Order, Report};
use adversarial_plan::{self as plan, Counterpart, Halt, Plan, Setup, Worker};
use anyhow::Result;

use super::session::supervisor;
use super::target::Target;
use crate::context::Exit;
use crate::{files, terminal};

pub fn serve(target: &Target<'_>, analysis: &Analysis) -> Result<Exit> {
    let unlearned =
        || Diagnostic::fatal("run", "there is no plan").help("`cargo adversarial run` makes one");
    let plan = plan::load(&analysis.workspace, target.package)?
        .ok_or_else(unlearned)?
        .plan;
    // Tests run side by side, and the service may have a fixed port or database.
    let _lock = files::Lock::of(&analysis.workspace.root, || {})?;
    let supervisor = supervisor(analysis, &target.package.name)?;
    target.with_workers(analysis, &supervisor, |workers| {
        let worker = &mut workers[0];
        for line in io::stdin().lines() {
            let report = match serde_json::from_str(&line?)? {
                Order::Reset => with_users(&plan, worker).map_or_else(
                    |halt| Report::Broke(halt.to_string()),
                    |setup| Report::Built(setup.into()),
                ),
                Order::Send { requests, .. } => Report::Answered(worker.service.send(&requests)),
                Order::Quit => break,
            };
            terminal::print_bytes(report.to_line().as_bytes())?;
        }
        Ok(())
    })?;
    Ok(Exit::Done)
}

fn with_users(plan: &Plan, worker: &mut Worker<'_>) -> Result<Setup, Halt> {
    let mut setup = worker.prepare(plan, &[])?;
    let special = plan
        .operations
        .values()
        .filter_map(|recipe| recipe.special_caller());
    for name in plan.policy.actors.iter().map(String::as_str).chain(special) {
        if setup.actor(name).is_none() {
            setup.actors.push(worker.user(plan, name)?);
        }
    }
    Ok(setup)
}
