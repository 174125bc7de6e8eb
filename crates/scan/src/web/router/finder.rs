//! Tells from their text which functions put routers together, so that few have to be parsed.

use aho_corasick::{AhoCorasick, MatchKind};
use memchr::memmem;

use crate::web::path::METHODS;
use adversarial_source::file::lexer::{Kind, Lexer, is_word};
use adversarial_source::file::outline::Sort;
use adversarial_source::program::{Code, Def};

/// How long the body of a function that gives a path may be.
const TEXT_FUNCTION_LIMIT: usize = 2000;

pub struct Finder {
    /// Types that hold routes.
    routers: Vec<&'static str>,
    /// Words of router code, each with what must follow it.
    signs: Vec<Sign>,
    search: AhoCorasick,
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Method,
    Macro,
    Name,
}

impl Finder {
    pub fn new(
        code: &Code,
        routers: Vec<&'static str>,
        registering: &[&str],
        marks: &[&str],
    ) -> Self {
        let mut words = vec![("routes!".to_owned(), Sign::Macro)];
        words.extend(
            registering
                .iter()
                .map(|word| (word.to_string(), Sign::Method)),
        );
        words.extend(marks.iter().map(|word| (word.to_string(), Sign::Name)));
        let mut finder = Self::of_words(routers, &words);
        // The second pass finds the macros that only call one of the first.
        for _ in 0..2 {
            let registering = code
                .macros()
                .filter(|rules| finder.mentions_routes(rules.body()));
            let before = words.len();
            words.extend(registering.map(|rules| (format!("{}!", rules.name()), Sign::Macro)));
            if words.len() > before {
                finder = Self::of_words(finder.routers, &words);
            }
        }
        finder
    }

    fn of_words(routers: Vec<&'static str>, words: &[(String, Sign)]) -> Self {
        let search = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(words.iter().map(|(word, _)| word));
        Self {
            routers,
            signs: words.iter().map(|&(_, sign)| sign).collect(),
            search: search.expect("the words come from a few megabytes of source at most"),
        }
    }

    /// Whether the text has a word of router code. It may stand in a comment or a string.
    pub fn mentions_routes(&self, text: &str) -> bool {
        self.search.find_iter(text).any(|hit| {
            let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
            match self.signs[hit.pattern().as_usize()] {
                Sign::Macro => true,
                Sign::Method => {
                    before.trim_end().ends_with('.') && after.trim_start().starts_with(['(', ':'])
                }
                Sign::Name => {
                    !before.bytes().next_back().is_some_and(is_word)
                        && !after.bytes().next().is_some_and(is_word)
                }
            }
        })
    }

    /// Whether the function or the `static` may register routes.
    pub fn registers(&self, def: Def) -> bool {
        !def.code().is_empty() && self.mentions_routes(&def.text()[def.attribute_text().len()..])
    }

    /// Whether the function takes, gives or fills a router.
    pub fn handles_routers(&self, def: Def) -> bool {
        !def.body().is_empty()
            && (self.names_a_router(def.head())
                || self.registers(def)
                || def.owner().is_some_and(|owner| self.extends_routers(owner)))
    }

    /// Whether a trait, or an impl of one, gives routers more methods.
    pub fn extends_routers(&self, owner: Def) -> bool {
        (owner.sort() == Sort::Trait || !owner.trait_name().is_empty())
            && self.names_a_router(owner.head())
    }

    /// Whether the function may give a path.
    pub fn gives_text(&self, def: Def) -> bool {
        let returned = def
            .head()
            .rsplit_once("->")
            .map_or("", |(_, returned)| returned);
        (1..TEXT_FUNCTION_LIMIT).contains(&def.body().len())
            && Lexer::new(returned).any(|token| matches!(token.text, "str" | "String"))
    }

    pub fn is_worth_entering(&self, def: Def) -> bool {
        self.handles_routers(def) || self.gives_text(def)
    }

    fn names_a_router(&self, text: &str) -> bool {
        Lexer::new(text).any(|token| self.routers.contains(&token.text))
    }
}

/// Whether a body has a call such as `.get("/a", handler)` or `.at("/a").get(handler)`, which is
/// how frameworks register handlers, also those that the scan does not know.
pub fn pairs_paths_with_handlers(body: &str) -> bool {
    let is_a_pair = |at: usize| {
        let before = body[..at].trim_end().strip_suffix('(')?;
        let name = &before[before
            .bytes()
            .rposition(|byte| !is_word(byte))
            .map_or(0, |end| end + 1)..];
        let mut lexer = Lexer::new(&body[at..]);
        lexer
            .next()
            .filter(|path| path.kind == Kind::Quoted && takes_a_path(name))?;
        let is_chained = lexer.eat(")")
            && lexer.eat(".")
            && lexer.next().is_some_and(|next| takes_a_handler(next.text));
        (is_chained || lexer.eat(",") && !matches!(lexer.upcoming(), ")" | "&")).then_some(())
    };
    memmem::find_iter(body.as_bytes(), "\"/").any(|at| is_a_pair(at).is_some())
        || body.contains("service_fn(") && Lexer::new(body).any(|token| token.text == "service_fn")
}

pub fn takes_a_path(method: &str) -> bool {
    takes_a_handler(method)
        || matches!(
            method,
            "at" | "path" | "resource" | "add" | "add_route" | "mount" | "nest" | "on"
        )
}

pub fn takes_a_handler(method: &str) -> bool {
    METHODS.contains(&method)
        || matches!(
            method,
            "all" | "any" | "to" | "to_async" | "route" | "handle" | "handler"
        )
}
