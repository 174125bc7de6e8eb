//! What an argument of a handler is: input, the caller, or plumbing.

mod mentions;
pub mod own;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use self::own::Own;
use super::frameworks::{self, Gives};
use crate::caller::Caller;
use crate::declarations::Declarations;
use crate::request::Extent;
use adversarial_model::config::ExtractorRole;
use adversarial_model::operation::Source;
use adversarial_model::vocabulary::Words;
use adversarial_source::file::syntax::Written;
use adversarial_source::memo::Memo;
use adversarial_source::program::{Code, Def, Type};

/// How many extractors may wrap one another.
const DEPTH_LIMIT: usize = 8;

/// How many extractors one may hold, in all. A wider one is a blind spot.
const WIDTH_LIMIT: usize = 256;

#[derive(Clone)]
pub enum Role<'a> {
    /// A value of this type, from this part of the request.
    Input(Source, Type<'a>),
    /// This part of the request, unparsed.
    Raw(Source),
    /// The header with this name.
    Header(String),
    Whole(Extent),
    Caller(Caller),
    Plumbing,
    /// Several extractors in a struct, each under its field's name.
    Several(Vec<(String, Role<'a>)>),
    /// It may be missing, and the handler still runs.
    Optional(Box<Role<'a>>),
}

impl Role<'_> {
    /// Extractors that each hold several of the next would multiply without bound.
    fn is_too_wide(&self) -> bool {
        fn width(role: &Role) -> usize {
            match role {
                Role::Several(roles) => {
                    1 + roles.iter().map(|(_, role)| width(role)).sum::<usize>()
                }
                Role::Optional(role) => width(role),
                _ => 1,
            }
        }
        width(self) > WIDTH_LIMIT
    }
}

pub struct Extractors<'c, 'a> {
    pub code: &'c Code<'a>,
    pub declarations: &'c Declarations<'a>,
    /// How many params all operations have so far.
    pub total_params: &'c AtomicUsize,
    own: Memo<(Def<'a>, usize), Option<Own<'a>>>,
    mentioned: Memo<Def<'a>, Arc<[Written]>>,
}

impl<'c, 'a> Extractors<'c, 'a> {
    pub fn new(
        code: &'c Code<'a>,
        declarations: &'c Declarations<'a>,
        total_params: &'c AtomicUsize,
    ) -> Self {
        Self {
            code,
            declarations,
            total_params,
            own: Memo::default(),
            mentioned: Memo::default(),
        }
    }

    /// The role of a type that is known to be an extractor.
    pub fn role(&self, ty: &Type<'a>) -> Option<Role<'a>> {
        self.role_at(ty, 0)
    }

    pub fn role_at(&self, written: &Type<'a>, depth: usize) -> Option<Role<'a>> {
        if depth == DEPTH_LIMIT {
            return None;
        }
        let ty = self.code.unalias(written);
        if let Some(role) = self
            .code
            .aliases(written)
            .find_map(|ty| self.declarations.of_extractor(&ty))
        {
            return Some(configured(role, &ty));
        }
        let inner = || self.role_at(ty.arguments().first()?, depth + 1);
        match (&ty, ty.outside()) {
            (_, Some(("std", "Option"))) => Some(Role::Optional(inner()?.into())),
            (_, Some(("std", "Result" | "Arc" | "Box"))) => inner(),
            (_, Some((package, name))) => match frameworks::gives(package, name) {
                Some(Gives::Inner) => inner(),
                Some(Gives::Either) => {
                    let role = |ty| Some(("body".to_owned(), self.role_at(ty, depth + 1)?));
                    ty.arguments()
                        .iter()
                        .map(role)
                        .collect::<Option<_>>()
                        .map(Role::Several)
                        .filter(|role| !role.is_too_wide())
                }
                Some(gives) => Some(self.given(gives, &ty)),
                None => frameworks::is_framework(package)
                    .then(|| by_name(&ty).unwrap_or(Role::Plumbing)),
            },
            (Type::Local(def, _), _) => match self.own(*def, depth)? {
                Own::Role(Role::Caller(caller)) => {
                    Some(Role::Caller(with_role_of_arguments(caller, &ty)))
                }
                Own::Role(role) => Some(role),
                Own::Itself(source) => Some(Role::Input(source, ty.clone())),
                Own::Wraps(source) => inner()
                    .or_else(|| Some(Role::Input(source?, ty.arguments().first()?.clone())))
                    .or_else(|| by_name(&ty)),
            },
            (Type::Tuple(types), _) => {
                let role =
                    |(position, ty)| Some((format!("{position}"), self.role_at(ty, depth + 1)?));
                types
                    .iter()
                    .enumerate()
                    .map(role)
                    .collect::<Option<_>>()
                    .map(Role::Several)
                    .filter(|role| !role.is_too_wide())
            }
            _ => None,
        }
    }

    /// Keyed by depth too, so that the answer does not depend on who asked first.
    fn own(&self, def: Def<'a>, depth: usize) -> Option<Own<'a>> {
        self.own
            .get((def, depth), || match own::study(self, def, depth + 1)? {
                Own::Role(role) if role.is_too_wide() => Some(Own::Role(Role::Input(
                    Source::Unknown,
                    Type::unknown(def.name()),
                ))),
                own => Some(own),
            })
    }

    pub fn mentioned(&self, block: Def<'a>) -> Arc<[Written]> {
        self.mentioned.get(block, || mentions::mentioned(block))
    }

    fn given(&self, gives: Gives, ty: &Type<'a>) -> Role<'a> {
        let mut argument = ty
            .arguments()
            .first()
            .cloned()
            .unwrap_or_else(|| Type::unknown(ty.name()));
        let reason = format!("it takes `{}`", ty.name());
        match gives {
            Gives::Media(source, _) if ty.name() == "Base64" => Role::Input(source, ty.clone()),
            Gives::Input(source)
                if ty
                    .arguments()
                    .last()
                    .is_some_and(|last| last.name() == "false") =>
            {
                Role::Optional(Role::Input(source, argument).into())
            }
            Gives::Input(source) | Gives::Media(source, _) => Role::Input(source, argument),
            Gives::FormOrQuery => Role::Input(Source::Form, argument),
            Gives::Raw(source) => Role::Raw(source),
            Gives::Request => Role::Whole(Extent::Request),
            Gives::Headers => Role::Whole(Extent::Headers),
            Gives::Caller => Role::Caller(Caller {
                ambient: ty.name() == "Identity",
                ..Caller::named(&Words::of(ty.name()), reason)
            }),
            Gives::Session => Role::Caller(Caller {
                optional: true,
                has_switch: false,
                ambient: true,
                role: None,
                reason,
            }),
            Gives::TypedHeader | Gives::Shared => {
                let mut optional = false;
                while let ("Option" | "Arc" | "Box", [inner]) =
                    (argument.name(), argument.arguments())
                {
                    optional |= argument.name() == "Option";
                    argument = inner.clone();
                }
                if let Some(role) = self.declarations.of_extractor(&argument) {
                    return configured(role, &argument);
                }
                let words = Words::of(argument.name());
                let caller = Caller::named(
                    &words,
                    format!("it takes `{}<{}>`", ty.name(), argument.name()),
                );
                match gives {
                    _ if words.names_a_caller() => Role::Caller(Caller {
                        optional: optional || caller.optional,
                        ..caller
                    }),
                    Gives::TypedHeader => header(&words.iter().collect::<Vec<_>>().join("-")),
                    _ => Role::Plumbing,
                }
            }
            Gives::Inner | Gives::Either | Gives::Plumbing => Role::Plumbing,
        }
    }
}

/// A header is input, unless clients and proxies set it as a matter of course.
pub fn header<'a>(name: &str) -> Role<'a> {
    const ROUTINE: [&str; 18] = [
        "host",
        "agent",
        "accept",
        "content",
        "forwarded",
        "ip",
        "origin",
        "referer",
        "version",
        "request",
        "traceparent",
        "connection",
        "upgrade",
        "cookie",
        "modified",
        "none",
        "encoding",
        "sec",
    ];
    if Words::of(name).has(&ROUTINE) {
        Role::Plumbing
    } else {
        Role::Header(name.to_lowercase())
    }
}

/// The role that the name of an extractor suggests, where its source is out of sight.
pub fn by_name<'a>(ty: &Type<'a>) -> Option<Role<'a>> {
    let words = Words::of(ty.name());
    match (source_in(&words), ty.arguments().first()) {
        (Some(source), Some(argument)) => Some(Role::Input(source, argument.clone())),
        _ if words.names_a_caller() => {
            let caller = Caller::named(&words, format!("it takes `{}`", ty.name()));
            Some(Role::Caller(with_role_of_arguments(caller, ty)))
        }
        (_, held) => {
            let holds_plumbing = held.is_some_and(|held| Words::of(held.name()).names_plumbing());
            (words.names_plumbing() || holds_plumbing).then_some(Role::Plumbing)
        }
    }
}

/// The part of a request that a name speaks of.
pub fn source_in(words: &Words) -> Option<Source> {
    words.iter().find_map(|word| match word {
        "json" => Some(Source::Json),
        "query" => Some(Source::Query),
        "qs" if !words.has(&["form"]) => Some(Source::Query),
        "form" => Some(Source::Form),
        "path" => Some(Source::Path),
        "multipart" => Some(Source::Multipart),
        _ => None,
    })
}

/// `Require<Admin>`
fn with_role_of_arguments(caller: Caller, ty: &Type) -> Caller {
    let role = ty
        .arguments()
        .iter()
        .find_map(|argument| Words::of(argument.name()).role().map(str::to_owned));
    Caller {
        role: role.or(caller.role),
        ..caller
    }
}

fn configured<'a>(role: ExtractorRole, ty: &Type<'a>) -> Role<'a> {
    let input = |source| Role::Input(source, ty.arguments().first().unwrap_or(ty).clone());
    let caller = Caller::named(
        &Words::of(ty.name()),
        format!(
            "it takes `{}`, which is configured as the caller",
            ty.name()
        ),
    );
    match role {
        ExtractorRole::Caller => Role::Caller(Caller {
            optional: false,
            ..caller
        }),
        ExtractorRole::OptionalCaller => Role::Caller(Caller {
            optional: true,
            ..caller
        }),
        ExtractorRole::Plumbing => Role::Plumbing,
        ExtractorRole::Path => input(Source::Path),
        ExtractorRole::Query => input(Source::Query),
        ExtractorRole::Header => input(Source::Header),
        ExtractorRole::Form => input(Source::Form),
        ExtractorRole::Json => input(Source::Json),
        ExtractorRole::Body => Role::Raw(Source::Body),
    }
}
