//! Clues: the closed list of things that a generator can ask about an operation or a param.

use std::ops::BitOr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::nearest;

macro_rules! clues {
    (operation { $($of_operation:tt)* } param { $($of_param:tt)* }) => {
        clues!($($of_operation)* $($of_param)*);
    };
    ($($variant:ident = $name:literal: $phrase:literal,)*) => {
        /// Something that is true or false of a target.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Clue {
            $(#[doc = $phrase] $variant,)*
        }

        impl Clue {
            /// Every one: those about the operation, then those about the param.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in a generator file.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it says.
            pub fn phrase(self) -> &'static str {
                match self { $(Self::$variant => $phrase,)* }
            }
        }
    };
}

clues! {
    operation {
        Remote = "remote": "the operation is served over HTTP or gRPC",
        Routed = "routed": "the operation has a known route",
        Mutates = "mutates": "the operation changes state",
        DeclaredMutates = "declared-mutates": "`mutates` is declared",
        Creates = "creates": "the operation creates an object",
        Updates = "updates": "the operation updates an object",
        Deletes = "deletes": "the operation deletes an object",
        Idempotent = "idempotent": "a repeat is meant to change nothing",
        DeclaredIdempotent = "declared-idempotent": "`idempotent` is declared",
        Keyed = "keyed": "the operation takes an idempotency key",
        Caller = "caller": "the operation needs a caller",
        DeclaredCaller = "declared-caller": "`auth = \"required\"` is declared",
        OptionalCaller = "optional-caller": "the operation takes a caller if there is one",
        Public = "public": "`auth = \"none\"` is declared",
        Apart = "apart": "most of the workspace's operations show a caller, and none of this package's five or more",
        Unmounted = "unmounted": "nothing outside tests names the handler, so no router mounts it",
        Unimplemented = "unimplemented": "the handler only answers that it is not implemented",
        PublicObjects = "public-objects": "a stranger may read each sort of object that the operation names",
        SignUp = "sign-up": "the operation takes a new account's name and password, or is named like a step of making or recovering one",
        OnceOnly = "once-only": "the operation takes an amount, a key or an email address, or is named like what must happen once, such as a payment",
        Reacts = "reacts": "the operation is named like a reaction, such as a vote or a comment",
        Links = "links": "the operation is named like one that ties two objects together",
        Entrance = "entrance": "the operation is named like a way in, such as a login or a sign-up",
        TakesToken = "takes-token": "a token that stands in for credentials must be sent",
        Social = "social": "the operation is named like one that is meant for others' objects, such as a follow",
        BackOffice = "back-office": "the route is under `admin` or `system`, outside any one tenant",
        Role = "role": "the caller must have a role",
        Cookies = "cookies": "a browser sends the caller's credentials by itself",
        States = "states": "`states` are declared",
        BodyFields = "body-fields": "the request has a JSON body or a form",
        JsonObject = "json-object": "the body is a JSON object",
        OptionalFields = "optional-fields": "two or more fields of the body may be left out",
        RequiredFields = "required-fields": "the body has a required field other than an id",
        MayOmit = "may-omit": "a field of the body may be left out",
        OptionalFilters = "optional-filters": "the operation has params, and every one may be left out",
        NamesObject = "names-object": "the operation takes an id that must be sent",
        TakesTenantId = "takes-tenant-id": "the operation takes the id of a tenant's object, perhaps as a filter",
        Batch = "batch": "the operation takes a list",
        Related = "related": "the operation names two objects",
    }
    param {
        Collection = "collection": "the param is a collection",
        String = "string": "the param is a string",
        Number = "number": "the param is a number",
        Boolean = "boolean": "the param is a boolean",
        Identifier = "identifier": "the param is an id",
        Enum = "enum": "the param is an enum",
        Url = "url": "the param is a URL",
        Time = "time": "the param is a date or a time",
        Bytes = "bytes": "the param is a raw body or a file",
        Object = "object": "the param is a struct",
        Any = "any": "the param is any JSON value",
        Unresolved = "unresolved": "the scan cannot see into the param",
        Optional = "optional": "the param is an `Option`",
        Defaulted = "defaulted": "the param has a default",
        Required = "required": "the param must be sent",
        Map = "map": "the param is a collection whose keys the sender chooses",
        Cut = "cut": "the param's fields lie past the depth limit",
        TextId = "text-id": "the param is an id held in a string",
        Formatted = "formatted": "the param is a string of a set format, such as an email address",
        TopLevel = "top-level": "the param is not nested, except in an envelope around the whole body",
        Deep = "deep": "the param lies two structs deep or more",
        Whole = "whole": "the param is a whole argument, or a whole part of the request",
        Addressed = "addressed": "the param is the last segment of the route",
        Item = "item": "the param stands for the items of a collection",
        InPath = "in-path": "the param is part of the path",
        InHeader = "in-header": "the param is a header or a cookie",
        InJson = "in-json": "the param is part of a JSON body",
        InBody = "in-body": "the param is part of a body or a message, or a plain argument",
        Typed = "typed": "the param arrives typed: as an argument, or in a protobuf message",
        HasMin = "has-min": "the param has a minimum",
        HasMax = "has-max": "the param has a maximum",
        DeclaredMax = "declared-max": "`max` is declared",
        ClampsMin = "clamps-min": "a value under the minimum is raised to it",
        ClampsMax = "clamps-max": "a value over the maximum is lowered to it",
        CountsBytes = "counts-bytes": "the maximum counts bytes",
        ExcludesNegative = "excludes-negative": "the minimum is 0 or more",
        ExcludesZero = "excludes-zero": "the minimum is above 0",
        ExcludesOne = "excludes-one": "the minimum is above 1",
        TenantScoped = "tenant-scoped": "the param, or each of its items, names one tenant's object",
        DeclaredTenantScoped = "declared-tenant-scoped": "`tenant_scoped` is declared",
        Child = "child": "the param names an object within the one that another param names",
        Parent = "parent": "another param names an object within this one's",
        IdempotencyKey = "idempotency-key": "the param is the idempotency key",
        Limit = "limit": "the param is named like a page size",
        Offset = "offset": "the param is named like a page number or an offset",
        PageNumber = "page-number": "the param is named like a page number",
        Amount = "amount": "the param is named like a size or an amount",
        Password = "password": "the param is named like a password",
        Token = "token": "the param is named like a token that stands in for credentials",
        ByName = "by-name": "the param is an id that is a name, such as a slug or a version",
        Communal = "communal": "the param is named like the id of what no tenant owns, such as a shard, a language or a date",
        FileName = "file-name": "the param is named like a file or a path",
        Link = "link": "the param is a URL, or a string that is named like one",
        UserId = "user-id": "the param is named like the id of a user",
        Email = "email": "the param is a string that is named like an email address",
        Unique = "unique": "the param is a string that is named like something that no two objects share",
        Unused = "unused": "the param is a placeholder that nothing acts on",
        Labels = "labels": "the param is a list of plain values, and not of ids or structs",
        Alternative = "alternative": "the param and its parent may both be left out, and so may be alternatives",
        NewId = "new-id": "the param is named like the id of what the operation creates",
        Precious = "precious": "the param is one of the two optional fields that would hurt most to lose",
        AmongFirst = "among-first": "the param is one of the first three of its kind at its level",
    }
}

const _: () = assert!(Clue::ALL.len() <= u128::BITS as usize);

impl Clue {
    /// Whether it is about a param, and so never holds for a whole operation.
    pub fn is_about_param(self) -> bool {
        self >= Self::Collection
    }

    /// Whether `param_kinds` can list it.
    pub(super) fn is_param_kind(self) -> bool {
        (Self::Collection..=Self::Optional).contains(&self)
    }
}

/// A set of clues, written as a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clues(u128);

impl Clues {
    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has this one.
    pub fn has(self, clue: Clue) -> bool {
        self.0 >> clue as u8 & 1 == 1
    }

    /// Whether it has all of `when`, and none of `unless`.
    pub fn meets(self, when: Self, unless: Self) -> bool {
        self.0 & when.0 == when.0 && !self.overlaps(unless)
    }

    /// Whether the two share a clue.
    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Its clues, in the order of [`Clue::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Clue> {
        Clue::ALL
            .iter()
            .copied()
            .filter(move |&clue| self.has(clue))
    }

    /// Adds the clue if it holds.
    pub(super) fn add(&mut self, clue: Clue, holds: bool) {
        self.0 |= u128::from(holds) << clue as u8;
    }
}

impl BitOr for Clues {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Clue> for Clues {
    fn from_iter<I: IntoIterator<Item = Clue>>(clues: I) -> Self {
        Self(
            clues
                .into_iter()
                .fold(0, |bits, clue| bits | 1 << clue as u8),
        )
    }
}

impl From<&[Clue]> for Clues {
    fn from(clues: &[Clue]) -> Self {
        clues.iter().copied().collect()
    }
}

impl Serialize for Clues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Clue::name))
    }
}

impl<'de> Deserialize<'de> for Clues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Clue>::deserialize(deserializer)?
            .into_iter()
            .collect())
    }
}

/// By hand, since a list of every clue would bury the one that was meant.
impl<'de> Deserialize<'de> for Clue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::ALL
            .iter()
            .copied()
            .find(|clue| clue.name() == name)
            .ok_or_else(|| {
                let nearest = nearest(&name, Self::ALL.iter().map(|clue| clue.name()));
                let nearest = nearest.unwrap_or_default();
                D::Error::custom(format!("unknown clue `{name}`; the nearest is `{nearest}`"))
            })
    }
}
