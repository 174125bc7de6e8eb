//! Learns what each sign-in makes of a wrong password.

use adversarial_plan::{Actor, Endpoint, Meaning, Term, Valid, account};

use super::Learner;
use super::credentials::NEWCOMER;

const WRONG: &str = "\"Not-the-password-7\"";

impl Learner<'_, '_> {
    /// Every run asks anew, since no signature shows when a handler stops checking.
    pub fn learn_wrong_passwords(&mut self) {
        let sign_ins = self.plan.operations.iter();
        let sign_ins =
            sign_ins.filter_map(|(name, recipe)| Some((name.clone(), password(recipe)?)));
        for (name, param) in Vec::from_iter(sign_ins) {
            let mut step = self.valid_step(&name);
            step.set.insert(param.clone(), Term::Json(WRONG.into()));
            let is_plain = self.send(&step).result.is_ok_and(|answered| {
                let reply = answered.reply();
                let stranger = Actor::new(NEWCOMER);
                reply.meaning == Meaning::Refusal
                    || reply.meaning == Meaning::Success
                        && self.find_credential(&name, &answered, &stranger).is_some()
            });
            self.note(&name, |known| known.password = is_plain.then_some(param));
        }
    }
}

/// The param in which a sign-in sends the user's password.
fn password(recipe: &Endpoint) -> Option<String> {
    let own = Valid::Own(account::PASSWORD.into());
    let field = recipe
        .sent_fields()
        .into_iter()
        .find(|it| it.valid == own)?;
    let is_sign_in = recipe.is_usable() && recipe.is(|known| known.is_entrance);
    is_sign_in.then(|| field.param.clone())
}
