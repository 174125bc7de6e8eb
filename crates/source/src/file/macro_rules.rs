//! Expands one call of a `macro_rules!` macro, as text.
//!
//! Fragments are told by where they end, and are not parsed. Code that compiles leaves no doubt
//! about that, save in macros too clever to define a request type.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Lexer};

/// How deeply groups and repetitions may nest in a macro's rules.
const DEPTH_LIMIT: usize = 32;

/// How many tokens one call may be matched against, or give.
const STEP_LIMIT: usize = 200_000;

/// A token, or a group with its delimiters.
#[derive(Clone, Copy)]
struct Tree<'a> {
    kind: Kind,
    text: &'a str,
    /// Whether no space follows, as in the middle of `::` or `1.5`.
    is_joint: bool,
}

#[derive(Clone)]
enum Bound<'a> {
    Fragment(Vec<Tree<'a>>),
    Repeated(Rc<[Bindings<'a>]>),
}

type Bindings<'a> = FxHashMap<&'a str, Bound<'a>>;

/// What the first rule that fits the input gives. Both texts are with their delimiters.
pub fn expand(rules: &str, input: &str) -> Option<String> {
    let inside = |text| trees(text).first().map(|group| group.inside());
    let (rules, input) = (inside(rules)?, inside(input)?);
    let mut expansion = Expansion {
        groups: FxHashMap::default(),
        steps: 0,
        depth: 0,
        text: String::new(),
    };
    for rule in rules.split(|tree| tree.text == ";") {
        let [pattern, _, _, template] = rule else {
            continue;
        };
        let mut bindings = Bindings::default();
        if expansion
            .matches(&pattern.inside(), &input, &mut bindings)
            .is_some_and(<[_]>::is_empty)
        {
            return expansion
                .write(&template.inside(), &[&bindings])
                .map(|()| expansion.text);
        }
    }
    None
}

fn trees(text: &str) -> Vec<Tree<'_>> {
    let mut lexer = Lexer::new(text);
    let mut trees = Vec::new();
    while let Some(token) = lexer.next() {
        if token.kind == Kind::Open && lexer.skip_group().is_err() {
            break;
        }
        let start = token.start
            - if text[..token.start].ends_with("r#") {
                2
            } else {
                0
            };
        let is_joint = !text[lexer.at..].starts_with(char::is_whitespace);
        trees.push(Tree {
            kind: token.kind,
            text: &text[start..lexer.at],
            is_joint,
        });
    }
    trees
}

impl<'a> Tree<'a> {
    fn inside(self) -> Vec<Self> {
        if self.kind == Kind::Open {
            trees(&self.text[1..self.text.len() - 1])
        } else {
            Vec::new()
        }
    }
}

/// Splits what follows `$( .. )` into the separator, and all that comes after the `*`, `+` or `?`.
fn repetition<'t, 'a>(after: &'t [Tree<'a>]) -> Option<(&'t [Tree<'a>], &'t [Tree<'a>])> {
    let at = after
        .iter()
        .take(3)
        .position(|tree| matches!(tree.text, "*" | "+" | "?"))?;
    Some((&after[..at], &after[at + 1..]))
}

/// The variables that a pattern binds, or that a template uses.
fn variables(text: &str) -> impl Iterator<Item = &str> {
    let tokens = Lexer::new(text);
    tokens
        .clone()
        .zip(tokens.skip(1))
        .filter(|(sign, name)| sign.text == "$" && name.kind == Kind::Word)
        .map(|(_, name)| name.text)
}

/// How many trees a fragment of this sort takes.
fn fragment_length(sort: &str, input: &[Tree]) -> Option<usize> {
    let first = input.first();
    let length = match sort {
        "vis" if first.is_none_or(|it| it.text != "pub") => return Some(0),
        "vis" => 1 + usize::from(input.get(1).is_some_and(|it| it.text.starts_with('('))),
        "ident" => usize::from(
            first?.kind == Kind::Word && !first?.text.starts_with(|c: char| c.is_ascii_digit()),
        ),
        "tt" | "lifetime" | "block" => usize::from(first.is_some()),
        "literal" if first?.kind == Kind::Quoted => 1,
        "item" => {
            input
                .iter()
                .position(|it| it.text == ";" || it.text.starts_with('{'))?
                + 1
        }
        _ => {
            let is_type = matches!(sort, "ty" | "path");
            let (mut angles, start) = (0, closure_head(input));
            let end = input.iter().enumerate().position(|(at, tree)| {
                if at < start {
                    return false;
                }
                let in_type = is_type || angles > 0 || at > 0 && input[at - 1].text == ":";
                angles +=
                    i32::from(in_type && tree.text == "<") - i32::from(in_type && tree.text == ">");
                let is_arrow =
                    tree.text == "=" && input.get(at + 1).is_some_and(|it| it.text == ">");
                let ends_a_type =
                    matches!(tree.text, "=" | "as" | "where" | "|") || tree.text.starts_with('{');
                angles < 0
                    || angles == 0
                        && (matches!(tree.text, "," | ";") || is_arrow || is_type && ends_a_type)
            });
            end.unwrap_or(input.len())
        }
    };
    (length > 0).then_some(length)
}

/// How many trees a leading `move |a, b|` takes. Its commas end no expression.
fn closure_head(input: &[Tree]) -> usize {
    let mut trees = input
        .iter()
        .enumerate()
        .skip_while(|(_, tree)| matches!(tree.text, "async" | "move"));
    match trees.next() {
        Some((_, bar)) if bar.text == "|" => trees
            .find(|(_, tree)| tree.text == "|")
            .map_or(0, |(at, _)| at + 1),
        _ => 0,
    }
}

/// Whether the body of an impl could hold a handler, an extractor or a constant. The others are
/// most of what macros give, and are left empty.
fn is_needed(impl_body: &str) -> bool {
    ["async", "from_request", "const "]
        .iter()
        .any(|word| impl_body.contains(word))
}

struct Expansion<'a> {
    /// By where each starts, the trees in the template's groups. A repetition asks for them often.
    groups: FxHashMap<*const u8, Rc<[Tree<'a>]>>,
    steps: usize,
    depth: usize,
    text: String,
}

impl<'a> Expansion<'a> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps < STEP_LIMIT && self.depth < DEPTH_LIMIT).then_some(())
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let done = work(self);
        self.depth -= 1;
        done
    }

    /// Gives the input that is left once the pattern has been matched.
    fn matches<'t>(
        &mut self,
        mut pattern: &[Tree<'a>],
        mut input: &'t [Tree<'a>],
        bindings: &mut Bindings<'a>,
    ) -> Option<&'t [Tree<'a>]> {
        loop {
            self.spend(1)?;
            (pattern, input) = match pattern {
                [] => return Some(input),
                [sign, group, after @ ..] if sign.text == "$" && group.kind == Kind::Open => {
                    let (separator, after) = repetition(after)?;
                    let (inner, mut rounds) = (group.inside(), Vec::new());
                    loop {
                        let mut round = Bindings::default();
                        let start = if rounds.is_empty() {
                            Some(input)
                        } else {
                            self.matches(separator, input, &mut round)
                        };
                        match start.and_then(|start| {
                            self.deeper(|it| it.matches(&inner, start, &mut round))
                        }) {
                            Some(rest) if rest.len() < input.len() => input = rest,
                            _ => break,
                        }
                        rounds.push(round);
                    }
                    let rounds = Rc::<[_]>::from(rounds);
                    bindings.extend(
                        variables(group.text).map(|name| (name, Bound::Repeated(rounds.clone()))),
                    );
                    (after, input)
                }
                [sign, name, _, sort, after @ ..] if sign.text == "$" => {
                    let (fragment, rest) = input.split_at(fragment_length(sort.text, input)?);
                    self.spend(fragment.len())?;
                    bindings.insert(name.text, Bound::Fragment(fragment.to_vec()));
                    (after, rest)
                }
                [expected, after @ ..] => {
                    let (found, rest) = input.split_first()?;
                    let fits = match expected.kind {
                        Kind::Open => {
                            found.text.starts_with(&expected.text[..1])
                                && self.deeper(|it| {
                                    it.matches(&expected.inside(), &found.inside(), bindings)
                                        .is_some_and(<[_]>::is_empty)
                                })
                        }
                        _ => found.text == expected.text,
                    };
                    (after, fits.then_some(rest)?)
                }
            };
        }
    }

    fn write_inside(&mut self, group: &Tree<'a>, scopes: &[&Bindings]) -> Option<()> {
        let known = self.groups.entry(group.text.as_ptr());
        let inside = known.or_insert_with(|| group.inside().into()).clone();
        self.write(&inside, scopes)
    }

    /// `scopes` are the bindings of each repetition around this part of the template.
    fn write(&mut self, mut template: &[Tree<'a>], scopes: &[&Bindings]) -> Option<()> {
        let bound = |name: &str| scopes.iter().rev().find_map(|scope| scope.get(name));
        let mut in_impl_head = false;
        loop {
            self.spend(1)?;
            template = match template {
                [] => return Some(()),
                [sign, group, after @ ..] if sign.text == "$" && group.kind == Kind::Open => {
                    let (separator, after) = repetition(after)?;
                    let repeated = variables(group.text).filter_map(|name| match bound(name)? {
                        Bound::Repeated(rounds) => Some(rounds),
                        Bound::Fragment(_) => None,
                    });
                    let repeated: Vec<_> = repeated.collect();
                    for round in 0..repeated.first()?.len() {
                        self.copy(if round == 0 { &[] } else { separator })?;
                        let scopes: Vec<_> = scopes
                            .iter()
                            .copied()
                            .chain(repeated.iter().filter_map(|it| it.get(round)))
                            .collect();
                        self.deeper(|it| it.write_inside(group, &scopes))?;
                    }
                    after
                }
                [sign, name, after @ ..] if sign.text == "$" => {
                    match bound(name.text) {
                        Some(Bound::Fragment(fragment)) => self.copy(fragment)?,
                        _ => self.copy(&[*name])?,
                    }
                    self.text += " ";
                    after
                }
                [body, after @ ..]
                    if body.text.starts_with('{')
                        && std::mem::take(&mut in_impl_head)
                        && !is_needed(body.text) =>
                {
                    self.text += "{}";
                    after
                }
                [group, after @ ..] if group.kind == Kind::Open => {
                    self.text += &group.text[..1];
                    self.deeper(|it| it.write_inside(group, scopes))?;
                    self.text += &group.text[group.text.len() - 1..];
                    after
                }
                [token, after @ ..] => {
                    in_impl_head = token.text == "impl" && !self.text.trim_end().ends_with('>')
                        || in_impl_head && token.text != ";";
                    self.copy(&[*token])?;
                    after
                }
            };
        }
    }

    fn copy(&mut self, trees: &[Tree]) -> Option<()> {
        for tree in trees {
            self.spend(1 + tree.text.len() / 8)?;
            self.text += tree.text;
            self.text += if tree.is_joint { "" } else { " " };
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str) -> Vec<String> {
        Lexer::new(text)
            .map(|token| token.text.to_owned())
            .collect()
    }

    #[test]
    fn the_first_rule_that_fits_is_filled_in() {
        let rules = "{
            ($name:ident) => { id!($name, u64); };
            ($($(#[$doc:meta])* $vis:vis $name:ident: $ty:ty),* $(,)?) => {
                $( $(#[$doc])* $vis struct $name($crate::Held<$ty>); )*
            }
        }";
        assert_eq!(
            tokens(&expand(rules, "(A)").unwrap()),
            tokens("id!(A, u64);")
        );
        let expanded = expand(rules, "{ #[a = 1] #[b] pub A: Map<u8, u8>, B: u8, }").unwrap();
        let expected =
            "#[a = 1] #[b] pub struct A(crate::Held<Map<u8, u8>>); struct B(crate::Held<u8>);";
        assert_eq!(tokens(&expanded), tokens(expected));
        assert_eq!(expand(rules, "(1 + 1)"), None);
    }
}
