//! Times the language server, and watches its memory: `cargo bench-lsp WORKSPACE..`
//!
//! It types into a buffer of the largest file with handlers, and writes nothing. CPU time and
//! memory come from `/proc`, so it runs on Linux.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use adversarial_tests::Editor;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const EDITS: usize = 1_000;
/// The memory is read after this many edits each.
const STRETCH: usize = 250;

fn main() -> Result<()> {
    let workspaces: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    ensure!(!workspaces.is_empty(), "usage: cargo bench-lsp WORKSPACE..");
    let binary = adversarial_bench::build()?;
    for workspace in workspaces {
        measure(&binary, &workspace.canonicalize()?)?;
    }
    Ok(())
}

fn measure(binary: &Path, root: &Path) -> Result<()> {
    let command = |arguments: &[&str]| {
        let mut command = Command::new(binary);
        command
            .args(arguments)
            .current_dir(root)
            .env("CARGO", env!("CARGO"));
        command
    };
    let report: Value = serde_json::from_slice(&command(&["--format=json"]).output()?.stdout)?;
    let operations = report["operations"].as_array().into_iter().flatten();
    let places = operations.filter_map(|operation| {
        Some((
            root.join(operation["file"].as_str()?),
            operation["name"].as_str()?,
        ))
    });
    let largest = places.max_by_key(|(file, _)| fs::metadata(file).map_or(0, |file| file.len()));
    let (file, operation) = largest.context("the workspace has no operation")?;
    let source = fs::read_to_string(&file)?;

    let mut editor = Editor::start(&mut command(&["lsp"]), root, json!({}));
    editor.open(&file, &source);
    let process = PathBuf::from(format!("/proc/{}", editor.id()));
    let (mut completions, mut diagnostics, mut memory) = (Vec::new(), Vec::new(), Vec::new());
    let cpu_before = cpu_milliseconds(&process)?;
    for edit in 1..=EDITS {
        let marker = format!("{source}#[adversarial_case(\"{operation}/");
        let id = format!("{operation}/edit{edit}/none");
        let start = Instant::now();
        editor.change(
            &file,
            &format!("{marker}edit{edit}/none\")]\n#[test]\nfn typed() {{ run(); }}\n"),
        );
        // Every other time, it is all the operations that are to be offered.
        let cursor = marker.len()
            - if edit % 2 == 0 {
                operation.len() + 1
            } else {
                0
            };
        let items = editor.ask_at("completion", &file, &marker[..cursor]);
        completions.push(start.elapsed().as_secs_f64() * 1000.0);
        ensure!(items["items"][0].is_object(), "nothing was completed");
        ensure!(
            editor.diagnostics(&file).to_string().contains(&id),
            "the edit was not seen"
        );
        diagnostics.push(start.elapsed().as_secs_f64() * 1000.0);
        if edit % STRETCH == 0 {
            memory.push(format!("{} MB", resident_kilobytes(&process)? / 1024));
        }
    }
    let cpu = (cpu_milliseconds(&process)? - cpu_before) / EDITS as u64;
    println!("\n| {} | |\n|---|---:|", root.display());
    println!("| Completion, during the scan | {} |", spread(completions));
    println!("| Diagnostics after an edit | {} |", spread(diagnostics));
    println!("| CPU for an edit, on all threads | {cpu} ms |");
    println!(
        "| Memory after each {STRETCH} edits | {} |",
        memory.join(", ")
    );
    Ok(())
}

fn spread(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let [median, slow] = [50, 95].map(|percent| times[times.len() * percent / 100]);
    format!("median {median:.0} ms, 95% within {slow:.0} ms")
}

/// User and system time, which the kernel gives in hundredths of a second.
fn cpu_milliseconds(process: &Path) -> Result<u64> {
    let fields = fs::read_to_string(process.join("stat"))?;
    let ticks = fields.split(' ').skip(13).take(2).map(str::parse::<u64>);
    Ok(ticks.sum::<Result<u64, _>>()? * 10)
}

fn resident_kilobytes(process: &Path) -> Result<u64> {
    let status = fs::read_to_string(process.join("status"))?;
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    Ok(resident
        .context("no VmRSS")?
        .trim_end_matches("kB")
        .trim()
        .parse()?)
}
