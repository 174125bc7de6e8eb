//! Route paths: one spelling for all the frameworks', and joining them under a prefix.

pub const METHODS: [&str; 8] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace",
];

/// Stands for a path that an attribute gives in a way that cannot be read.
pub const UNKNOWN: &str = "?";

/// Rewrites `:id`, `<id>` and `{id:\d+}` as `{id}`, and `*rest`, `<rest..>` and `{rest:.*}` as
/// `{*rest}`.
pub fn normal(path: &str) -> String {
    let mut normal = String::new();
    let mut rest = path;
    while let Some(first) = rest.chars().next() {
        let starts_segment = normal.is_empty() || normal.ends_with('/');
        let length = match first {
            '{' => closing_brace(rest),
            '<' => rest.find('>').map(|end| end + 1),
            ':' | '*' if starts_segment => Some(rest.find('/').unwrap_or(rest.len())),
            _ => None,
        };
        let (piece, after) = rest.split_at(length.unwrap_or(first.len_utf8()));
        rest = after;
        if length.is_none() {
            normal += piece;
            continue;
        }
        let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let name = piece
            .split(|c| !is_name(c))
            .find(|word| !word.is_empty())
            .unwrap_or("_");
        let takes_rest = ["*", "{*"].iter().any(|it| piece.starts_with(it))
            || ["..>", ".*}", ".+}"].iter().any(|it| piece.ends_with(it));
        normal += &format!("{{{}{name}}}", if takes_rest { "*" } else { "" });
    }
    normal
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

/// actix-web serves `/` under `/api` at `/api/`. The other frameworks serve it at `/api`.
pub fn join(prefix: &str, path: &str, keeps_lone_slash: bool) -> String {
    let lead = if prefix.is_empty() || prefix.starts_with('/') {
        ""
    } else {
        "/"
    };
    match path {
        "" => format!("{lead}{prefix}"),
        "/" if !keeps_lone_slash && !prefix.is_empty() => format!("{lead}{prefix}"),
        _ => format!(
            "{lead}{}/{}",
            prefix.trim_end_matches('/'),
            path.trim_start_matches('/')
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_framework_gets_one_spelling() {
        assert_eq!(normal("/a/:id<\\d+>/*rest"), "/a/{id}/{*rest}");
        assert_eq!(normal("/a/<id>/<rest..>"), "/a/{id}/{*rest}");
        assert_eq!(
            normal("/a/{id:\\d{2}}.xml/{rest:.*}"),
            "/a/{id}.xml/{*rest}"
        );
        assert_eq!(normal("/v1/jobs:cancel/{*rest}"), "/v1/jobs:cancel/{*rest}");
    }
}
