//! The line at which a value stands in a generator file. It is looked up only for a message.

use serde_saphyr::granit_parser::{Event, Parser};
use toml::de::DeValue;

use super::file::Syntax;
use crate::text::line_at;

/// The line of the value at `path`, or of the nearest value above it that exists.
pub(super) fn line_of(text: &str, syntax: Syntax, path: &str) -> u32 {
    let path: Vec<&str> = path.split('/').collect();
    match syntax {
        Syntax::Yaml => line_in_yaml(text, &path),
        Syntax::Toml => line_in_toml(text, &path),
    }
}

fn line_in_toml(text: &str, path: &[&str]) -> u32 {
    let Ok(document) = toml::de::DeTable::parse(text) else {
        return 1;
    };
    let root = DeValue::Table(document.into_inner());
    let (mut value, mut offset) = (&root, 0);
    for &part in path {
        let inner = part
            .parse::<usize>()
            .map_or_else(|_| value.get(part), |at| value.get(at));
        let Some(inner) = inner else { break };
        (value, offset) = (inner.get_ref(), inner.span().start);
    }
    line_at(text.as_bytes(), offset)
}

/// A mapping or sequence that the parser is inside of.
struct Open {
    is_mapping: bool,
    /// How many nodes it has had so far, counting keys.
    nodes: usize,
    /// Whether the entry being read lies on the path.
    on_path: bool,
}

fn line_in_yaml(text: &str, path: &[&str]) -> u32 {
    let mut open: Vec<Open> = Vec::new();
    let mut line = 1;
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        match event {
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                open.pop();
                continue;
            }
            Event::Scalar { .. } | Event::Alias { .. } => {}
            Event::MappingStart { .. } | Event::SequenceStart { .. } => {}
            _ => continue,
        }
        if let Some((parent, above)) = open.split_last_mut() {
            if !parent.is_mapping || parent.nodes % 2 == 0 {
                let name = match &event {
                    Event::Scalar { value: key, .. } if parent.is_mapping => key.to_string(),
                    _ => parent.nodes.to_string(),
                };
                parent.on_path = above.iter().all(|outer| outer.on_path)
                    && path.get(above.len()) == Some(&name.as_str());
                if parent.on_path {
                    line = span.start.line() as u32;
                }
            }
            parent.nodes += 1;
        }
        if let Event::MappingStart { .. } | Event::SequenceStart { .. } = event {
            let is_mapping = matches!(event, Event::MappingStart { .. });
            open.push(Open {
                is_mapping,
                nodes: 0,
                on_path: false,
            });
        }
    }
    line
}
