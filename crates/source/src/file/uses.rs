//! The names that a `use` item brings in.

use super::lexer::{Kind, Lexer};

/// One leaf of a `use` tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Import<'a> {
    /// The name that it binds, or `*`.
    pub name: &'a str,
    /// A leading `::` is an empty first segment.
    pub path: Vec<&'a str>,
}

/// Reads a `use` or `extern crate` item, without its attributes.
pub fn imports(item: &str) -> Vec<Import<'_>> {
    /// Longer paths name nothing, and would make the leaves of one tree take quadratic space.
    const SEGMENT_LIMIT: usize = 64;

    let mut tokens = Lexer::new(item).skip_while(|token| !matches!(token.text, "use" | "extern"));
    let is_crate = tokens
        .next()
        .is_some_and(|keyword| keyword.text == "extern");
    let mut path = if is_crate {
        tokens.next().map(|_| "").into_iter().collect()
    } else {
        Vec::new()
    };
    let (mut imports, mut group_starts, mut alias, mut pending) =
        (Vec::new(), Vec::new(), None, false);
    loop {
        let token = tokens.next();
        match token.map_or((Kind::Punct, ";"), |token| (token.kind, token.text)) {
            (_, "as") => alias = tokens.next().map(|token| token.text),
            (_, "*") => (alias, pending) = (Some("*"), true),
            (_, "self") if !path.is_empty() => pending = true,
            (Kind::Word, word) if path.len() < SEGMENT_LIMIT => {
                path.push(word);
                pending = true;
            }
            (_, ":") if path.is_empty() => path.push(""),
            (_, "{") => {
                group_starts.push(path.len());
                pending = false;
            }
            (_, end @ ("," | "}" | ";")) => {
                if let Some(name) = alias.take().or(path.last().copied()).filter(|_| pending) {
                    imports.push(Import {
                        name,
                        path: path.clone(),
                    });
                }
                match end {
                    ";" => return imports,
                    "}" => drop(group_starts.pop()),
                    _ => path.truncate(group_starts.last().copied().unwrap_or(0)),
                }
                pending = false;
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaves(item: &str) -> Vec<String> {
        let leaf = |import: &Import| format!("{}={}", import.name, import.path.join("::"));
        imports(item).iter().map(leaf).collect()
    }

    #[test]
    fn every_leaf_gets_its_whole_path() {
        let tree = "pub(crate) use a::{self, b::{c as d, *}, r#type, e::{}}";
        assert_eq!(leaves(tree), ["a=a", "d=a::b::c", "*=a::b", "type=a::type"]);
        assert_eq!(leaves("use ::std::fmt"), ["fmt=::std::fmt"]);
        assert_eq!(leaves("use self::x"), ["x=self::x"]);
        assert_eq!(
            leaves("extern crate serde_json as json"),
            ["json=::serde_json"]
        );
    }
}
