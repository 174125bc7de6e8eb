//! The arguments of a Rocket handler, which its route's text tells apart.

use adversarial_model::operation::{Presence, Source, Step, Style};
use adversarial_source::file::syntax::Argument;
use adversarial_source::program::Type;

use super::Inputs;
use crate::shape::Slot;
use crate::shape::layout::Parser;
use crate::web::extractor;

impl<'a> Inputs<'_, '_, 'a> {
    pub(super) fn rocket(
        &mut self,
        name: &str,
        argument: &Argument,
        ty: &Type<'a>,
        query: &[String],
        data: Option<&str>,
    ) {
        let binding = argument.bindings.first().map_or(name, String::as_str);
        self.habits.style = Style::Dots;
        let mut add_query = |slot: Slot| {
            self.note_encoding(Source::Query, false);
            self.shapes.add(ty, slot.read_by(Parser::Rocket));
        };
        if query.iter().any(|key| key == binding) {
            let mut slot = Slot::named(name, Source::Query);
            slot.param.wire = vec![Step::Field(binding.into())];
            return add_query(slot);
        }
        if query
            .iter()
            .any(|key| key.strip_suffix("..") == Some(binding))
        {
            return add_query(Slot::whole(name, Source::Query));
        }
        if self
            .placeholders()
            .iter()
            .any(|placeholder| placeholder == binding)
        {
            let mut slot = Slot::named(name, Source::Path);
            slot.param.wire = vec![Step::Field(binding.into())];
            self.shapes.add(ty, slot.read_by(Parser::Rocket));
        } else if data == Some(binding) {
            self.habits = self.habits(ty);
            self.habits.style = Style::Dots;
            self.habits.media_type = self.format().or(self.habits.media_type.take());
            self.extracted(name, argument, ty);
        } else if let Some(role) = self.extractors.role(ty).or_else(|| extractor::by_name(ty)) {
            self.role(name, argument, role, Presence::Required);
        }
    }

    /// The media type without which the route does not match.
    fn format(&self) -> Option<String> {
        let mut attributes = self.def().attributes();
        let format = attributes.find_map(|attribute| attribute.meta.get("format")?.string())?;
        let in_full = match &*format {
            "json" => "application/json",
            "msgpack" => "application/msgpack",
            "binary" | "bytes" => "application/octet-stream",
            "plain" | "text" => "text/plain",
            "html" => "text/html",
            "xml" => "text/xml",
            "multipart" => "multipart/form-data",
            other if other.contains('/') && !other.contains('*') => other,
            _ => return None,
        };
        Some(in_full.to_owned())
    }
}
