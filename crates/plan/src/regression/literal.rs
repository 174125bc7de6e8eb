//! Rust expressions for the text of a request.

use crate::format::Term;

/// Stands in a rendered request for the value of a variable. No encoding alters it.
pub const MARK: &str = "VARIABLE0";

/// A string expression for text that holds marked variables.
pub fn interpolated(text: &str, is_json: bool) -> String {
    if !text.contains(MARK) {
        return literal(text);
    }
    // In JSON the variable brings its own quotes, if it is a string.
    let text = if is_json {
        text.replace(&format!("\"{MARK}"), MARK)
            .replace(&format!("{MARK}\""), MARK)
    } else {
        text.to_owned()
    };
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.replace('{', "{{").replace('}', "}}"),
        _ if is_json => format!("{{{piece}:#}}"),
        _ => format!("{{{piece}}}"),
    };
    format!(
        "format!({})",
        quoted(&String::from_iter(text.split(MARK).enumerate().map(piece)))
    )
}

/// A long run of one character or of numbers is computed, and not spelled.
fn literal(text: &str) -> String {
    match Term::counted(text).or_else(|| Term::padded(text)) {
        Some(Term::Padded {
            before,
            fill,
            times,
            after,
        }) => {
            format!(
                "[{}, &{:?}.repeat({times}), {}].concat()",
                quoted(&before),
                fill.to_string(),
                quoted(&after)
            )
        }
        Some(Term::Counted {
            before,
            last,
            after,
        }) => format!(
            "[{}, &String::from_iter((1..={last}).map(|n| n.to_string())), {}].concat()",
            quoted(&before),
            quoted(&after)
        ),
        _ => quoted(text),
    }
}

fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|c| c == ' ' || c.is_ascii_graphic());
    if is_plain && text.contains('"') && !text.contains("\"#") {
        format!("r#\"{text}\"#")
    } else {
        format!("{text:?}")
    }
}
