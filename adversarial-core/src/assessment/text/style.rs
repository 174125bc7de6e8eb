//! The small parts that all text for people is made of.

use std::fmt::{self, Display};

use crate::assessment::Status;
use crate::case::Severity;
use crate::diagnostic::{Diagnostic, Level};
use crate::text::Printable;

/// The columns that prose keeps within. Ids and paths are never cut.
pub(super) const WIDTH: usize = 100;

/// A terminal style: `{style}` turns it on, and `{style:#}` off.
#[derive(Clone, Copy, Debug)]
pub struct Style(&'static str);

impl Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            "" => Ok(()),
            _ if f.alternate() => f.write_str("\x1b[0m"),
            codes => write!(f, "\x1b[{codes}m"),
        }
    }
}

/// The styles of a text, by what they mean.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    /// Headings and ids.
    pub strong: Style,
    /// What only supports the rest.
    pub faint: Style,
    /// What is met or done.
    pub good: Style,
    /// What wants a look.
    pub caution: Style,
    /// What is wrong, or worst.
    pub bad: Style,
    /// Places, and commands to type.
    pub pointer: Style,
}

impl Palette {
    /// No styles.
    pub const PLAIN: Self = {
        let none = Style("");
        Self {
            strong: none,
            faint: none,
            good: none,
            caution: none,
            bad: none,
            pointer: none,
        }
    };

    /// The colours of cargo and rustc.
    pub const COLORED: Self = Self {
        strong: Style("1"),
        faint: Style("2"),
        good: Style("1;32"),
        caution: Style("1;33"),
        bad: Style("1;31"),
        pointer: Style("36"),
    };

    /// The style of a severity's name.
    pub fn of_severity(&self, severity: Severity) -> Style {
        match severity {
            Severity::Critical => self.bad,
            Severity::High => self.caution,
            Severity::Medium => Style(""),
            Severity::Low => self.faint,
        }
    }

    /// The style of a status. What nobody checked is not coloured like a failure.
    pub fn of_status(&self, status: Status) -> Style {
        match status {
            Status::Failed => self.bad,
            Status::NotAssessed => Style(""),
            Status::Waived => self.faint,
            Status::Met => self.good,
        }
    }
}

/// A diagnostic, laid out as rustc does.
#[derive(Clone, Copy, Debug)]
pub struct Message<'a>(pub &'a Diagnostic, pub &'a Palette);

impl Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(
            diagnostic,
            Palette {
                strong,
                pointer,
                caution,
                bad,
                ..
            },
        ) = self;
        match diagnostic.level {
            Level::Warning => write!(f, "{caution}warning{caution:#}: ")?,
            Level::Error | Level::Fatal => write!(f, "{bad}error{bad:#}: ")?,
        }
        let mut lines = diagnostic.message.lines().map(Printable);
        writeln!(
            f,
            "{strong}{}{strong:#}",
            lines.next().unwrap_or(Printable(""))
        )?;
        if let Some(location) = &diagnostic.location {
            writeln!(f, "  {pointer}-->{pointer:#} {}", Printable(location))?;
        }
        lines.try_for_each(|line| writeln!(f, "   {pointer}|{pointer:#} {line}"))?;
        for (at, line) in diagnostic
            .help
            .iter()
            .flat_map(|help| help.lines())
            .enumerate()
        {
            match at {
                0 => write!(f, "   {pointer}={pointer:#} {strong}help{strong:#}: ")?,
                _ => write!(f, "   {pointer}|{pointer:#}       ")?,
            }
            writeln!(f, "{}", Printable(line))?;
        }
        Ok(())
    }
}
