//! What a handler does not act on: its caller, or a placeholder such as the slug after an id.

use super::Inputs;
use adversarial_model::operation::{Param, Source};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::objects::CONTAINERS;
use adversarial_source::file::lexer::Lexer;
use adversarial_source::file::syntax::{Argument, Written};

impl Inputs<'_, '_, '_> {
    pub(super) fn ignores_caller(&self) -> bool {
        let def = self.extractors.code.implementation(self.def());
        let is_unused =
            |name: &String| name == "_" || name.starts_with('_') && !def.body().contains(name);
        let is_silent = |argument: &Argument| {
            !may_know_more(argument) || argument.bindings.iter().all(is_unused)
        };
        let signature = def.signature().filter(|_| self.handler.inline.is_none());
        signature.is_some_and(|it| !it.has_receiver && it.arguments.iter().all(is_silent))
    }

    /// The params from this index on are placeholders that no argument takes.
    pub(super) fn mark_unused(&mut self, first_untaken: usize) {
        let def = self.extractors.code.implementation(self.def());
        let in_path = |param: &Param| param.source == Source::Path;
        let signature = def.signature().filter(|_| self.handler.inline.is_none());
        let Some(signature) = signature.filter(|_| self.shapes.params.iter().any(in_path)) else {
            return;
        };
        let bindings = signature
            .arguments
            .iter()
            .flat_map(|argument| &argument.bindings);
        let ignored: Vec<_> = bindings.filter_map(|name| name.strip_prefix('_')).collect();
        let is_left = |index: usize, param: &Param| {
            in_path(param) && (index >= first_untaken || ignored.contains(&&*param.name))
        };
        let params = self.shapes.params.iter().enumerate();
        let (left, used): (Vec<_>, Vec<_>) = params
            .filter(|(_, param)| in_path(param))
            .partition(|&(index, param)| is_left(index, param));
        // A body that is still to be written leaves everything alone.
        let mut words = Lexer::new(def.body()).map(|token| token.text);
        if left.is_empty()
            || words.clone().count() <= 2
            || words.any(|word| matches!(word, "todo" | "unimplemented"))
        {
            return;
        }
        let has_other_readers =
            !self.handler.guards.is_empty() || signature.arguments.iter().any(may_read_the_path);
        // A guard may check an id, and an extractor may load what the only placeholder names.
        let may_matter = |param: &Param| {
            let words = Words::of(param.field_name());
            has_other_readers
                && (used.is_empty() || words.has(&["id", "uuid"]) || words.has(CONTAINERS))
        };
        let unused: Vec<_> = left
            .into_iter()
            .filter(|(_, param)| !may_matter(param))
            .map(|(index, _)| index)
            .collect();
        for index in unused {
            self.shapes.params[index].is_unused = true;
        }
    }
}

/// Whether it could know more of the request than its own part, or the application's state.
fn may_know_more(argument: &Argument) -> bool {
    #[rustfmt::skip]
    const PLAIN: [&str; 11] = [
        "Path", "Query", "Json", "Form", "State", "Data", "Bytes", "String", "str", "Uuid", "PathBuf",
    ];
    match &argument.ty {
        Some(Written::Path(path, _)) => path
            .last()
            .is_none_or(|name| name.starts_with(char::is_uppercase) && !PLAIN.contains(&&**name)),
        _ => true,
    }
}

fn may_read_the_path(argument: &Argument) -> bool {
    let is_headers = |path: &[String]| path.last().is_some_and(|name| name == "HeaderMap");
    may_know_more(argument)
        && !matches!(&argument.ty, Some(Written::Path(path, _)) if is_headers(path))
}
