//! What the scan keeps of the items that syn parses. Unlike syn's trees, it can cross threads.

use quote::ToTokens;

use super::attribute::{self, Attribute, Meta};
use super::lexer::Span;

pub enum Parsed {
    Function(Signature),
    Data(Data),
    Alias(Generics, Written),
    /// With its type, and the path of its trait.
    Impl(Generics, Written, Vec<String>),
}

/// A type as it is written. References are seen through.
#[derive(Clone, Debug)]
pub enum Written {
    /// A leading `::` is an empty first segment. The arguments are those of the last.
    Path(Vec<String>, Vec<Written>),
    Tuple(Vec<Written>),
    /// A slice, or an array and the text of its length.
    Slice(Box<Written>, Option<String>),
    Opaque(String),
}

/// Its name and its default.
pub type TypeParameter = (String, Option<Written>);

pub type Generics = Vec<TypeParameter>;

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub generics: Generics,
    pub has_receiver: bool,
    /// Where its return type is spelled. Few are asked for.
    pub(crate) output: Option<Span>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// The names that its pattern binds, by position. `_` holds a place.
    pub bindings: Vec<String>,
    /// Whether the pattern takes the value apart, as `Path(id)` does.
    pub destructured: bool,
    pub by_reference: bool,
    /// Only a closure's argument may have none.
    pub ty: Option<Written>,
    pub attributes: Attributes,
}

pub struct Data {
    pub generics: Generics,
    pub attributes: Attributes,
    pub is_enum: bool,
    /// A struct is held as its only variant.
    pub variants: Vec<Variant>,
}

impl Data {
    pub(super) fn new(
        generics: Generics,
        attributes: Attributes,
        is_enum: bool,
        mut variants: Vec<Variant>,
    ) -> Self {
        for variant in &mut variants {
            variant.attributes.drop_conditional_skips(&attributes);
            for field in &mut variant.fields {
                field.attributes.drop_conditional_skips(&attributes);
            }
        }
        Self {
            generics,
            attributes,
            is_enum,
            variants,
        }
    }
}

pub struct Variant {
    pub name: String,
    pub attributes: Attributes,
    pub fields: Vec<Field>,
    /// What stands after its `=`.
    pub discriminant: Option<String>,
}

pub struct Field {
    pub name: Option<String>,
    pub ty: Written,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
struct Kept {
    name: Box<str>,
    text: Box<str>,
    /// Those of the `cfg_attr`s around it.
    conditions: Box<str>,
}

/// Attributes other than doc comments.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    all: Vec<Kept>,
    /// The names in its `derive`s, which every use of a type asks for.
    derived: Vec<Box<str>>,
}

impl Attributes {
    pub fn iter(&self) -> impl Iterator<Item = Meta<'_>> {
        self.all.iter().map(|kept| Meta::read(&kept.text))
    }

    /// The arguments of all attributes that have one of these names.
    pub fn arguments<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = Meta<'a>> {
        let named = self.all.iter().filter(|kept| names.contains(&&*kept.name));
        named.flat_map(|kept| Meta::read(&kept.text).arguments())
    }

    pub fn derives(&self, names: &[&str]) -> bool {
        self.derived
            .iter()
            .any(|derived| names.contains(&&**derived))
    }

    /// Adds what stands between `#[` and `]`.
    pub(super) fn add(&mut self, text: &str) {
        for Attribute { meta, conditions } in attribute::read(text) {
            if meta.name == "doc" || conditions.contains(&"test") {
                continue;
            } else if meta.name == "derive" {
                self.derived
                    .extend(meta.arguments().map(|derived| derived.name.into()));
            }
            self.all.push(Kept {
                name: meta.name.into(),
                text: meta.text.into(),
                conditions: conditions.join(",").into(),
            });
        }
    }

    /// A field that only some builds skip is there in the others. A condition that the type's own
    /// derives stand under too leaves no such build.
    fn drop_conditional_skips(&mut self, of_type: &Self) {
        self.all.retain(|kept| {
            let is_shared = |outer: &Kept| {
                outer.conditions == kept.conditions
                    && Meta::read(&outer.text)
                        .arguments()
                        .any(|derived| derived.name == "Deserialize")
            };
            kept.conditions.is_empty()
                || !Meta::read(&kept.text)
                    .arguments()
                    .any(|option| matches!(option.name, "skip" | "skip_deserializing"))
                || of_type.all.iter().any(is_shared)
        });
    }
}

pub fn name(ident: &syn::Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").map(String::from).unwrap_or(name)
}

pub fn segments(path: &syn::Path) -> Vec<String> {
    let root = path.leading_colon.map(|_| String::new());
    root.into_iter()
        .chain(path.segments.iter().map(|segment| name(&segment.ident)))
        .collect()
}

pub(super) fn type_arguments(segment: &syn::PathSegment) -> Vec<Written> {
    match &segment.arguments {
        syn::PathArguments::AngleBracketed(angled) => types_in(angled),
        _ => Vec::new(),
    }
}

pub fn types_in(angled: &syn::AngleBracketedGenericArguments) -> Vec<Written> {
    let written = |argument: &syn::GenericArgument| match argument {
        syn::GenericArgument::Type(ty) => Some(ty.into()),
        // Of constants, only `false` is kept, which may say that an extractor is not required.
        syn::GenericArgument::Const(syn::Expr::Lit(syn::ExprLit {
            lit: syn::Lit::Bool(flag),
            ..
        })) if !flag.value => Some(Written::Opaque("false".into())),
        _ => None,
    };
    angled.args.iter().filter_map(written).collect()
}

pub fn generics(generics: &syn::Generics) -> Generics {
    let default = |param: &syn::TypeParam| param.default.as_ref().map(|(_, ty)| ty.into());
    generics
        .type_params()
        .map(|param| (name(&param.ident), default(param)))
        .collect()
}

impl From<&syn::Type> for Written {
    fn from(ty: &syn::Type) -> Self {
        let inner = |ty: &syn::Type| Box::new(ty.into());
        let converted = match ty {
            syn::Type::Reference(reference) => Some(Self::from(&*reference.elem)),
            syn::Type::Paren(paren) => Some(Self::from(&*paren.elem)),
            syn::Type::Slice(slice) => Some(Self::Slice(inner(&slice.elem), None)),
            syn::Type::Array(array) => Some(Self::Slice(
                inner(&array.elem),
                Some(array.len.to_token_stream().to_string()),
            )),
            syn::Type::Tuple(tuple) => {
                Some(Self::Tuple(tuple.elems.iter().map(Self::from).collect()))
            }
            syn::Type::Path(path) if path.qself.is_none() => (path.path.segments.last())
                .map(|last| Self::Path(segments(&path.path), type_arguments(last))),
            syn::Type::ImplTrait(opaque) => opaque.bounds.iter().find_map(converted_to),
            _ => None,
        };
        converted.unwrap_or_else(|| Self::Opaque(ty.to_token_stream().to_string()))
    }
}

/// The `T` of `Into<T>` or `AsRef<T>`.
fn converted_to(bound: &syn::TypeParamBound) -> Option<Written> {
    let syn::TypeParamBound::Trait(bound) = bound else {
        return None;
    };
    let last = bound
        .path
        .segments
        .last()
        .filter(|it| it.ident == "Into" || it.ident == "AsRef")?;
    type_arguments(last).pop()
}

/// That of a function within a body, whose output nobody asks for.
impl From<&syn::Signature> for Signature {
    fn from(signature: &syn::Signature) -> Self {
        Self {
            generics: generics(&signature.generics),
            has_receiver: signature.receiver().is_some(),
            output: None,
            arguments: signature.inputs.iter().filter_map(argument).collect(),
        }
    }
}

/// A receiver is no argument.
pub(super) fn argument(input: &syn::FnArg) -> Option<Argument> {
    match input {
        syn::FnArg::Typed(typed) => Some(typed.into()),
        syn::FnArg::Receiver(_) => None,
    }
}

impl From<&syn::PatType> for Argument {
    fn from(typed: &syn::PatType) -> Self {
        let mut attributes = Attributes::default();
        for attribute in &typed.attrs {
            attributes.add(&attribute.meta.to_token_stream().to_string());
        }
        Self {
            by_reference: matches!(*typed.ty, syn::Type::Reference(_)),
            ty: Some(Written::from(&*typed.ty)),
            attributes,
            ..Self::from(&*typed.pat)
        }
    }
}

impl From<&syn::Pat> for Argument {
    fn from(pattern: &syn::Pat) -> Self {
        if let syn::Pat::Type(typed) = pattern {
            return typed.into();
        }
        Self {
            bindings: bindings(pattern),
            destructured: !matches!(pattern, syn::Pat::Ident(_) | syn::Pat::Wild(_)),
            by_reference: false,
            ty: None,
            attributes: Attributes::default(),
        }
    }
}

/// The names that a pattern binds, in order. `_` holds a place.
pub fn bindings(pattern: &syn::Pat) -> Vec<String> {
    match pattern {
        syn::Pat::Ident(binding) => vec![name(&binding.ident)],
        syn::Pat::Wild(_) => vec!["_".into()],
        syn::Pat::Type(typed) => bindings(&typed.pat),
        syn::Pat::Reference(reference) => bindings(&reference.pat),
        syn::Pat::Paren(paren) => bindings(&paren.pat),
        syn::Pat::Tuple(tuple) => tuple.elems.iter().flat_map(bindings).collect(),
        syn::Pat::TupleStruct(tuple) => tuple.elems.iter().flat_map(bindings).collect(),
        syn::Pat::Struct(fields) => fields
            .fields
            .iter()
            .flat_map(|it| bindings(&it.pat))
            .collect(),
        _ => Vec::new(),
    }
}
