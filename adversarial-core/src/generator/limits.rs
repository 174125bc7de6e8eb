//! How large a generator may be, so that checking and filling it stay quick.

use super::format::Definition;
use super::placeholder;

/// The most kinds that one generator may give, with its enums fanned out.
pub(super) const KINDS: usize = 256;
const VARIABLES: usize = 64;
const EXAMPLES: usize = 64;
/// With [`TEXT_BYTES`], this bounds what filling can make of a small file.
const PLACEHOLDERS: usize = 256;
const TEXT_BYTES: usize = 4096;

/// The top-level key at which a limit is passed, and what there is too much of.
pub(super) fn excess(definition: &Definition) -> Option<(&'static str, String)> {
    let Definition {
        variables,
        examples,
        cases,
        ..
    } = definition;
    let values = variables
        .iter()
        .flat_map(|it| it.default.iter().chain(&it.values).chain(&it.examples));
    let longest_value = values.map(|value| value.0.len()).max().unwrap_or(0);
    let given = examples
        .iter()
        .flat_map(|example| example.variables.values());
    let longest_given = given.map(|value| value.0.len()).max().unwrap_or(0);
    let (mut placeholders, mut longest_pattern) = (0, (0, "template"));
    definition.visit_patterns(|key, text| {
        placeholders += placeholder::names(text).count();
        longest_pattern = longest_pattern.max((text.len(), key));
    });

    let measures = [
        ("variables", variables.len(), VARIABLES, "variables"),
        ("examples", examples.len(), EXAMPLES, "examples"),
        ("cases", cases.len(), KINDS, "cases"),
        ("template", placeholders, PLACEHOLDERS, "placeholders"),
        (
            longest_pattern.1,
            longest_pattern.0,
            TEXT_BYTES,
            "bytes in one text",
        ),
        ("variables", longest_value, TEXT_BYTES, "bytes in one value"),
        ("examples", longest_given, TEXT_BYTES, "bytes in one value"),
    ];
    let (key, count, limit, what) = measures
        .into_iter()
        .find(|(_, count, limit, _)| count > limit)?;
    Some((
        key,
        format!("the generator has {count} {what}, and the limit is {limit}"),
    ))
}
