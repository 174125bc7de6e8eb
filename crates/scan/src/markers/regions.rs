//! The parts of a test that may not run although the test does.

use crate::marker::Void;
use adversarial_source::file::File;
use adversarial_source::file::attribute::Meta;
use adversarial_source::file::lexer::{Kind, Lexer, Span};

/// A row or a statement under a `cfg`, a nested item that nothing need ever call, or dead code.
pub struct Region {
    pub span: Span,
    /// The `cfg` under which it runs, or why it does not.
    pub condition: Result<String, Void>,
}

pub fn of_item(file: &File, item: u32) -> Vec<Region> {
    let item = &file.outline.items[item as usize];
    let mut lexer = Lexer::new(&file.text[..item.whole.end as usize]);
    lexer.at = item.whole.start as usize;
    let mut regions = Vec::new();
    // Where the attributes before the current token begin.
    let mut attributes_start = None;
    let mut previous = "";
    while let Some(token) = lexer.next() {
        let in_body = item.body.contains(token.start as u32);
        let start = attributes_start.take().unwrap_or(token.start);
        if token.text == "#" && lexer.eat("[") {
            let Ok(inside) = lexer.skip_group() else {
                break;
            };
            let meta = Meta::read(file.slice(inside));
            let is_row = |meta: Meta| matches!(meta.root, "case" | "test_case" | "test_matrix");
            let (end, condition) = match meta.name {
                "cfg" if in_body => (end_of_element(lexer.clone()), Some(meta.list)),
                "cfg_attr" if meta.arguments().any(is_row) => (
                    lexer.at,
                    meta.arguments().next().map(|condition| condition.text),
                ),
                _ => (lexer.at, None),
            };
            regions.extend(condition.map(|condition| Region {
                span: Span::new(start, end),
                condition: Ok(condition.into()),
            }));
            attributes_start = in_body.then_some(start);
        } else if in_body && matches!(token.text, "pub" | "async" | "const" | "unsafe") {
            attributes_start = Some(start);
        } else if in_body
            && matches!(token.text, "fn" | "macro_rules" | "mod")
            && lexer.upcoming() != "("
        {
            let ends_head = |text: &str| text == "{" || text == ";";
            if lexer
                .find(|token| ends_head(token.text))
                .is_some_and(|token| token.text == "{")
            {
                let _ = lexer.skip_group();
            }
            regions.push(Region {
                span: Span::new(start, lexer.at),
                condition: Err(Void::NotATest),
            });
        } else if let Some(span) = in_body
            .then(|| dead_code(previous, token.text, lexer.clone()))
            .flatten()
        {
            lexer.at = span.end as usize;
            let condition = Err(Void::NeverReached);
            regions.push(Region { span, condition });
        }
        previous = token.text;
    }
    regions
}

/// The rest of a block after a statement that leaves it, or the block of an `if false`.
fn dead_code(previous: &str, word: &str, mut lexer: Lexer) -> Option<Span> {
    if matches!(word, "if" | "while") && lexer.eat("false") && lexer.eat("{") {
        return lexer.skip_group().ok();
    }
    let leaves = matches!(word, "return" | "continue" | "break")
        || matches!(word, "panic" | "unreachable" | "todo" | "unimplemented")
            && lexer.upcoming() == "!";
    if !leaves || !matches!(previous, ";" | "{" | "}") {
        return None;
    }
    let mut start = None;
    while let Some(token) = lexer.next() {
        match token.kind {
            Kind::Open => drop(lexer.skip_group().ok()?),
            Kind::Close => return Some(Span::new(start?, token.start)),
            _ if token.text == ";" => start = start.or(Some(lexer.at)),
            _ => {}
        }
    }
    None
}

/// The end of the statement, or of the element of a list, that starts here.
fn end_of_element(mut lexer: Lexer) -> usize {
    while let Some(token) = lexer.next() {
        let ends = match token.kind {
            Kind::Open => {
                lexer.skip_group().is_err()
                    || token.text == "{" && !matches!(lexer.upcoming(), "else" | "." | "," | ";")
            }
            kind => kind == Kind::Close || matches!(token.text, "," | ";"),
        };
        if ends {
            break;
        }
    }
    lexer.at
}
