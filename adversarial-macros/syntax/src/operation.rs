//! The arguments of `#[adversarial_operation(..)]`.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, Ident, LitBool, LitStr, Result, Token, Type, bracketed, parenthesized};

/// What `auth = ".."` may say.
pub const AUTH_LEVELS: [&str; 3] = ["required", "optional", "none"];

/// What `kind = ".."` may say.
pub const PARAM_KINDS: [&str; 10] = [
    "collection",
    "string",
    "number",
    "boolean",
    "identifier",
    "optional",
    "enum",
    "url",
    "time",
    "bytes",
];

const OPERATION_FACTS: [&str; 10] = [
    "name",
    "route",
    "mutates",
    "idempotent",
    "auth",
    "role",
    "states",
    "tags",
    "skip",
    "params",
];
const PARAM_FACTS: [&str; 9] = [
    "kind",
    "min",
    "max",
    "required",
    "tenant_scoped",
    "parent",
    "idempotency_key",
    "skip",
    "ty",
];
const METHODS: [&str; 8] = [
    "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE",
];

/// The facts declared on an operation. The fields are named as in the attribute.
#[derive(Default)]
#[expect(missing_docs, reason = "docs/operations.md describes each fact")]
pub struct OperationAttribute {
    pub name: Option<String>,
    pub route: Option<String>,
    pub mutates: Option<bool>,
    pub idempotent: Option<bool>,
    pub auth: Option<String>,
    pub role: Option<String>,
    pub states: Vec<String>,
    pub tags: Vec<String>,
    pub skip: Option<String>,
    pub params: Vec<ParamAttribute>,
}

/// The facts declared on one param. The fields are named as in the attribute.
#[expect(missing_docs, reason = "docs/operations.md describes each fact")]
pub struct ParamAttribute {
    /// `limit`, `address.zip` or `items[].qty`.
    pub name: String,
    /// Where the name starts.
    pub span: Span,
    pub kind: Option<String>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub required: Option<bool>,
    pub tenant_scoped: Option<bool>,
    pub parent: Option<String>,
    pub idempotency_key: Option<bool>,
    pub skip: Option<String>,
    pub ty: Option<Type>,
}

/// Splits `GET /x` into its method and its path.
pub fn parse_route(route: &str) -> std::result::Result<(&str, &str), &'static str> {
    route
        .split_once(' ')
        .filter(|(method, path)| METHODS.contains(method) && path.starts_with('/'))
        .ok_or("expected a method and a path, such as \"GET /contacts/{id}\"")
}

impl Parse for OperationAttribute {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut facts = Self::default();
        each_fact(input, &OPERATION_FACTS, |fact, input| {
            match fact {
                "name" => facts.name = Some(text(input, check_name)?),
                "route" => facts.route = Some(text(input, |it| Ok(parse_route(it).map(drop)?))?),
                "mutates" => facts.mutates = Some(flag(input)?),
                "idempotent" => facts.idempotent = Some(flag(input)?),
                "auth" => facts.auth = Some(text(input, |it| one_of(it, &AUTH_LEVELS))?),
                "role" => facts.role = Some(text(input, not_blank)?),
                "states" => facts.states = texts(input)?,
                "tags" => facts.tags = texts(input)?,
                "skip" => facts.skip = Some(text(input, not_blank)?),
                _ => facts.params = params(input)?,
            }
            Ok(())
        })?;
        Ok(facts)
    }
}

impl Parse for ParamAttribute {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut facts = Self {
            span: input.span(),
            name: param_name(input)?,
            kind: None,
            min: None,
            max: None,
            required: None,
            tenant_scoped: None,
            parent: None,
            idempotency_key: None,
            skip: None,
            ty: None,
        };
        let list;
        parenthesized!(list in input);
        each_fact(&list, &PARAM_FACTS, |fact, input| {
            match fact {
                "kind" => facts.kind = Some(text(input, |it| one_of(it, &PARAM_KINDS))?),
                "min" => facts.min = Some(bound(input)?),
                "max" => facts.max = Some(bound(input)?),
                "required" => facts.required = Some(flag(input)?),
                "tenant_scoped" => facts.tenant_scoped = Some(flag(input)?),
                "parent" => facts.parent = Some(text(input, not_blank)?),
                "idempotency_key" => facts.idempotency_key = Some(flag(input)?),
                "skip" => facts.skip = Some(text(input, not_blank)?),
                _ => facts.ty = Some(value(input)?),
            }
            Ok(())
        })?;
        Ok(facts)
    }
}

/// Walks a comma-separated list of facts, refusing unknown and repeated ones.
fn each_fact(
    input: ParseStream,
    known: &[&str],
    mut parse_fact: impl FnMut(&str, ParseStream) -> Result<()>,
) -> Result<()> {
    let mut seen = Vec::new();
    while !input.is_empty() {
        let key = Ident::parse_any(input)?;
        let fact = key.to_string();
        one_of(&fact, known)
            .map_err(|expected| Error::new(key.span(), format!("unknown fact; {expected}")))?;
        if seen.contains(&fact) {
            return Err(Error::new(key.span(), format!("duplicate fact `{fact}`")));
        }
        parse_fact(&fact, input)?;
        seen.push(fact);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

fn params(input: ParseStream) -> Result<Vec<ParamAttribute>> {
    let list;
    parenthesized!(list in input);
    let params = Vec::from_iter(list.parse_terminated(ParamAttribute::parse, Token![,])?);
    for (index, param) in params.iter().enumerate() {
        if params[..index]
            .iter()
            .any(|earlier| earlier.name == param.name)
        {
            return Err(Error::new(
                param.span,
                format!("duplicate param `{}`", param.name),
            ));
        }
    }
    Ok(params)
}

fn param_name(input: ParseStream) -> Result<String> {
    let mut name = String::new();
    loop {
        name += &Ident::parse_any(input)?.unraw().to_string();
        while input.peek(syn::token::Bracket) {
            let _nothing;
            bracketed!(_nothing in input);
            name += "[]";
        }
        if input.parse::<Option<Token![.]>>()?.is_none() {
            return Ok(name);
        }
        name += ".";
    }
}

fn value<T: Parse>(input: ParseStream) -> Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn flag(input: ParseStream) -> Result<bool> {
    if input.peek(Token![=]) {
        Ok(value::<LitBool>(input)?.value)
    } else {
        Ok(true)
    }
}

fn bound(input: ParseStream) -> Result<Expr> {
    match value(input)? {
        Expr::Lit(literal) if !matches!(literal.lit, syn::Lit::Int(_) | syn::Lit::Float(_)) => Err(
            Error::new(literal.lit.span(), "expected a number or a `const`"),
        ),
        bound => Ok(bound),
    }
}

type Checked = std::result::Result<(), String>;

fn text(input: ParseStream, check: impl Fn(&str) -> Checked) -> Result<String> {
    let literal: LitStr = value(input)?;
    check(&literal.value()).map_err(|message| Error::new(literal.span(), message))?;
    Ok(literal.value())
}

fn texts(input: ParseStream) -> Result<Vec<String>> {
    let list;
    parenthesized!(list in input);
    let literals = list.parse_terminated(<LitStr as Parse>::parse, Token![,])?;
    Ok(literals.iter().map(LitStr::value).collect())
}

fn one_of(word: &str, known: &[&str]) -> Checked {
    if known.contains(&word) {
        return Ok(());
    }
    Err(format!("expected one of `{}`", known.join("`, `")))
}

fn not_blank(text: &str) -> Checked {
    if text.trim().is_empty() {
        Err("this may not be empty".into())
    } else {
        Ok(())
    }
}

fn check_name(name: &str) -> Checked {
    not_blank(name)?;
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return Ok(());
    }
    Err("a name is part of case ids: use letters, digits and `_`".into())
}
