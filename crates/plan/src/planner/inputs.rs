//! Trials that send one odd value, or leave values out.

use serde_json::Value;

use super::context::Call;
use super::script::{Proof, Script};
use super::unplanned::Unplanned;
use crate::format::{Check, Field, Term, Valid};
use adversarial_exchange::is_secret_name;
use adversarial_model::WHOLE_OPERATION;
use adversarial_model::input::{Concrete, Input, Unbuilt};
use adversarial_model::operation::{Param, ParamKind, Source, Step as Way};
use adversarial_model::oracle::Oracle;
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::values::is_unique;

/// The longest value that a plan spells out.
const LONGEST_LITERAL: usize = 4096;

/// The longest value for a URL or a header, where escaping can make it three times as long.
const LONGEST_IN_HEAD: usize = 20_000;

/// The numbers up to this one, in a row, overflow a length of 16 bits.
const LAST_COUNTED: usize = 16_000;

/// More than a page, or than an old SQLite binds in one statement.
const MANY_ITEMS: usize = 1001;

impl<'a> Script<'a> {
    /// The param's field, which it lacks where the scan cannot tell how it is sent.
    pub fn field_of(&self, param: &Param) -> Result<&'a Field, Unplanned> {
        self.served.field(&param.name).ok_or(Unplanned::Unseen)
    }

    /// Sends the input as the param. `at_min` is the id of its `at-min` case, if that must pass.
    pub fn value(
        &mut self,
        input: &Input,
        param: &Param,
        oracle: Oracle,
        at_min: Option<String>,
    ) -> Result<Proof, Unplanned> {
        let field = self.field_of(param)?;
        let term = self.term(input, param, field)?;
        let term = match oracle.is_decisive() {
            true => term,
            false => self.shortened(term, input, param),
        };
        let plain = self.valid(self.owner(), None);
        let valid = self.valid(self.owner(), Some(field));
        match at_min.filter(|_| !self.served.writes() && !valid.set.is_empty()) {
            // The least value is a valid one, which spares a control of its own.
            Some(case) => {
                self.control(&plain);
                if case != self.case {
                    let least = plain
                        .clone()
                        .with(field, self.term(&Input::AtMin, param, field)?);
                    self.add(case.clone(), &least, Check::Accept, Some(case));
                }
            }
            // Unless the maximum itself is accepted, one more may be refused for any reason.
            None if *input == Input::OverMax && oracle == Oracle::Reject => {
                let most = self.term(&Input::AtMax, param, field)?;
                self.control(&plain.clone().with(field, most));
            }
            // A sample that is no good for this field must not keep the input from being sent.
            None if self.plan.is_shared() && !oracle.is_decisive() => _ = self.control(&plain),
            None => _ = self.control(&valid),
        }
        // It could be refused for its repeats, and not for its length.
        let is_padded_out = matches!(term, Term::Items { count, distinct } if distinct < count);
        let is_moot = is_padded_out && *input != Input::Duplicates;
        let call = plain.with(field, term);
        if let (Input::AtMax, Oracle::Accept, Source::Json, [Way::Field(member)]) =
            (input, oracle, field.source, &field.way[..])
        {
            self.probe(
                "",
                &call,
                Check::Whole {
                    member: member.to_string(),
                },
            );
            return Ok(Proof::Decides);
        }
        let proof = self.expect(&call, None, oracle);
        Ok(if is_moot { Proof::Survives } else { proof })
    }

    /// Sends the input to an operation for which no valid request is known.
    pub fn for_crashes(&mut self, input: &Input, param: &Param) -> Result<Proof, Unplanned> {
        let field = self.field_of(param)?;
        let term = self
            .term(input, param, field)
            .map_err(|_| Unplanned::Unreached)?;
        let term = self.shortened(term, input, param);
        self.probe(
            "",
            &self.valid(self.owner(), None).with(field, term),
            Check::Survive,
        );
        Ok(Proof::Survives)
    }

    /// Sends a list in place of the body's object.
    pub fn wrong_shape(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let body = Input::wrong_shape(self.served.operation);
        let mut call = self.valid(self.owner(), None);
        self.control(&call);
        call.set.insert(WHOLE_OPERATION.into(), literal(&body)?);
        Ok(self.expect(&call, None, oracle))
    }

    /// Huge values would be most of a run's time, and a debug build that merely works through them
    /// would seem to hang. A shorter text that does not compress overflows the same columns.
    fn shortened(&self, term: Term, input: &Input, param: &Param) -> Term {
        if *input != Input::Huge || !term.is_bulky() || !self.plan.is_shared() {
            return term;
        }
        let is_free_text =
            matches!(param.kind, ParamKind::String(_)) && param.reading.patterns.is_empty();
        match term {
            Term::Padded {
                before,
                fill: 'a',
                after,
                ..
            } if is_free_text => Term::Counted {
                // The serial is spelled over these.
                before: before + "aaaaaaaa",
                last: LAST_COUNTED,
                after,
            },
            Term::Items { distinct, .. } => Term::Items {
                count: MANY_ITEMS,
                distinct: distinct.min(MANY_ITEMS),
            },
            other => other,
        }
    }

    fn term(&self, input: &Input, param: &Param, field: &Field) -> Result<Term, Unplanned> {
        let is_collection = matches!(param.kind, ParamKind::Collection(_));
        if let Some(count) = input.measure(param).filter(|_| is_collection) {
            return items(input, field, count.as_f64() as usize);
        }
        let built = input
            .build(self.served.operation, param)
            .map_err(|unbuilt| match unbuilt {
                Unbuilt::Situational => Unplanned::Situational,
                Unbuilt::TooLarge => Unplanned::TooLarge,
            })?;
        if !can_carry(field.source, &built) {
            return Err(Unplanned::Unsendable);
        }
        match built {
            Concrete::Absent => Ok(Term::Absent),
            Concrete::NotANumber => Ok(Term::Json("\"NaN\"".into())),
            Concrete::Json(Value::Array(items)) if *input == Input::Duplicates => Ok(Term::Items {
                count: items.len(),
                distinct: items.len() - 1,
            }),
            Concrete::Json(Value::String(text)) => padded(&text),
            Concrete::Json(value) => literal(&value),
            Concrete::Bytes(bytes) => match String::from_utf8(bytes) {
                Ok(text) if field.source != Source::Json => padded(&text),
                Ok(text) => raw(text.into_bytes()),
                Err(binary) => raw(binary.into_bytes()),
            },
        }
    }

    /// Sets optional fields, leaves them out of a second update, and requires that they stay.
    pub fn keeps(&mut self, left_out: Option<&Param>) -> Result<Proof, Unplanned> {
        // A new name may move the object out of the reach of its read.
        let is_name = |field: &Field| is_unique(&Vec::from_iter(Words::of(field.name()).iter()));
        let renames = |field: &Field| is_name(field) && self.served.subject.is_some_and(is_name);
        let content = self.served.optional_content.iter().copied();
        let others = Vec::from_iter(content.filter(|field| !renames(field)));
        let (kept, sent) = match left_out {
            Some(param) => {
                let field = self.field_of(param)?;
                // An update of nothing could be refused, and then would wipe nothing either.
                let is_apart = |other: &&Field| self.served.lineage(field).all(|own| own != *other);
                (vec![field], others.iter().copied().find(is_apart))
            }
            None => (others.clone(), None),
        };
        let member = |field: &&Field| match field.way.last() {
            Some(Way::Field(name)) if !is_secret_name(name) => Some(name.to_string()),
            _ => None,
        };
        let members = Vec::from_iter(kept.iter().filter_map(member));
        let valid = self.valid(self.owner(), sent);
        let set = |call: Call, field: &&Field| call.with(field, unlike_default(field));
        let first = kept.iter().fold(valid.clone(), set);
        let read = self
            .read_back(self.owner(), &first, None)
            .filter(|_| !members.is_empty());
        let read = read.ok_or(Unplanned::NoWitness)?;

        let label = left_out.map_or("all", |param| &param.name);
        self.require(&format!("sets+{label}"), &first, Check::Control);
        let since = self.require(&format!("reads+{label}"), &read, Check::Control);
        let second = match left_out {
            Some(_) => valid.with(kept[0], Term::Absent),
            None => self.without_optionals(),
        };
        self.probe("", &second, Check::Survive);
        self.probe("after", &read, Check::Keeps { since, members });
        Ok(Proof::Decides)
    }

    /// The valid request with no optional field.
    pub fn without_optionals(&self) -> Call {
        let held = self
            .served
            .optional_content
            .iter()
            .filter(|field| field.required);
        held.fold(self.valid(self.owner(), None), |call, field| {
            call.with(field, Term::Absent)
        })
    }

    /// Adds a member that the operation does not declare.
    pub fn extra_field(&mut self, oracle: Oracle) -> Result<Proof, Unplanned> {
        let valid = self.valid(self.owner(), None);
        let extra = self
            .served
            .field(Input::EXTRA_FIELD)
            .ok_or(Unplanned::Unsendable)?;
        self.control(&valid);
        Ok(self.expect(&valid.with(extra, Term::Valid), None, oracle))
    }
}

/// A value that a wipe would visibly change: not `false`, nor the first variant.
fn unlike_default(field: &Field) -> Term {
    if matches!(&field.valid, Valid::OneOf(samples) if samples.len() > 1) {
        return Term::Other;
    }
    Term::Valid
}

fn items(input: &Input, list: &Field, count: usize) -> Result<Term, Unplanned> {
    /// No fixture should have to own more objects, nor a trial to render more items.
    const MOST_OBJECTS: usize = 1001;
    const MOST_ITEMS: usize = 100_000;
    let holds_objects = list.holds_objects();
    let available = match &list.fields[..] {
        _ if holds_objects && *input == Input::Huge => 1,
        _ if holds_objects => MOST_OBJECTS,
        [
            Field {
                valid: Valid::OneOf(samples),
                way,
                ..
            },
        ] if way.is_empty() => samples.len(),
        _ => usize::MAX,
    };
    match list.source {
        _ if count > MOST_ITEMS => Err(Unplanned::TooLarge),
        _ if count > available && *input != Input::Huge => Err(Unplanned::TooFewItems),
        Source::Json => Ok(()),
        // Pairs have no way to say "an empty list".
        _ if count == 0 => Err(Unplanned::Unsendable),
        Source::Query if count > MOST_OBJECTS => Err(Unplanned::TooLarge),
        Source::Query | Source::Form | Source::Multipart => Ok(()),
        _ => Err(Unplanned::Unsendable),
    }?;
    Ok(Term::Items {
        count,
        distinct: count.min(available),
    })
}

fn can_carry(source: Source, built: &Concrete) -> bool {
    if source == Source::Json {
        return *built != Concrete::NotANumber;
    }
    let Some(text) = built.to_text() else {
        return *built == Concrete::Absent && source != Source::Path;
    };
    match source {
        // An empty segment makes another route.
        Source::Path => !text.is_empty() && text.len() <= LONGEST_IN_HEAD,
        Source::Query => text.len() <= LONGEST_IN_HEAD,
        Source::Header | Source::Cookie => {
            text.len() <= LONGEST_IN_HEAD && !text.contains(char::is_control)
        }
        _ => true,
    }
}

fn literal(value: &Value) -> Result<Term, Unplanned> {
    let json = value.to_string();
    if json.len() <= LONGEST_LITERAL {
        Ok(Term::Json(json))
    } else {
        Err(Unplanned::TooLarge)
    }
}

fn raw(bytes: Vec<u8>) -> Result<Term, Unplanned> {
    if bytes.len() <= LONGEST_LITERAL {
        Ok(Term::Bytes(bytes))
    } else {
        Err(Unplanned::TooLarge)
    }
}

fn padded(text: &str) -> Result<Term, Unplanned> {
    match Term::padded(text) {
        Some(Term::Padded { before, after, .. })
            if before.len() + after.len() > LONGEST_LITERAL =>
        {
            Err(Unplanned::TooLarge)
        }
        Some(term) => Ok(term),
        None => literal(&text.into()),
    }
}
