//! The child process: it builds the fixture and passes requests to it, and judges nothing.

use std::io::{self, Write};
use std::{panic, process, sync::mpsc, thread};

use adversarial_plan::protocol::{Order, Report};
use futures_util::future::LocalBoxFuture;

use super::Fixture;
use crate::executor::Executor;

/// Builds the fixture anew.
pub type Build = Box<dyn Fn() -> LocalBoxFuture<'static, Fixture> + Send + Sync>;

/// Obeys the parent until it is done or gone.
pub fn serve(build: &Build, executor: &Executor, memory_mib: u64) -> ! {
    cap_memory(memory_mib << 20);
    // A panic counts on any thread, and also where a layer would have caught it.
    panic::set_hook(Box::new(|panic| {
        let place = panic
            .location()
            .map(|at| format!(" at {at}"))
            .unwrap_or_default();
        let message = panic.payload_as_str().unwrap_or("no message");
        report(&Report::Broke(format!("panicked{place}: {message}")));
        process::exit(101)
    }));
    let orders = listen();
    let served = executor.block_on(async {
        let mut fixture = None;
        for order in &orders {
            report(&match (order, &fixture) {
                (Order::Reset, _) => {
                    drop(fixture.take());
                    Report::Built(fixture.insert(build().await).setup.clone().into())
                }
                (Order::Send { requests, limit }, Some(fixture)) => {
                    Report::Answered(Fixture::answer(fixture, requests, limit).await)
                }
                (Order::Quit | Order::Send { .. }, _) => break,
            });
        }
    });
    if let Err(fault) = served {
        report(&Report::Broke(format!("did not run: {fault}")));
    }
    process::exit(0)
}

/// A service that fills what a `huge` input asks for then aborts, and spares the machine.
#[cfg(unix)]
fn cap_memory(bytes: u64) {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let old = getrlimit(Resource::Data);
    let current = Some(old.current.map_or(bytes, |lower| lower.min(bytes)));
    let _ = setrlimit(Resource::Data, Rlimit { current, ..old });
}

#[cfg(not(unix))]
fn cap_memory(_: u64) {}

/// On a thread of its own, so that a service that hangs does not outlive a parent that is killed.
fn listen() -> mpsc::Receiver<Order> {
    let (sender, orders) = mpsc::channel();
    thread::spawn(move || {
        let lines = io::stdin().lines().map_while(Result::ok);
        for order in lines.filter_map(|line| serde_json::from_str(&line).ok()) {
            let _ = sender.send(order);
        }
        process::exit(1)
    });
    orders
}

fn report(report: &Report) {
    // With the parent gone there is nobody to tell.
    let _ = io::stdout().lock().write_all(report.to_line().as_bytes());
}
