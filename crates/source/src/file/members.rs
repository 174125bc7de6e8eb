//! Splits a struct into its fields, an enum into its variants, and a function into its arguments.
//!
//! A workspace spells the same few types and arguments over and over, so syn parses each once.

use std::cell::RefCell;
use std::thread::LocalKey;

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Lexer, Span, Token, without_comments};
use super::outline::Item;
use super::syntax::{
    self, Argument, Attributes, Data, Field, Generics, Signature, Variant, Written,
};
use super::{Fault, parse_at};

type Spellings<T> = RefCell<FxHashMap<Box<str>, T>>;

thread_local! {
    static TYPES: Spellings<Written> = RefCell::default();
    static ARGUMENTS: Spellings<Option<Argument>> = RefCell::default();
}

/// The signature of a function. `text` is its whole file's.
pub fn signature(text: &str, function: &Item) -> Result<Signature, Fault> {
    let mut reader = Reader::new(
        text,
        Span::new(function.name.range().end, function.head.range().end),
    );
    let mut signature = Signature {
        generics: reader.generics()?,
        ..Signature::default()
    };
    let list = reader.group("(")?.ok_or_else(|| reader.expected("`(`"))?;
    for piece in Reader::new(text, list).pieces(true)? {
        if !piece.of(text).ends_with("...") {
            let argument = once(&ARGUMENTS, text, piece, syntax::argument)?;
            signature.has_receiver |= argument.is_none();
            signature.arguments.extend(argument);
        }
    }
    if reader.lexer.eat("-") && reader.lexer.eat(">") {
        let mut output = reader.rest();
        let clause = reader.lexer.find(|token| token.text == "where");
        output.end = clause.map_or(output.end, |clause| clause.span().start);
        signature.output = Some(output);
    }
    Ok(signature)
}

/// A struct or an enum.
pub fn data(text: &str, item: &Item) -> Result<Data, Fault> {
    let mut reader = Reader::new(text, item.whole);
    let attributes = reader.attributes()?;
    let keyword = reader
        .lexer
        .find(|token| matches!(token.text, "struct" | "enum"));
    let is_enum = keyword.is_some_and(|keyword| keyword.text == "enum");
    reader.lexer.at = item.name.range().end;
    let generics = reader.generics()?;
    // A `where` clause may stand before the braces.
    reader.lexer.at = reader.lexer.at.max(item.body.range().start);
    let variants = match is_enum {
        true => {
            let list = reader.group("{")?.ok_or_else(|| reader.expected("`{`"))?;
            let pieces = Reader::new(text, list).pieces(false)?.into_iter();
            pieces
                .map(|piece| Reader::new(text, piece).variant())
                .collect::<Result<_, _>>()?
        }
        false => vec![Variant {
            name: item.name.of(text).into(),
            attributes: Attributes::default(),
            fields: reader.fields()?,
            discriminant: None,
        }],
    };
    Ok(Data::new(generics, attributes, is_enum, variants))
}

/// The type that is spelled there.
pub fn written(text: &str, span: Span) -> Result<Written, Fault> {
    once(&TYPES, text, span, |ty: &syn::Type| ty.into())
}

fn once<Tree: syn::parse::Parse, T: Clone>(
    known: &'static LocalKey<Spellings<T>>,
    text: &str,
    span: Span,
    convert: impl FnOnce(&Tree) -> T,
) -> Result<T, Fault> {
    known.with_borrow_mut(|known| {
        let spelling = span.of(text).trim();
        if let Some(parsed) = known.get(spelling) {
            return Ok(parsed.clone());
        }
        let parsed = convert(&parse_at(text, span)?);
        known.insert(spelling.into(), parsed.clone());
        Ok(parsed)
    })
}

/// Reads one part of a file, and counts bytes from the file's start.
struct Reader<'a> {
    /// Up to the end of that part.
    text: &'a str,
    lexer: Lexer<'a>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, part: Span) -> Self {
        let text = &text[..part.range().end];
        let mut lexer = Lexer::new(text);
        lexer.at = part.range().start;
        Self { text, lexer }
    }

    fn rest(&self) -> Span {
        Span::new(self.lexer.at, self.text.len())
    }

    fn expected(&self, what: &str) -> Fault {
        let next = self.lexer.clone().next();
        Fault::new(
            next.map_or(self.lexer.at, |next| next.start),
            format!("expected {what}"),
        )
    }

    fn name(&mut self) -> Result<String, Fault> {
        let before = self.lexer.clone();
        match self.lexer.next() {
            Some(token) if token.kind == Kind::Word => Ok(token.text.into()),
            _ => {
                self.lexer = before;
                Err(self.expected("a name"))
            }
        }
    }

    /// What lies within this delimiter, if it comes next.
    fn group(&mut self, open: &str) -> Result<Option<Span>, Fault> {
        self.lexer
            .eat(open)
            .then(|| self.lexer.skip_group())
            .transpose()
    }

    /// How a token changes the number of open `<`.
    fn angle(&self, token: Token) -> i32 {
        match token.text {
            "<" => 1,
            ">" if !self.text[..token.start].ends_with('-') => -1,
            _ => 0,
        }
    }

    /// What stands between its commas. Only among types is `<` a bracket.
    fn pieces(mut self, are_types: bool) -> Result<Vec<Span>, Fault> {
        let (mut pieces, mut start, mut end, mut angles) = (Vec::new(), None, 0, 0);
        while let Some(token) = self.lexer.next() {
            if token.text == "," && (angles == 0 || !are_types) {
                pieces.push(Span::new(start.take().unwrap_or(end), end));
                continue;
            } else if token.kind == Kind::Open {
                self.lexer.skip_group()?;
            }
            angles += self.angle(token);
            // The lexer gives a raw identifier without its `r#`.
            let is_raw = self.text[..token.start].ends_with("r#");
            start.get_or_insert(token.start - if is_raw { 2 } else { 0 });
            end = self.lexer.at;
        }
        pieces.extend(start.map(|start| Span::new(start, end)));
        Ok(pieces)
    }

    fn generics(&mut self) -> Result<Generics, Fault> {
        if self.lexer.upcoming() != "<" {
            return Ok(Generics::new());
        }
        let (start, mut angles) = (self.lexer.at, 0);
        while let Some(token) = self.lexer.next() {
            if token.kind == Kind::Open {
                self.lexer.skip_group()?;
            }
            angles += self.angle(token);
            if angles == 0 {
                break;
            }
        }
        let parsed = parse_at(self.text, Span::new(start, self.lexer.at))?;
        Ok(syntax::generics(&parsed))
    }

    fn attributes(&mut self) -> Result<Attributes, Fault> {
        let mut attributes = Attributes::default();
        while self.lexer.eat("#") {
            let inside = self.group("[")?.ok_or_else(|| self.expected("`[`"))?;
            attributes.add(&without_comments(inside.of(self.text)));
        }
        Ok(attributes)
    }

    fn variant(mut self) -> Result<Variant, Fault> {
        let variant = Variant {
            attributes: self.attributes()?,
            name: self.name()?,
            fields: self.fields()?,
            discriminant: (self.lexer.eat("="))
                .then(|| without_comments(self.rest().of(self.text)).trim().into()),
        };
        match variant.discriminant.is_some() || self.lexer.upcoming().is_empty() {
            true => Ok(variant),
            false => Err(self.expected("`,`")),
        }
    }

    fn fields(&mut self) -> Result<Vec<Field>, Fault> {
        let (list, are_named) = match self.group("{")? {
            Some(list) => (list, true),
            None => (self.group("(")?.unwrap_or_default(), false),
        };
        let pieces = Self::new(self.text, list).pieces(true)?.into_iter();
        pieces
            .map(|piece| Self::new(self.text, piece).field(are_named))
            .collect()
    }

    fn field(mut self, is_named: bool) -> Result<Field, Fault> {
        let attributes = self.attributes()?;
        if self.lexer.eat("pub") {
            let before = self.lexer.clone();
            let within = self
                .group("(")?
                .map_or("", |within| within.of(self.text).trim());
            // Anything else in parentheses is the field's type.
            if !matches!(within, "crate" | "self" | "super")
                && Lexer::new(within).upcoming() != "in"
            {
                self.lexer = before;
            }
        }
        let name = is_named.then(|| self.name()).transpose()?;
        if is_named && !self.lexer.eat(":") {
            return Err(self.expected("`:`"));
        }
        let ty = written(self.text, self.rest())?;
        Ok(Field {
            name,
            ty,
            attributes,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::outline::Outline;

    fn read<T>(text: &str, read: fn(&str, &Item) -> Result<T, Fault>) -> Result<T, Fault> {
        read(text, &Outline::of(text).unwrap().items[1])
    }

    /// Each variant, with each field's name and type.
    fn members(text: &str) -> Vec<String> {
        let spell = |variant: &Variant| {
            let field =
                |field: &Field| format!(" {}={}", field.name.as_deref().unwrap_or("_"), field.ty);
            variant.name.clone() + &String::from_iter(variant.fields.iter().map(field))
        };
        read(text, data)
            .unwrap()
            .variants
            .iter()
            .map(spell)
            .collect()
    }

    #[test]
    fn only_commas_between_members_split_them() {
        let named = "struct A<F: Fn(u8, u8) -> u8> where F: Into<(u8, u8)> {
            /// One, two.
            #[serde(rename = \"a,b\")] pub(in crate::b) r#type: Map<u8, Vec<u8>>, // c, d
            pub(crate) call: Pair<fn() -> u8, u8>,
        }";
        assert_eq!(
            members(named),
            ["A type=Map<u8, Vec<u8>> call=Pair<fn () -> u8, u8>"]
        );
        assert_eq!(
            members("struct A(pub (crate::B, u8), pub(super) u8);"),
            ["A _=(crate::B, u8) _=u8"]
        );
        assert_eq!(members("struct A;"), ["A"]);

        let text = "enum A { B = 1 << 2, #[a] C(u8), D { e: u8 } = /* seven */ 7, }";
        assert_eq!(members(text), ["B", "C _=u8", "D e=u8"]);
        let variants = read(text, data).unwrap().variants;
        let values = Vec::from_iter(
            variants
                .iter()
                .map(|variant| variant.discriminant.as_deref()),
        );
        assert_eq!(values, [Some("1 << 2"), None, Some("7")]);
    }

    #[test]
    fn a_signature_has_its_arguments_and_its_output() {
        let text = "fn a<'b, T = u8>(&'b self, r#in: Map<u8, u8>, Path((c, _)): Path<T>,) -> B<T> where T: C {}";
        let found = read(text, signature).unwrap();
        assert!(found.has_receiver);
        assert_eq!(found.generics[0].0, "T");
        let bindings = Vec::from_iter(
            found
                .arguments
                .iter()
                .map(|argument| argument.bindings.join(" ")),
        );
        assert_eq!(bindings, ["in", "c _"]);
        assert_eq!(found.output.unwrap().of(text).trim(), "B<T>");
    }

    #[test]
    fn a_fault_is_placed_in_the_file() {
        for (text, rest) in [
            ("struct A { b: u8 c: u8 }", "c: u8 }"),
            ("struct A { b u8 }", "u8 }"),
            ("enum A { B C }", "C }"),
        ] {
            let fault = read(text, data).err().unwrap();
            assert_eq!(&text[fault.offset as usize..], rest);
        }
    }
}
