//! A file's text, and the protocol's positions in it, which count UTF-16 units.

use std::ops::Range;
use std::sync::Arc;

use ls_types::{Position, TextEdit};
use similar::{Algorithm, DiffTag};

/// A text, with the start of each line.
#[derive(Clone)]
pub struct Document {
    pub text: Arc<str>,
    /// The editor's count of its changes. A file that is not open has none.
    pub version: Option<i32>,
    starts: Arc<[usize]>,
}

impl Document {
    pub fn new(text: &str, version: Option<i32>) -> Self {
        let later = text.match_indices('\n').map(|(end, _)| end + 1);
        Self {
            text: text.into(),
            version,
            starts: std::iter::once(0).chain(later).collect(),
        }
    }

    /// The bytes of the line with this index, without its end. Past the last, they are empty.
    pub fn line(&self, index: u32) -> Range<usize> {
        let start = self
            .starts
            .get(index as usize)
            .map_or(self.text.len(), |&start| start);
        start..start + self.text[start..].lines().next().map_or(0, str::len)
    }

    /// The byte at a position. One past the end of its line means the end.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line);
        let mut units = 0;
        let found = self.text[line.clone()].char_indices().find(|(_, letter)| {
            units += letter.len_utf16();
            units > position.character as usize
        });
        found.map_or(line.end, |(at, _)| line.start + at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let units = self.text[self.starts[line]..offset].encode_utf16().count();
        Position::new(line as u32, units as u32)
    }

    pub fn range(&self, bytes: Range<usize>) -> ls_types::Range {
        ls_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The edits that turn it into another text, and leave the lines that both have alone.
    pub fn edits_to(&self, new: &str) -> Vec<TextEdit> {
        let [old, new] = [&*self.text, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let changes = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
        let start = |line: usize| self.line(line as u32).start;
        // Each edit is what lies between two runs of kept lines, so no two touch.
        let kept = changes
            .iter()
            .filter(|change| change.tag() == DiffTag::Equal);
        let kept = kept.map(|change| (change.old_range(), change.new_range()));
        let (mut edits, mut from) = (Vec::new(), (0, 0));
        for (in_old, in_new) in kept.chain([(old.len()..old.len(), new.len()..new.len())]) {
            if from != (in_old.start, in_new.start) {
                let range = self.range(start(from.0)..start(in_old.start));
                edits.push(TextEdit::new(range, new[from.1..in_new.start].concat()));
            }
            from = (in_old.end, in_new.end);
        }
        edits
    }
}

/// Where the lines of an earlier text stand in a later one. Those that changed are taken to be
/// where they were.
pub struct Shift {
    /// The first line of the end that both texts share, in the earlier one.
    from: u32,
    by: i32,
}

impl Shift {
    pub fn between(earlier: &str, later: &str) -> Self {
        let [earlier, later] = [earlier, later].map(|text| Vec::from_iter(text.lines()));
        let same = |(a, b): &(&&str, &&str)| a == b;
        let head = earlier.iter().zip(&later).take_while(same).count();
        let tail = earlier[head..]
            .iter()
            .rev()
            .zip(later[head..].iter().rev())
            .take_while(same)
            .count();
        Self {
            from: (earlier.len() - tail) as u32,
            by: later.len() as i32 - earlier.len() as i32,
        }
    }

    pub fn line(&self, index: u32) -> u32 {
        index.saturating_add_signed(if index < self.from { 0 } else { self.by })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn positions_count_utf16_units() {
        let document = Document::new("a\r\n😀é = x\r\n", None);
        let x = document.text.find('x').unwrap();
        assert_eq!(document.position(x), Position::new(1, 6));
        assert_eq!(document.offset(Position::new(1, 6)), x);
        assert_eq!(document.offset(Position::new(1, 99)), x + 1);
        assert_eq!(document.offset(Position::new(99, 0)), document.text.len());
    }

    #[test]
    fn lines_below_a_change_move_with_it() {
        let shift = Shift::between("a\nb\nc\n", "a\nnew\nnew\nb\nc\n");
        assert_eq!([0, 1, 2].map(|line| shift.line(line)), [0, 3, 4]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2_000,
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn edits_give_the_new_text(old in "(a|😀|\n|\r\n){0,12}", new in "(a|é|\n|\r\n){0,12}") {
            let (document, mut text) = (Document::new(&old, None), old.clone());
            for TextEdit { range, new_text } in document.edits_to(&new).into_iter().rev() {
                text.replace_range(document.offset(range.start)..document.offset(range.end), &new_text);
            }
            prop_assert_eq!(text, new);
        }
    }
}
