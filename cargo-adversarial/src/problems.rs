//! Diagnostics, without letting many of one sort push the report off the screen.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use adversarial_core::assessment::STUB;
use adversarial_core::diagnostic::{Diagnostic, Level};
use adversarial_core::text::count;

use crate::message::Message;
use crate::terminal::PALETTE;

/// Diagnostics as text, each followed by an empty line.
#[derive(Clone, Copy, Debug)]
pub struct Problems<'a> {
    /// The diagnostics.
    pub diagnostics: &'a [Diagnostic],
    /// Whether to show them all, and not only the first few of each code.
    pub all: bool,
    /// Whether each shows the line that it is about.
    pub quotes_source: bool,
}

impl Display for Problems<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sorts = BTreeMap::<_, Vec<_>>::new();
        // The totals tell of stubs in one line.
        for diagnostic in self
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.code != STUB)
        {
            sorts
                .entry((diagnostic.level, diagnostic.code))
                .or_default()
                .push(diagnostic);
        }
        let faint = PALETTE.faint;
        // Errors come last, where the eye lands.
        for ((level, code), diagnostics) in sorts.into_iter().rev() {
            let (noun, few) = if level == Level::Warning {
                ("warning", 2)
            } else {
                ("error", 5)
            };
            let shown = if self.all {
                diagnostics.len()
            } else {
                few.min(diagnostics.len())
            };
            for diagnostic in &diagnostics[..shown] {
                writeln!(
                    f,
                    "{}",
                    Message {
                        diagnostic,
                        quotes_source: self.quotes_source
                    }
                )?;
            }
            if diagnostics.len() > shown {
                let more = count(diagnostics.len() - shown, &format!("more `{code}` {noun}"));
                writeln!(
                    f,
                    "{faint}Not shown: {more}. `--all` lists them.{faint:#}\n"
                )?;
            }
        }
        Ok(())
    }
}
