//! Types that are read by code of their own, and what that code starts from.

use super::Shapes;
use super::data::Instance;
use super::layout::Parser;
use adversarial_source::file::body::{Expr, Path};
use adversarial_source::file::syntax::Written;
use adversarial_source::program::Type;

impl<'a> Shapes<'_, 'a> {
    /// Whether no derive says how it is read, and code of its own does.
    pub(super) fn is_read_by_hand(&self, instance: &Instance<'a>, parser: Parser) -> bool {
        const TRAITS: [&str; 6] = [
            "Deserialize",
            "FromParam",
            "FromFormField",
            "FromForm",
            "ParseFromJSON",
            "ParseFromParameter",
        ];
        let attributes = &instance.data.attributes;
        parser.derived_by(attributes).is_none()
            && (attributes.derives(&["DeserializeFromStr"])
                || self.code.find_impl(instance.def, &TRAITS).is_some())
    }

    /// Whether that code starts from a string, whatever its fields are.
    pub(super) fn parses_text(&self, instance: &Instance<'a>) -> bool {
        let has = |traits: &[&str]| self.code.find_impl(instance.def, traits).is_some();
        instance.data.attributes.derives(&["DeserializeFromStr"])
            || has(&["FromParam", "FromFormField"])
            || has(&["FromStr"]) && has(&["Deserialize"]) && !instance.layout.untagged
    }

    /// The one other type that its `Deserialize` reads, as in `String::deserialize(input)`.
    pub(super) fn read_through(&self, instance: &Instance<'a>) -> Option<Type<'a>> {
        let block = self.code.find_impl(instance.def, &["Deserialize"])?;
        let function = block.children().find(|it| it.name() == "deserialize")?;
        let mut reads = function.model()?.value.descendants().filter_map(read_path);
        let path = reads.next().filter(|_| reads.next().is_none())?;
        let owner = path.segments[..path.segments.len() - 1].to_vec();
        let mut arguments = path.type_arguments.clone();
        // What is left to inference can only be what the type itself is generic over.
        if let ([], [(only, _)]) = (&arguments[..], &instance.data.generics[..]) {
            arguments.push(Written::Path(vec![only.clone()], Vec::new()));
        }
        let is_inferred = arguments.is_empty();
        let written = Written::Path(owner, arguments);
        let source = self.code.type_of(&written, function, &instance.bindings);
        // A mere `Value` or `Vec` says less than the type's own fields do.
        match &source {
            Type::Local(def, _) if *def == instance.def => None,
            Type::Outside(..) if is_inferred && !source.is_standard("String") => None,
            Type::Unknown(..) => None,
            _ => Some(source),
        }
    }
}

/// The function of a call such as `T::deserialize(input)`, where `input` is the first local.
fn read_path(expr: &Expr) -> Option<&Path> {
    let Expr::Call(callee, arguments) = expr else {
        return None;
    };
    match (&**callee, &arguments[..]) {
        (Expr::Path(path), [Expr::Local { id: 0, .. }]) => {
            (path.name() == "deserialize" && path.segments.len() > 1).then_some(path)
        }
        _ => None,
    }
}
