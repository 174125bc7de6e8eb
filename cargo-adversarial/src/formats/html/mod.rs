//! The HTML report: one file that loads nothing. Other pages share its frame and its styles.

mod data;
mod signatures;

use std::path::Path;

use adversarial_core::assessment::View;
use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// The script's modules, each after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("script/dom.js"),
    include_str!("script/data.js"),
    include_str!("script/address.js"),
    include_str!("script/filter.js"),
    include_str!("script/head.js"),
    include_str!("script/run.js"),
    include_str!("script/map.js"),
    include_str!("script/list.js"),
    include_str!("script/main.js"),
];

/// A whole page around this markup, light and dark.
pub fn page(title: &str, styles: &'static str, body: Markup) -> String {
    const POLICY: &str =
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(styles)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

pub(super) fn render(view: View, root: &Path) -> Result<String> {
    // Without `<`, no text can end the script element or open a comment in it.
    let data = serde_json::to_string(&data::Data::of(view, root))?.replace('<', r"\u003c");
    let body = html! {
        (PreEscaped(include_str!("report.html")))
        script #data type="application/json" { (PreEscaped(data)) }
        script type="module" { (PreEscaped(script())) }
    };
    Ok(page("cargo adversarial", include_str!("report.css"), body))
}

/// The modules as one, since the page loads nothing. Each import stands on a line of its own.
fn script() -> String {
    let lines = MODULES
        .iter()
        .flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
