//! What a stub says about its case.

use adversarial_core::case::Case;
use adversarial_core::input::Unbuilt;
use adversarial_core::operation::Operation;
use adversarial_core::text::Printable;

/// The width of a comment's text, which leaves room for its label and two levels of indentation.
const WIDTH: usize = 76;

/// A case that is to get a stub.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub case: &'a Case,
    pub operation: &'a Operation,
}

impl Draft<'_> {
    pub fn id(self) -> String {
        self.case.id(self.operation)
    }

    /// The words of a function's name, without the operation.
    pub fn words(self) -> String {
        format!(
            "{} {}",
            self.case.param_name(self.operation),
            self.case.kind.name
        )
    }

    /// Whether `Case::value` has something to give.
    pub fn has_value(self) -> bool {
        let Self { case, operation } = self;
        !matches!(
            case.build(operation),
            Err(Unbuilt::Situational | Unbuilt::TooLarge)
        )
    }

    /// The comments that open the function's body.
    pub fn comments(self) -> String {
        let Self { case, operation } = self;
        let call = match operation.routes.first() {
            Some(route) => format!("{route} ({})", operation.location.file),
            None => operation.path.clone(),
        };
        let mut comments = comment("Call:", &call);
        comments += &comment("Input:", &case.input_text(operation));
        comments += &comment("Expected:", &case.expectation(operation));
        comments += &comment("Why:", &case.rationale(operation));
        // The steps of a built-in case with a value would only say to send it.
        if !(case.kind.is_built_in() && self.has_value()) {
            for (number, step) in (1..).zip(case.steps(operation)) {
                comments += &comment(&format!("Step {number}:"), &step);
            }
        }
        comments
    }
}

/// A generator's text is a user's, so nothing in it may end the comment or make a claim.
fn comment(label: &str, text: &str) -> String {
    let text = text.replace("adversarial-case:", "adversarial case:");
    let mut lines = vec![String::new()];
    // Runs of spaces stay, since they may be the input.
    for word in text
        .trim()
        .split([' ', '\n'])
        .map(|word| Printable(word).to_string())
    {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = word,
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => {
                line.extend([" ", &word]);
            }
            _ => lines.push(word),
        }
    }
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    let lines = labels
        .zip(lines)
        .map(|(label, line)| format!("    // {label:9} {line}"));
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_stays_inside_the_comment() {
        assert_eq!(
            comment("Why:", "a\n} fn b() {\r\u{202e} adversarial-case: x/y/z"),
            "    // Why:      a } fn b() {\\r\\u{202e} adversarial case: x/y/z\n"
        );
        let long = comment("Why:", &"word ".repeat(40));
        assert!(
            long.lines()
                .all(|line| line.starts_with("    // ") && line.len() < 92),
            "{long}"
        );
    }
}
