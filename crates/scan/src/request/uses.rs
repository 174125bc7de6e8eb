//! Follows a request to its headers, cookies, query and body, and to the checks of its caller.

use super::parts::{DESERIALIZING, HEADERS, Part, RESHAPING, keyed_part, parsed_part, passed};
use super::{Taken, Usage};
use crate::caller::Caller;
use adversarial_model::operation::Source;
use adversarial_model::sort::Order;
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::actions::PARSING;
use adversarial_source::file::body::Expr;
use adversarial_source::file::syntax::Written;
use adversarial_source::flow::{self, Call, Comparison, Fixed, Next, Reach, Reader, Site};
use adversarial_source::program::{Code, Constant, Def, Type};

pub struct Uses<'c, 'a> {
    code: &'c Code<'a>,
    usage: Usage<'a>,
    /// The parts that it takes from the request, and those in which it asks for something.
    opened: Vec<Source>,
    understood: Vec<Source>,
}

impl<'a> Reader<'a> for Uses<'_, 'a> {
    type Held = Part;

    fn field(&mut self, held: &Part, name: &str) -> Option<Part> {
        let source = match (*held, name) {
            (Part::Pair(source), "0") => return Some(Part::Key(source)),
            (Part::Raw(_), "0") => return Some(*held),
            (Part::Request, "0" | "into_parts" | "head" | "request") => return Some(Part::Request),
            (Part::Request, "uri" | "url") => return Some(Part::Uri),
            (Part::Request | HEADERS, "headers" | "metadata") => return Some(HEADERS),
            (Part::Request, "cookies" | "cookie") => return Some(Part::Raw(Source::Cookie)),
            (Part::Request | Part::Uri, "query" | "query_string" | "queries" | "query_pairs") => {
                Source::Query
            }
            (Part::Request, "match_info" | "params" | "path_params") => Source::Path,
            (
                Part::Request,
                "1" | "body" | "body_mut" | "into_body" | "take_body" | "payload" | "collect",
            ) => Source::Body,
            (Part::Request | HEADERS, _) if !Words::of(name).names_plumbing() => {
                return Some(Part::Member);
            }
            _ => return None,
        };
        self.opened.push(source);
        Some(Part::Raw(source))
    }

    fn item(&mut self, held: &Part) -> Option<Part> {
        match *held {
            Part::Raw(source @ Source::Query) | Part::Pair(source) => Some(Part::Pair(source)),
            _ => None,
        }
    }

    fn call(&mut self, site: &Site<'a, Part>, call: &Call<'a, Part>) -> Next<Part> {
        if let Some(&part) = call.on() {
            return self.method(site, part, call);
        }
        match passed(call) {
            None | Some((_, Part::Member)) => Next::Gives(None),
            Some((_, Part::Request | HEADERS | Part::Raw(Source::Cookie)))
                if Words::of(&call.spelling(site.within)).is_about_authentication() =>
            {
                self.note(site, handed_to(site, call));
                Next::Gives(None)
            }
            Some(_) => Next::Follow,
        }
    }

    fn lost(&mut self, site: &Site<'a, Part>, call: &Call<'a, Part>) -> Option<Part> {
        if let Some(part) = call.on() {
            return self.field(part, call.name);
        }
        let (argument, part) = passed(call)?;
        let words = Words::of(&call.spelling(site.within));
        match part {
            Part::Request | HEADERS if words.names_a_caller() => {
                let caller = handed_to(site, call);
                self.note(
                    site,
                    Caller {
                        optional: true,
                        ..caller
                    },
                );
            }
            Part::Request => {
                // Only a request that is handed over can have its body read.
                let is_moved = matches!(
                    argument,
                    Expr::Local {
                        is_borrowed: false,
                        ..
                    }
                );
                self.usage.hand_parsed |= is_moved && site.depth == 0 || words.has(PARSING);
            }
            Part::Uri if words.has(PARSING) => {
                self.opened.push(Source::Query);
                return self.reshaped(site, Source::Query, call);
            }
            Part::Raw(source) => return self.reshaped(site, source, call),
            _ => {}
        }
        None
    }

    fn stored(&mut self, site: &Site<'a, Part>, held: &Part, ty: &'a Written) {
        if let Part::Parsed(format) = *held
            && self.take_whole(site, format, Some(ty))
        {
            self.understood.push(Source::Body);
        }
    }

    fn could_be_called(&self, method: Def<'a>) -> bool {
        let takes = |name: &&str| method.head().contains(name);
        ["Request", "Parts", "HeaderMap"].iter().any(takes)
    }

    fn compared(&mut self, site: &Site<'a, Part>, comparison: &Comparison<'a, Part>) {
        if let Part::Key(source) = comparison.held {
            self.take_key(site, source, comparison.with, None);
        }
    }
}

impl<'c, 'a> Uses<'c, 'a> {
    pub fn new(code: &'c Code<'a>) -> Self {
        Self {
            code,
            usage: Usage::default(),
            opened: Vec::new(),
            understood: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Usage<'a> {
        let is_unknown = |source| !self.understood.contains(source);
        self.usage.hand_parsed |= self.opened.iter().any(is_unknown);
        // A form with a file is sent in parts.
        if self.understood.contains(&Source::Multipart) {
            for input in self
                .usage
                .inputs
                .iter_mut()
                .filter(|input| input.source == Source::Form)
            {
                input.source = Source::Multipart;
            }
        }
        self.usage.callers.order();
        self.usage.callers.dedup();
        self.usage
    }

    fn note(&mut self, site: &Site<Part>, caller: Caller) {
        let optional = caller.optional || site.reach != Reach::Always;
        self.usage.callers.push(Caller { optional, ..caller });
    }

    fn method(&mut self, site: &Site<'a, Part>, part: Part, call: &Call<'a, Part>) -> Next<Part> {
        let key = call.arguments.first();
        if let Some((source, key)) = keyed_part(part, call.name).zip(key) {
            self.opened.extend(
                [source]
                    .into_iter()
                    .filter(|source| !matches!(source, Source::Header | Source::Cookie)),
            );
            let ty = match call.name {
                "file" | "files" => Some(Type::Slice(Type::standard("u8").into(), None)),
                "query" | "param" | "form"
                    if call.type_arguments.is_empty() && part == Part::Request =>
                {
                    self.named_type(site, site.assigned_type)
                }
                _ => self.named_type(site, call.type_arguments.first()),
            };
            if let Some(key) = key.fixed() {
                self.take_key(site, source, key, ty);
            }
            return Next::Gives(None);
        }
        if let Some(source) = parsed_part(call).filter(|_| part == Part::Request) {
            self.usage.hand_parsed |= !self.take_whole(site, source, parsed_type(site, call));
            return Next::Gives(None);
        }
        let types = call.type_arguments.iter().map(Written::to_string);
        let asked_for = Words::of(&types.fold(call.name.to_owned(), |all, ty| all + " " + &ty));
        match part {
            Part::Request | HEADERS | Part::Member if asked_for.names_a_caller() => {
                let reason = "it takes the caller from the request".into();
                let optional = !asked_for.is_about_authentication();
                self.note(
                    site,
                    Caller {
                        optional,
                        ..Caller::named(&asked_for, reason)
                    },
                );
                Next::Gives(None)
            }
            Part::Raw(source)
                if RESHAPING.contains(&call.name) || DESERIALIZING.contains(&call.name) =>
            {
                Next::Gives(self.reshaped(site, source, call))
            }
            Part::Pair(source) if call.name == "collect" => Next::Gives(Some(Part::Raw(source))),
            Part::Pair(_) if RESHAPING.contains(&call.name) => Next::Gives(Some(part)),
            // The message of a gRPC request is no header.
            HEADERS if call.name != "clone" && flow::keeps_value(call.name) && site.depth == 0 => {
                Next::Gives(None)
            }
            Part::Member => Next::Gives(None),
            _ => Next::Follow,
        }
    }

    fn reshaped(
        &mut self,
        site: &Site<'a, Part>,
        source: Source,
        call: &Call<'a, Part>,
    ) -> Option<Part> {
        if DESERIALIZING.contains(&call.name) {
            let format = Words::of(&call.spelling(site.within));
            let parsed = match source {
                Source::Body if format.has(&["json"]) => Source::Json,
                Source::Body if format.has(&["urlencoded", "qs", "form"]) => Source::Form,
                Source::Query | Source::Path => source,
                _ => return None,
            };
            if self.take_whole(site, parsed, parsed_type(site, call)) {
                self.understood.push(source);
                return None;
            } else if source == Source::Body {
                return Some(Part::Parsed(parsed));
            }
        } else if !RESHAPING.contains(&call.name) {
            return None;
        }
        // `form_urlencoded::parse` gives pairs, which `collect` makes a map of.
        Some(match (source, call.name) {
            (Source::Query, "parse") => Part::Pair(source),
            _ => Part::Raw(source),
        })
    }

    fn named_type(&self, site: &Site<'a, Part>, written: Option<&Written>) -> Option<Type<'a>> {
        let ty = self.code.type_in_function(written?, site.within);
        (!matches!(ty, Type::Unknown(..))).then_some(ty)
    }

    /// Whether the type shows the struct that a whole part is parsed into.
    fn take_whole(&mut self, site: &Site<'a, Part>, source: Source, ty: Option<&Written>) -> bool {
        let named = self.named_type(site, ty);
        // `Result<T, _>` and `Query<T>`
        let mut within = std::iter::successors(named, |ty| ty.arguments().first().cloned());
        let wraps = |ty: &Type| matches!(ty.name(), "Result" | "Option" | "Query" | "Json");
        let Some(ty) = within.find(|ty| !wraps(ty)).filter(|ty| ty.def().is_some()) else {
            return false;
        };
        self.take(Taken {
            source,
            key: None,
            ty,
        });
        true
    }

    fn take_key(
        &mut self,
        site: &Site<Part>,
        source: Source,
        key: Fixed<'a>,
        ty: Option<Type<'a>>,
    ) {
        let mut key = match (key.value(self.code), key.expr) {
            (Some(Constant::Text(key)), _) => key,
            (_, Expr::Path(path))
                if source == Source::Header && !path.name().contains(char::is_lowercase) =>
            {
                path.name().replace('_', "-")
            }
            _ => return,
        };
        let words = Words::of(&key);
        if source == Source::Header {
            key.make_ascii_lowercase();
        }
        match source {
            Source::Header if words.is_about_authentication() || key == "cookie" => {
                self.note(
                    site,
                    Caller::named(&words, format!("it reads the `{key}` header")),
                );
            }
            Source::Cookie if words.names_a_caller() => {
                let caller = Caller::named(&words, format!("it reads the `{key}` cookie"));
                self.note(
                    site,
                    Caller {
                        optional: true,
                        ambient: true,
                        ..caller
                    },
                );
            }
            _ => {
                let ty = ty.unwrap_or_else(|| Type::standard("String"));
                self.take(Taken {
                    source,
                    key: Some(key),
                    ty,
                });
            }
        }
    }

    fn take(&mut self, input: Taken<'a>) {
        self.understood.push(input.source);
        let is_same = |known: &Taken| {
            (known.source, &known.key) == (input.source, &input.key)
                && (input.key.is_some() || known.ty.def() == input.ty.def())
        };
        if !self.usage.inputs.iter().any(is_same) {
            self.usage.inputs.push(input);
        }
    }
}

fn parsed_type<'a>(site: &Site<'a, Part>, call: &Call<'a, Part>) -> Option<&'a Written> {
    call.type_arguments.first().or(site.assigned_type)
}

fn handed_to(site: &Site<Part>, call: &Call<Part>) -> Caller {
    let callee = call.spelling(site.within);
    Caller::named(
        &Words::of(&callee),
        format!("it passes the request to `{callee}`"),
    )
}
