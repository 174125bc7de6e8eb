//! Traffic to the fixture `unmarked`, written as one line for each exchange.

use adversarial_exchange::{Exchange, Request, Response};

/// Reads `STATUS[>LOCATION] CALLER METHOD URL [BODY]`, where the caller `-` has no credentials.
pub fn exchange(line: &str) -> Exchange {
    let mut words = line.splitn(5, ' ');
    let [answer, caller, method, url, body] = [(); 5].map(|()| words.next().unwrap_or_default());
    let media_type = if body.starts_with('{') {
        "json"
    } else {
        "x-www-form-urlencoded"
    };
    let mut request = Request::new(method, url).with_body(body);
    request
        .headers
        .append("content-type", format!("application/{media_type}"));
    if caller != "-" {
        request.headers.append("authorization", caller);
    }
    let (status, location) = answer.split_once('>').unwrap_or((answer, ""));
    let mut response = Response::new(status.parse().unwrap());
    response.headers.append("location", location);
    Exchange {
        request,
        response: Some(response),
    }
}
