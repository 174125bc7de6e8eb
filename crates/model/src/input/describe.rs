//! An input in one line of words.

use serde_json::Value;

use super::build::MULTI_BYTE;
use super::measure::counts_bytes;
use super::{Input, numeric};
use crate::operation::{Collection, Number, Operation, Param, ParamKind};

impl Input {
    /// The input in one line, such as `ids = []` or `ids with 401 items`.
    pub fn describe(&self, operation: &Operation, param: Option<&Param>) -> String {
        match param {
            Some(param) => self.describe_value(param),
            None => self.describe_request(operation),
        }
    }

    fn describe_value(&self, param: &Param) -> String {
        let name = &param.name;
        if let Some(measure) = self.measure(param) {
            return describe_size(param, measure);
        }
        match (self.constant(param), self) {
            (Some(id), Self::Nonexistent) => format!("{name} = {id}, which names nothing"),
            (Some(Value::String(text)), _) => format!("{name} = {text:?}"),
            (Some(value), _) => format!("{name} = {value}"),
            (_, Self::Absent) => format!("{name} left out"),
            (_, Self::NonFinite) => format!("{name} = NaN"),
            (_, Self::Duplicates) => format!("{name} with the same item twice"),
            (_, Self::Truncated) => format!("{name} cut off midway"),
            (_, Self::Unicode) => match Self::AtMax.measure(param) {
                Some(max) if counts_bytes(param) => {
                    format!("{name} with a multi-byte character across byte {max}")
                }
                Some(max) => format!("{name} with {}", counted(max, "multi-byte character")),
                None => format!("{name} = \"{MULTI_BYTE}\""),
            },
            (_, Self::ZeroVsAbsent) => format!("{name} = 0, then {name} left out"),
            (_, Self::MixedTenant) => format!("{name} with one own id and one of another tenant"),
            (_, Self::Nonexistent) => format!("{name} = a well-formed id that names nothing"),
            (_, Self::Deleted) => format!("{name} = the id of a deleted object"),
            (_, Self::WrongTenant) => format!("{name} = the id of another tenant's object"),
            (_, Self::WrongParent) => {
                let parent = param
                    .parent
                    .as_ref()
                    .map_or("parent", |parent| &parent.value);
                format!("{name} = the id of an object under another {parent}")
            }
            (_, Self::HasChildren) => format!("{name} = the id of an object that others refer to"),
            (_, Self::Taken) => format!("{name} = a value that another object holds"),
            (_, Self::SelfTarget) => format!("{name} = the caller's own id"),
            _ => match &param.kind {
                ParamKind::Unresolved(why) if name == crate::WHOLE_OPERATION => {
                    format!("unknown: {why}")
                }
                ParamKind::Unresolved(why) => format!("{name} is unknown: {why}"),
                _ => format!("{name} as the scenario says"),
            },
        }
    }

    fn describe_request(&self, operation: &Operation) -> String {
        let text = match self {
            Self::Anonymous => "a valid request with no credentials",
            Self::BadCredentials => "a valid request with forged or expired credentials",
            Self::WrongRole => {
                let role = operation.role.as_ref().map_or("needed", |role| &role.value);
                return format!("a valid request from a caller without the {role} role");
            }
            Self::CrossSite => "a valid request with the caller's cookies, from another origin",
            Self::DoubleSubmit => "the same request twice in a row",
            Self::ConcurrentSubmit => "the same request twice at once",
            Self::PartialFailure => "a valid request whose last write fails",
            Self::ExtraField => {
                return format!("a valid body with {:?}: true added", Self::EXTRA_FIELD);
            }
            Self::AllAbsent => "a request with every optional field left out",
            Self::WrongShape => "a list of nulls in place of the body's object",
            Self::Unchanged => "an update to the values that the object already has",
            Self::Minimal => "a create with every optional field left out, then every read of it",
            Self::WrongState if operation.states.is_empty() => {
                "a valid request on an object whose state does not allow it"
            }
            Self::WrongState => {
                let states = operation.states.join(" or ");
                return format!("a valid request on an object that is not {states}");
            }
            Self::ReplaySame => "the same request again, after it succeeded",
            Self::ReplayChanged => "other content under a key that was already used",
            Self::ReplayDeleted => "the same request again, after its object was deleted",
            Self::ReplayOtherCaller => "the same request and key from another caller",
            _ => "as the scenario says",
        };
        text.to_owned()
    }
}

fn describe_size(param: &Param, measure: Number) -> String {
    let name = &param.name;
    match (measure, &param.kind) {
        (Number::Float(value), _) => format!("{name} = {value:?}"),
        _ if numeric(param).is_some() => format!("{name} = {measure}"),
        (Number::Integer(0), ParamKind::Collection(Collection::Map)) => format!("{name} = {{}}"),
        (Number::Integer(0), ParamKind::Collection(_)) => format!("{name} = []"),
        (_, ParamKind::Collection(_)) => format!("{name} with {}", counted(measure, "item")),
        (_, ParamKind::Bytes) => format!("{name} with {}", counted(measure, "byte")),
        (Number::Integer(0), _) => format!("{name} = \"\""),
        _ if counts_bytes(param) => format!("{name} with {}", counted(measure, "byte")),
        _ => format!("{name} with {}", counted(measure, "character")),
    }
}

fn counted(count: Number, unit: &str) -> String {
    format!(
        "{count} {unit}{}",
        if count == Number::Integer(1) { "" } else { "s" }
    )
}
