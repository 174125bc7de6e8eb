//! What to change in a request that was refused.

use adversarial_exchange::is_file_name_key;
use adversarial_model::operation::{Param, ParamKind, Source, Step as Way};
use adversarial_model::vocabulary::Words;
use adversarial_plan::{Audience, Endpoint, Field, Pick, Valid, account, account_key, are_rivals};
use serde_json::json;

use super::Learner;
use super::attempt::{Attempt, behaviour};
use super::values::{FORMS, Move, literal};

/// The recipe with these fields sent, and with these values where one is given.
fn with<'f>(
    recipe: &Endpoint,
    edits: impl IntoIterator<Item = (&'f Field, Option<Valid>)>,
) -> Endpoint {
    let mut next = recipe.clone();
    for (field, valid) in edits {
        if let Some(field) = next.field_mut(&field.param) {
            field.required = true;
            field.valid = valid.unwrap_or(field.valid.clone());
        }
    }
    next
}

impl Learner<'_, '_> {
    /// The changes that may get a refused request further.
    pub fn moves(&self, name: &str, recipe: &Endpoint, attempt: &Attempt) -> Vec<(Move, Endpoint)> {
        // Another caller who names the same user would succeed too, and look like a role.
        let mut moves = Vec::from_iter(
            self.with_peer(recipe)
                .filter(|_| attempt.is_turned_away())
                .map(|next| (Move::Named, next)),
        );
        let how = if attempt.is_turned_away() {
            Move::Named
        } else {
            Move::Likely
        };
        for caller in self
            .callers(name, recipe)
            .into_iter()
            .filter(|_| !recipe.is(|known| known.is_entrance))
        {
            let mut next = recipe.clone();
            behaviour(&mut next).caller = caller;
            moves.push((
                if attempt.depth() == 4 {
                    Move::Blind
                } else {
                    how
                },
                next,
            ));
        }
        if matches!(attempt.status(), Some(404 | 405) | None) || attempt.is_turned_away() {
            moves.extend(
                self.other_routes(name, recipe)
                    .into_iter()
                    .map(|next| (Move::Likely, next)),
            );
        }

        if matches!(attempt.status(), Some(404 | 415)) {
            moves.extend(with_media_type(recipe).map(|next| (Move::Likely, next)));
        }

        let operation = self.sendable[name].operation;
        let complaint = format!(
            "_{}_",
            Vec::from_iter(Words::of(&attempt.complaint).iter()).join("_")
        );
        let sent = recipe.sent_fields();
        // What lies within a part that is left out would not be sent either.
        let within = sent
            .iter()
            .filter(|field| field.valid != Valid::List(0))
            .flat_map(|field| &field.fields);
        let optional =
            Vec::from_iter(
                recipe.fields.iter().chain(within).filter(|field| {
                    !field.required && operation.find_param(&field.param).is_some()
                }),
            );
        moves.extend(
            self.wholesale(name, recipe, &sent, &optional)
                .into_iter()
                .map(|next| (Move::Likely, next)),
        );
        for field in sent.iter().chain(&optional).copied() {
            let own_name = Vec::from_iter(Words::of(field.name()).iter()).join("_");
            let is_named =
                complaint.contains(&format!("_{own_name}_")) && !is_file_name_key(field.name());
            if !field.required {
                let is_telling = account_key(field.name()) == Some(account::PASSWORD)
                    || operation
                        .find_param(&field.param)
                        .is_some_and(|param| param.kind == ParamKind::Bytes);
                let how = if is_named {
                    Move::Named
                } else if is_telling {
                    Move::Likely
                } else {
                    Move::Blind
                };
                let object = self
                    .named_objects(
                        name,
                        &self.sendable[name].routes[0],
                        self.unlearned(name, field),
                    )
                    .into_iter()
                    .next();
                moves.push((
                    how,
                    with(
                        recipe,
                        [(
                            field,
                            object.filter(|_| self.unlearned(name, field).kind().is_some()),
                        )],
                    ),
                ));
                continue;
            }
            for (how, valid) in self.other_values(name, field, attempt, is_named) {
                moves.push((
                    if is_named { Move::Named } else { how },
                    with(recipe, [(field, Some(valid))]),
                ));
            }
        }
        moves.extend(
            other_variants(recipe)
                .into_iter()
                .map(|next| (Move::Likely, next)),
        );
        moves
    }

    /// The request about the other actor, if it is about its own caller.
    fn with_peer(&self, recipe: &Endpoint) -> Option<Endpoint> {
        let subject = recipe.subject().filter(|_| self.known().users > 1)?;
        let (kind, pick) = subject.object()?;
        let is_user = self.known().objects.get(kind)?.audience == Audience::User;
        let peer = Valid::Object {
            kind: kind.into(),
            pick: Pick::Peer,
        };
        (is_user && *pick != Pick::Peer).then(|| with(recipe, [(subject, Some(peer))]))
    }

    /// The field as the signature has it.
    pub fn unlearned<'f>(&'f self, name: &str, field: &'f Field) -> &'f Field {
        self.sendable[name].routes[0]
            .field(&field.param)
            .unwrap_or(field)
    }

    /// The operation's other routes, and the prefixes of other operations where its own is unseen.
    fn other_routes(&self, name: &str, recipe: &Endpoint) -> Vec<Endpoint> {
        let sendable = &self.sendable[name];
        let mut routes =
            Vec::from_iter((0..sendable.routes.len()).map(|route| self.first_guess(name, route)));
        if sendable
            .operation
            .routes
            .iter()
            .all(|route| route.unknown_prefix)
            && self.plan.policy.prefix.is_none()
        {
            let reached = self
                .plan
                .operations
                .iter()
                .filter(|(other, known)| *other != name && known.is_usable());
            let starts = reached.flat_map(|(_, known)| {
                known
                    .route
                    .match_indices('/')
                    .skip(1)
                    .take(2)
                    .map(|(at, _)| &known.route[..at])
            });
            let mut prefixes = Vec::from_iter(
                starts
                    .chain(["/api", "/api/v1", "/v1"])
                    .filter(|prefix| !prefix.contains('{')),
            );
            prefixes.sort_unstable();
            prefixes.dedup();
            let own = &sendable.routes[0].route;
            routes.extend(prefixes.into_iter().map(|prefix| Endpoint {
                route: format!("{prefix}{own}"),
                ..recipe.clone()
            }));
        }
        routes
    }

    /// Changes to many fields at once: all optional values, empty lists, and dates for texts.
    fn wholesale(
        &self,
        name: &str,
        recipe: &Endpoint,
        sent: &[&Field],
        optional: &[&Field],
    ) -> Vec<Endpoint> {
        let is_plain = |field: &&&Field| !self.unlearned(name, field).holds_objects();
        let is_single = |field: &&&Field| field.fields.is_empty();
        let is_open = |field: &&&Field| {
            self.param(name, field)
                .is_some_and(|param| matches!(param.kind, ParamKind::Any | ParamKind::Object))
        };
        let mut changes = vec![
            with(
                recipe,
                optional.iter().filter(is_open).map(|field| (*field, None)),
            ),
            with(
                recipe,
                optional
                    .iter()
                    .filter(is_plain)
                    .filter(is_single)
                    .map(|field| (*field, None)),
            ),
            with(recipe, optional.iter().map(|field| (*field, None))),
            with(
                recipe,
                sent.iter()
                    .filter(|field| matches!(field.valid, Valid::List(_)))
                    .map(|field| (*field, Some(Valid::List(0)))),
            ),
        ];
        let texts = sent
            .iter()
            .filter(|field| matches!(&field.valid, Valid::Text(text) if text == "sample1"));
        changes.push(with(
            recipe,
            texts.map(|field| (*field, Some(literal(&json!(FORMS[0]))))),
        ));
        changes
    }

    pub fn param(&self, name: &str, field: &Field) -> Option<&Param> {
        self.sendable[name].operation.find_param(&field.param)
    }
}

/// A route's guard may ask for JSON even of a write that has no body.
fn with_media_type(recipe: &Endpoint) -> Option<Endpoint> {
    const HEADER: &str = "content-type";
    let has_one = recipe
        .fields
        .iter()
        .any(|field| field.is_in_body() || field.param == HEADER);
    let mut next = (!recipe.is_safe() && !has_one).then(|| recipe.clone())?;
    next.fields.push(Field {
        param: HEADER.into(),
        source: Source::Header,
        way: vec![Way::Field(HEADER.into())],
        required: true,
        valid: literal(&json!("application/json")),
        same_as: None,
        fields: Vec::new(),
    });
    Some(next)
}

/// The recipe with each other variant of an enum first, which is the one that is sent.
fn other_variants(recipe: &Endpoint) -> Vec<Endpoint> {
    let is_in_variant = |field: &&Field| {
        field
            .way
            .iter()
            .any(|way| matches!(way, Way::Variant { .. }))
    };
    let holders = recipe
        .sent_fields()
        .into_iter()
        .map(|field| (Some(&field.param), &field.fields));
    let mut recipes = Vec::new();
    for (holder, fields) in holders.chain([(None, &recipe.fields)]) {
        let mut leaders = Vec::<&Field>::new();
        for field in fields.iter().filter(is_in_variant) {
            if leaders
                .iter()
                .all(|leader| are_rivals(&leader.way, &field.way))
            {
                leaders.push(field);
            }
        }
        for leader in leaders.iter().skip(1).take(4) {
            let mut next = recipe.clone();
            let siblings = match holder {
                Some(param) => next.field_mut(param).map(|field| &mut field.fields),
                None => Some(&mut next.fields),
            };
            if let Some(siblings) = siblings {
                siblings.sort_by_key(|field| are_rivals(&leader.way, &field.way));
            }
            recipes.push(next);
        }
    }
    recipes
}
