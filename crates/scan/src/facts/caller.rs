//! The signs that an operation knows who calls it. The lack of any says nothing.

use adversarial_model::operation::{Auth, Fact, Operation, ParamKind, Presence, holds};
use adversarial_model::vocabulary::Words;
use adversarial_model::vocabulary::callers::{
    AMBIENT, DEMANDS, LOGINS, RIGHTS, SIGN_UPS, TOKEN_FIELDS,
};
use adversarial_source::file::attribute::Meta;
use adversarial_source::file::lexer::Lexer;
use adversarial_source::program::Def;

/// One sign of a caller.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Caller {
    pub optional: bool,
    /// Whether a browser sends the credentials by itself.
    pub ambient: bool,
    pub role: Option<String>,
    pub reason: String,
}

impl Caller {
    /// A sign whose details come from the words of a name.
    pub fn named(words: &Words, reason: String) -> Self {
        Self {
            optional: words.is_lenient(),
            ambient: words.has(AMBIENT),
            role: words.role().map(str::to_owned),
            reason,
        }
    }

    /// Adds this sign to what is known. The strictest one stands.
    pub fn note(self, operation: &mut Operation) {
        if operation
            .auth
            .as_ref()
            .is_none_or(|known| known.value == Auth::Optional && !self.optional)
        {
            let auth = if self.optional {
                Auth::Optional
            } else {
                Auth::Required
            };
            operation.auth = Some(Fact::inferred(auth, self.reason.clone()));
        }
        if self.ambient {
            operation
                .ambient_credentials
                .get_or_insert(Fact::inferred(true, self.reason.clone()));
        }
        if let Some(role) = self.role.filter(|_| !self.optional) {
            operation
                .role
                .get_or_insert(Fact::inferred(role, self.reason));
        }
    }
}

/// Notes the signs outside the signature: in attributes, in calls and in a field for a token.
pub fn infer(def: Def, operation: &mut Operation) {
    for attribute in def.attributes() {
        from_attribute(attribute.meta)
            .into_iter()
            .for_each(|caller| caller.note(operation));
    }
    let words = Words::of(def.name());
    if words.may_issue_credentials() && operation.auth.is_none() {
        return;
    }
    // A login takes the session in order to fill it.
    let logs_in = (LOGINS.contains(&words.last()) || SIGN_UPS.contains(&words.last()))
        && operation.role.is_none();
    if let Some(auth) = operation
        .auth
        .as_mut()
        .filter(|_| logs_in && holds(&operation.ambient_credentials))
    {
        auth.value = Auth::Optional;
        return;
    }
    from_calls(def.body())
        .into_iter()
        .for_each(|caller| caller.note(operation));
    let token = operation.params.iter().find(|param| {
        TOKEN_FIELDS.contains(&&*param.name) && matches!(param.kind, ParamKind::String(_))
    });
    if let Some(token) = token {
        let reason = format!("it takes a token in `{}`", token.name);
        Caller {
            optional: token.presence != Presence::Required,
            ambient: false,
            role: None,
            reason,
        }
        .note(operation);
    }
}

fn from_attribute(meta: Meta) -> Option<Caller> {
    if meta.name == "path" {
        let security = meta
            .get("security")
            .filter(|it| !it.list.trim().is_empty())?;
        let optional = security
            .arguments()
            .any(|scheme| scheme.list.trim().is_empty());
        let caller = Caller::named(
            &Words::of(security.list),
            "its OpenAPI attribute lists `security`".into(),
        );
        return Some(Caller {
            optional,
            role: None,
            ..caller
        });
    }
    let words = Words::of(meta.name);
    let guards = words.has(&["protect"]) || words.has(RIGHTS) || words.is_about_authentication();
    let role = || meta.arguments().find_map(|argument| argument.string());
    guards.then(|| Caller {
        role: role(),
        ..Caller::named(&words, format!("it has `#[{}]`", meta.name))
    })
}

/// Calls that refuse a caller, such as `require_auth(..)?` or `ensure_admin(..)?`.
fn from_calls(body: &str) -> Vec<Caller> {
    let mut callers = Vec::new();
    let mut lexer = Lexer::new(body);
    lexer.eat("{");
    while let Some(token) = lexer.next() {
        // A call within a branch may never be made.
        if token.text == "{" && lexer.skip_group().is_ok()
            || !DEMANDS.iter().any(|it| token.text.starts_with(it))
        {
            continue;
        }
        let mut after = lexer.clone();
        let refuses = after.eat("(")
            && after.skip_group().is_ok()
            && (after.eat("?") || after.eat(".") && after.eat("await") && after.eat("?"));
        let guards = |words: &Words| {
            words.is_about_authentication() || words.has(&["admin", "role", "permission"])
        };
        if let Some(words) = refuses.then(|| Words::of(token.text)).filter(guards) {
            let caller = Caller::named(&words, format!("its body calls `{}`", token.text));
            // `is_mod_or_admin` names no single role.
            callers.push(Caller {
                role: caller.role.filter(|_| !words.has(&["or"])),
                ..caller
            });
        }
    }
    callers
}
