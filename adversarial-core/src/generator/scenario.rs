//! Templates, and the scenarios that they become once their variables have values.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A scenario with `{{placeholders}}`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Template {
    /// One line.
    pub title_pattern: String,
    /// What is believed to hold, and why.
    pub hypothesis_pattern: String,
    /// What must be true for the test to mean anything.
    pub preconditions: Vec<String>,
    /// What is arranged first. The key is required, but the list may be empty.
    pub setup: Option<Vec<Step>>,
    /// What is tested.
    pub steps: Vec<Step>,
    /// The outcome of it all.
    pub expected_result: Option<String>,
    /// What must still hold at the end.
    pub invariants: Vec<String>,
}

/// One thing that somebody does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// What is done.
    pub action: String,
    /// Who does it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    /// What it is done to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The values that it is done with.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub parameters: Map<String, Value>,
    /// What should come of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// Anything else worth knowing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
}

/// A test in words.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scenario {
    /// One line.
    pub title: String,
    /// What is believed to hold, and why.
    pub hypothesis: String,
    /// What must be true for the test to mean anything.
    pub preconditions: Vec<String>,
    /// What is arranged first.
    pub setup: Vec<Step>,
    /// What is tested.
    pub steps: Vec<Step>,
    /// The outcome of it all.
    pub expected_result: Option<String>,
    /// What must still hold at the end.
    pub invariants: Vec<String>,
}

type Fill<'a> = dyn FnMut(&str) -> String + 'a;

impl Template {
    /// The scenario in which every text, keys included, has gone through `fill`.
    pub(super) fn fill(&self, fill: &mut Fill<'_>) -> Scenario {
        let fill = &mut |text: &str| fill(text.trim());
        Scenario {
            title: fill(&self.title_pattern),
            hypothesis: fill(&self.hypothesis_pattern),
            preconditions: self.preconditions.iter().map(|text| fill(text)).collect(),
            setup: self
                .setup
                .iter()
                .flatten()
                .map(|step| step.fill(fill))
                .collect(),
            steps: self.steps.iter().map(|step| step.fill(fill)).collect(),
            expected_result: self.expected_result.as_deref().map(&mut *fill),
            invariants: self.invariants.iter().map(|text| fill(text)).collect(),
        }
    }

    /// Visits exactly the texts that [`Template::fill`] fills.
    pub(super) fn visit(&self, mut visit: impl FnMut(&str)) {
        self.fill(&mut |text| {
            visit(text);
            String::new()
        });
    }

    /// Each step, with its place in the file.
    pub(super) fn placed_steps(&self) -> impl Iterator<Item = (String, &Step)> {
        let lists = [
            ("setup", self.setup.as_deref().unwrap_or_default()),
            ("steps", &self.steps),
        ];
        lists.into_iter().flat_map(|(key, steps)| {
            steps
                .iter()
                .enumerate()
                .map(move |(at, step)| (format!("template/{key}/{at}"), step))
        })
    }
}

impl Step {
    fn fill(&self, fill: &mut Fill<'_>) -> Self {
        Self {
            action: fill(&self.action),
            actor: self.actor.as_deref().map(&mut *fill),
            target: self.target.as_deref().map(&mut *fill),
            parameters: fill_members(&self.parameters, fill),
            expected: self.expected.as_deref().map(&mut *fill),
            notes: self.notes.as_deref().map(&mut *fill),
        }
    }
}

fn fill_members(members: &Map<String, Value>, fill: &mut Fill<'_>) -> Map<String, Value> {
    members
        .iter()
        .map(|(key, value)| (fill(key), fill_value(value, fill)))
        .collect()
}

fn fill_value(value: &Value, fill: &mut Fill<'_>) -> Value {
    match value {
        Value::String(text) => fill(text).into(),
        Value::Array(items) => items.iter().map(|item| fill_value(item, fill)).collect(),
        Value::Object(members) => fill_members(members, fill).into(),
        other => other.clone(),
    }
}

/// `text` with each run of white space, line breaks included, made one space.
pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// One line.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut details = Vec::new();
        details.extend(self.actor.iter().map(|actor| format!("as {actor}")));
        details.extend(self.target.iter().map(|target| format!("on {target}")));
        details.extend(
            self.parameters
                .iter()
                .map(|(key, value)| format!("{key} = {value}")),
        );

        let mut line = self.action.clone();
        if !details.is_empty() {
            line = format!("{} ({})", line.trim_end_matches('.'), details.join(", "));
        }
        for (label, text) in [("Expect", &self.expected), ("Note", &self.notes)] {
            if let Some(text) = text {
                line = format!("{}. {label}: {text}", line.trim_end_matches('.'));
            }
        }
        // Runs of spaces stay, since they may be part of an input.
        f.write_str(&line.lines().map(str::trim).collect::<Vec<_>>().join(" "))
    }
}

/// One part of a scenario below its title.
pub struct Section {
    /// What it is called.
    pub heading: &'static str,
    /// What goes before each line: a number, a dash, or nothing for a paragraph.
    pub bullets: Vec<String>,
    /// Its lines.
    pub lines: Vec<String>,
}

impl Scenario {
    /// The parts that it has, in the order in which they are read.
    pub fn sections(&self) -> Vec<Section> {
        let section = |heading, lines: Vec<String>, bullet: fn(usize) -> String| Section {
            heading,
            bullets: (1..=lines.len()).map(bullet).collect(),
            lines,
        };
        let texts = |texts: &[String]| texts.iter().map(|text| one_line(text)).collect();
        let steps = |steps: &[Step]| steps.iter().map(Step::to_string).collect();
        let (plain, dash, number) = (|_| String::new(), |_| "- ".into(), |n| format!("{n}. "));
        let mut sections = vec![
            section("Hypothesis", vec![one_line(&self.hypothesis)], plain),
            section("Preconditions", texts(&self.preconditions), dash),
            section("Setup", steps(&self.setup), number),
            section("Steps", steps(&self.steps), number),
            section(
                "Expected result",
                texts(self.expected_result.as_slice()),
                plain,
            ),
            section("Invariants", texts(&self.invariants), dash),
        ];
        sections.retain(|section| !section.lines.is_empty());
        sections
    }
}

/// Plain text, ending in a line break.
impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        for Section {
            heading,
            bullets,
            lines,
        } in self.sections()
        {
            writeln!(f, "\n{heading}:")?;
            for (bullet, line) in bullets.iter().zip(lines) {
                writeln!(f, "  {bullet}{line}")?;
            }
        }
        Ok(())
    }
}
