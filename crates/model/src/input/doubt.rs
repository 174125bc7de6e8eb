//! When the outcome that a kind of case expects cannot be demanded of a param.

use std::borrow::Cow;

use serde_json::Value;

use super::text::matches_patterns;
use super::{Concrete, Input};
use crate::operation::{Doubt, Fact, Operation, Param, ParamKind, TextFormat};
use crate::oracle::Oracle;

impl Input {
    /// Why a correct service may answer this input otherwise than the oracle says.
    pub fn doubt<'a>(
        &self,
        operation: &Operation,
        param: &'a Param,
        oracle: Oracle,
    ) -> Option<Cow<'a, str>> {
        let must_pass = match oracle {
            Oracle::Accept | Oracle::Clamp => true,
            Oracle::Reject => false,
            _ => return None,
        };
        let bound = match self {
            Self::AtMin | Self::UnderMin => param.min.as_ref(),
            Self::AtMax | Self::OverMax => param.max.as_ref(),
            _ => None,
        };
        let is_declared = bound.is_some_and(Fact::is_declared);
        let mut doubts = param.reading.doubts.iter();
        match doubts.find(|doubt| !is_declared && self.is_hit_by(doubt.value, must_pass)) {
            Some(doubt) => doubt.reason.as_deref().map(Cow::from),
            None if must_pass => self.breaks_a_rule(operation, param),
            None => self.may_be_valid(param),
        }
    }

    fn is_hit_by(&self, doubt: Doubt, must_pass: bool) -> bool {
        let is_no_value = matches!(self, Self::Absent | Self::Null);
        let has_wrong_form = matches!(
            self,
            Self::WrongType | Self::Malformed | Self::UnknownVariant | Self::NonFinite
        );
        match doubt {
            Doubt::Check => must_pass && !is_no_value,
            Doubt::CrossCheck => must_pass,
            Doubt::Parser => *self != Self::Absent,
            Doubt::Lenient => !must_pass && has_wrong_form,
            Doubt::Forgiven => !must_pass && (has_wrong_form || is_no_value),
        }
    }

    fn breaks_a_rule(&self, operation: &Operation, param: &Param) -> Option<Cow<'static, str>> {
        if let Some(other) = &param.reading.same_as {
            return Some(format!("it must equal `{other}`").into());
        }
        let has_patterns = !param.reading.patterns.is_empty();
        let length = self.measure(param)?.as_f64();
        let reason = match &param.kind {
            _ if has_patterns => match self.build(operation, param) {
                Ok(Concrete::Json(Value::String(text)))
                    if matches_patterns(param, &text) == Some(true) =>
                {
                    return None;
                }
                _ => "no text of this length is known to match its pattern",
            },
            ParamKind::String(Some(TextFormat::Email)) if !(11.0..=254.0).contains(&length) => {
                "no address that is safe to send has this length"
            }
            ParamKind::Url if length < 16.0 => "no URL that is safe to send has this length",
            ParamKind::String(Some(TextFormat::Parsed | TextFormat::Ip)) => {
                "no text of this length is known to have its format"
            }
            _ => return None,
        };
        Some(reason.into())
    }

    fn may_be_valid(&self, param: &Param) -> Option<Cow<'static, str>> {
        let goes_by_pattern = *self == Self::Malformed
            && param.kind == ParamKind::String(Some(TextFormat::Parsed))
            && !param.reading.patterns.is_empty();
        let sent = goes_by_pattern.then(|| self.constant(param))??;
        (matches_patterns(param, sent.as_str()?) != Some(false))
            .then_some("its pattern may take this text".into())
    }
}
