//! The places that ids come from, and which of them a field most likely takes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use adversarial_model::config::{Config, Method};
use adversarial_model::operation::{IdForm, Param, ParamKind, Source as Part};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::objects::is_user;
use adversarial_plan::{
    Audience, Binding, Endpoint, Field, Learned, ObjectKind, Pick, Valid, account, account_key,
    kind_name,
};
use serde_json::Value;

use super::Learner;

/// From this score on, a source is taken for what a field names.
const NAMED: i32 = 7;

/// What an id looks like.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Number,
    Uuid,
    Text,
    /// It was not seen in this run.
    Unknown,
}

impl Form {
    pub fn of(id: &Value) -> Self {
        let is_uuid = |text: &str| {
            matches!(text.len(), 32 | 36)
                && text
                    .bytes()
                    .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        };
        match id.as_str() {
            Some(text) if is_uuid(text) => Self::Uuid,
            Some(_) => Self::Text,
            None => Self::Number,
        }
    }

    fn fits(self, param: Option<&Param>) -> bool {
        let Some(param) = param.filter(|_| self != Self::Unknown) else {
            return true;
        };
        match &param.kind {
            ParamKind::Identifier(form) => match form.value {
                IdForm::Uuid => self == Self::Uuid,
                IdForm::Number(_) => self == Self::Number,
                IdForm::Text => self != Self::Number || param.source != Part::Json,
                IdForm::Opaque => true,
            },
            ParamKind::String(_) => self != Self::Number || param.source != Part::Json,
            ParamKind::Number(_) => self == Self::Number,
            _ => false,
        }
    }
}

/// One place that gives ids.
#[derive(Clone)]
pub struct Source {
    /// Its name among the plan's kinds of object.
    pub kind: String,
    /// What the names around it call the object: `note`.
    pub noun: String,
    /// The last word of its member's name: `id`, `slug`.
    pub key: String,
    /// The route of the operation that gives it, without the names of its placeholders.
    pub shape: String,
    pub form: Form,
    /// How much it is to be preferred: a create over a list, a top member over a deep one.
    pub merit: i32,
    pub is_user: bool,
}

#[derive(Default)]
pub struct Sources {
    all: Vec<Source>,
    /// What has worked: for the name of a field or its type, a kind.
    proven: BTreeSet<(String, String)>,
}

impl Sources {
    /// Knows the kinds of an earlier plan by the fields that take them.
    pub fn recall(&mut self, learned: &Learned, recipes: &BTreeMap<String, Endpoint>) {
        for (kind, object) in &learned.objects {
            let maker = object
                .binding
                .as_ref()
                .and_then(|binding| recipes.get(binding.maker()));
            self.all.push(Source {
                kind: kind.clone(),
                noun: kind
                    .trim_end_matches(|c: char| c.is_ascii_digit() || c == '_')
                    .to_owned(),
                key: "id".into(),
                shape: maker.map(Endpoint::shape).unwrap_or_default(),
                form: Form::Unknown,
                merit: 2,
                is_user: object.audience == Audience::User,
            });
        }
    }
}

/// What a name says beside "id", and its last word.
pub fn split(name: &str) -> (String, String) {
    let name = kind_name(name);
    let (stem, last) = name.rsplit_once('_').unwrap_or(("", &name));
    let stem = if Words::of(last).names_an_id() {
        stem
    } else {
        &name
    };
    (stem.to_owned(), last.to_owned())
}

/// How near two routes lie: the length of the start that their shapes share.
pub fn nearness(one: &str, other: &str) -> usize {
    one.bytes()
        .zip(other.bytes())
        .take_while(|(one, other)| one == other)
        .count()
}

/// How well two nouns agree: `org` is short for `organization`, and `billing_address` an address.
fn likeness(one: &str, other: &str) -> i32 {
    let (short, long) = if one.len() < other.len() {
        (one, other)
    } else {
        (other, one)
    };
    match short.len() {
        0 => 0,
        _ if short == long => 8,
        3.. if long.starts_with(short) || long.ends_with(&format!("_{short}")) => 6,
        _ => 0,
    }
}

impl Learner<'_, '_> {
    /// Notes a place that gives ids, and gives its kind. One that is known keeps its name.
    pub fn add_source(&mut self, mut source: Source, binding: Option<Binding>) -> String {
        let objects = &self.known().objects;
        let known = objects
            .iter()
            .find(|(_, object)| binding.is_some() && object.binding == binding);
        let is_free = |name: &String| {
            !objects.contains_key(name)
                && !self.given.gives(&self.owner(), name)
                && (binding.is_none() || ![account::NAME, account::EMAIL].contains(&&**name))
        };
        let mut names = (1..).map(|serial| {
            if serial == 1 {
                source.kind.clone()
            } else {
                format!("{}_{serial}", source.kind)
            }
        });
        source.kind = known
            .map(|(kind, _)| kind.clone())
            .or_else(|| names.find(is_free))
            .unwrap_or_default();
        let audience = if source.is_user {
            Audience::User
        } else {
            Audience::Owner
        };
        self.learned()
            .objects
            .entry(source.kind.clone())
            .or_insert(ObjectKind { binding, audience });
        let kind = source.kind.clone();
        match self.sources.all.iter_mut().find(|other| other.kind == kind) {
            Some(other) => {
                *other = Source {
                    merit: other.merit.max(source.merit),
                    ..source
                }
            }
            None => self.sources.all.push(source),
        }
        kind
    }

    /// The links that the configuration states beat all that is found.
    pub fn add_stated_links(&mut self, config: &Config, package: &str) {
        for (kind, link) in config.plan.tables(package).flat_map(|table| &table.objects) {
            let name = |stated: &String| {
                let mut known = self
                    .sendable
                    .iter()
                    .filter(|(_, known)| adversarial_plan::is_named_by(stated, known.operation));
                known
                    .next()
                    .map_or(stated.clone(), |(name, _)| name.to_string())
            };
            let binding = Binding {
                operation: name(&link.from),
                pointer: link.at.clone(),
                after: link.after.as_ref().map(name),
                ..Binding::default()
            };
            let noun = kind_name(kind);
            let source = Source {
                kind: noun.clone(),
                noun,
                key: "id".into(),
                shape: String::new(),
                form: Form::Unknown,
                merit: 50,
                is_user: false,
            };
            self.add_source(source, Some(binding));
        }
    }

    /// Notes that each object in a request that succeeded is of the kind that its field takes.
    pub fn prove(&mut self, name: &str, recipe: &Endpoint) {
        for field in recipe.sent_fields() {
            if let Some(kind) = field.kind() {
                let labels = self.labels(name, self.unlearned(name, field));
                self.sources
                    .proven
                    .extend(labels.into_iter().map(|label| (label, kind.to_owned())));
            }
        }
    }

    /// What fields that take the same kind have in common.
    fn labels(&self, name: &str, field: &Field) -> Vec<String> {
        let param = self.sendable[name].operation.find_param(&field.param);
        let newtype = param
            .map(|param| param.type_name.to_string())
            .filter(|name| name.len() > 4 && name.ends_with("Id"));
        let own = format!(
            "{}/{}",
            field.kind().unwrap_or_default(),
            kind_name(field.name())
        );
        newtype.into_iter().chain([own]).collect()
    }

    /// Whether an ordinary user makes the objects of this kind.
    pub fn is_made_by_anyone(&self, kind: &str) -> bool {
        let maker = self
            .known()
            .objects
            .get(kind)
            .and_then(|object| self.plan.operations.get(object.binding.as_ref()?.maker()));
        maker.is_some_and(|maker| maker.special_caller().is_none() && !maker.is_safe())
    }

    /// The objects that the names suggest for a field of the signature, the likeliest first.
    pub fn named_objects(&self, name: &str, unlearned: &Endpoint, field: &Field) -> Vec<Valid> {
        let given = field
            .kind()
            .filter(|kind| self.given.gives(&self.owner(), kind))
            .map(|_| field.valid.clone());
        let mut scored = Vec::from_iter(
            self.usable_sources(name, field)
                .map(|source| (self.score(name, unlearned, field, source), source)),
        );
        scored.retain(|(score, _)| *score >= NAMED);
        scored.sort_by_key(|(score, source)| Reverse(score + source.merit));
        let objects = scored.into_iter().flat_map(|(_, source)| {
            // `from_account` and `to_account` each have an object of their own.
            let pick = match field.object() {
                Some((kind, Pick::Nth(nth)))
                    if field.source != Part::Path && kind == source.noun =>
                {
                    Pick::Nth(*nth)
                }
                _ => Pick::Nth(0),
            };
            let picks = match (source.is_user, pick) {
                (true, _) if self.known().users < 2 => vec![Pick::Nth(0)],
                (true, _) if field.kind().is_none() => vec![Pick::Peer, Pick::Nth(0)],
                (true, _) => vec![Pick::Nth(0), Pick::Peer],
                (false, pick) => vec![pick],
            };
            picks.into_iter().map(|pick| Valid::Object {
                kind: source.kind.clone(),
                pick,
            })
        });
        given.into_iter().chain(objects).collect()
    }

    /// A few objects that no name speaks for: those that a create gives, or another operation takes.
    pub fn unnamed_objects(&self, name: &str, field: &Field) -> Vec<Valid> {
        let is_taken = |source: &Source| {
            self.sources
                .proven
                .iter()
                .any(|(_, kind)| *kind == source.kind)
        };
        let mut sources = Vec::from_iter(self.usable_sources(name, field).filter(|source| {
            field.source == Part::Path && (source.merit >= 3 || !source.is_user && is_taken(source))
        }));
        let own = self.sendable[name].routes[0].shape();
        sources.sort_by_key(|source| Reverse(nearness(&own, &source.shape)));
        sources
            .into_iter()
            .take(2)
            .map(|source| Valid::Object {
                kind: source.kind.clone(),
                pick: Pick::Nth(0),
            })
            .collect()
    }

    /// Where a service makes only one sort of thing, a bare `{id}` is one of those. A made-up id
    /// could well be answered with a page that says so, and pass for valid.
    pub fn only_object(&self, name: &str, route: &Endpoint, field: &Field) -> Option<Valid> {
        let mut made = self
            .usable_sources(name, field)
            .filter(|source| !source.is_user && source.merit >= 2);
        let best = made.clone().max_by_key(|source| source.merit)?;
        let is_bare =
            field.source == Part::Path && field.name() == "id" && route.method != Method::Put;
        (is_bare && made.all(|source| source.noun == best.noun)).then(|| Valid::Object {
            kind: best.kind.clone(),
            pick: Pick::Nth(0),
        })
    }

    fn usable_sources(&self, name: &str, field: &Field) -> impl Iterator<Item = &Source> + Clone {
        let param = self.sendable[name].operation.find_param(&field.param);
        let is_single = field.fields.is_empty();
        let name = name.to_owned();
        self.sources.all.iter().filter(move |source| {
            is_single && source.form.fits(param) && !self.depends_on(&source.kind, &name, 0)
        })
    }

    /// Whether an object of this kind takes this operation to be made, or one that is not reached.
    fn depends_on(&self, kind: &str, name: &str, depth: usize) -> bool {
        let Some(binding) = self
            .known()
            .objects
            .get(kind)
            .and_then(|object| object.binding.as_ref())
        else {
            return false;
        };
        binding
            .after
            .iter()
            .chain([&binding.operation])
            .any(|maker| {
                let recipe = self
                    .plan
                    .operations
                    .get(maker)
                    .filter(|recipe| maker != name && recipe.is_usable() && depth < 6);
                recipe.is_none_or(|recipe| {
                    recipe
                        .sent_fields()
                        .iter()
                        .filter_map(|field| field.kind())
                        .any(|kind| self.depends_on(kind, name, depth + 1))
                })
            })
    }

    fn score(&self, name: &str, unlearned: &Endpoint, field: &Field, source: &Source) -> i32 {
        let own_name = self.sendable[name]
            .operation
            .find_param(&field.param)
            .map_or(field.name(), |param| param.field_name());
        let (stem, key) = split(own_name);
        let names_object = field.kind().is_some() || field.source == Part::Path;
        if [account::NAME, account::EMAIL].contains(&&*source.kind) {
            let words = Words::of(own_name);
            let by_name = account_key(own_name).or(account_key(field.name())) == Some(&source.kind)
                && own_name != "name"
                || source.kind == account::EMAIL && words.last() == "mail";
            let by_kind = field
                .kind()
                .is_some_and(|kind| is_user(&[kind]) || kind == "profile")
                && !words.names_an_id();
            return 10 * i32::from(by_name) + NAMED * i32::from(by_kind);
        }
        let shape = unlearned.shape();
        if !names_object {
            // A name that the client chose, such as that of the category to delete.
            let is_chosen = key == source.key && shape == source.shape;
            // A placeholder that is named like its kind of object has taken these.
            let placeholder = format!("{stem}/{stem}");
            let is_proven = self
                .sources
                .proven
                .contains(&(placeholder, source.kind.clone()));
            return NAMED * i32::from(is_chosen || is_proven);
        }
        let before = unlearned
            .route
            .split(&format!("/{{{}", field.name()))
            .next()
            .filter(|_| field.source == Part::Path);
        let is_below = before.is_some_and(|before| Endpoint::shape_of(before) == source.shape);
        let by_user = source.is_user
            && [field.kind().unwrap_or_default(), &stem]
                .iter()
                .any(|noun| is_user(&[noun]));
        let by_noun = likeness(field.kind().unwrap_or_default(), &source.noun)
            .max(likeness(&stem, &source.noun))
            .max(NAMED * i32::from(by_user));
        let is_proven = self
            .labels(name, field)
            .into_iter()
            .any(|label| self.sources.proven.contains(&(label, source.kind.clone())));
        let is_id = |key: &str| matches!(key, "id" | "uuid");
        let by_key = match () {
            _ if key == source.key || is_id(&key) && is_id(&source.key) => 3,
            _ if is_id(&key) && !Words::of(&source.key).names_an_id() => -4,
            _ => 0,
        };
        by_noun
            + by_key
            + 5 * i32::from(is_below)
            + 8 * i32::from(is_proven)
            + 2 * i32::from(is_below && by_noun == 0 && source.merit >= 3)
    }
}
