//! The source that the page shows of each operation.

use std::collections::HashMap;
use std::path::Path;

use adversarial_core::operation::Operation;
use adversarial_core::text::{self, clip};

const SOURCE_SIZE_LIMIT: u64 = 64 << 20;
/// The most lines, and characters a line, that are shown of a signature.
const SIGNATURE: (usize, usize) = (16, 200);

/// Each operation's signature, by its path. Bodies stay out: the page may be published.
pub fn of<'a>(
    operations: impl Iterator<Item = &'a Operation>,
    root: &Path,
) -> HashMap<&'a str, String> {
    let mut operations: Vec<_> = operations.collect();
    operations.sort_by_key(|operation| &operation.location);
    let mut signatures = HashMap::new();
    for in_file in operations.chunk_by(|a, b| a.location.file == b.location.file) {
        let path = root.join(&*in_file[0].location.file);
        let source = text::read(&path, SOURCE_SIZE_LIMIT).unwrap_or_default();
        let lines: Vec<_> = source.lines().collect();
        for operation in in_file {
            let from = lines.get(operation.location.line.saturating_sub(1) as usize..);
            // The line of a closure or of a macro's call holds bodies.
            let shown = operation
                .function
                .as_deref()
                .map(|name| signature(from.unwrap_or_default(), name));
            signatures.insert(operation.path.as_str(), shown.unwrap_or_default());
        }
    }
    signatures
}

/// From the function with this name, on the first of these lines, to where the body opens.
fn signature(lines: &[&str], name: &str) -> String {
    let indent = lines
        .first()
        .map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let (mut depth, mut shown) = (0_usize, Vec::new());
    for line in lines.iter().take(SIGNATURE.0) {
        let mut line = line.strip_prefix(indent).unwrap_or(line);
        if let Some(named) = line
            .find(&format!("fn {name}"))
            .filter(|_| shown.is_empty())
        {
            let after_others = line[..named]
                .rfind(['{', '}', ';'])
                .map_or(0, |end| end + 1);
            line = line[after_others..].trim_start();
        }
        let end = line.find(|c| {
            depth = (depth + usize::from("([".contains(c))).saturating_sub(")]".contains(c).into());
            depth == 0 && "{;".contains(c)
        });
        shown.push(clip(
            line[..end.unwrap_or(line.len())].trim_end(),
            SIGNATURE.1,
        ));
        if end.is_some() {
            break;
        }
    }
    shown.join("\n")
}
