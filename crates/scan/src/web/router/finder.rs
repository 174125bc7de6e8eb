//! Tells from their text which functions put routers together, so that few have to be parsed.

use aho_corasick::{AhoCorasick, MatchKind};

use super::builder::Builder;
use adversarial_source::file::lexer::{Lexer, is_word};
use adversarial_source::program::Def;

pub struct Finder {
    routers: Vec<&'static str>,
    registering: Vec<&'static str>,
    search: AhoCorasick,
}

impl Finder {
    pub fn new(builders: &[&Builder]) -> Self {
        let registering: Vec<_> = builders
            .iter()
            .flat_map(|builder| builder.registering)
            .copied()
            .collect();
        Self {
            routers: builders
                .iter()
                .flat_map(|builder| builder.routers)
                .copied()
                .collect(),
            search: AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(&registering)
                .expect("the words are few and short"),
            registering,
        }
    }

    /// Whether the function's body registers routes.
    pub fn registers(&self, def: Def) -> bool {
        let body = def.code();
        // Searching is far quicker than lexing, and few bodies have one of these as a whole word.
        let could = self.search.find_iter(body).any(|hit| {
            let starts_a_word = !body.as_bytes()[..hit.start()]
                .last()
                .is_some_and(|&byte| is_word(byte))
                || &body[hit.range()] == "routes";
            starts_a_word && matches!(Lexer::new(&body[hit.end()..]).upcoming(), "(" | "!")
        });
        let mut recent = ["", ""];
        could
            && Lexer::new(body).any(|token| {
                let [before, word] = recent;
                recent = [word, token.text];
                match token.text {
                    "!" => word.ends_with("routes"),
                    "(" => before == "." && self.registering.contains(&word),
                    _ => false,
                }
            })
    }

    /// Whether a call to the function is worth entering.
    pub fn handles_routers(&self, def: Def) -> bool {
        !def.body().is_empty()
            && (Lexer::new(def.head()).any(|token| self.routers.contains(&token.text))
                || self.registers(def))
    }
}
