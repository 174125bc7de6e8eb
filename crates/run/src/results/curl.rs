//! A request as a shell command. All that came from the service or its source stays text.

use std::fmt::Write;

use adversarial_exchange::{Request, holds_placeholder, is_secret_name};
use adversarial_model::text::shell_word;
use adversarial_plan::Term;
use heck::ToShoutySnakeCase;

/// The longest body that is spelled out.
const LONGEST: usize = 4096;

/// The command, in which `$URL` is the service and `$ALICE` the credential of the actor alice.
pub fn curl(request: &Request, actor: &str, copies: usize) -> String {
    let mut command = String::from("curl");
    match &*request.method {
        "GET" if request.body.is_empty() => {}
        "HEAD" => command += " -I",
        method => _ = write!(command, " -X {method}"),
    }
    if request.url.contains(['[', '{']) || request.url.contains("/.") {
        command += " -g --path-as-is";
    }
    let _ = write!(command, " \"$URL\"{}", shell_word(&request.url));
    for (name, value) in request.headers.iter() {
        let _ = write!(command, " -H {}", header(name, value, actor));
    }
    let printable = request
        .body
        .text()
        .filter(|text| text.len() <= LONGEST && !text.contains(char::is_control));
    let command = match printable {
        Some("") => command,
        Some(text) => format!("{command} --data-raw {}", shell_word(text)),
        None => format!(
            "{} | {command} --data-binary @-",
            printed(&request.body.bytes)
        ),
    };
    match copies {
        1 => command,
        _ => format!("for _ in $(seq {copies}); do {command} & done; wait"),
    }
}

fn header(name: &str, value: &str, actor: &str) -> String {
    let secret = value
        .find("REDACTED-")
        .filter(|_| holds_placeholder(value) && (is_secret_name(name) || actor != "anonymous"));
    let variable = actor
        .to_shouty_snake_case()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    match secret {
        Some(_) if name == "cookie" => format!("'cookie: '\"${variable}\""),
        Some(at) => format!(
            "{}\"${variable}\"",
            shell_word(&format!("{name}: {}", &value[..at]))
        ),
        None if value.is_empty() => shell_word(&format!("{name};")).into_owned(),
        None => shell_word(&format!("{name}: {value}")).into_owned(),
    }
}

/// A command that prints these bytes. A long run is computed, and not spelled.
fn printed(bytes: &[u8]) -> String {
    let printf = |bytes: &[u8]| {
        let escape = |&byte: &u8| match byte {
            b'\\' | b'%' => char::from(byte).to_string().repeat(2),
            b' '..=b'~' => char::from(byte).into(),
            b'\r' => r"\r".into(),
            b'\n' => r"\n".into(),
            _ => format!("\\{byte:03o}"),
        };
        format!(
            "printf -- {}",
            shell_word(&String::from_iter(bytes.iter().take(LONGEST).map(escape)))
        )
    };
    let around = |before: String, middle: String, after: String| {
        let [before, after] = [before, after].map(|text| printf(text.as_bytes()));
        format!("{{ {before}; {middle}; {after}; }}")
    };
    let long = str::from_utf8(bytes)
        .ok()
        .filter(|text| text.len() > LONGEST);
    match long.and_then(|text| Term::counted(text).or_else(|| Term::padded(text))) {
        Some(Term::Padded {
            before,
            fill,
            times,
            after,
        }) if fill.is_ascii_alphanumeric() => around(
            before,
            format!(r"head -c {times} /dev/zero | tr '\0' {fill}"),
            after,
        ),
        Some(Term::Counted {
            before,
            last,
            after,
        }) => around(before, format!(r"seq {last} | tr -d '\n'"), after),
        _ if bytes.len() > LONGEST => format!("cat body-of-{}-bytes", bytes.len()),
        _ => printf(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_a_variable_and_all_else_is_text() {
        let request = Request::new("POST", "/a?b=$(c)")
            .with_header("authorization", "Token REDACTED-1")
            .with_body("'`x`");
        let expected = r#"curl -X POST "$URL"'/a?b=$(c)' -H 'authorization: Token '"$ALICE" --data-raw ''\''`x`'"#;
        assert_eq!(curl(&request, "alice", 1), expected);
    }

    #[test]
    #[cfg(unix)]
    fn a_shell_prints_the_very_bytes() {
        let long = format!("{{\"a\":\"{}\"}}", "a".repeat(100_000));
        let numbers = String::from_iter((1..=16_000).map(|number| number.to_string()));
        let counted = format!("a={numbers}1&b=2");
        for bytes in [
            &b"--x\r\n100%\\n\0\xff'$(id)"[..],
            long.as_bytes(),
            counted.as_bytes(),
        ] {
            let output = std::process::Command::new("sh")
                .args(["-c", &printed(bytes)])
                .output()
                .unwrap();
            assert_eq!(output.stdout, bytes);
        }
    }
}
