//! Users from a file in the Web Fuzzing Commons format, which Schemathesis and EvoMaster read.

use std::path::Path;

use adversarial_exchange::{Encoding, Request, encode};
use adversarial_model::config::Policy;
use adversarial_model::diagnostic::{Diagnostic, Location};
use adversarial_model::text;
use adversarial_plan::{Actor, Credential, Roster, Stated, StatedActor, TokenPlace};
use serde::Deserialize;
use serde_json::{Value, json};

const SIZE_LIMIT: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct User {
    name: String,
    #[serde(default)]
    fixed_headers: Vec<Header>,
    login_endpoint_auth: Option<Login>,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Login {
    endpoint: Option<String>,
    verb: String,
    content_type: Option<String>,
    payload_raw: Option<String>,
    payload_user_pwd: Option<NameAndPassword>,
    #[serde(default)]
    headers: Vec<Header>,
    token: Option<Token>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NameAndPassword {
    username: Value,
    password: Value,
    username_field: String,
    password_field: String,
}

/// The first five are the format's present keys, and the others those of its first versions.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Token {
    extract_from: Option<String>,
    extract_selector: Option<String>,
    send_in: Option<String>,
    send_name: Option<String>,
    send_template: Option<String>,
    extract_from_field: Option<String>,
    extract_from_header: Option<String>,
    http_header_name: Option<String>,
    header_prefix: String,
    header_postfix: String,
}

/// Adds the users of the file. The first two that have no name of the plan's become its actors.
pub fn add_users_file(
    stated: &mut Stated,
    root: &Path,
    file: &str,
    policy: &Policy,
) -> Result<(), Diagnostic> {
    let refused = |why: String| {
        Diagnostic::fatal("config", format!("cannot use the users in {file}: {why}"))
            .at(Location::new(file, 1))
    };
    let text =
        text::read(&root.join(file), SIZE_LIMIT).map_err(|error| refused(error.to_string()))?;
    let users = parse(&text, file.to_lowercase().ends_with(".toml")).map_err(refused)?;
    let is_named = |name: &String| {
        stated.users.contains_key(name) || users.iter().any(|user| user.name == *name)
    };
    let mut free = Vec::from_iter(policy.actors.iter().filter(|name| !is_named(name))).into_iter();
    for user in users {
        let keeps_name = policy.actors.contains(&user.name) || user.name == Roster::ADMIN;
        let name = if keeps_name { None } else { free.next() }
            .unwrap_or(&user.name)
            .clone();
        let actor = user
            .fixed_headers
            .iter()
            .fold(Actor::new(&name), |actor, header| {
                actor.header(&header.name, &header.value)
            });
        let request = user
            .login_endpoint_auth
            .map(Login::into_request)
            .transpose()
            .map_err(|why| refused(format!("`{}` {why}", user.name)))?;
        stated.users.insert(
            name,
            StatedActor {
                actor,
                operation: None,
                request,
            },
        );
    }
    Ok(())
}

/// Errors leave out the parser's excerpt, which may hold a password.
fn parse(text: &str, is_toml: bool) -> Result<Vec<User>, String> {
    let file: Value = match is_toml {
        true => {
            toml::from_str(text).map_err(|error: toml::de::Error| error.message().to_owned())?
        }
        false => serde_saphyr::from_str(text).map_err(|error| {
            error
                .to_string()
                .lines()
                .next()
                .unwrap_or_default()
                .to_owned()
        })?,
    };
    let users = file["auth"]
        .as_array()
        .filter(|users| !users.is_empty())
        .ok_or("it has no list `auth`")?;
    let complete = |user: &Value| {
        serde_json::from_value(with_defaults(user.clone(), &file["authTemplate"]))
            .map_err(|error| error.to_string())
    };
    users.iter().map(complete).collect()
}

fn with_defaults(value: Value, template: &Value) -> Value {
    match (value, template) {
        (Value::Object(mut members), Value::Object(defaults)) => {
            for (name, default) in defaults {
                let own = members.remove(name).unwrap_or_default();
                members.insert(name.clone(), with_defaults(own, default));
            }
            members.into()
        }
        (Value::Null, _) => template.clone(),
        (value, _) => value,
    }
}

impl Login {
    fn into_request(self) -> Result<(Request, Credential), &'static str> {
        let path = self.endpoint.filter(|path| path.starts_with('/'));
        let path =
            path.ok_or("needs an `endpoint` on the service itself: no other host is called")?;
        let (verb, media_type) = (
            self.verb.to_uppercase(),
            self.content_type.unwrap_or("application/json".into()),
        );
        let request = match (self.payload_raw, self.payload_user_pwd) {
            (Some(raw), _) => Request::new(verb, path)
                .with_header("content-type", media_type)
                .with_body(raw),
            (None, Some(pair)) => {
                let body = json!({ pair.username_field: pair.username, pair.password_field: pair.password });
                let encoding = if media_type.contains("json") {
                    Encoding::Json(media_type)
                } else {
                    Encoding::Form(Default::default())
                };
                encode(&verb, &path, [(&encoding, &body)])
                    .map_err(|_| "has an `endpoint` with a placeholder")?
            }
            (None, None) => Request::new(verb, path),
        };
        let request = self.headers.iter().fold(request, |request, header| {
            request.with_header(&header.name, &header.value)
        });
        Ok((
            request,
            self.token
                .map_or(Ok(Credential::Cookies), Token::into_credential)?,
        ))
    }
}

impl Token {
    fn into_credential(self) -> Result<Credential, &'static str> {
        if self
            .send_in
            .is_some_and(|place| !place.eq_ignore_ascii_case("header"))
        {
            return Err("sends its token elsewhere than in a header");
        }
        let is_in_header = self
            .extract_from
            .is_some_and(|place| place.eq_ignore_ascii_case("header"));
        let place = match (self.extract_selector, self.extract_from_header) {
            (Some(name), _) if is_in_header => TokenPlace::Header(name),
            (None, Some(name)) => TokenPlace::Header(name),
            (pointer, _) => {
                TokenPlace::Body(pointer.or(self.extract_from_field).unwrap_or_default())
            }
        };
        Ok(Credential::Token {
            place,
            header: self
                .send_name
                .or(self.http_header_name)
                .unwrap_or("authorization".into()),
            template: self.send_template.unwrap_or(format!(
                "{}{{token}}{}",
                self.header_prefix, self.header_postfix
            )),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "\
auth:
  - name: ann
    loginEndpointAuth: { payloadUserPwd: { username: ann, password: 1234 } }
authTemplate:
  loginEndpointAuth:
    endpoint: /login
    verb: POST
    contentType: application/x-www-form-urlencoded
    payloadUserPwd: { usernameField: user, passwordField: pass }
    token: TOKEN
";

    fn login(file: &str) -> Result<(Request, Credential), &'static str> {
        parse(file, false)
            .unwrap()
            .remove(0)
            .login_endpoint_auth
            .unwrap()
            .into_request()
    }

    #[test]
    fn both_spellings_of_a_token_read_the_same_through_the_template() {
        let new = "{ extractFrom: body, extractSelector: /jwt, sendIn: header, sendName: X-Key, sendTemplate: 'JWT {token}' }";
        let old = "{ extractFromField: /jwt, httpHeaderName: X-Key, headerPrefix: 'JWT ' }";
        let [new, old] = [new, old]
            .map(|token| login(&FILE.replace("TOKEN", token).replace('\n', "\r\n")).unwrap());
        assert_eq!(new, old);
        let mut pairs = Vec::from_iter(new.0.body.text().unwrap().split('&'));
        pairs.sort();
        assert_eq!(pairs, ["pass=1234", "user=ann"]);
    }

    #[test]
    fn a_login_at_another_host_is_refused() {
        let file = FILE
            .replace("TOKEN", "{}")
            .replace("endpoint: /", "externalEndpointURL: https://id.invalid/");
        assert!(login(&file).unwrap_err().contains("no other host"));
    }
}
