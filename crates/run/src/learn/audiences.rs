//! Who may see what: which objects are public, and which reads show only their caller's.

use std::collections::BTreeSet;

use adversarial_model::config::Method;
use adversarial_plan::{
    Audience, Caller, Comparison, Endpoint, Field, Pick, Roster, Session, Step, Term, content,
    shows,
};

use super::Learner;
use super::harvest::leaves;

/// How many lists are tried for each kind.
const MOST_LISTS: usize = 2;

impl Learner<'_, '_> {
    /// Drops what no recipe uses, and finds out whom the rest is for.
    pub fn learn_audiences(&mut self) {
        let recipes = self.plan.operations.values();
        let used = BTreeSet::from_iter(
            recipes
                .clone()
                .flat_map(Endpoint::all_fields)
                .filter_map(Field::kind)
                .map(str::to_owned),
        );
        let has_admin = recipes
            .clone()
            .any(|recipe| recipe.special_caller() == Some(Roster::ADMIN));
        let learned = self.learned();
        learned.objects.retain(|kind, _| used.contains(kind));
        learned.accounts.ids.retain(|kind, _| used.contains(kind));
        learned.accounts.first_is_admin &= has_admin || learned.accounts.first.is_some();
        for kind in used {
            if let Some(audience) = self.audience(&kind) {
                self.learned()
                    .objects
                    .entry(kind)
                    .and_modify(|object| object.audience = audience);
            }
        }
        let lists = self.plan.operations.iter().filter(|(_, read)| {
            read.is_safe()
                && read.subject().is_none()
                && read.is(|known| known.is_guarded && !known.ends_sessions)
        });
        for name in Vec::from_iter(lists.map(|(name, _)| name.clone())) {
            let is_personal = self.is_personal(&name);
            self.note(&name, |known| known.is_personal = is_personal);
        }
    }

    fn audience(&mut self, kind: &str) -> Option<Audience> {
        let object = self
            .known()
            .objects
            .get(kind)
            .filter(|object| object.audience != Audience::User)?;
        let maker = self.plan.operations.get(object.binding.as_ref()?.maker())?;
        // What anyone can make with no credentials belongs to nobody.
        if maker.special_caller().is_some() || !maker.is(|known| known.is_guarded) {
            return Some(Audience::Everyone);
        }
        // Nor can an open object have an owner, if nothing tells its maker of one.
        let mut sent = maker.sent_fields().into_iter();
        let open = match maker.is(|it| it.ignores_caller) && !sent.any(|it| it.kind().is_some()) {
            true => Audience::Everyone,
            false => Audience::Public,
        };
        let [owner, stranger] = self.plan.policy.actors.clone();
        let reads = self.plan.operations.iter().filter(|(_, read)| {
            read.method == Method::Get && read.is_usable() && read.special_caller().is_none()
        });
        let reader = reads
            .clone()
            .find(|(_, read)| read.addressed_kind() == Some(kind))
            .map(|(name, _)| name.clone());
        if reader.as_ref().is_some_and(|name| {
            !self.plan.operations[name].is(|known| known.is_guarded) && !self.shows_a_guard(name)
        }) {
            return Some(open);
        }
        if self.known().users < 2 {
            return Some(Audience::Owner);
        }
        let is_list = |(name, read): &(&String, &Endpoint)| {
            maker.is(|known| known.witness.as_ref() == Some(name))
                || read.shape() == maker.shape()
                || read.path == maker.path
        };
        let lists = Vec::from_iter(
            reads
                .filter(is_list)
                .take(MOST_LISTS)
                .map(|(name, _)| name.clone()),
        );
        let steps = Vec::from_iter(
            lists
                .iter()
                .chain(&reader)
                .map(|name| self.on_objects_of(name, &owner, &stranger)),
        );
        let is_default = maker.is_safe();

        self.worker.focus_on(kind);
        let mut session = Session::new(&self.plan, self.worker);
        session.start(&[]).ok()?;
        let id = session.object(&owner, kind, &Pick::Nth(0)).ok()?;
        if is_default
            && session
                .object(&stranger, kind, &Pick::Nth(0))
                .is_ok_and(|theirs| theirs == id)
        {
            return Some(Audience::Everyone);
        }
        let mut answers = steps.iter().map(|step| {
            session
                .call(step)
                .ok()
                .filter(|answered| answered.reply().succeeded())
        });
        let listed = Vec::from_iter(answers.by_ref().take(lists.len()).flatten());
        let is_listed = listed
            .iter()
            .any(|answered| shows(answered.reply(), kind, &id));
        // A list that shows what its reader refuses is a leak, and no sign of a public object.
        let is_readable = answers.next().is_none_or(|answered| answered.is_some());
        Some(if is_listed && is_readable {
            open
        } else {
            Audience::Owner
        })
    }

    /// A read by `caller` that names the objects of `owner`.
    fn on_objects_of(&self, name: &str, owner: &str, caller: &str) -> Step {
        let mut step = Step::valid(name, Caller::Actor(caller.to_owned()));
        for field in self.plan.operations[name].sent_fields() {
            if let Some((_, pick)) = field.object() {
                step.set.insert(
                    field.param.clone(),
                    Term::Object {
                        owner: owner.into(),
                        pick: pick.clone(),
                    },
                );
            }
        }
        step
    }

    /// Whether the two actors are shown different things, or nothing.
    fn is_personal(&mut self, name: &str) -> bool {
        if self.known().users < 2 || self.plan.operations[name].special_caller().is_some() {
            return false;
        }
        let [own, theirs] = self
            .plan
            .policy
            .actors
            .clone()
            .map(|actor| self.send(&Step::valid(name, Caller::Actor(actor))));
        own.reply()
            .zip(theirs.reply())
            .is_some_and(|(own, theirs)| {
                let has_items = leaves(&content(theirs), &[])
                    .iter()
                    .any(|leaf| leaf.pointer.contains('*'));
                !has_items || Comparison::default().change(own, theirs).is_some()
            })
    }
}
