//! A project's own extractors, told apart by what they implement and what they wrap.

use super::{Extractors, Role};
use crate::caller::Caller;
use crate::request::refusal;
use adversarial_model::operation::Source;
use adversarial_model::vocabulary::Words;
use adversarial_source::file::attribute;
use adversarial_source::file::lexer::{Kind, Lexer, Token};
use adversarial_source::file::syntax::{self, Data, Written};
use adversarial_source::program::{Code, Def, Type};

const TRAITS: [&str; 8] = [
    "FromRequest",
    "FromRequestParts",
    "OptionalFromRequest",
    "OptionalFromRequestParts",
    "FromData",
    "SharedExtractor",
    "ExclusiveExtractor",
    "ApiExtractor",
];

#[derive(Clone)]
pub enum Own<'a> {
    Role(Role<'a>),
    /// The type is its own payload.
    Itself(Source),
    /// Its type argument is an extractor, or else the payload from this source.
    Wraps(Option<Source>),
}

/// The impl by which a type is an extractor.
pub fn implementation<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Def<'a>> {
    code.find_impl(def, &TRAITS)
}

/// What the type gives as an extractor, if it is one.
pub fn study<'a>(extractors: &Extractors<'_, 'a>, def: Def<'a>, depth: usize) -> Option<Own<'a>> {
    match implementation(extractors.code, def) {
        Some(block) => Some(implemented(extractors, def, block, depth)),
        None if def.attributes().next().is_some() => derived(extractors, def, def.data()?, depth),
        None => None,
    }
}

fn derived<'a>(
    extractors: &Extractors<'_, 'a>,
    def: Def<'a>,
    data: &'a Data,
    depth: usize,
) -> Option<Own<'a>> {
    let derives = |names| data.attributes.derives(names);
    let via = |attributes: &syntax::Attributes| {
        let via = attributes
            .arguments(&["from_request"])
            .find(|argument| argument.name == "via")?;
        Some(via.arguments().next()?.name.to_owned())
    };
    let name = Words::of(def.name());
    let caller = || Role::Caller(Caller::named(&name, format!("it takes `{}`", def.name())));
    let role = match via(&data.attributes) {
        _ if derives(&["SecurityScheme"]) => caller(),
        _ if derives(&["TypedPath"]) => return Some(Own::Itself(Source::Path)),
        _ if derives(&["Multipart"]) => return Some(Own::Itself(Source::Multipart)),
        _ if !derives(&TRAITS) && !derives(&["ApiRequest"]) => return None,
        Some(via) => match super::source_in(&Words::of(&via)) {
            Some(source) if data.generics.is_empty() => return Some(Own::Itself(source)),
            Some(source) => return Some(Own::Wraps(Some(source))),
            None if via == "Extension" && name.names_a_caller() => caller(),
            None => Role::Plumbing,
        },
        None => {
            let role = |field: &syntax::Field| {
                let ty = extractors.code.type_of(&field.ty, def, &[]);
                let role =
                    match via(&field.attributes).map(|via| super::source_in(&Words::of(&via))) {
                        Some(source) => source.map(|source| Role::Input(source, ty.clone())),
                        None => extractors.role_at(&ty, depth),
                    };
                Some((
                    field.name.clone().unwrap_or("body".into()),
                    role.or_else(|| super::by_name(&ty))?,
                ))
            };
            Role::Several(
                data.variants
                    .first()?
                    .fields
                    .iter()
                    .filter_map(role)
                    .collect(),
            )
        }
    };
    Some(Own::Role(role))
}

fn implemented<'a>(
    extractors: &Extractors<'_, 'a>,
    def: Def<'a>,
    block: Def<'a>,
    depth: usize,
) -> Own<'a> {
    let mentioned = extractors.mentioned(block);
    let own_type = vec![("Self", Type::Local(def, [].into()))];
    let types = mentioned
        .iter()
        .map(|written| extractors.code.type_of(written, block, &own_type));
    let inner: Vec<_> = types
        .filter(|ty| ty.def() != Some(def))
        .filter_map(|ty| extractors.role_at(&ty, depth))
        .map(required)
        .collect();
    let tokens: Vec<_> = Lexer::new(block.text()).collect();
    let says = |wanted: &[&str]| tokens.iter().any(|token| wanted.contains(&token.text));
    let (name, text) = (
        Words::of(def.name()),
        Words::of(
            &tokens
                .iter()
                .map(|token| token.text)
                .collect::<Vec<_>>()
                .join(" "),
        ),
    );

    let inputs = || {
        inner.iter().filter_map(|role| {
            if let Role::Input(source, ty) = role {
                Some((*source, ty))
            } else {
                None
            }
        })
    };
    let parsed_by_hand = [
        ("serde_urlencoded", Source::Query),
        ("serde_qs", Source::Query),
        ("JsonBody", Source::Json),
        ("serde_json", Source::Json),
    ];
    let parsed_by_hand = parsed_by_hand
        .into_iter()
        .find(|(word, _)| says(&[word]))
        .map(|(_, source)| source);
    let source = inputs().map(|(source, _)| source).next();
    let data = def.data();
    let is_generic = data.is_some_and(|data| !data.generics.is_empty());
    if is_generic
        && (says(&["DeserializeOwned", "Deserialize"])
            || source.is_some() && !name.names_a_caller())
    {
        return Own::Wraps(
            super::source_in(&name)
                .or(source)
                .or(parsed_by_hand)
                .or(Some(Source::Unknown)),
        );
    }
    let reads_body =
        inner.iter().any(|role| matches!(role, Role::Raw(_))) || block.trait_name() == "FromData";
    let inner_caller = inner.iter().find_map(|role| {
        if let Role::Caller(caller) = role {
            Some(caller)
        } else {
            None
        }
    });
    let checks =
        text.is_about_authentication() || inner_caller.is_some_and(|caller| !caller.optional);
    let takes_body = reads_body || matches!(source, Some(Source::Json | Source::Form));
    if !takes_body && (checks || name.names_a_caller()) {
        let fields = data
            .and_then(|data| data.variants.first())
            .map_or(&[][..], |variant| &variant.fields);
        let wraps_option = matches!(fields, [syntax::Field { ty: Written::Path(path, _), .. }] if path == &["Option"]);
        let caller = Caller::named(
            &name,
            format!(
                "it takes `{}`, which is extracted from the caller's credentials",
                def.name()
            ),
        );
        return Own::Role(Role::Caller(Caller {
            optional: caller.optional
                || wraps_option
                || refusal::admits_strangers(block)
                || says(&["Infallible"]) && !name.is_about_authentication()
                || !checks && name.has(&["session"]),
            ambient: caller.ambient
                || text.has(&["cookie", "cookies"])
                || inner_caller.is_some_and(|caller| caller.ambient),
            ..caller
        }));
    }
    let is_payload = data.is_some_and(|data| data.attributes.derives(&["Deserialize"]));
    let typed = inputs().find(|(_, ty)| !matches!(ty, Type::Unknown(..)));
    match (typed, source.or(parsed_by_hand)) {
        (_, Some(source)) if is_payload => Own::Itself(source),
        (Some((source, ty)), _) => Own::Role(Role::Input(source, ty.clone())),
        _ if is_generic && !reads_body => Own::Wraps(None),
        _ if reads_body => Own::Role(Role::Raw(Source::Body)),
        _ if source.is_some() => Own::Role(Role::Input(
            source.unwrap_or(Source::Unknown),
            Type::unknown(def.name()),
        )),
        _ if says(&["to_bytes", "into_body", "take_body"]) => Own::Role(Role::Raw(Source::Body)),
        _ if name.has(&["idempotency"]) => Own::Role(Role::Header("idempotency-key".into())),
        _ => Own::Role(only_header(&tokens).map_or(Role::Plumbing, |name| super::header(&name))),
    }
}

fn required(role: Role) -> Role {
    match role {
        Role::Optional(inner) => *inner,
        role => role,
    }
}

/// The header that is read by name, if there is exactly one.
fn only_header(tokens: &[Token]) -> Option<String> {
    let is_read = |tokens: &&[Token]| {
        matches!(tokens[0].text, "get" | "get_one" | "header")
            && tokens[1].text == "("
            && tokens[2].kind == Kind::Quoted
    };
    let mut names = tokens
        .windows(3)
        .filter(is_read)
        .filter_map(|tokens| attribute::string(tokens[2].text));
    names.next().filter(|_| names.next().is_none())
}
