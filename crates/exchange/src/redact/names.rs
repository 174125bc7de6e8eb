//! Which names of fields and headers hold secrets.

/// Secret wherever they stand in a name: `password_confirmation`, `client_secret_post`.
const ANYWHERE: [&str; 6] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "credential",
];

/// Secret at the end of a name, however it is spelled: `x-api-key`, `refreshToken`.
const ENDINGS: [&str; 22] = [
    "token",
    "tokenhash",
    "apikey",
    "accesskey",
    "authkey",
    "privatekey",
    "signingkey",
    "sessionkey",
    "encryptionkey",
    "subscriptionkey",
    "authorization",
    "authentication",
    "authcode",
    "recoverycode",
    "verificationcode",
    "codeverifier",
    "cookie",
    "session",
    "sessionid",
    "sessid",
    "signature",
    "cardnumber",
];

/// Secret only as a whole last word, since `spin` is no `pin`.
const LAST_WORDS: [&str; 16] = [
    "auth", "bearer", "csrf", "xsrf", "cvc", "cvv", "jwt", "otp", "totp", "pass", "pin", "pw",
    "pwd", "sid", "sig", "ssn",
];

/// Whether a field, parameter or header of this name looks as if it holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let mut letters = name.to_ascii_lowercase();
    letters.retain(|c| c.is_ascii_alphanumeric());
    let singular = letters.strip_suffix('s').unwrap_or(&letters);
    ANYWHERE.iter().any(|word| letters.contains(word))
        || ENDINGS.iter().any(|ending| singular.ends_with(ending))
        || LAST_WORDS
            .iter()
            .any(|word| letters.ends_with(word) && last_word(name).len() == word.len())
}

fn last_word(name: &str) -> &str {
    let word = name
        .rsplit(|c: char| !c.is_ascii_alphanumeric())
        .next()
        .unwrap_or(name);
    let hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    word.as_bytes()
        .windows(2)
        .rposition(hump)
        .map_or(word, |at| &word[at + 1..])
}
