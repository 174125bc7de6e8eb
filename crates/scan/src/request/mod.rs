//! What a handler does with a whole request, or with all its headers.

use crate::caller::Caller;
use adversarial_model::vocabulary::Words;
use adversarial_source::file::body::Expr;
use adversarial_source::file::syntax::Written;
use adversarial_source::flow::{self, Call, Next, Reach, Reader, Site, Value};
use adversarial_source::program::{Code, Constant, Def};

/// Members that reach into the query, the path or the body.
const PARSING: [&str; 15] = [
    "query",
    "query_string",
    "query_value",
    "match_info",
    "params",
    "param",
    "path_params",
    "raw_path_param",
    "body",
    "body_mut",
    "into_body",
    "take_body",
    "into_parts",
    "extract",
    "collect",
];

const LOOKUPS: [&str; 3] = ["get", "get_all", "contains_key"];

/// Words of calls out of sight that take a request apart.
const READING: [&str; 12] = [
    "parse",
    "query",
    "params",
    "extract",
    "deserialize",
    "decode",
    "read",
    "body",
    "bytes",
    "json",
    "from",
    "forward",
];

/// How much of the request an extractor gives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    Headers,
    Request,
}

#[derive(Clone, Default)]
pub struct Usage {
    pub hand_parsed: bool,
    /// The headers that are read by name, in lower case.
    pub headers: Vec<String>,
    pub callers: Vec<Caller>,
}

impl Usage {
    /// What the function does with the argument at this position.
    pub fn of<'a>(code: &Code<'a>, def: Def<'a>, position: usize, extent: Extent) -> Self {
        let mut arguments = vec![Value::Unknown; position];
        arguments.push(Value::Held(match extent {
            Extent::Headers => Part::Headers,
            Extent::Request => Part::Request,
        }));
        let mut uses = Uses {
            code,
            usage: Self::default(),
        };
        flow::follow(code, code.implementation(def), arguments, &mut uses);
        uses.usage.callers.sort();
        uses.usage.callers.dedup();
        uses.usage
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Request,
    Headers,
    Uri,
    /// Any other member of the request.
    Member,
}

struct Uses<'c, 'a> {
    code: &'c Code<'a>,
    usage: Usage,
}

impl<'a> Reader<'a> for Uses<'_, 'a> {
    type Held = Part;

    fn field(&mut self, held: &Part, name: &str) -> Option<Part> {
        match (held, name) {
            (Part::Request | Part::Headers, "headers" | "metadata") => Some(Part::Headers),
            (Part::Request, "uri") => Some(Part::Uri),
            (Part::Request | Part::Headers, _) if !Words::of(name).names_plumbing() => {
                Some(Part::Member)
            }
            _ => None,
        }
    }

    fn call(&mut self, site: &Site<'a, Part>, call: &Call<'a, Part>) -> Next<Part> {
        if let Some(part) = call.on() {
            return Next::Gives(self.method(site, *part, call));
        }
        let words = Words::of(&call.spelling(site.within));
        if passed(call, &[Part::Request, Part::Headers]).is_none() {
            self.usage.hand_parsed |= passed(call, &[Part::Uri]).is_some() && words.has(&READING);
        } else if words.is_about_authentication() {
            self.note(site, handed_to(site, call));
        } else {
            return Next::Follow;
        }
        Next::Gives(None)
    }

    fn lost(&mut self, site: &Site<'a, Part>, call: &Call<'a, Part>) -> Option<Part> {
        let words = Words::of(&call.spelling(site.within));
        if words.names_a_caller() {
            self.note(
                site,
                Caller {
                    optional: true,
                    ..handed_to(site, call)
                },
            );
        } else if let Some(argument) = passed(call, &[Part::Request]) {
            // Only a request that is handed over can have its body read.
            let is_moved = matches!(
                argument,
                Expr::Local {
                    is_borrowed: false,
                    ..
                }
            );
            self.usage.hand_parsed |= is_moved && site.depth == 0 || words.has(&READING);
        }
        None
    }

    fn could_be_called(&self, method: Def<'a>) -> bool {
        ["Request", "Parts", "HeaderMap"]
            .iter()
            .any(|name| method.head().contains(name))
    }
}

impl<'a> Uses<'_, 'a> {
    fn note(&mut self, site: &Site<Part>, caller: Caller) {
        let optional = caller.optional || site.reach != Reach::Always;
        self.usage.callers.push(Caller { optional, ..caller });
    }

    fn method(&mut self, site: &Site<Part>, part: Part, call: &Call<'a, Part>) -> Option<Part> {
        let on_headers =
            call.name == "header" || part == Part::Headers && LOOKUPS.contains(&call.name);
        let types = call.type_arguments.iter().map(Written::to_string);
        let asked_for = Words::of(&types.fold(call.name.to_owned(), |all, ty| all + " " + &ty));
        match call.arguments.first() {
            _ if call.name == "clone" => return Some(part),
            Some(key) if on_headers => self.read_header(site, key),
            _ if asked_for.names_a_caller() => {
                let caller =
                    Caller::named(&asked_for, "it takes the caller from the request".into());
                let optional = !asked_for.is_about_authentication();
                self.note(site, Caller { optional, ..caller });
            }
            _ => {
                self.usage.hand_parsed |=
                    PARSING.contains(&call.name) && matches!(part, Part::Request | Part::Uri)
            }
        }
        self.field(&part, call.name)
    }

    fn read_header(&mut self, site: &Site<Part>, key: &Value<'a, Part>) {
        let name = match key.fixed().map(|key| (key.value(self.code), key.expr)) {
            Some((Some(Constant::Text(name)), _)) => name,
            Some((_, Expr::Path(path))) if !path.name().contains(char::is_lowercase) => {
                path.name().replace('_', "-")
            }
            _ => return,
        };
        let (name, words) = (name.to_lowercase(), Words::of(&name));
        if words.is_about_authentication() || name == "cookie" {
            self.note(
                site,
                Caller::named(&words, format!("it reads the `{name}` header")),
            );
        } else if !self.usage.headers.contains(&name)
            && (site.depth == 0 || name.contains("idempotency"))
        {
            // The headers that shared helpers read are the service's, and not this operation's.
            self.usage.headers.push(name);
        }
    }
}

fn handed_to(site: &Site<Part>, call: &Call<Part>) -> Caller {
    let callee = call.spelling(site.within);
    Caller::named(
        &Words::of(&callee),
        format!("it passes the request to `{callee}`"),
    )
}

/// The argument that holds one of these parts.
fn passed<'a>(call: &Call<'a, Part>, parts: &[Part]) -> Option<&'a Expr> {
    let written = call.expr.children().into_iter().skip(1);
    let mut arguments = written.zip(&call.arguments);
    let found = arguments.find(|(_, value)| value.held().is_some_and(|part| parts.contains(part)));
    found.map(|(written, _)| written)
}
