//! Refuses text that would overflow the stack while syn parses, visits or drops it.

use super::Fault;
use super::lexer::{Kind, Lexer};

/// How many brackets, generics, prefix operators and closures may enclose one token.
const NESTING_LIMIT: usize = 400;

/// One level of nesting takes about as much stack as this many links of `a + b + ..` or `a.b.c`.
const LINKS_PER_LEVEL: usize = 16;

/// What the current statement has built up inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// The cost of everything outside the brackets.
    outside: usize,
    /// The cost since the statement, or the element of a list, began.
    cost: usize,
    /// Open `<` and `|`. Within those, a comma ends nothing.
    open_angles: usize,
    in_closure_head: bool,
}

pub fn check(text: &str) -> Result<(), Fault> {
    if text.len() <= NESTING_LIMIT {
        return Ok(());
    }
    let mut outer = Vec::new();
    let mut level = Level::default();
    let (mut previous, mut after_operand) = ("", false);
    for token in Lexer::new(text) {
        let starts_statement = token.text == "#" || token.kind == Kind::Word;
        let ends_statement = match (previous, token.text) {
            (_, ";") | ("=", ">") => true,
            (_, ",") => level.open_angles == 0 && !level.in_closure_head,
            ("}", word) => starts_statement && !matches!(word, "else" | "as" | "in"),
            _ => false,
        };
        if ends_statement {
            level = Level {
                outside: level.outside,
                ..Level::default()
            };
        }
        let nests = match token.text {
            "<" | "=" | "@" => true,
            ">" => previous == "-",
            "|" => !after_operand && !level.in_closure_head,
            "&" | "*" | "-" | "!" | "." => !after_operand,
            "if" => previous != "else",
            word => opens_expression(word),
        };
        level.cost += if nests {
            LINKS_PER_LEVEL
        } else {
            usize::from(token.kind != Kind::Word)
        };
        match (token.kind, token.text) {
            (Kind::Open, _) => {
                let outside = level.outside + level.cost + LINKS_PER_LEVEL;
                outer.push(std::mem::replace(
                    &mut level,
                    Level {
                        outside,
                        ..Level::default()
                    },
                ));
            }
            (Kind::Close, _) => level = outer.pop().unwrap_or_default(),
            (_, "<") => level.open_angles += 1,
            (_, ">") if previous != "-" => level.open_angles = level.open_angles.saturating_sub(1),
            (_, "|") => level.in_closure_head = nests,
            (_, "as" | "else") => level.cost += 1,
            _ => {}
        }
        if level.outside + level.cost > NESTING_LIMIT * LINKS_PER_LEVEL {
            let message = format!("it nests past the limit of {NESTING_LIMIT} levels");
            return Err(Fault::new(token.start, message));
        }
        after_operand = match token.kind {
            Kind::Word => {
                !nests && !matches!(token.text, "mut" | "const" | "move" | "async" | "static")
            }
            Kind::Quoted => !token.text.starts_with('\'') || token.text.ends_with('\''),
            Kind::Close => true,
            _ => token.text == "?",
        };
        // A path in a `use` is a tree, with a level for each `::`.
        if token.text == ":" && previous == ":" {
            level.cost += LINKS_PER_LEVEL / 4;
        }
        previous = token.text;
    }
    Ok(())
}

fn opens_expression(word: &str) -> bool {
    matches!(
        word,
        "return" | "break" | "yield" | "become" | "match" | "while" | "for" | "let" | "box"
    ) || matches!(word, "impl" | "dyn" | "fn")
}
