//! An item in its module, parsed on first use.

use std::hash::{Hash, Hasher};

use syn::parse::Parse;

use super::{Module, Program, load};
use crate::file::attribute::{Attribute, Meta};
use crate::file::lexer::Lexer;
use crate::file::outline::{Item, Sort};
use crate::file::syntax::{Data, Parsed, Signature, TypeParameter, Written};
use crate::file::{Fault, File, body, members};
use adversarial_model::diagnostic::{Diagnostic, Location};

/// An item in its module. One file can be part of several.
#[derive(Clone, Copy)]
pub struct Def<'a> {
    program: &'a Program<'a>,
    pub module: usize,
    pub index: u32,
}

impl<'a> Def<'a> {
    #[inline]
    pub fn new(program: &'a Program<'a>, module: usize, index: u32) -> Self {
        Self {
            program,
            module,
            index,
        }
    }

    #[inline]
    pub fn module(self) -> &'a Module {
        &self.program.modules[self.module]
    }

    #[inline]
    pub fn file(self) -> &'a File {
        &self.module().file
    }

    #[inline]
    pub fn item(self) -> &'a Item {
        &self.file().outline.items[self.index as usize]
    }

    #[inline]
    pub fn sort(self) -> Sort {
        self.item().sort
    }

    #[inline]
    pub fn name(self) -> &'a str {
        self.file().slice(self.item().name)
    }

    #[inline]
    pub fn trait_name(self) -> &'a str {
        self.file().slice(self.item().trait_name)
    }

    /// Its text with its attributes.
    #[inline]
    pub fn text(self) -> &'a str {
        self.file().slice(self.item().whole)
    }

    /// Its text before its head: its outer attributes, with any comments among them.
    #[inline]
    pub fn attribute_text(self) -> &'a str {
        let Item { whole, head, .. } = self.item();
        &self.file().text[whole.start as usize..head.start.max(whole.start) as usize]
    }

    /// Its text between its attributes and its body.
    #[inline]
    pub fn head(self) -> &'a str {
        self.file().slice(self.item().head)
    }

    /// Its body with the braces, or nothing.
    #[inline]
    pub fn body(self) -> &'a str {
        self.file().slice(self.item().body)
    }

    /// A function's body, or the value of a `const` or a `static`.
    #[inline]
    pub fn code(self) -> &'a str {
        self.file().slice(self.item().code(&self.file().text))
    }

    pub fn location(self) -> Location {
        let Item { name, head, .. } = self.item();
        self.file()
            .location_of(name.start.max(head.start)..name.end.max(head.start))
    }

    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        self.file().attributes(self.item())
    }

    /// The attribute with this name, whatever `cfg_attr` holds it.
    pub fn attribute(self, name: &str) -> Option<Meta<'a>> {
        self.attributes()
            .map(|attribute| attribute.meta)
            .find(|meta| meta.name == name)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.file()
            .outline
            .children(self.index)
            .map(move |index| Self { index, ..self })
    }

    /// The impl or trait that it is a member of.
    #[inline]
    pub fn owner(self) -> Option<Self> {
        let parent = Self {
            index: self.item().parent,
            ..self
        };
        matches!(parent.sort(), Sort::Impl | Sort::Trait).then_some(parent)
    }

    /// The `cfg` predicates on it and on its owner, without those of its module.
    pub fn conditions(self) -> Vec<String> {
        let of = |def: Self| load::conditions(def.file(), def.item());
        self.owner()
            .into_iter()
            .chain([self])
            .flat_map(of)
            .collect()
    }

    /// Whether a library or a program can hold it outside tests.
    pub fn in_production(self) -> bool {
        self.module().in_production
            && !load::only_in_tests(&self.conditions())
            && self.attribute("test").is_none()
    }

    /// `crate::module::[Type::]name`
    pub fn path(self) -> String {
        let mut names = self.program.module_path(self.module);
        names.extend(
            self.owner()
                .map(Self::name)
                .filter(|owner| !owner.is_empty()),
        );
        names.push(self.name());
        names.join("::")
    }

    /// Whether `suffix` is the end of its path.
    pub fn is_named(self, suffix: &str) -> bool {
        let before = |path: &str| {
            path.strip_suffix(suffix)
                .is_some_and(|it| it.is_empty() || it.ends_with("::"))
        };
        suffix.ends_with(self.name()) && before(&self.path())
    }

    /// Parses a part of its text, and reports a fault.
    pub fn parse<T: Parse>(self, part: &str) -> Option<T> {
        let parsed = self.file().parse(part);
        parsed.map_err(|fault| self.report(fault)).ok()
    }

    fn reported<T>(self, parsed: Result<T, Fault>) -> Option<T> {
        parsed
            .map_err(|fault| self.report(self.file().unparsable(fault)))
            .ok()
    }

    /// A macro may give a meaning to what is no Rust.
    fn report(self, fault: Diagnostic) {
        if !self.module().in_macro {
            self.program.report.add(fault);
        }
    }

    /// The model of its [code](Self::code), made on first use.
    pub fn model(self) -> Option<&'a body::Body> {
        let lower =
            || self.reported(self.item().parse_body(&self.file().text, self.signature()))?;
        self.item()
            .model
            .get_or_init(|| lower().map(Box::new))
            .as_deref()
    }

    /// Its [code](Self::code), parsed anew.
    pub fn block(self) -> Option<syn::Block> {
        self.reported(self.item().block(&self.file().text))?
    }

    pub fn signature(self) -> Option<&'a Signature> {
        match self.parsed()? {
            Parsed::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// The type that a function returns.
    pub fn output(self) -> Option<Written> {
        self.reported(members::written(
            &self.file().text,
            self.signature()?.output?,
        ))
    }

    /// Those of a function's impl, and its own.
    pub fn type_parameters(self) -> (&'a [TypeParameter], &'a [TypeParameter]) {
        let is_generic = |block: &Self| {
            block
                .head()
                .trim_start_matches("impl")
                .trim_start()
                .starts_with('<')
        };
        let of_impl = match self.owner().filter(is_generic).and_then(Self::parsed) {
            Some(Parsed::Impl(generics, ..)) => generics,
            _ => &[][..],
        };
        let after_name = &self.file().text[self.item().name.range().end..];
        let own = (Lexer::new(after_name).upcoming() == "<").then(|| self.signature());
        (
            of_impl,
            own.flatten().map_or(&[], |signature| &signature.generics),
        )
    }

    pub fn data(self) -> Option<&'a Data> {
        match self.parsed()? {
            Parsed::Data(data) => Some(data),
            _ => None,
        }
    }

    pub fn parsed(self) -> Option<&'a Parsed> {
        self.item()
            .parsed
            .get_or_init(|| self.parse_item().map(Box::new))
            .as_deref()
    }

    fn parse_item(self) -> Option<Parsed> {
        if self.sort() == Sort::Alias && self.owner().is_some() {
            return None;
        }
        self.reported(self.item().parse(&self.file().text))?
    }

    /// Its function's signature as syn has it, for checks that the macros share.
    pub fn syn_signature(self) -> Option<syn::Signature> {
        self.item().syn_signature(&self.file().text)
    }
}

impl PartialEq for Def<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.module, self.index) == (other.module, other.index)
    }
}

impl Eq for Def<'_> {}

impl Hash for Def<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.module, self.index).hash(state);
    }
}
