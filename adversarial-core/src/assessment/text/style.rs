//! The small parts that all text for people is made of.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use crate::assessment::Status;
use crate::case::Severity;
use crate::diagnostic::{Diagnostic, Level};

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
        Self { strong: none, faint: none, good: none, caution: none, bad: none, pointer: none }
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

/// The user's text on one line, with what a terminal would obey shown as an escape.
#[derive(Clone, Copy, Debug)]
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        if !text.contains(steers) {
            return f.pad(&text);
        }
        let mut shown = String::new();
        for c in text.chars() {
            if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
        }
        f.pad(&shown)
    }
}

/// Control characters, line separators, and those that reorder the text around them.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A diagnostic, laid out as rustc does.
#[derive(Clone, Copy, Debug)]
pub struct Message<'a>(pub &'a Diagnostic, pub &'a Palette);

impl Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(diagnostic, Palette { strong, pointer, caution, bad, .. }) = self;
        match diagnostic.level {
            Level::Warning => write!(f, "{caution}warning{caution:#}: ")?,
            Level::Error | Level::Fatal => write!(f, "{bad}error{bad:#}: ")?,
        }
        let mut lines = diagnostic.message.lines().map(Printable);
        writeln!(f, "{strong}{}{strong:#}", lines.next().unwrap_or(Printable("")))?;
        if let Some(location) = &diagnostic.location {
            writeln!(f, "  {pointer}-->{pointer:#} {}", Printable(location))?;
        }
        lines.try_for_each(|line| writeln!(f, "   {pointer}|{pointer:#} {line}"))?;
        for (at, line) in diagnostic.help.iter().flat_map(|help| help.lines()).enumerate() {
            match at {
                0 => write!(f, "   {pointer}={pointer:#} {strong}help{strong:#}: ")?,
                _ => write!(f, "   {pointer}|{pointer:#}       ")?,
            }
            writeln!(f, "{}", Printable(line))?;
        }
        Ok(())
    }
}

/// A number with its thousands set apart: `2,048`.
#[derive(Clone, Copy, Debug)]
pub struct Count(pub usize);

impl Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.to_string();
        let mut grouped = String::new();
        for (at, digit) in digits.char_indices() {
            if at > 0 && (digits.len() - at).is_multiple_of(3) {
                grouped.push(',');
            }
            grouped.write_char(digit)?;
        }
        f.pad(&grouped)
    }
}

/// A number of things whose plural takes an `s`: `1 case`, `2,048 cases`.
pub fn count(number: usize, thing: &str) -> String {
    format!("{} {thing}{}", Count(number), if number == 1 { "" } else { "s" })
}

/// The text, ended with `…` where it has more characters than this.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(at, _)| at).skip(most.saturating_sub(1));
    match (starts.next(), starts.next()) {
        (Some(end), Some(_)) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}

/// The text as one argument of a command that is there to be copied into a shell.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    match text.chars().all(|c| c.is_alphanumeric() || "_-./:".contains(c)) && !text.is_empty() {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_cannot_steer_a_terminal_or_a_shell() {
        assert_eq!(Printable("a\x1b[2J\n\u{202e}é").to_string(), r"a\u{1b}[2J\n\u{202e}é");
        assert_eq!(shell_word("api::list/-/anonymous"), "api::list/-/anonymous");
        assert_eq!(shell_word("a/b[]/$(c) 'd'"), r"'a/b[]/$(c) '\''d'\'''");
    }

    #[test]
    fn numbers_are_grouped_and_long_text_is_clipped() {
        assert_eq!([count(1, "case"), count(1_234_567, "case")], ["1 case", "1,234,567 cases"]);
        assert_eq!([clip("äöü", 3), clip("äöüß", 3)], ["äöü", "äö…"]);
    }
}
