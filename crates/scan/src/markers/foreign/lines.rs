//! The lines of a file in another language, as far as they can be read without its grammar.

use crate::markers::sites::COMMENT;

const COMMENT_OPENERS: [&str; 6] = ["#", "//", "/*", "*", "--", ";"];

pub struct Line<'t> {
    /// Without its comment, and with every string as `""`.
    pub code: String,
    /// What follows `adversarial-case:`, where that opens a live comment.
    pub claim: Option<&'t str>,
    /// Whether it has a comment that is a part of a claim's, or of a documentation block.
    pub continues_claim: bool,
    /// The line that opens the block or the bracket around it.
    pub parent: Option<usize>,
    /// The line after the last one within it.
    pub end: usize,
}

/// `is_indented` says that indentation makes blocks, as in Python. Brackets always do.
pub fn read(text: &str, is_indented: bool) -> Vec<Line<'_>> {
    let mut lines = Vec::<Line>::new();
    let mut open = Vec::<(usize, usize)>::new();
    let (mut enclosure, mut brackets, mut indent) = (None, 0_usize, 0);
    for (index, text) in text.lines().enumerate() {
        let (code, comment) = split(text, &mut enclosure, is_indented);
        if !code.is_empty() {
            if is_indented && brackets == 0 {
                indent = text.len() - text.trim_start().len();
            }
            let level = indent + brackets;
            while let Some((_, closed)) = open.pop_if(|(outer, _)| *outer >= level) {
                lines[closed].end = index;
            }
            open.push((level, index));
            brackets += code.matches(['(', '[', '{']).count();
            brackets = brackets.saturating_sub(code.matches([')', ']', '}']).count());
        }
        let opened = comment.trim_start_matches(['#', '/', '*', '-', ';']);
        let claim = opened.trim_start().strip_prefix(COMMENT);
        lines.push(Line {
            continues_claim: claim.is_some() || comment.starts_with('*'),
            parent: open.iter().rev().nth(1).map(|&(_, parent)| parent),
            end: index + 1,
            code,
            claim,
        });
    }
    for (_, unclosed) in open {
        lines[unclosed].end = lines.len();
    }
    lines
}

/// A line's code and its comment. `enclosure` is what will close the block comment or the string
/// that is open. Within `/** .. */`, a line that opens with `*` is a comment like any other.
fn split<'t>(
    line: &'t str,
    enclosure: &mut Option<&'static str>,
    is_indented: bool,
) -> (String, &'t str) {
    const DELIMITERS: [(&str, &str); 6] = [
        ("\"\"\"", "\"\"\""),
        ("'''", "'''"),
        ("`", "`"),
        ("/*", "*/"),
        ("\"", "\""),
        ("'", "'"),
    ];
    let (mut code, mut rest, mut comment) = (String::new(), line.trim(), "");
    let opens_comment = |text: &str| {
        COMMENT_OPENERS
            .iter()
            .any(|opener| text.starts_with(opener))
    };
    match *enclosure {
        Some("*/") if rest.starts_with('*') => comment = rest,
        None if opens_comment(rest) && !rest.starts_with("/*") => return (code, rest),
        _ => {}
    }
    while let Some(next) = rest.chars().next() {
        let mut taken = next.len_utf8();
        if let Some(closer) = *enclosure {
            if next == '\\' && closer != "*/" {
                taken += rest[1..].chars().next().map_or(0, char::len_utf8);
            } else if rest.starts_with(closer) {
                (*enclosure, taken) = (None, closer.len());
            }
        } else if code.ends_with([' ', '\t', ';', ',', ')'])
            && (rest.starts_with("-- ") || next == '#' && (is_indented || rest.starts_with("# ")))
            || rest.starts_with("//") && !code.ends_with([':', '\\'])
        {
            return (code.trim().to_owned(), rest);
        } else if let Some(&(opener, closer)) = DELIMITERS
            .iter()
            .find(|(opener, _)| rest.starts_with(opener))
        {
            match opener {
                // A glob in a shell script or in YAML.
                "/*" if is_indented => code.push('/'),
                "/*" => (comment, *enclosure, taken) = (rest, Some(closer), opener.len()),
                _ => {
                    code.push_str("\"\"");
                    (*enclosure, taken) = (Some(closer), opener.len());
                }
            }
        } else {
            code.push(next);
        }
        rest = &rest[taken..];
    }
    enclosure.take_if(|closer| matches!(*closer, "\"" | "'"));
    (code.trim().to_owned(), comment)
}
