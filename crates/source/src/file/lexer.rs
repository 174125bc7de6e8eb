//! Rust's tokens, as spans of the text. It allocates nothing, and can leap over a whole group.

use std::hint::select_unpredictable;
use std::ops::Range;

use memchr::{memchr, memchr2, memmem};

use super::Fault;

/// A range of bytes or of indices. Half the size of a `Range<usize>`, and `Copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn of(self, text: &str) -> &str {
        &text[self.range()]
    }

    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier, a keyword or a number. A raw identifier is given without its `r#`.
    Word,
    /// A string, a character or a lifetime.
    Quoted,
    Comment,
    Open,
    Close,
    /// One character of punctuation.
    Punct,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.end())
    }
}

/// Yields the tokens that are not comments. An unclosed string or comment takes the rest.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let token = self.token_or_comment()?;
            if token.kind != Kind::Comment {
                return Some(token);
            }
        }
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The text of the next token, or nothing at the end.
    pub fn upcoming(&self) -> &'a str {
        self.clone().next().map_or("", |token| token.text)
    }

    /// Takes the next token if it is this one.
    pub fn eat(&mut self, expected: &str) -> bool {
        let mut ahead = self.clone();
        let found = ahead.next().is_some_and(|token| token.text == expected);
        if found {
            *self = ahead;
        }
        found
    }

    #[inline]
    pub fn token_or_comment(&mut self) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        let mut start = self.at;
        while start < bytes.len() && bytes[start] <= b' ' {
            start += 1;
        }
        let (kind, end) = match *bytes.get(start)? {
            b'(' | b'[' | b'{' => (Kind::Open, start + 1),
            b')' | b']' | b'}' => (Kind::Close, start + 1),
            b'"' | b'\'' => (Kind::Quoted, quoted_end(bytes, start)),
            b'/' if matches!(bytes.get(start + 1), Some(b'/' | b'*')) => {
                (Kind::Comment, comment_end(bytes, start))
            }
            byte if is_word(byte) => {
                let end = word_end(bytes, start);
                let raw = matches!(bytes[start..end], [b'r'] | [b'b' | b'c', b'r']);
                let hashes = if raw { run_of_hashes(&bytes[end..]) } else { 0 };
                if raw && bytes.get(end + hashes) == Some(&b'"') {
                    (Kind::Quoted, quoted_end(bytes, end + hashes))
                } else if hashes == 1 {
                    start = end + 1;
                    (Kind::Word, word_end(bytes, start))
                } else {
                    (Kind::Word, end)
                }
            }
            _ => (Kind::Punct, start + 1),
        };
        self.at = end;
        Some(Token {
            kind,
            text: &self.text[start..end],
            start,
        })
    }

    /// Leaps to the end of the group that the last token opened, and gives what is inside.
    ///
    /// Nearly every byte of a workspace passes through here, and nowhere else.
    pub fn skip_group(&mut self) -> Result<Span, Fault> {
        let bytes = self.text.as_bytes();
        let start = self.at;
        let mut depth = 1_usize;
        // The innermost 32 open delimiters, two bits each. Those further out are only counted.
        let mut open = u64::from(DELIMITERS[bytes[start - 1] as usize]);
        let (mut block, mut notable) = (start, notable_bytes(&bytes[start..]));
        loop {
            while notable == 0 {
                block += BLOCK;
                let never_closed = || Fault::new(start - 1, "this delimiter is never closed");
                notable = notable_bytes(bytes.get(block..).ok_or_else(never_closed)?);
            }
            let at = block + notable.trailing_zeros() as usize;
            notable &= notable - 1;
            let (byte, sort) = (bytes[at], DELIMITERS[bytes[at] as usize]);
            if sort != 0 {
                // Whether it opens or closes is too even a bet for a branch.
                let closes = sort & CLOSES != 0;
                if closes & (open & 3 != 0) & (open & 3 != u64::from(sort & 3)) {
                    return Err(Fault::new(at, "mismatched closing delimiter"));
                }
                open = select_unpredictable(closes, open >> 2, open << 2 | u64::from(sort));
                depth = select_unpredictable(closes, depth - 1, depth + 1);
                if depth == 0 {
                    self.at = at + 1;
                    return Ok(Span::new(start, at));
                }
            } else if byte != b'/' || matches!(bytes.get(at + 1), Some(b'/' | b'*')) {
                let end = if byte == b'/' {
                    comment_end(bytes, at)
                } else {
                    quoted_end(bytes, at)
                };
                match end - block {
                    within @ ..BLOCK => notable &= u64::MAX << within,
                    _ => (block, notable) = (end, notable_bytes(&bytes[end..])),
                }
            }
        }
    }
}

/// The text with a space in place of each comment.
pub fn without_comments(text: &str) -> String {
    let (mut lexer, mut bare, mut from) = (Lexer::new(text), String::new(), 0);
    while let Some(token) = lexer.token_or_comment() {
        if token.kind == Kind::Comment {
            bare.extend([&text[from..token.start], " "]);
            from = token.end();
        }
    }
    bare + &text[from..]
}

/// How many bytes are looked at together.
const BLOCK: usize = 64;

const CLOSES: u8 = 4;

/// By byte: 1, 2 or 3 for the sort of a delimiter, with [`CLOSES`] if it does.
const DELIMITERS: [u8; 256] = {
    let (mut table, mut sort) = ([0; 256], 1);
    let mut pairs: &[u8] = b"()[]{}";
    while let [open, close, rest @ ..] = pairs {
        (table[*open as usize], table[*close as usize]) = (sort, sort | CLOSES);
        (pairs, sort) = (rest, sort + 1);
    }
    table
};

/// A bit for each delimiter, quote and slash in the first block. This form compiles to vector code.
#[inline]
fn notable_bytes(bytes: &[u8]) -> u64 {
    /// Multiplying by it moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut block = [0; BLOCK];
    match bytes.first_chunk() {
        Some(whole) => block = *whole,
        None => block[..bytes.len()].copy_from_slice(bytes),
    }
    for byte in &mut block {
        // One bit tells `(` from `)`, `[` from `{`, and `'` from `/`.
        let is_delimiter = (*byte | 1 == b')') | (*byte | 32 == b'{') | (*byte | 32 == b'}');
        *byte = u8::from(is_delimiter | (*byte | 8 == b'/') | (*byte == b'"'));
    }
    let eights = block.as_chunks().0.iter().rev();
    eights.fold(0, |bits, eight| {
        bits << 8 | u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56
    })
}

#[inline]
pub fn is_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
}

#[inline]
fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && is_word(bytes[at]) {
        at += 1;
    }
    at
}

fn run_of_hashes(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b'#').count()
}

fn comment_end(bytes: &[u8], start: usize) -> usize {
    if bytes[start + 1] == b'/' {
        return memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length);
    }
    let (mut at, mut depth) = (start + 2, 1);
    while depth > 0 && at < bytes.len() {
        (at, depth) = match bytes[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

/// The end of the string, character or lifetime whose first quote is at `quote`.
fn quoted_end(bytes: &[u8], quote: usize) -> usize {
    if bytes[quote] == b'\'' && bytes.get(quote + 1) != Some(&b'\\') {
        let width = bytes
            .get(quote + 1)
            .map_or(0, |lead| lead.leading_ones().max(1) as usize);
        let is_character = bytes.get(quote + 1 + width) == Some(&b'\'');
        return if is_character {
            quote + 2 + width
        } else {
            word_end(bytes, quote + 1)
        };
    }
    let hashes = bytes[..quote]
        .iter()
        .rev()
        .take_while(|&&byte| byte == b'#')
        .count();
    let before = &bytes[..quote - hashes];
    let prefix = before
        .iter()
        .rev()
        .take(3)
        .take_while(|&&byte| is_word(byte))
        .count();
    if bytes[quote] == b'"'
        && matches!(
            before[before.len() - prefix..],
            [b'r'] | [b'b' | b'c', b'r']
        )
    {
        let mut quotes = memmem::find_iter(&bytes[quote + 1..], b"\"").map(|at| quote + 2 + at);
        let end = quotes.find(|&after| run_of_hashes(&bytes[after..]) >= hashes);
        return end.map_or(bytes.len(), |after| after + hashes);
    }
    let mut at = quote + 1;
    while let Some(found) = bytes
        .get(at..)
        .and_then(|rest| memchr2(bytes[quote], b'\\', rest))
    {
        if bytes[at + found] != b'\\' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_strings_that_look_like_them_stay() {
        let text = "/// A link.\nurl/* c */: \"http://a/*b*/\" // end";
        assert_eq!(without_comments(text), " \nurl : \"http://a/*b*/\"  ");
    }

    #[test]
    fn quotes_and_comments_hide_delimiters() {
        let inside = r####" "}\"" r#"}"}"# br"\" '}' '\'' 'é' <'a> /* } /* } */ } */ // }
            r#fn "####;
        let text = format!("{{{inside}}} rest");
        let mut lexer = Lexer::new(&text);
        lexer.next();
        assert_eq!(lexer.skip_group().unwrap().of(&text), inside);

        let tokens: Vec<_> = Lexer::new(inside).map(|token| token.text).collect();
        let quoted = [
            r#""}\"""#,
            r##"r#"}"}"#"##,
            r#"br"\""#,
            "'}'",
            r"'\''",
            "'é'",
        ];
        assert_eq!(tokens, [&quoted[..], &["<", "'a", ">", "fn"]].concat());
    }
}
