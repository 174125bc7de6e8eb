//! Which params the variables of a handler hold, for the readers of its body.

use adversarial_source::file::body::Pattern;
use adversarial_source::flow::Value;
use adversarial_source::program::Def;

/// For each variable of the signature, the param that it holds. A variable that holds a whole
/// struct of params has the empty name.
pub type Variables = [(String, String)];

/// What to follow in each argument, given what stands for the param of each name.
pub fn arguments<'a, H>(
    def: Def<'a>,
    variables: &Variables,
    held: impl Fn(String) -> H,
) -> Vec<Value<'a, H>> {
    let Some((body, signature)) = def.model().zip(def.signature()) else {
        return Vec::new();
    };
    let of_local = |local: usize| {
        let mut known = variables.iter();
        let found = known.find(|(variable, _)| *variable == body.locals[local].name);
        found.map(|(_, param)| held(param.clone()))
    };
    let parameters = body.parameters.iter().skip(signature.has_receiver.into());
    parameters
        .map(|pattern| matching(pattern, &of_local))
        .collect()
}

/// The value that gives each variable of the pattern what it holds.
fn matching<'a, H>(pattern: &Pattern, of_local: &impl Fn(usize) -> Option<H>) -> Value<'a, H> {
    match pattern {
        Pattern::Bind(local) => of_local(*local).into(),
        Pattern::Wrapped(_, inner) => matching(inner, of_local),
        Pattern::Parts(parts) => {
            let part = |(name, part): &(String, _)| (name.clone(), matching(part, of_local));
            Value::of_parts(parts.iter().map(part).collect())
        }
        _ => Value::Unknown,
    }
}

/// The name of the param in a field of this one. A newtype's only field is no param of its own.
pub fn field(param: &str, field: &str) -> String {
    match param {
        _ if field.starts_with(|first: char| first.is_ascii_digit()) => param.to_owned(),
        "" => field.to_owned(),
        _ => format!("{param}.{field}"),
    }
}
