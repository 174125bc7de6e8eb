//! HAR 1.2, the format in which browsers, proxies and API testers save their traffic.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use adversarial_exchange::{Body, Exchange, Headers, Request, Response};
use adversarial_model::diagnostic::Diagnostic;
use adversarial_model::text;

/// The largest file that is read, in bytes.
pub const SIZE_LIMIT: u64 = 256 << 20;

/// Reads the exchanges of a HAR file, in its order. They are not redacted yet.
pub fn read(path: &Path) -> Result<Vec<Exchange>, Diagnostic> {
    let text = text::read(path, SIZE_LIMIT).map_err(|error| {
        let unread = Diagnostic::fatal("har", format!("cannot read `{}`: {error}", path.display()));
        match error.kind() {
            std::io::ErrorKind::FileTooLarge => unread.help("record a smaller part of the suite"),
            std::io::ErrorKind::InvalidData => {
                unread.help("HAR is UTF-8 text: unpack or convert it")
            }
            _ => unread,
        }
    })?;
    parse(&text).map_err(|fault| Diagnostic {
        message: format!("`{}` {}", path.display(), fault.message),
        ..fault
    })
}

fn parse(text: &str) -> Result<Vec<Exchange>, Diagnostic> {
    match serde_json::from_str::<File>(text) {
        Ok(file) => Ok(file
            .log
            .entries
            .into_iter()
            .map(|Imported(exchange)| exchange)
            .collect()),
        // A cut after a minus sign is reported as a bad number.
        Err(error) if error.is_eof() || text.ends_with('-') => Err(Diagnostic::fatal(
            "har",
            format!("is truncated: it ends at line {}", error.line()),
        )
        .help("record it again, and let the program that writes it finish")),
        Err(error) => Err(
            Diagnostic::fatal("har", format!("is not a HAR file: {error}"))
                .help("expected JSON with the requests under `log.entries`"),
        ),
    }
}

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

#[derive(Deserialize)]
struct File {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    entries: Vec<Imported>,
}

/// Converted as it is read, so that a large file is not held three times.
#[derive(Deserialize)]
#[serde(try_from = "Entry")]
struct Imported(Exchange);

#[derive(Deserialize)]
struct Entry {
    request: HarRequest,
    response: Option<HarResponse>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HarRequest {
    method: String,
    url: String,
    headers: Option<Vec<Pair>>,
    post_data: Option<Content>,
}

#[derive(Deserialize)]
struct HarResponse {
    status: i64,
    headers: Option<Vec<Pair>>,
    content: Option<Content>,
}

#[derive(Deserialize)]
struct Pair {
    name: String,
    value: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Content {
    mime_type: Option<String>,
    text: Option<String>,
    encoding: Option<String>,
    params: Option<Vec<Pair>>,
    size: Option<i64>,
    #[serde(default, rename = "_truncated")]
    truncated: bool,
}

impl TryFrom<Entry> for Imported {
    type Error = String;

    fn try_from(Entry { request, response }: Entry) -> Result<Self, String> {
        let answered = |response: HarResponse| {
            let status = u16::try_from(response.status)
                .ok()
                .filter(|&status| status >= 100)?;
            let message = import_message(response.headers, response.content);
            Some(message.map(|(headers, body)| Response {
                status,
                headers,
                body,
            }))
        };
        let (headers, body) = import_message(request.headers, request.post_data)?;
        let method = request.method.to_ascii_uppercase();
        Ok(Self(Exchange {
            request: Request {
                method,
                url: request.url,
                headers,
                body,
            },
            response: response.and_then(answered).transpose()?,
        }))
    }
}

fn import_message(
    headers: Option<Vec<Pair>>,
    content: Option<Content>,
) -> Result<(Headers, Body), String> {
    let pairs = |pairs: Option<Vec<Pair>>| {
        pairs
            .into_iter()
            .flatten()
            .map(|pair| (pair.name, pair.value.unwrap_or_default()))
    };
    let mut headers = Headers::from_iter(pairs(headers));
    let content = content.unwrap_or_default();
    let mime_type = content.mime_type.unwrap_or_default();
    let mut body = match content.text.filter(|text| !text.is_empty()) {
        Some(text) if content.encoding.as_deref() == Some("base64") => Body::from_base64(&text)?,
        Some(text) => text.into(),
        None if mime_type.starts_with("application/x-www-form-urlencoded") => {
            let mut form = form_urlencoded::Serializer::new(String::new());
            form.extend_pairs(pairs(content.params)).finish().into()
        }
        // The writer left the body out.
        None => {
            let has_parts = content.params.is_some_and(|parts| !parts.is_empty());
            Body {
                bytes: Vec::new(),
                truncated: has_parts || content.size > Some(0),
            }
        }
    };
    body.truncated |= content.truncated;
    if !mime_type.is_empty() && headers.get("content-type").is_none() {
        headers.append("content-type", mime_type);
    }
    Ok((headers, body))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exported() -> (Vec<Exchange>, String) {
        let request = Request::new("POST", "http://localhost/a?b=c%20d")
            .with_header("Content-Type", "application/json");
        let cut = Body {
            truncated: true,
            ..vec![0xff, 0].into()
        };
        let exchanges = vec![
            Exchange {
                request: request.clone().with_body("{}"),
                response: None,
            },
            Exchange {
                request,
                response: Some(Response::new(200).with_body(cut)),
            },
        ];
        let text = export(
            exchanges.iter().map(|exchange| (String::new(), exchange)),
            "",
        );
        (exchanges, text)
    }

    #[test]
    fn what_is_exported_is_imported() {
        let (exchanges, text) = exported();
        assert_eq!(parse(&text).unwrap(), exchanges);
    }

    #[test]
    fn a_file_cut_anywhere_is_called_truncated() {
        let (_, text) = exported();
        for end in 0..text.trim_end().len() {
            assert!(
                parse(&text[..end])
                    .unwrap_err()
                    .message
                    .starts_with("is truncated"),
                "{end}"
            );
        }
    }

    #[test]
    fn a_form_may_come_as_params() {
        let exchanges = parse(
            r#"{"log": {"entries": [{"request": {"method": "post", "url": "http://a/b", "postData":
            {"mimeType": "application/x-www-form-urlencoded", "params": [{"name": "c", "value": "d e"}]}},
            "response": {"status": -1}}]}}"#,
        );
        let [
            Exchange {
                request,
                response: None,
            },
        ] = &exchanges.unwrap()[..]
        else {
            panic!()
        };
        assert_eq!((&*request.method, request.path()), ("POST", "/b"));
        assert_eq!(request.body.text(), Some("c=d+e"));
    }

    #[test]
    fn an_oversized_file_is_refused_unread() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(SIZE_LIMIT + 1).unwrap();
        assert!(
            read(file.path())
                .unwrap_err()
                .message
                .contains("the limit is 268435456")
        );
    }
}
