//! A file's items: their sort, name and extent, with nothing inside them parsed.

use std::sync::OnceLock;

use super::Fault;
use super::lexer::{Kind, Lexer, Span, Token};
use super::syntax::Parsed;

/// How deeply modules may nest within one file.
const DEPTH_LIMIT: usize = 128;

/// How deeply macro calls are searched for items. Each level reads its text again.
const MACRO_DEPTH_LIMIT: usize = 3;

/// The items of a file, each before its children. The first stands for the file itself.
#[derive(Default)]
pub struct Outline {
    pub items: Vec<Item>,
    /// What stands between `#[` and `]`, for all the items.
    pub attributes: Vec<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    /// `mod name { .. }`, or the file.
    InlineModule,
    /// `mod name;`
    FileModule,
    Use,
    ExternCrate,
    Function,
    /// A struct or an enum.
    Data,
    Alias,
    /// A `const` or a `static`.
    Const,
    Trait,
    /// Its name is that of the type, without a path.
    Impl,
    /// A macro call. It has children where its input reads as items.
    Macro,
    MacroRules,
    /// One arm of `cfg_if!`, whose attribute is its condition.
    Branch,
    #[default]
    Other,
}

#[derive(Default)]
pub struct Item {
    pub sort: Sort,
    pub public: bool,
    pub name: Span,
    /// The trait of an impl, without a path.
    pub trait_name: Span,
    /// From its first attribute to its end.
    pub whole: Span,
    /// From after its attributes to its body, or to its `;`.
    pub head: Span,
    /// Its braces and what they hold. Empty if it has none.
    pub body: Span,
    /// Indices into [`Outline::attributes`].
    pub attributes: Span,
    /// The index after its last descendant.
    pub next: u32,
    pub parent: u32,
    pub parsed: OnceLock<Option<Box<Parsed>>>,
    pub model: OnceLock<Option<Box<super::body::Body>>>,
}

impl Outline {
    pub fn of(text: &str) -> Result<Self, Fault> {
        let mut reader = Reader {
            text,
            lexer: Lexer::new(text),
            outline: Self::default(),
            macros: 0,
        };
        reader.lexer.at = preamble(text);
        let whole = Span::new(0, text.len());
        reader.outline.items.push(Item {
            sort: Sort::InlineModule,
            whole,
            ..Item::default()
        });
        reader.members(0, 0)?;
        reader.outline.items[0].next = reader.outline.items.len() as u32;
        reader.outline.items.shrink_to_fit();
        Ok(reader.outline)
    }

    /// The indices of an item's direct children.
    pub fn children(&self, parent: u32) -> impl Iterator<Item = u32> + use<'_> {
        let end = self.items[parent as usize].next;
        let within = move |index: u32| (index < end).then_some(index);
        std::iter::successors(within(parent + 1), move |&at| {
            within(self.items[at as usize].next)
        })
    }

    /// The innermost item that holds this byte.
    pub fn item_at(&self, offset: u32) -> u32 {
        let mut index = self
            .items
            .partition_point(|item| item.whole.start <= offset) as u32
            - 1;
        while index > 0 && !self.items[index as usize].whole.contains(offset) {
            index = self.items[index as usize].parent;
        }
        index
    }
}

/// The length of a shebang and a `---` frontmatter, which are no tokens.
fn preamble(text: &str) -> usize {
    let is_shebang = text.starts_with("#!") && Lexer::new(&text[2..]).upcoming() != "[";
    let start = if is_shebang {
        text.find('\n').unwrap_or(text.len())
    } else {
        0
    };
    let frontmatter = text[start..].trim_start().strip_prefix("---");
    let after = frontmatter.and_then(|rest| rest.split_once("\n---"));
    after.map_or(start, |(_, after)| {
        text.len() - after.trim_start_matches('-').len()
    })
}

struct Reader<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    outline: Outline,
    /// How many macro calls enclose the position.
    macros: usize,
}

impl<'a> Reader<'a> {
    fn token(&mut self) -> Result<Token<'a>, Fault> {
        let at = self.lexer.at;
        self.lexer
            .next()
            .ok_or_else(|| Fault::new(at, "unexpected end of file"))
    }

    fn word(&mut self) -> Result<Span, Fault> {
        match self.token()? {
            token if token.kind == Kind::Word => Ok(token.span()),
            token => Err(unexpected(token, "a name")),
        }
    }

    /// Reads items up to the delimiter that closes `parent`, or the end of the file.
    fn members(&mut self, parent: usize, depth: usize) -> Result<(), Fault> {
        if depth > DEPTH_LIMIT {
            let message = format!("its items nest past the limit of {DEPTH_LIMIT} levels");
            return Err(Fault::new(self.lexer.at, message));
        }
        self.inner_attributes(parent)?;
        loop {
            let first = match self.lexer.next() {
                None if parent == 0 => return Ok(()),
                None => {
                    let opened = self.outline.items[parent].head.end as usize;
                    return Err(Fault::new(opened, "this delimiter is never closed"));
                }
                Some(token) if token.kind == Kind::Close && parent != 0 => return Ok(()),
                Some(token) => token,
            };
            self.item(first, parent, depth)?;
        }
    }

    fn inner_attributes(&mut self, of: usize) -> Result<(), Fault> {
        let mut ahead = self.lexer.clone();
        while ahead.eat("#") && ahead.eat("!") {
            self.lexer = ahead;
            self.attribute()?;
            self.outline.items[of].attributes.end += 1;
            ahead = self.lexer.clone();
        }
        Ok(())
    }

    fn attribute(&mut self) -> Result<(), Fault> {
        match self.token()? {
            open if open.text == "[" => self.outline.attributes.push(self.lexer.skip_group()?),
            other => return Err(unexpected(other, "`[`")),
        }
        Ok(())
    }

    fn item(&mut self, first: Token<'a>, parent: usize, depth: usize) -> Result<(), Fault> {
        let first_attribute = self.outline.attributes.len();
        let mut token = first;
        while token.text == "#" {
            self.attribute()?;
            token = self.token()?;
        }
        let index = self.outline.items.len();
        let mut item = Item {
            public: token.text == "pub",
            whole: first.span(),
            head: token.span(),
            attributes: Span::new(first_attribute, self.outline.attributes.len()),
            parent: parent as u32,
            ..Item::default()
        };
        let keyword = self.skip_qualifiers(token)?;
        item.sort = match keyword.text {
            "fn" => Sort::Function,
            "struct" | "enum" => Sort::Data,
            "type" => Sort::Alias,
            "const" | "static" => Sort::Const,
            "mod" => Sort::FileModule,
            "trait" => Sort::Trait,
            "impl" => Sort::Impl,
            "use" => Sort::Use,
            "crate" if self.lexer.upcoming() != ":" => Sort::ExternCrate,
            "if" | "else" if self.macros > 0 => Sort::Branch,
            "union" | "macro" | "{" | ";" => Sort::Other,
            _ => Sort::Macro,
        };
        let end = match item.sort {
            Sort::Macro => self.macro_head(keyword, &mut item)?,
            Sort::Branch => self.branch_head(&mut item)?,
            Sort::Impl => self.impl_head(&mut item)?,
            Sort::Other if keyword.kind != Kind::Word => keyword,
            Sort::Use => self.end_of_head(false, |_| {})?,
            sort => {
                if sort == Sort::Const {
                    self.lexer.eat("mut");
                }
                item.name = self.word()?;
                self.end_of_head(!matches!(sort, Sort::Const | Sort::Alias), |_| {})?
            }
        };
        item.head.end = end.start as u32;
        let has_body = end.kind == Kind::Open;
        if has_body && item.sort == Sort::FileModule {
            item.sort = Sort::InlineModule;
        }
        let sort = item.sort;
        self.outline.items.push(item);
        match sort {
            _ if !has_body => {}
            Sort::InlineModule | Sort::Trait | Sort::Impl | Sort::Branch => {
                self.members(index, depth + 1)?;
            }
            Sort::Macro => self.macro_input(index, depth)?,
            Sort::Function => {
                let opened = self.lexer.clone();
                self.inner_attributes(index)?;
                self.lexer = opened;
                self.lexer.skip_group()?;
            }
            _ => drop(self.lexer.skip_group()?),
        }
        let next = self.outline.items.len() as u32;
        let item = &mut self.outline.items[index];
        item.body = if has_body {
            Span::new(end.start, self.lexer.at)
        } else {
            Span::default()
        };
        item.whole.end = self.lexer.at as u32;
        item.next = next;
        Ok(())
    }

    /// Gives the keyword that follows `pub(crate) const unsafe extern "C"` and the like.
    fn skip_qualifiers(&mut self, mut token: Token<'a>) -> Result<Token<'a>, Fault> {
        loop {
            match token.text {
                "pub" if self.lexer.eat("(") => drop(self.lexer.skip_group()?),
                "pub" | "async" | "unsafe" | "extern" => {}
                "const"
                    if matches!(
                        self.lexer.upcoming(),
                        "fn" | "unsafe" | "async" | "extern" | "trait" | "impl"
                    ) => {}
                "default" | "auto" if !matches!(self.lexer.upcoming(), "!" | ":") => {}
                _ if token.kind == Kind::Quoted => {}
                _ => return Ok(token),
            }
            token = self.token()?;
        }
    }

    /// Gives the `;`, or the `{` of a body, and shows `visit` the tokens outside any brackets.
    fn end_of_head(
        &mut self,
        may_have_body: bool,
        mut visit: impl FnMut(Token<'a>),
    ) -> Result<Token<'a>, Fault> {
        let mut angles = 0_usize;
        loop {
            let token = self.token()?;
            match (token.kind, token.text) {
                (Kind::Punct, ";") => return Ok(token),
                (Kind::Open, "{") if may_have_body && angles == 0 => return Ok(token),
                (Kind::Open, _) => drop(self.lexer.skip_group()?),
                (Kind::Close, _) => return Err(unexpected(token, "`;` or `{`")),
                (Kind::Punct, "<") => angles += 1,
                (Kind::Punct, ">") if !self.text[..token.start].ends_with('-') => {
                    angles = angles.saturating_sub(1);
                }
                _ if angles == 0 => visit(token),
                _ => {}
            }
        }
    }

    fn impl_head(&mut self, item: &mut Item) -> Result<Token<'a>, Fault> {
        let mut in_where_clause = false;
        self.end_of_head(true, |token| match token.text {
            _ if in_where_clause => {}
            "where" => in_where_clause = true,
            "for" => item.trait_name = std::mem::take(&mut item.name),
            _ if token.kind == Kind::Word => item.name = token.span(),
            _ => {}
        })
    }

    fn branch_head(&mut self, item: &mut Item) -> Result<Token<'a>, Fault> {
        self.lexer.eat("if");
        if self.lexer.eat("#") {
            self.attribute()?;
            item.attributes.end += 1;
        }
        self.end_of_head(true, |_| {})
    }

    fn macro_head(&mut self, first: Token<'a>, item: &mut Item) -> Result<Token<'a>, Fault> {
        let (mut token, mut after_word) = (first, false);
        while token.text != "!" {
            if token.text != ":" && (after_word || token.kind != Kind::Word) {
                return Err(unexpected(first, "an item"));
            }
            after_word = token.kind == Kind::Word;
            item.name = token.span();
            token = self.token()?;
        }
        if item.name.of(self.text) == "macro_rules" {
            item.sort = Sort::MacroRules;
            item.name = self.word()?;
        }
        match self.token()? {
            open if open.kind == Kind::Open => Ok(open),
            other => Err(unexpected(other, "the macro's input")),
        }
    }

    fn macro_input(&mut self, index: usize, depth: usize) -> Result<(), Fault> {
        let inside = self.lexer.clone();
        self.lexer.skip_group()?;
        if self.macros < MACRO_DEPTH_LIMIT {
            let after = std::mem::replace(&mut self.lexer, inside);
            let attributes = self.outline.items[index].attributes;
            self.macros += 1;
            if self.members(index, depth + 1).is_err() || self.lexer.at != after.at {
                self.outline.items.truncate(index + 1);
            }
            self.macros -= 1;
            self.outline.items[index].attributes = attributes;
            self.lexer = after;
        }
        self.lexer.eat(";");
        Ok(())
    }
}

fn unexpected(token: Token, expected: &str) -> Fault {
    let found: String = token.text.chars().take(30).collect();
    Fault::new(
        token.start,
        format!("expected {expected}, found `{}`", found.escape_debug()),
    )
}
