//! Finds the page with which a service says "not found", under the status of a success.

use adversarial_model::operation::Source;
use adversarial_plan::{Reply, Term, page_digest};

use super::Learner;

impl<'a> Learner<'a, '_> {
    /// Takes note of the answer to a valid request. Where that is a page about something in the
    /// path, a missing object shows how the service says no.
    pub fn study_page(&mut self, name: &'a str, valid: &Reply) {
        let Some(page) = page_digest(valid).filter(|_| self.known().missing_page.is_none()) else {
            return;
        };
        self.pages.insert(name, page.clone());
        let recipe = self.plan.operations[name].clone();
        let mut fields = recipe.fields.iter();
        if !recipe.is_safe() || !fields.any(|field| field.source == Source::Path) {
            return;
        }
        let found = match recipe.subject() {
            Some(_) => Some(page),
            // Its id is made up, so this may be the very page. A real id would give another.
            None => {
                self.learned().missing_page = Some(page);
                let tried = self.search(name, recipe.clone());
                self.learned().missing_page = None;
                let reply = tried.attempt.reply().filter(|reply| reply.succeeded());
                reply.and_then(|reply| page_digest(reply))
            }
        };
        let missing = found.and_then(|found| self.page_for_none(name).filter(|it| *it != found));
        self.learned().missing_page = missing;
        self.plan.operations.insert(name.to_owned(), recipe);
    }

    /// The page that two ids get alike, if neither names an object.
    fn page_for_none(&mut self, name: &str) -> Option<String> {
        let mut step = self.valid_step(name);
        let subject = self.plan.operations[name].subject()?;
        step.set.insert(subject.param.clone(), Term::Unused);
        let mut page = || {
            self.worker.forget_objects();
            page_digest(self.send(&step).reply()?)
        };
        page().filter(|first| page().as_ref() == Some(first))
    }

    /// The operations that passed for reached with that page, before it was known.
    pub fn take_mistaken(&mut self) -> Vec<&'a str> {
        let missing = self.known().missing_page.clone();
        let mistaken = self
            .pages
            .extract_if(.., |_, page| Some(&*page) == missing.as_ref());
        mistaken.map(|(name, _)| name).collect()
    }
}
