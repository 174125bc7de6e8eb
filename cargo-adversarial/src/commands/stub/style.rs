//! How a file writes its tests, so that stubs can look like them.

use syn::spanned::Spanned;
use syn::{Attribute, FnArg, ItemFn, Pat, ReturnType};

use super::source::MARKER;

/// Attributes that say something about one test, and not about how tests are written.
const PERSONAL: [&str; 10] = [
    MARKER,
    "allow",
    "case",
    "cfg",
    "cfg_attr",
    "doc",
    "expect",
    "ignore",
    "should_panic",
    "values",
];

/// All of a test but its name and its body.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TestStyle {
    attributes: Vec<String>,
    is_async: bool,
    /// Each one's name and type.
    arguments: Vec<(String, String)>,
    output: String,
}

impl TestStyle {
    /// For a file with no test to go by.
    pub fn plain(async_attribute: Option<String>) -> Self {
        Self {
            is_async: async_attribute.is_some(),
            attributes: vec![async_attribute.unwrap_or_else(|| "#[test]".into())],
            arguments: Vec::new(),
            output: String::new(),
        }
    }

    /// The style of a test, unless it is a table of cases. `own` names the project's attributes.
    pub fn of(function: &ItemFn, own: &[String]) -> Option<Self> {
        let names: Vec<String> = function.attrs.iter().map(last_segment).collect();
        let is_test = |name: &String| {
            let is_own = own
                .iter()
                .any(|path| path.rsplit("::").next() == Some(name));
            is_own || name.ends_with("test") && name != "proptest"
        };
        let is_table = names
            .iter()
            .any(|name| name == "test_case" || name == "test_matrix");
        if is_table || !names.iter().any(is_test) || !function.sig.generics.params.is_empty() {
            return None;
        }
        let shared = function
            .attrs
            .iter()
            .zip(&names)
            .filter(|(_, name)| !PERSONAL.contains(&&***name));
        Some(Self {
            attributes: shared
                .map(|(attribute, _)| text(attribute))
                .collect::<Option<_>>()?,
            is_async: function.sig.asyncness.is_some(),
            arguments: function
                .sig
                .inputs
                .iter()
                .map(argument)
                .collect::<Option<_>>()?,
            output: match &function.sig.output {
                ReturnType::Default => String::new(),
                ReturnType::Type(_, ty) => format!(" -> {}", text(ty)?),
            },
        })
    }

    /// A test with this name, which is still to be written.
    pub fn stub(&self, name: &str, comments: &str, table: Option<&str>) -> String {
        let Self {
            attributes,
            is_async,
            arguments,
            output,
        } = self;
        let attributes = attributes.join("\n");
        let asyncness = if *is_async { "async " } else { "" };
        let list = Vec::from_iter(arguments.iter().map(|(name, ty)| format!("{name}: {ty}")));
        let unused = arguments.iter().filter(|(name, _)| !name.starts_with('_'));
        let uses: String = unused
            .map(|(name, _)| format!("    let _ = {name};\n"))
            .collect();
        let task = match table {
            Some(table) => format!(
                "{table}    todo!(\"test each of the {{}} rows, and remove `#[ignore]`\", rows.len())"
            ),
            None => r#"    todo!("send the input, and assert the outcome")"#.into(),
        };
        format!(
            "{attributes}\n{asyncness}fn {name}({}){output} {{\n\
             {comments}{uses}{task}\n}}\n",
            list.join(", ")
        )
    }
}

/// One with an attribute, such as `#[case]`, takes its values from that very test.
fn argument(argument: &FnArg) -> Option<(String, String)> {
    let FnArg::Typed(argument) = argument else {
        return None;
    };
    let name = match &*argument.pat {
        Pat::Ident(pattern) => pattern.ident.to_string(),
        _ => "_".into(),
    };
    argument
        .attrs
        .is_empty()
        .then_some((name, text(&argument.ty)?))
}

fn last_segment(attribute: &Attribute) -> String {
    attribute
        .path()
        .segments
        .last()
        .map(|last| last.ident.to_string())
        .unwrap_or_default()
}

fn text(node: &impl Spanned) -> Option<String> {
    node.span().source_text()
}
