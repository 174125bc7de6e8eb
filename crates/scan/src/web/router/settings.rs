//! Fields of a struct that is made out of sight, such as the settings. Their defaults may be prefixes.

use super::frame::Generics;
use super::interpreter::Interpreter;
use super::text::Texts;
use super::value::Value;
use adversarial_source::file::syntax::Field;
use adversarial_source::program::{Def, Resolved};

impl<'a> Interpreter<'_, 'a> {
    /// What the definition of a struct says of a field.
    pub(super) fn field(&mut self, whole: &Value<'a>, name: &str) -> Value<'a> {
        let mut value = self.derived(whole.any_part(), name);
        let fields = whole
            .data
            .and_then(|def| Some(&def.data()?.variants.first()?.fields));
        let field = fields
            .into_iter()
            .flatten()
            .find(|field| field.name.as_deref() == Some(name));
        if let Some((def, field)) = whole.data.zip(field) {
            let ty = self.code.unalias(&self.code.type_of(&field.ty, def, &[]));
            value.data = ty.def();
            value.router.framework = self.maker_of_type(&ty).or(value.router.framework);
            if ty.is_standard("String") {
                value.text = self.default_text(def, field, name);
            }
        }
        value
    }

    /// From an attribute of serde or clap, or else from `impl Default`.
    fn default_text(&mut self, def: Def<'a>, field: &Field, name: &str) -> Texts {
        let mut options = field
            .attributes
            .iter()
            .flat_map(|attribute| attribute.arguments());
        let default = options.find(|option| matches!(option.name, "default" | "default_value"));
        match default.map(|default| (default.string(), default.value)) {
            Some((Some(text), _)) if text.is_empty() || text.starts_with('/') => Texts::whole(text),
            Some((None, "")) => Texts::whole(""),
            Some((Some(function), _)) => {
                let found = self
                    .code
                    .resolve_value(def, &Vec::from_iter(function.split("::")));
                let function = found.and_then(Resolved::item);
                function
                    .map(|function| self.call(function, &[], Generics::default()).0.text)
                    .unwrap_or_default()
            }
            Some(_) => Texts::default(),
            None => {
                let function = self.code.find_member(def, "default");
                let whole =
                    function.map(|function| self.call(function, &[], Generics::default()).0);
                whole
                    .and_then(|whole| Some(whole.part(name)?.text.clone()))
                    .unwrap_or_default()
            }
        }
    }
}
