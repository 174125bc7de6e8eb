//! From a type to the params that it holds.

mod adapters;
mod by_hand;
mod data;
mod doubts;
mod enums;
pub mod known;
pub mod layout;
mod outside;
#[cfg_attr(not(feature = "proto"), path = "without_proto.rs")]
pub mod proto;
mod response;
pub mod rules;
mod slot;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;

pub use self::slot::Slot;
use super::declarations::Declarations;
use adversarial_model::operation::{
    Blind, Collection, Param, ParamKind, PartKind, Presence, Source, Step, tree,
};
use adversarial_source::program::{Code, Def, Type};

/// How many types may wrap one another, named or not, before the rest is cut.
const NESTING_LIMIT: usize = 48;

/// How many types the inputs of one operation may spell out.
pub const EXPANSION_LIMIT: usize = 50_000;

/// How many params the operations of a workspace may have in all. Each takes about 2 kB with its cases.
pub const PARAM_LIMIT: usize = 500_000;

/// Gathers the params of one operation.
pub struct Shapes<'c, 'a> {
    code: &'c Code<'a>,
    declarations: &'c Declarations<'a>,
    pub params: Vec<Param>,
    /// The keys of a form or a query whose values are written as JSON.
    pub json_members: Vec<(Source, Arc<str>, PartKind)>,
    /// How many params all operations have so far.
    total: &'c AtomicUsize,
    names: FxHashSet<String>,
    /// The structs and enums on the way to the current value.
    trail: Vec<Def<'a>>,
    /// Whether the values are written, and not read.
    is_response: bool,
    nesting: usize,
    steps: usize,
}

impl<'c, 'a> Shapes<'c, 'a> {
    pub fn new(
        code: &'c Code<'a>,
        declarations: &'c Declarations<'a>,
        total: &'c AtomicUsize,
    ) -> Self {
        Self {
            code,
            declarations,
            params: Vec::new(),
            json_members: Vec::new(),
            total,
            names: FxHashSet::default(),
            trail: Vec::new(),
            is_response: false,
            nesting: 0,
            steps: 0,
        }
    }

    pub fn is_past_limit(&self) -> bool {
        self.steps > EXPANSION_LIMIT
    }

    /// Counts one more type, and says whether to look into it.
    pub fn may_go_on(&mut self) -> bool {
        self.steps += 1;
        !self.is_past_limit() && self.total.load(Ordering::Relaxed) <= PARAM_LIMIT
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Takes out a param and all that lies within it.
    pub fn remove(&mut self, name: &str) -> Option<Param> {
        let own = self.params.iter().find(|param| param.name == name)?.clone();
        let mut is_gone = Vec::<bool>::new();
        for param in &self.params {
            is_gone.push(param.name == name || param.node.holder.is_some_and(|at| is_gone[at]));
        }
        self.params = tree::select(&self.params, (0..is_gone.len()).filter(|&at| !is_gone[at]));
        self.names = self.params.iter().map(|param| param.name.clone()).collect();
        Some(own)
    }

    /// Sets aside the names that are taken, for [`Self::end_argument`].
    pub fn begin_argument(&mut self) -> FxHashSet<String> {
        std::mem::take(&mut self.names)
    }

    /// Puts `label.` before those of an argument's params whose names were taken.
    pub fn end_argument(&mut self, label: &str, first: usize, taken: FxHashSet<String>) {
        let top = |name: &str| name.split(['.', '[']).next().unwrap_or_default().to_owned();
        self.names = taken;
        for param in &mut self.params[first..] {
            if self.names.contains(&top(&param.name)) {
                param.name = format!("{label}.{}", param.name);
                param.node.depth += 1;
                param.shadowed |= self.names.contains(&param.name);
            }
        }
        self.names
            .extend(self.params[first..].iter().map(|param| param.name.clone()));
    }

    /// Adds the params that a value of this type holds.
    pub fn add(&mut self, ty: &Type<'a>, slot: Slot) {
        if !self.may_go_on() {
            return;
        }
        if self.nesting == NESTING_LIMIT {
            return self.emit(slot, ParamKind::Unresolved(Blind::Cut));
        }
        let first = self.params.len();
        let prefix = slot.prefix().text;
        let name = slot.param.name.clone();
        let declared = self.declarations.of_type(ty);
        self.nesting += 1;
        match declared.and_then(|(_, facts)| facts.kind) {
            Some(_) => self.emit(slot.typed(ty), ParamKind::Any),
            None => self.add_undeclared(ty, slot.typed(ty)),
        }
        self.nesting -= 1;
        if let Some(declared) = declared {
            self.declarations.apply_to_type(
                self.code,
                ty,
                declared,
                &name,
                &prefix,
                &mut self.params[first..],
            );
        }
    }

    fn add_undeclared(&mut self, ty: &Type<'a>, slot: Slot) {
        match ty {
            Type::Local(def, arguments) => match self.code.open_alias(ty) {
                Some(target) => self.add(&target, slot),
                None => self.add_data(*def, arguments, slot),
            },
            Type::Slice(item, length) => {
                self.add_collection(
                    length.map_or(Collection::List, Collection::Array),
                    item,
                    slot,
                );
            }
            Type::Tuple(types) => self.add_tuple(types, slot),
            Type::Outside(..) | Type::Unknown(..) => {
                match ty
                    .outside()
                    .and_then(|(package, name)| known::lookup(package, name))
                {
                    Some(known) => self.add_known(known, ty, slot),
                    None if ty.outside() == Some(("dropshot", "PaginationParams")) => {
                        self.add_pagination(ty, slot)
                    }
                    None => self.emit(slot, ParamKind::Unresolved(Blind::Type(ty.name().into()))),
                }
            }
        }
    }

    fn add_collection(&mut self, collection: Collection, item: &Type<'a>, slot: Slot) {
        // Among keys and values, only Rocket reads bytes, and only into a slice.
        let is_keyed = !matches!(
            slot.param.source,
            Source::Json | Source::Body | Source::Message | Source::Argument | Source::Unknown
        );
        if item.is_standard("u8")
            && collection == Collection::List
            && !(is_keyed && &*slot.param.type_name == "Vec")
        {
            return self.emit(slot, ParamKind::Bytes);
        }
        let item_slot = slot.item();
        let list = self.emit_holder(slot, ParamKind::Collection(collection));
        self.add(item, item_slot.within(list));
    }

    fn add_tuple(&mut self, types: &[Type<'a>], slot: Slot) {
        if types.is_empty() {
            return;
        }
        if !slot.has_room() {
            return self.emit(slot, ParamKind::Unresolved(Blind::Cut));
        }
        let slot = self.open(slot);
        for (position, ty) in types.iter().enumerate() {
            self.add(
                ty,
                slot.inner(
                    &format!("{}{position}", slot.prefix().text),
                    Step::Position(position),
                ),
            );
        }
    }

    /// Adds a struct, unless it gives no param of its own. Returns the slot that its fields start from.
    fn open(&mut self, slot: Slot) -> Slot {
        if slot.transparent.is_some() {
            return slot;
        }
        let holder = self.emit_holder(slot.clone(), ParamKind::Object);
        slot.within(holder)
    }

    fn emit_holder(&mut self, slot: Slot, kind: ParamKind) -> usize {
        self.emit(slot, kind);
        self.params.len() - 1
    }

    /// Adds an input that cannot be seen into, wherever it comes from.
    pub fn emit_blind(&mut self, name: &str, why: Blind) {
        let shadowed = !self.names.insert(name.to_owned());
        let param = Slot::whole(name, Source::Unknown).param;
        self.params.push(Param {
            kind: ParamKind::Unresolved(why),
            type_name: "unknown".into(),
            shadowed,
            ..param
        });
    }

    /// Adds one param, as an id where its type or its name says so.
    pub fn emit(&mut self, slot: Slot, kind: ParamKind) {
        let kind = match (kind, slot.format) {
            (ParamKind::String(None), format) => ParamKind::String(format),
            (kind, _) => kind,
        };
        let kind = slot
            .as_identifier(&kind)
            .map_or(kind, ParamKind::Identifier);
        let shadowed = !self.names.insert(slot.param.name.clone());
        let is_filled_in = slot.param.presence == Presence::Required && slot.is_filled_in(&kind);
        let mut param = Param {
            presence: if is_filled_in {
                Presence::Defaulted
            } else {
                slot.param.presence
            },
            kind,
            shadowed,
            ..slot.param
        };
        if param.type_name.is_empty() {
            param.type_name = param.kind.name().into();
        }
        self.total.fetch_add(1, Ordering::Relaxed);
        tree::attach(&mut self.params, param);
    }
}
