//! Times `cargo adversarial check` beside its peers: `cargo bench-peers WORKSPACE..`
//!
//! Each round runs every tool once, so that a change in the machine's load falls on all alike.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const ROUNDS: usize = 9;

const ATTRIBUTE_RULE: &str = "
id: route
language: rust
rule: { kind: attribute_item, regex: 'get|post|endpoint' }";

struct Tool {
    name: &'static str,
    command: Command,
    /// Exit codes that mean that it did its job.
    done: &'static [i32],
    times: Vec<Duration>,
}

fn main() -> Result<()> {
    let workspaces: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    ensure!(
        !workspaces.is_empty(),
        "usage: cargo bench-peers WORKSPACE.."
    );
    let binary = adversarial_bench::build()?;
    for workspace in workspaces {
        let mut tools = tools(&binary, &workspace);
        // The first run fills the file cache, and shows which peers are installed.
        tools[0].time()?;
        tools.retain_mut(|tool| {
            tool.time()
                .inspect_err(|error| eprintln!("left out: {error:#}"))
                .is_ok()
        });
        for _ in 0..ROUNDS {
            for tool in &mut tools {
                let time = tool.time()?;
                tool.times.push(time);
            }
        }
        println!(
            "\n| {} | median, ms | against ours |\n|---|---:|---:|",
            workspace.display()
        );
        let ours = tools[0].median();
        for tool in &mut tools {
            let median = tool.median();
            println!(
                "| `{}` | {:.0} | {:.1}x |",
                tool.name,
                median * 1000.0,
                median / ours
            );
        }
    }
    Ok(())
}

fn tools(binary: &Path, workspace: &Path) -> Vec<Tool> {
    let tool = |name, program: &Path, arguments: &[&str], done| {
        let mut command = Command::new(program);
        // As under `cargo`, every tool finds cargo itself, and not rustup's proxy.
        command
            .args(arguments)
            .current_dir(workspace)
            .env("CARGO", env!("CARGO"));
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Tool {
            name,
            command,
            done,
            times: Vec::new(),
        }
    };
    vec![
        tool(
            "cargo adversarial check",
            binary,
            &["adversarial", "check"],
            &[0, 1],
        ),
        tool(
            "ast-grep scan",
            "ast-grep".as_ref(),
            &["scan", "--inline-rules", ATTRIBUTE_RULE],
            &[0],
        ),
        tool(
            "cargo mutants --list",
            "cargo-mutants".as_ref(),
            &["mutants", "--list", "--workspace"],
            &[0],
        ),
        tool(
            "cargo metadata --no-deps",
            env!("CARGO").as_ref(),
            &["metadata", "--no-deps", "--format-version", "1"],
            &[0],
        ),
        tool("rg", "rg".as_ref(), &["adversarial_case", "."], &[0, 1]),
    ]
}

impl Tool {
    fn time(&mut self) -> Result<Duration> {
        let start = Instant::now();
        let status = self
            .command
            .status()
            .with_context(|| format!("cannot start `{}`", self.name))?;
        ensure!(
            status.code().is_some_and(|code| self.done.contains(&code)),
            "`{}` ended with {status}",
            self.name
        );
        Ok(start.elapsed())
    }

    /// In seconds.
    fn median(&mut self) -> f64 {
        self.times.sort();
        self.times[self.times.len() / 2].as_secs_f64()
    }
}
