//! Gaps that many operations have for one cause, and that one table-driven test closes.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::assessment::Entry;
use crate::assessment::lookup::suffixes;
use crate::input::Input;
use crate::operation::{Param, ParamKind};

/// From this many operations on, a gap counts as shared.
const MANY: usize = 5;

/// One kind of case, wherever it comes from one guard, one type or one field: `anonymous@Session`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shared<'a> {
    /// The kind of case.
    pub kind: &'a str,
    /// The guard, the type of id, `Type::field`, or the name of an id.
    pub cause: &'a str,
}

impl<'a> Shared<'a> {
    /// The gap that this case would be part of, if enough others had it too.
    pub fn of(entry: Entry<'a>) -> Option<Self> {
        let cause = match (entry.case.input(), entry.param()) {
            (Input::Anonymous | Input::BadCredentials | Input::CrossSite, _) => {
                entry.operation.auth.as_ref()?.read_from()?
            }
            (Input::WrongRole, _) => entry.operation.role.as_ref()?.read_from()?,
            (Input::Unresolved, _) | (_, None) => return None,
            (_, Some(param)) => cause_in(param)?,
        };
        Some(Self {
            kind: entry.kind(),
            cause,
        })
    }

    /// The gaps that many of these cases' operations share, and the other cases. The cases must
    /// come by operation, and stay so.
    pub fn split(cases: Vec<Entry<'a>>) -> (Vec<(Self, Vec<Entry<'a>>)>, Vec<Entry<'a>>) {
        let mut by_gap = FxHashMap::<_, Vec<_>>::default();
        let mut own = Vec::new();
        for entry in cases {
            Self::of(entry)
                .map_or(&mut own, |gap| by_gap.entry(gap).or_default())
                .push(entry);
        }
        let mut gaps = Vec::new();
        for (gap, cases) in by_gap {
            match cases
                .chunk_by(|a, b| a.case.operation == b.case.operation)
                .count()
            {
                MANY.. => gaps.push((gap, cases)),
                _ => own.extend(cases),
            }
        }
        own.sort_by_key(|entry| entry.index);
        gaps.sort_by_key(|(_, cases)| cases[0].index);
        (gaps, own)
    }
}

fn cause_in(param: &Param) -> Option<&str> {
    let field = param.declared_as.as_deref();
    let field = field.map(|path| suffixes(path).nth(1).unwrap_or(path));
    match param.kind {
        // `OrgId` says which objects it names. `Uuid` and `i64` leave that to the param's name.
        ParamKind::Identifier(_) if param.type_name.ends_with("Id") => Some(&param.type_name),
        ParamKind::Identifier(_) => field.or(Some(&param.name)),
        _ => field,
    }
}

impl fmt::Display for Shared<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.kind, self.cause)
    }
}
