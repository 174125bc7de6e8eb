//! The parts of a request, and the methods by which the frameworks lead from one to another.

use super::Extent;
use adversarial_model::operation::Source;
use adversarial_source::file::body::Expr;
use adversarial_source::flow::Call;

/// Methods of a map, a header map or a cookie jar that take a key.
#[rustfmt::skip]
const LOOKUPS: [&str; 7] = ["get", "get_all", "get_one", "contains_key", "index", "remove", "query"];

/// Calls that give a raw part in another form: as bytes, as pairs, as a map.
#[rustfmt::skip]
pub const RESHAPING: [&str; 12] = [
    "as_bytes", "collect", "from", "from_utf8", "into_bytes", "into_owned", "into_string",
    "into_vec", "parse", "to_bytes", "to_vec", "trim",
];

/// Calls that deserialize a raw part.
#[rustfmt::skip]
pub const DESERIALIZING: [&str; 9] = [
    "deserialize_str", "from_bytes", "from_query", "from_reader", "from_slice", "from_str",
    "into_json", "load", "try_from_uri",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Request,
    Uri,
    /// The headers, the cookies, the query, the placeholders or the body, still unparsed.
    Raw(Source),
    /// The body, deserialized from this format into a type that has yet to show.
    Parsed(Source),
    /// A key and its value, and that key alone.
    Pair(Source),
    Key(Source),
    /// Any other member of the request, such as its extensions.
    Member,
}

pub const HEADERS: Part = Part::Raw(Source::Header);

impl From<Extent> for Part {
    fn from(extent: Extent) -> Self {
        match extent {
            Extent::Request => Self::Request,
            Extent::Headers => HEADERS,
            Extent::Cookies => Self::Raw(Source::Cookie),
            Extent::Query => Self::Raw(Source::Query),
            Extent::Body => Self::Raw(Source::Body),
        }
    }
}

/// The part in which a method looks up the key that it is given.
pub fn keyed_part(receiver: Part, method: &str) -> Option<Source> {
    Some(match (receiver, method) {
        (Part::Request | HEADERS, "header") => Source::Header,
        (Part::Request, "cookie") => Source::Cookie,
        (Part::Request, "query" | "try_query" | "query_value") => Source::Query,
        (Part::Request, "param" | "try_param" | "raw_path_param") => Source::Path,
        (Part::Request, "form" | "try_form") => Source::Form,
        (Part::Request, "file" | "files") => Source::Multipart,
        (Part::Raw(source), _) if source != Source::Body && LOOKUPS.contains(&method) => source,
        _ => return None,
    })
}

/// The part of a request that this method of it deserializes.
pub fn parsed_part(call: &Call<Part>) -> Option<Source> {
    let is_typed = !call.type_arguments.is_empty();
    Some(match call.name {
        "parse_json" | "parse_body" | "body_json" => Source::Json,
        "parse_form" => Source::Form,
        "parse_queries" => Source::Query,
        "params" if is_typed => Source::Query,
        "parse_params" => Source::Path,
        "path_params" if is_typed => Source::Path,
        "extract" | "form_data" | "all_files" | "first_file" => Source::Unknown,
        _ => return None,
    })
}

/// The argument that holds most of the request, and what it holds.
pub fn passed<'a>(call: &Call<'a, Part>) -> Option<(&'a Expr, Part)> {
    let arguments = call
        .expr
        .children()
        .into_iter()
        .skip(1)
        .zip(&call.arguments);
    let held = arguments.filter_map(|(written, value)| Some((written, *value.held()?)));
    held.min_by_key(|(_, part)| match *part {
        Part::Request => 0,
        HEADERS => 1,
        Part::Member => 3,
        _ => 2,
    })
}
