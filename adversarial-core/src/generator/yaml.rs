//! Generator files in YAML.

use serde_saphyr::granit_parser::{ErrorKind, Event, Parser};
use serde_saphyr::{Error as YamlError, MessageFormatter, UserMessageFormatter};

use super::format::{Definition, SIZE_LIMIT};

const DEPTH_LIMIT: usize = 16;
const NODE_LIMIT: usize = 20_000;

/// An error comes with its line.
pub(super) fn parse(text: &str) -> Result<Definition, (u32, String)> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: DEPTH_LIMIT,
            max_nodes: NODE_LIMIT,
            max_total_scalar_bytes: SIZE_LIMIT as usize,
        },
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error: YamlError| {
        let line = error
            .location()
            .map_or(1, |location| location.line() as u32);
        let message = UserMessageFormatter.format_message(error.original_error());
        // The scanner gives up on a run of brackets before the budget sees them.
        let is_too_deep = (Parser::new_from_str(text).find_map(Result::err))
            .is_some_and(|fault| matches!(fault.kind(), ErrorKind::RecursionLimitExceeded));
        if error.budget_breach().is_some() || is_too_deep {
            let limits = format!(
                "{DEPTH_LIMIT} levels, {NODE_LIMIT} values and {} KiB",
                SIZE_LIMIT >> 10
            );
            return (
                line,
                format!("too complex: with aliases expanded, the limits are {limits}"),
            );
        }
        (line, message.into_owned())
    })
}

/// A mapping or sequence that the parser is inside of.
struct Open {
    is_mapping: bool,
    /// How many nodes it has had so far, counting keys.
    nodes: usize,
    /// Whether the entry being read lies on the path.
    on_path: bool,
}

/// The line of the value at `path`, or of the nearest value above it that exists.
pub(super) fn line_of(text: &str, path: &[&str]) -> u32 {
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
