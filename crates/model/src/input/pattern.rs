//! Whether a text matches a regular expression, and texts that do.

use std::cell::Cell;
use std::collections::BTreeSet;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// The longest text that is made or matched.
const LONGEST: usize = 4096;

/// How many steps a match may take. Past them it counts as none.
const MOST_STEPS: usize = 200_000;

/// The characters that a class is asked for, in this order.
const PREFERRED: &[u8] =
    b"abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ_-.+@#!$%&*/:;=?,()[]{}<>^~|'\"`\\ ";

/// A regular expression, as far as it speaks of ASCII.
pub(super) struct Pattern(Hir);

impl Pattern {
    /// Nothing where it needs Unicode's tables, or has a syntax that the regex crate lacks.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = ParserBuilder::new().unicode(false).utf8(false).build();
        parser.parse(text).ok().map(Self)
    }

    pub fn matches(&self, text: &str) -> bool {
        let matcher = Matcher {
            text: text.as_bytes(),
            steps: Cell::new(0),
        };
        text.len() <= LONGEST && !matcher.ends(&self.0, (0..=text.len()).collect()).is_empty()
    }

    /// A text that is meant to match, as near to this length as the pattern lets it be.
    /// `nth` picks among the characters of its classes.
    pub fn example(&self, length: usize, nth: usize) -> Option<String> {
        let shortest = self
            .0
            .properties()
            .minimum_len()
            .filter(|&least| least <= LONGEST)?;
        let mut writer = Writer {
            text: Vec::new(),
            spare: length.min(LONGEST).saturating_sub(shortest),
            nth,
        };
        writer.write(&self.0);
        String::from_utf8(writer.text).ok()
    }
}

fn class_has(class: &Class, byte: u8) -> bool {
    match class {
        Class::Bytes(bytes) => bytes
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&byte)),
        Class::Unicode(chars) => chars
            .iter()
            .any(|range| (range.start()..=range.end()).contains(&byte.into())),
    }
}

struct Writer {
    text: Vec<u8>,
    /// How much longer than the shortest match it still has to get.
    spare: usize,
    nth: usize,
}

impl Writer {
    fn write(&mut self, hir: &Hir) {
        let least = |hir: &Hir| hir.properties().minimum_len();
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text.extend(&literal.0),
            HirKind::Class(class) => {
                let allowed = PREFERRED.iter().filter(|&&byte| class_has(class, byte));
                let allowed: Vec<u8> = allowed.copied().collect();
                if !allowed.is_empty() {
                    self.text.push(allowed[self.nth % allowed.len()]);
                    self.nth /= allowed.len();
                }
            }
            HirKind::Capture(group) => self.write(&group.sub),
            HirKind::Concat(parts) => {
                for part in parts {
                    self.write(part);
                }
            }
            HirKind::Alternation(branches) => {
                // The shortest that is not empty by choice, as in `^$|^[0-9]+$`.
                let usable = branches
                    .iter()
                    .filter_map(|branch| Some((least(branch)?, branch)));
                if let Some((length, branch)) =
                    usable.min_by_key(|(length, _)| length.wrapping_sub(1))
                {
                    self.spare = self
                        .spare
                        .saturating_sub(length - least(hir).unwrap_or(length));
                    self.write(branch);
                }
            }
            HirKind::Repetition(repeat) => {
                let Some(each) = least(&repeat.sub) else {
                    return;
                };
                let room = repeat
                    .max
                    .map_or(usize::MAX, |max| (max - repeat.min) as usize);
                let more = (self.spare / each.max(1)).min(room);
                let count = if each == 0 {
                    usize::from(more > 0)
                } else {
                    repeat.min as usize + more
                };
                self.spare -= more * each;
                for _ in 0..count {
                    self.write(&repeat.sub);
                }
            }
        }
    }
}

struct Matcher<'a> {
    text: &'a [u8],
    steps: Cell<usize>,
}

impl Matcher<'_> {
    /// Where a match can end that starts at one of these offsets.
    fn ends(&self, hir: &Hir, starts: BTreeSet<usize>) -> BTreeSet<usize> {
        self.steps.set(self.steps.get() + starts.len() + 1);
        if self.steps.get() > MOST_STEPS {
            return BTreeSet::new();
        }
        let advance = |length: usize, fits: &dyn Fn(usize) -> bool| {
            let fitting = starts.iter().filter(|&&at| fits(at));
            fitting.map(|at| at + length).collect()
        };
        match hir.kind() {
            HirKind::Empty => starts,
            HirKind::Literal(literal) => advance(literal.0.len(), &|at| {
                self.text[at..].starts_with(&literal.0)
            }),
            HirKind::Class(class) => advance(1, &|at| {
                self.text
                    .get(at)
                    .is_some_and(|&byte| class_has(class, byte))
            }),
            HirKind::Look(look) => advance(0, &|at| self.sees(*look, at)),
            HirKind::Capture(group) => self.ends(&group.sub, starts),
            HirKind::Concat(parts) => parts.iter().fold(starts, |at, part| self.ends(part, at)),
            HirKind::Alternation(branches) => branches
                .iter()
                .flat_map(|branch| self.ends(branch, starts.clone()))
                .collect(),
            HirKind::Repetition(repeat) => {
                let (mut reached, mut newest) = (BTreeSet::new(), starts);
                for count in 0..=repeat.max.unwrap_or(u32::MAX) {
                    if count >= repeat.min {
                        newest.retain(|&at| reached.insert(at));
                    }
                    if newest.is_empty() {
                        break;
                    }
                    newest = self.ends(&repeat.sub, newest);
                }
                reached
            }
        }
    }

    fn sees(&self, look: Look, at: usize) -> bool {
        let is_word =
            |byte: Option<&u8>| byte.is_some_and(|&byte| regex_syntax::is_word_byte(byte));
        let is_edge = is_word(self.text[..at].last()) != is_word(self.text.get(at));
        match look {
            Look::Start | Look::StartLF | Look::StartCRLF => at == 0,
            Look::End | Look::EndLF | Look::EndCRLF => at == self.text.len(),
            Look::WordAsciiNegate | Look::WordUnicodeNegate => !is_edge,
            _ => is_edge,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn examples_match_at_the_length_asked_for() {
        for (pattern, length, example) in [
            (r"^[0-9]+$", 8, "11111111"),
            (r"^\d{3}-[A-Z]{2,4}$", 7, "111-AAA"),
            (r"^#(?:[0-9a-f]{3}){1,2}$", 7, "#aaaaaa"),
            (r"^$|^(?i)v\d+(\.\d+)*$", 3, "v11"),
            (r"^[a-z]([a-z-]*[a-z])?$", 2, "aa"),
        ] {
            let pattern = Pattern::parse(pattern).unwrap();
            assert_eq!(pattern.example(length, 0).as_deref(), Some(example));
            assert!(pattern.matches(example) && !pattern.matches("not valid!"));
            let other = pattern.example(length, 3).unwrap();
            assert!(other != example && pattern.matches(&other), "{other}");
        }
    }

    #[test]
    fn a_pattern_that_explodes_is_given_up() {
        let nested = Pattern::parse("^(((a{1000}){1000}){1000})$").unwrap();
        assert_eq!(nested.example(8, 0), None);
        let ambiguous = Pattern::parse("^((a*)*(a*)*){999999}b$").unwrap();
        assert!(!ambiguous.matches(&"a".repeat(4000)));
    }
}
