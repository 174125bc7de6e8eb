//! Trials that name an object within the wrong parent.

use adversarial_model::operation::Param;
use adversarial_model::oracle::Oracle;

use super::access::is_refusal;
use super::context::Call;
use super::script::{Proof, Script};
use super::unplanned::Unplanned;
use crate::format::{Check, Field, Pick, Term};

impl Script<'_> {
    /// Names the owner's first child within their second parent.
    pub fn wrong_parent(&mut self, child: &Param, oracle: Oracle) -> Result<Proof, Unplanned> {
        let field = self.object_field(child)?;
        let declared = child.parent.as_ref().filter(|parent| parent.is_declared());
        let parent = match declared {
            Some(parent) => self.served.field(&parent.value),
            None => self
                .served
                .path_objects
                .iter()
                .rev()
                .skip_while(|&&outer| outer != field)
                .nth(1)
                .copied(),
        };
        let parent = parent
            .filter(|parent| parent.kind().is_some())
            .ok_or(Unplanned::NoParent)?;
        if declared.is_none() && !self.is_made_within(field, parent) {
            return Err(Unplanned::NoParent);
        }
        let second = Term::Object {
            owner: self.owner().into(),
            pick: Pick::Nth(1),
        };
        let valid = self.valid(self.owner(), Some(field));
        let control = self.control(&valid);
        if let Some(reader) = parent.kind().and_then(|kind| self.interface.reader(kind))
            && let Some(id) = reader.subject
        {
            self.require(
                "second-parent",
                &Call::new(reader, self.owner()).with(id, second.clone()),
                Check::Control,
            );
        }
        let call = valid.clone().with(parent, second);
        let compares = self.plan.policy.hide_existence && oracle == Oracle::Conceal;
        let may_pass_over =
            self.served.endpoint.behaviour.is_some() && !self.is_declared && is_refusal(oracle);
        if !compares && !may_pass_over {
            return Ok(self.expect(&call, None, oracle));
        }
        let like = self.ask_for_missing(&call, field);
        let watch = self.watch(self.owner(), &call, None);
        let check = match &watch {
            Some(_) if may_pass_over => Check::Withhold { like, unlike: None },
            None if may_pass_over && !self.served.writes() => Check::Withhold {
                like,
                unlike: Some(control),
            },
            _ => Check::Deny {
                like: Some(like).filter(|_| compares),
            },
        };
        let probe = self.probe("", &call, check);
        self.unchanged("after", watch.clone());
        if let Some((watch, write)) = watch
            .zip(self.control_again("control", valid))
            .filter(|_| may_pass_over)
        {
            self.reflects_control(&probe, watch, write);
        }
        Ok(Proof::Decides)
    }

    /// Whether a child needs this parent to be made, as far as a run has learned how it is.
    fn is_made_within(&self, child: &Field, parent: &Field) -> bool {
        let kind = self
            .plan
            .learned
            .as_ref()
            .and_then(|learned| learned.objects.get(child.kind()?));
        kind.is_none_or(|kind| {
            let maker = kind
                .binding
                .as_ref()
                .and_then(|binding| self.plan.operations.get(binding.maker()));
            maker.is_some_and(|maker| {
                maker
                    .sent_fields()
                    .iter()
                    .any(|field| field.kind() == parent.kind())
            })
        })
    }
}
