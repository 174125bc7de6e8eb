//! An OpenAPI 3.1 document, from what the scan knows of operations.

mod keywords;
mod request;
mod schema;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use adversarial_core::operation::{
    Auth, Blind, Operation, ParamKind, Response, Route, Source, Transport, holds,
};
use serde::Serialize;
use serde_json::{Value, json};

/// Holds what the scan cannot see, wherever that is.
const UNKNOWN: &str = "x-adversarial-unknown";

/// The methods that OpenAPI has. A route that serves them all is listed under the first five.
const METHODS: [&str; 8] = [
    "get", "post", "put", "patch", "delete", "head", "options", "trace",
];

#[derive(Serialize)]
pub struct Document {
    openapi: &'static str,
    info: Value,
    paths: BTreeMap<String, BTreeMap<&'static str, Value>>,
    components: Value,
    #[serde(
        rename = "x-adversarial-left-out",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub left_out: Vec<LeftOut>,
    /// To OpenAPI, two paths that differ only in their placeholders' names are one.
    #[serde(skip)]
    templates: BTreeMap<Vec<String>, Template>,
    #[serde(skip)]
    ids: BTreeSet<String>,
}

/// An operation that is served and has no place in the document.
#[derive(Serialize)]
pub struct LeftOut {
    pub operation: String,
    pub reason: String,
}

/// A path, and the names that its placeholders have there.
#[derive(Clone)]
struct Template {
    path: String,
    names: Vec<String>,
}

impl Document {
    pub fn of<'a>(operations: impl Iterator<Item = &'a Operation>) -> Self {
        let served: Vec<_> = operations
            .filter(|operation| operation.transport == Transport::Http)
            .collect();
        let packages: BTreeSet<_> = served.iter().map(|operation| &*operation.package).collect();
        let mut document = Self {
            openapi: "3.1.0",
            info: json!({
                "title": Vec::from_iter(packages).join(", "),
                "version": "unversioned",
                "description": format!("Read from the source by cargo adversarial. `{UNKNOWN}` marks what it cannot see."),
            }),
            paths: BTreeMap::new(),
            components: json!({}),
            left_out: Vec::new(),
            templates: BTreeMap::new(),
            ids: BTreeSet::new(),
        };
        let mut routes = Vec::new();
        for operation in served {
            if operation.routes.is_empty() {
                document.leave_out(operation, "its route is not known".into());
            }
            routes.extend(operation.routes.iter().map(|route| (operation, route)));
        }
        routes.sort_by_key(|(_, route)| (route.unknown_prefix, route.method == Route::ANY_METHOD));
        for (operation, route) in routes {
            document.add(operation, route);
        }
        document
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.left_out.is_empty()
    }

    fn leave_out(&mut self, operation: &Operation, reason: String) {
        let operation = operation.name.clone();
        self.left_out.push(LeftOut { operation, reason });
    }

    fn add(&mut self, operation: &Operation, route: &Route) {
        let mut params = operation.params.iter();
        let is_unseen = params.any(|param| {
            matches!(
                param.kind,
                ParamKind::Unresolved(Blind::Handler | Blind::Framework)
            )
        });
        let own = METHODS
            .iter()
            .position(|method| method.eq_ignore_ascii_case(&route.method));
        let methods = match own {
            Some(at) => &METHODS[at..=at],
            None if route.method != Route::ANY_METHOD => {
                return self
                    .leave_out(operation, format!("OpenAPI has no method {}", route.method));
            }
            None if is_unseen => {
                return self.leave_out(operation, format!("what serves `{route}` is out of sight"));
            }
            None => &METHODS[..5],
        };
        let template = self.template(route);
        for &method in methods {
            match self
                .paths
                .get(&template.path)
                .and_then(|item| item.get(method))
            {
                Some(first) if own.is_some() && first["summary"] != operation.name => {
                    let first = first["summary"].as_str().unwrap_or_default();
                    self.leave_out(operation, format!("`{first}` also serves `{route}`"));
                }
                Some(_) => {}
                None => {
                    let described = self.describe(operation, route, &template.names);
                    let item = self.paths.entry(template.path.clone()).or_default();
                    item.insert(method, described);
                }
            }
        }
    }

    fn template(&mut self, route: &Route) -> Template {
        let path = route.path.split('?').next().unwrap_or_default();
        let path = if path.starts_with('/') {
            path.to_owned()
        } else {
            format!("/{path}")
        };
        let literals: Vec<_> = path
            .split(['{', '}'])
            .step_by(2)
            .map(String::from)
            .collect();
        let (mut path, mut names) = (literals[0].clone(), Vec::new());
        for (name, after) in route.placeholders().zip(&literals[1..]) {
            let name = unused(name, |name| names.iter().any(|taken| taken == name));
            path += &format!("{{{name}}}{after}");
            names.push(name);
        }
        let first = self
            .templates
            .entry(literals)
            .or_insert(Template { path, names });
        first.clone()
    }

    fn describe(&mut self, operation: &Operation, route: &Route, names: &[String]) -> Value {
        let id = unused(&operation.name, |id| self.ids.contains(id));
        self.ids.insert(id.clone());
        let mut described = json!({
            "operationId": id,
            "summary": operation.name,
            "responses": responses(operation),
        });
        let parameters = request::parameters(operation, route, names);
        if !parameters.is_empty() {
            described["parameters"] = parameters.into();
        }
        if let Some(body) = request::body(operation) {
            described["requestBody"] = body;
        }
        let mut unknown = request::unplaced(operation);
        if route.unknown_prefix {
            unknown.push("the path is only the end of the real one".into());
        }
        match self.security(operation) {
            Some(security) => described["security"] = security,
            None => unknown.push("whether it needs a caller".into()),
        }
        if !unknown.is_empty() {
            described[UNKNOWN] = unknown.into();
        }
        described
    }

    fn security(&mut self, operation: &Operation) -> Option<Value> {
        let auth = operation.auth.as_ref().map(|auth| auth.value);
        let auth = auth.or(operation.role.as_ref().map(|_| Auth::Required))?;
        if auth == Auth::None {
            return Some(json!([]));
        }
        let (scheme, place, name) = match holds(&operation.ambient_credentials) {
            true => ("cookie", "cookie", "session"),
            false => ("header", "header", "Authorization"),
        };
        self.components["securitySchemes"][scheme] = json!({
            "type": "apiKey",
            "in": place,
            "name": name,
            UNKNOWN: [format!("the {place}'s name, and the form of its value")],
        });
        let roles = Vec::from_iter(operation.role.iter().map(|role| &role.value));
        Some(match auth {
            Auth::Optional => json!([{}, { scheme: roles }]),
            _ => json!([{ scheme: roles }]),
        })
    }
}

/// The name, with a number after it if it is taken.
fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|serial| format!("{name}_{serial}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

fn responses(operation: &Operation) -> Value {
    let mut responses =
        json!({ "default": { "description": "What the return type does not show." } });
    if let Some(Response { status, params }) = &operation.response {
        let mut answer = Operation::default();
        answer.params.clone_from(params);
        let schema = schema::of_part(&answer, Source::Json).unwrap_or_else(|| json!({}));
        let status = status.map_or("2XX".into(), |status| status.to_string());
        responses[status] = json!({
            "description": "Success.",
            "content": { "application/json": { "schema": schema } },
        });
    }
    responses
}
