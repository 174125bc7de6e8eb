//! Writes exchanges as a HAR file.

use serde_json::{Value, json};

use crate::{Body, Exchange, Headers, Request, Response};

/// Writes exchanges, each with a comment, as a HAR file. `origin` goes before bare paths.
///
/// Exchanges hold no times, so all are zero.
pub fn export<'a>(
    exchanges: impl IntoIterator<Item = (String, &'a Exchange)>,
    origin: &str,
) -> String {
    let entry = |(comment, exchange): (String, &Exchange)| {
        json!({
            "comment": comment,
            "startedDateTime": "1970-01-01T00:00:00.000Z",
            "time": 0,
            "request": export_request(&exchange.request, origin),
            // Browsers write the status 0 for a request that got no answer.
            "response": export_response(exchange.response.as_ref().unwrap_or(&Response::new(0))),
            "cache": {},
            "timings": { "send": 0, "wait": 0, "receive": 0 },
        })
    };
    let log = json!({
        "version": "1.2",
        "creator": { "name": "cargo-adversarial", "version": env!("CARGO_PKG_VERSION") },
        "entries": Vec::from_iter(exchanges.into_iter().map(entry)),
    });
    format!("{:#}\n", json!({ "log": log }))
}

fn export_request(request: &Request, origin: &str) -> Value {
    let origin = if request.url.starts_with('/') {
        origin.trim_end_matches('/')
    } else {
        ""
    };
    let mut entry = export_message(&request.headers, &request.body);
    entry["method"] = json!(request.method);
    entry["url"] = json!(format!("{origin}{}", request.url));
    entry["queryString"] = request.query_pairs().map(export_pair).collect();
    if !request.body.is_empty() {
        entry["postData"] = export_content(&request.headers, &request.body);
    }
    entry
}

fn export_response(response: &Response) -> Value {
    let mut entry = export_message(&response.headers, &response.body);
    entry["status"] = json!(response.status);
    entry["statusText"] = json!("");
    entry["redirectURL"] = json!(response.headers.get("location").unwrap_or_default());
    entry["content"] = export_content(&response.headers, &response.body);
    entry["content"]["size"] = json!(response.body.bytes.len());
    entry
}

fn export_message(headers: &Headers, body: &Body) -> Value {
    json!({
        "httpVersion": "HTTP/1.1",
        "cookies": [],
        "headers": Value::from_iter(headers.iter().map(export_pair)),
        "headersSize": -1,
        "bodySize": if body.truncated { json!(-1) } else { json!(body.bytes.len()) },
    })
}

fn export_content(headers: &Headers, body: &Body) -> Value {
    let mime_type = headers.get("content-type").unwrap_or_default();
    let mut content = match body.text() {
        Some(text) => json!({ "mimeType": mime_type, "text": text }),
        None => json!({ "mimeType": mime_type, "text": body.to_base64(), "encoding": "base64" }),
    };
    if body.truncated {
        content["_truncated"] = json!(true);
    }
    content
}

fn export_pair((name, value): (impl AsRef<str>, impl AsRef<str>)) -> Value {
    json!({ "name": name.as_ref(), "value": value.as_ref() })
}
