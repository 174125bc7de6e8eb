//! Route paths: one spelling for all the frameworks', and joining them under a prefix.

use adversarial_model::operation::Route;

pub const METHODS: [&str; 8] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace",
];

/// Stands for a path that an attribute gives in a way that cannot be read.
pub const UNKNOWN: &str = "?";

/// How a framework writes paths.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// The signs that open a placeholder. `:` and `*` do so only at the start of a segment.
    pub placeholders: &'static str,
    pub slashes: Slashes,
    /// The regular expression in what follows a placeholder's name.
    pub pattern: fn(&str) -> Option<&str>,
}

/// What becomes of the slashes where a prefix meets a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Slashes {
    /// `/api/` and `/a` give `/api//a`. `/api` and `/` give `/api/`.
    Kept,
    /// `/api/` and `/a` give `/api/a`. `/api` and `/` give `/api`.
    Merged,
    /// The same, and no path ends with one.
    Trimmed,
}

impl Syntax {
    /// Takes any framework's placeholders.
    pub const ANY: Self = Self {
        placeholders: "{<:*",
        slashes: Slashes::Merged,
        pattern,
    };

    pub const fn new(placeholders: &'static str, slashes: Slashes) -> Self {
        Self {
            placeholders,
            slashes,
            pattern,
        }
    }

    /// Rewrites `:id`, `<id>` and `{id:\d+}` as `{id}`, and `*rest`, `<rest..>` and `{rest:.*}` as
    /// `{*rest}`. It adds each placeholder that has a pattern to `patterns`.
    pub fn normal(&self, path: &str, patterns: &mut Vec<(String, String)>) -> String {
        let mut normal = String::new();
        let mut rest = path;
        while let Some(first) = rest.chars().next() {
            let starts_segment = normal.is_empty() || normal.ends_with('/');
            let length = match first {
                _ if !self.placeholders.contains(first) => None,
                '{' => closing_brace(rest),
                '<' => rest.find('>').map(|end| end + 1),
                _ => starts_segment.then(|| rest.find('/').unwrap_or(rest.len())),
            };
            let (piece, after) = rest.split_at(length.unwrap_or(first.len_utf8()));
            rest = after;
            if length.is_none() {
                normal += piece;
                continue;
            }
            let inner = if "{<".contains(first) {
                &piece[1..piece.len() - 1]
            } else {
                piece.trim_start_matches(':')
            };
            let named = inner
                .trim_start_matches(['*', '+', '?'])
                .trim_start_matches("r#");
            let end = named.find(|sign: char| !sign.is_alphanumeric() && !"_-".contains(sign));
            let (name, constraint) = named.split_at(end.unwrap_or(named.len()));
            let name = if name.is_empty() { "_" } else { name };
            let pattern = (self.pattern)(constraint);
            if inner.starts_with('*') || constraint == ".." || matches!(pattern, Some(".*" | ".+"))
            {
                normal += &format!("{{*{name}}}");
            } else {
                normal += &format!("{{{name}}}");
                patterns.extend(pattern.map(|pattern| (name.to_owned(), pattern.to_owned())));
            }
        }
        normal
    }

    /// A route that an attribute states, before anything is known of where it is mounted.
    pub fn unmounted(
        &self,
        method: &str,
        path: &str,
        patterns: &mut Vec<(String, String)>,
    ) -> Route {
        Route {
            unknown_prefix: true,
            ..Route::new(method.to_uppercase(), self.normal(path, patterns))
        }
    }

    pub fn join(&self, prefix: &str, path: &str) -> String {
        let rooted = |path: &str| match path.is_empty() || path.starts_with('/') {
            true => path.to_owned(),
            false => format!("/{path}"),
        };
        let (prefix, path) = (rooted(prefix), rooted(path));
        let joined = match self.slashes {
            Slashes::Kept => return prefix + &path,
            _ if path.is_empty() || path == "/" && !prefix.is_empty() => prefix,
            _ => prefix.trim_end_matches('/').to_owned() + &path,
        };
        match self.slashes {
            Slashes::Trimmed => joined.trim_end_matches('/').to_owned(),
            _ => joined,
        }
    }
}

/// `:\d+` or `<\d+>`
fn pattern(constraint: &str) -> Option<&str> {
    constraint
        .strip_prefix(':')
        .or_else(|| constraint.strip_prefix('<')?.strip_suffix('>'))
}

/// A pattern within the braces may hold braces of its own.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    });
    end.map(|end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_framework_gets_one_spelling() {
        let mut patterns = Vec::new();
        let mut normal = |path| Syntax::ANY.normal(path, &mut patterns);
        assert_eq!(normal("/a/:id<\\d+>/*rest"), "/a/{id}/{*rest}");
        assert_eq!(normal("/a/<id>/<rest..>"), "/a/{id}/{*rest}");
        assert_eq!(normal("/a/{n:\\d{2}}.xml/{rest:.*}"), "/a/{n}.xml/{*rest}");
        assert_eq!(
            normal("/v1/jobs:cancel/{**rest}"),
            "/v1/jobs:cancel/{*rest}"
        );
        assert_eq!(
            patterns,
            [("id".into(), "\\d+".into()), ("n".into(), "\\d{2}".into())]
        );
    }

    #[test]
    fn slashes_meet_as_each_framework_has_it() {
        let joined = |slashes| {
            [("/a/", "/b"), ("/a", "/"), ("a", "b/"), ("", "/")]
                .map(|(prefix, path)| Syntax::new("", slashes).join(prefix, path))
        };
        assert_eq!(joined(Slashes::Kept), ["/a//b", "/a/", "/a/b/", "/"]);
        assert_eq!(joined(Slashes::Merged), ["/a/b", "/a", "/a/b/", "/"]);
        assert_eq!(joined(Slashes::Trimmed), ["/a/b", "/a", "/a/b", ""]);
    }
}
