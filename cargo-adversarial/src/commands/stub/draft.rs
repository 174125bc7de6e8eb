//! What a stub says about its case, or about the cases of a shared gap.

use adversarial_core::assessment::{Entry, Shared};
use adversarial_core::input::Unbuilt;
use adversarial_core::text::{Printable, count};

use super::source::RustFile;

/// The width of a comment's text, which leaves room for its label and two levels of indentation.
const WIDTH: usize = 76;

/// One test that is to be written.
#[derive(Clone)]
pub struct Stub<'a> {
    /// One case, or those of a shared gap.
    cases: Vec<Entry<'a>>,
    shared: Option<Shared<'a>>,
}

impl<'a> Stub<'a> {
    /// A test for each case, but only one for a gap that many operations of a package share.
    pub fn of(mut cases: Vec<Entry<'a>>) -> Vec<Self> {
        cases.sort_by_key(|entry| (&entry.operation.package, entry.index));
        let mut drafts = Vec::new();
        for cases in cases.chunk_by(|a, b| a.operation.package == b.operation.package) {
            let (gaps, own) = Shared::split(Vec::from(cases));
            drafts.extend(own.into_iter().map(|entry| Self {
                cases: vec![entry],
                shared: None,
            }));
            drafts.extend(gaps.into_iter().map(|(gap, cases)| Self {
                cases,
                shared: Some(gap),
            }));
        }
        drafts
    }

    /// The same, without the cases that this file already marks, if any is left.
    pub fn missing_from(&self, source: &RustFile) -> Option<Self> {
        let mut missing = self.clone();
        missing.cases.retain(|entry| !source.marks(&entry.id()));
        Some(missing).filter(|missing| !missing.cases.is_empty())
    }

    pub fn package(&self) -> &'a str {
        &self.cases[0].operation.package
    }

    /// The file of its first operation.
    pub fn file(&self) -> &'a str {
        &self.cases[0].operation.location.file
    }

    /// What its file is named after: its operation, or what its operations share.
    pub fn subject(&self) -> &'a str {
        self.shared
            .map_or(&self.cases[0].operation.name, |gap| gap.cause)
    }

    /// The words of a function's name, without the subject.
    pub fn words(&self) -> String {
        match self.shared {
            Some(gap) => gap.kind.into(),
            None => format!("{} {}", self.cases[0].param_name(), self.cases[0].kind()),
        }
    }

    /// The marker with this path. A function that takes a `Case` runs once for each of its ids.
    pub fn marker(&self, path: &str) -> String {
        let ids = self.cases.iter().map(|entry| format!("{:?}", entry.id()));
        match self.shared {
            Some(_) => format!(
                "#[{path}(\n{})]",
                String::from_iter(ids.map(|id| format!("    {id},\n")))
            ),
            None => format!("#[{path}({})]", String::from_iter(ids)),
        }
    }

    /// For an ordinary test of a shared gap: the statement that lists its rows. Each row makes its
    /// own claim, so that whoever drops a row drops the claim too.
    pub fn table(&self) -> Option<String> {
        let row = |entry: &Entry| {
            let operation = entry.operation;
            let route = operation.routes.first();
            let (method, target) =
                route.map_or(("", &operation.path), |route| (&route.method, &route.path));
            let (id, param) = (
                entry.id(),
                entry.param().map(|param| format!(", {:?}", param.name)),
            );
            let param = param.unwrap_or_default();
            format!("        // adversarial-case: {id}\n        ({method:?}, {target:?}{param}),\n")
        };
        let rows = self
            .shared
            .map(|_| String::from_iter(self.cases.iter().map(row)))?;
        Some(format!("    let rows = [\n{rows}    ];\n"))
    }

    /// Whether `Case::value` has something to give.
    pub fn has_value(&self) -> bool {
        let built = self.cases[0].case.build(self.cases[0].operation);
        !matches!(built, Err(Unbuilt::Situational | Unbuilt::TooLarge))
    }

    /// The comments that open the function's body.
    pub fn comments(&self) -> String {
        let Entry {
            case, operation, ..
        } = self.cases[0];
        let mut call = match operation.routes.first() {
            Some(route) => format!("{route} ({})", operation.location.file),
            None => operation.path.clone(),
        };
        if let Some(Shared { cause, .. }) = self.shared {
            let cases = count(self.cases.len(), "case");
            call = format!("{cases} that come from `{cause}`. The first is {call}");
        }
        let mut comments = comment("Call:", &call);
        comments += &comment("Input:", &case.input_text(operation));
        comments += &comment("Expected:", &case.expectation(operation));
        let mut oracles = self.cases.iter().map(|entry| entry.case.oracle());
        if oracles.any(|oracle| oracle != case.oracle()) {
            comments += &comment(
                "",
                "Some differ in this: see `cargo adversarial explain ID`.",
            );
        }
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
