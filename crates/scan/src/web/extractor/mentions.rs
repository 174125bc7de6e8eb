//! The types that the code of an impl names, read from its tokens.

use std::sync::Arc;

use adversarial_source::file;
use adversarial_source::file::lexer::{Kind, Lexer};
use adversarial_source::file::syntax::Written;
use adversarial_source::program::Def;

/// Those in its bodies, also as the start of a call such as `Json::<T>::from_request`.
pub fn mentioned(block: Def) -> Arc<[Written]> {
    let mut types = Vec::new();
    for member in block.children() {
        let (code, mut path) = (member.code(), Vec::<String>::new());
        let mut lexer = Lexer::new(code);
        while let Some(word) = lexer.next() {
            if word.kind != Kind::Word {
                path.clear();
                continue;
            }
            let is_type = |name: &str| name.starts_with(char::is_uppercase);
            let is_member = path.iter().any(|name| is_type(name));
            path.push(word.text.into());
            let goes_on = code[lexer.at..].starts_with("::") && lexer.nth(1).is_some();
            if is_type(word.text) && !is_member {
                types.push(Written::Path(path.clone(), arguments(&code[lexer.at..])));
            }
            if !goes_on {
                path.clear();
                skip_macro_input(&mut lexer);
            }
        }
    }
    types.into()
}

/// The types within the `<..>` that the text starts with, if it does.
fn arguments(text: &str) -> Vec<Written> {
    let mut depth = 0;
    let mut tokens = Lexer::new(text).take_while(|token| token.text != ";");
    let last = tokens.find(|token| {
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        depth <= 0
    });
    let angled = last
        .filter(|last| last.text == ">")
        .and_then(|last| file::parse(&text[..last.end()]).ok());
    angled
        .as_ref()
        .map(file::syntax::types_in)
        .unwrap_or_default()
}

fn skip_macro_input(lexer: &mut Lexer) {
    let mut ahead = lexer.clone();
    let touches = |token: file::lexer::Token| token.text == "!" && token.start == lexer.at;
    if ahead.next().is_some_and(touches)
        && ahead.next().is_some_and(|open| open.kind == Kind::Open)
        && ahead.skip_group().is_ok()
    {
        *lexer = ahead;
    }
}
