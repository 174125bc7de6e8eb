//! The parts of a multipart form that a handler reads one by one.

use adversarial_model::vocabulary::{Words, values};
use adversarial_source::flow::{self, Call, Comparison, Fixed, Next, Reader, Site};
use adversarial_source::program::{Code, Constant, Def};

/// The name of a file that is taken whatever its name.
const ANY_FILE: &str = "file";

#[derive(Clone, Default)]
pub struct FormPart {
    pub name: String,
    pub content: Content,
    pub reads_file_name: bool,
    /// The media types that the handler compares its own with.
    pub media_types: Vec<String>,
}

/// Each is stronger evidence than the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    #[default]
    Unknown,
    /// Read as bytes, which are not then taken for text.
    File,
    Text,
    Json,
}

/// The parts of the form in the argument at this position, in the order of the source.
pub fn parts<'a>(code: &Code<'a>, def: Def<'a>, position: usize) -> Vec<FormPart> {
    let mut reader = Parts {
        code,
        named: Vec::new(),
        any: FormPart::default(),
    };
    let arguments = super::only(position, Held::Form);
    flow::follow(code, code.implementation(def), arguments, &mut reader);
    let Parts { mut named, any, .. } = reader;
    let takes_files = any.reads_file_name || any.content == Content::File;
    for part in &mut named {
        let words = Words::of(&part.name);
        let words: Vec<_> = words.iter().collect();
        if part.content == Content::Unknown {
            let is_file = part.reads_file_name
                || values::is_upload(&words)
                || takes_files && !values::is_link(&words);
            part.content = if is_file {
                Content::File
            } else {
                Content::Text
            };
        }
        part.reads_file_name =
            part.content == Content::File && (part.reads_file_name || any.reads_file_name);
    }
    if takes_files
        && named
            .iter()
            .all(|part| part.content != Content::File && part.name != ANY_FILE)
    {
        named.push(FormPart {
            name: ANY_FILE.into(),
            content: Content::File,
            ..any
        });
    }
    named
}

#[derive(Clone, Copy, PartialEq)]
enum Held {
    Form,
    Part,
    /// A part's `Content-Disposition`, or its parameters.
    Disposition,
    Name,
    MediaType,
    Bytes,
}

struct Parts<'c, 'a> {
    code: &'c Code<'a>,
    named: Vec<FormPart>,
    /// What is done to a part whose name is not known there.
    any: FormPart,
}

impl<'a> Reader<'a> for Parts<'_, 'a> {
    type Held = Held;

    fn field(&mut self, held: &Held, _name: &str) -> Option<Held> {
        matches!(held, Held::Form | Held::Disposition).then_some(*held)
    }

    fn item(&mut self, held: &Held) -> Option<Held> {
        (*held == Held::Disposition).then_some(*held)
    }

    fn call(&mut self, site: &Site<'a, Held>, call: &Call<'a, Held>) -> Next<Held> {
        Next::Gives(Some(match (call.on(), call.name) {
            (Some(Held::Form), "next_field" | "next" | "try_next") => Held::Part,
            (Some(Held::Part), "content_disposition") => Held::Disposition,
            (Some(Held::Part | Held::Disposition), "name" | "get_name" | "as_name") => Held::Name,
            (
                Some(Held::Part | Held::Disposition),
                "file_name" | "filename" | "get_filename" | "as_filename",
            ) => {
                self.note(site, |part| part.reads_file_name = true);
                return Next::Gives(None);
            }
            (Some(Held::Disposition), "contains") => {
                call.arguments
                    .first()
                    .and_then(|name| self.part(name.fixed()?));
                return Next::Gives(None);
            }
            (Some(Held::Part), "content_type") => Held::MediaType,
            (Some(Held::Part), "text") => self.read_as(site, Content::Text),
            (
                Some(Held::Part),
                "bytes" | "chunk" | "next" | "try_next" | "data" | "into_async_read",
            ) => self.read_as(site, Content::File),
            (Some(&held), "to_vec" | "as_bytes" | "trim" | "to_lowercase" | "essence_str") => held,
            _ => return Next::Follow,
        }))
    }

    fn lost(&mut self, site: &Site<'a, Held>, call: &Call<'a, Held>) -> Option<Held> {
        let held = call.arguments.iter().find_map(|value| value.held())?;
        Some(match (held, call.name) {
            (Held::Bytes, "from_utf8" | "from_utf8_lossy") => self.read_as(site, Content::Text),
            (Held::Bytes, "from_str" | "from_slice")
                if call.spelling(site.within).contains("json") =>
            {
                self.read_as(site, Content::Json)
            }
            // A stream reader, a copy into a file, an upload.
            (Held::Part, _) => self.read_as(site, Content::File),
            _ => return None,
        })
    }

    fn could_be_called(&self, method: Def<'a>) -> bool {
        ["Multipart", "Field"]
            .iter()
            .any(|name| method.head().contains(name))
    }

    fn compared(&mut self, site: &Site<'a, Held>, comparison: &Comparison<'a, Held>) {
        match (comparison.held, comparison.with.value(self.code)) {
            (Held::Name, _) => drop(self.part(comparison.with)),
            (Held::MediaType, Some(Constant::Text(media_type))) => {
                self.note(site, |part| part.media_types.push(media_type.clone()));
            }
            _ => {}
        }
    }
}

impl<'a> Parts<'_, 'a> {
    /// The index of the part with this name, which is added if it is new.
    fn part(&mut self, name: Fixed<'a>) -> Option<usize> {
        let Constant::Text(name) = name
            .value(self.code)
            .filter(|name| *name != Constant::Text(String::new()))?
        else {
            return None;
        };
        let known = self.named.iter().position(|part| part.name == name);
        Some(known.unwrap_or_else(|| {
            self.named.push(FormPart {
                name,
                ..FormPart::default()
            });
            self.named.len() - 1
        }))
    }

    /// Notes something of the parts that the conditions around this site speak of.
    fn note(&mut self, site: &Site<'a, Held>, change: impl Fn(&mut FormPart)) {
        let names = site
            .known
            .iter()
            .filter(|known| known.held == Held::Name && known.operator == "==");
        let indices: Vec<_> = names.filter_map(|known| self.part(known.with)).collect();
        if indices.is_empty() {
            change(&mut self.any);
        }
        for index in indices {
            change(&mut self.named[index]);
        }
    }

    fn read_as(&mut self, site: &Site<'a, Held>, content: Content) -> Held {
        self.note(site, |part| part.content = part.content.max(content));
        Held::Bytes
    }
}
