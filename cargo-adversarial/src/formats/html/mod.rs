//! The HTML report: one file that loads nothing. Other pages share its frame and its styles.

mod data;

use std::path::Path;

use adversarial_core::assessment::View;
use anyhow::Result;

/// A whole page around this markup, light and dark. The title is text.
pub fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
         style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n{body}</body>\n</html>\n",
        escape(title),
        include_str!("page.css"),
    )
}

/// Text as markup, for an element's content or a quoted attribute.
pub fn escape(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&#39;"),
    ];
    entities.iter().fold(text.to_owned(), |text, (c, entity)| {
        text.replace(*c, entity)
    })
}

pub(super) fn render(view: View, root: &Path) -> Result<String> {
    // Without `<`, no text can end the script element or open a comment in it.
    let data = serde_json::to_string(&data::Data::of(view, root))?.replace('<', r"\u003c");
    let body = format!(
        "<style>\n{}</style>\n{}<script id=\"data\" type=\"application/json\">{data}</script>\n\
         <script type=\"module\">\n{}</script>\n",
        include_str!("report.css"),
        include_str!("report.html"),
        include_str!("report.js"),
    );
    Ok(page("cargo adversarial", &body))
}
