//! Which names of fields and headers hold secrets.

/// Secret wherever they stand in a name: `password_confirmation`, `client_secret_post`.
const ANYWHERE: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "credential",
    "mnemonic",
];

/// Secret at the end of a name, however it is spelled: `x-api-key`, `refreshToken`.
const ENDINGS: &[&str] = &[
    "token",
    "apikey",
    "accesskey",
    "authkey",
    "privatekey",
    "signingkey",
    "sessionkey",
    "encryptionkey",
    "subscriptionkey",
    "masterkey",
    "rootkey",
    "adminkey",
    "clientkey",
    "sharedkey",
    "accountkey",
    "licensekey",
    "recoverykey",
    "hmackey",
    "authorization",
    "authentication",
    "authcode",
    "recoverycode",
    "backupcode",
    "resetcode",
    "accesscode",
    "securitycode",
    "mfacode",
    "otpcode",
    "seedphrase",
    "recoveryphrase",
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
const LAST_WORDS: &[&str] = &[
    "auth", "bearer", "csrf", "xsrf", "cvc", "cvv", "jwt", "otp", "totp", "pass", "pin", "pw",
    "pwd", "sid", "sig", "ssn",
];

/// Last words that say how a value is written, and not what it is: `api_key_plaintext`.
const FORMS: &[&str] = &[
    "plaintext",
    "plain",
    "clear",
    "raw",
    "value",
    "text",
    "string",
    "hash",
    "hex",
    "base",
    "b",
    "pem",
    "encoded",
    "encrypted",
];

/// Whether a field, parameter or header of this name looks as if it holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = without_form(name);
    let letters = letters(name);
    let singular = letters.strip_suffix('s').unwrap_or(&letters);
    ANYWHERE.iter().any(|word| letters.contains(word))
        || ENDINGS.iter().any(|ending| singular.ends_with(ending))
        || LAST_WORDS
            .iter()
            .any(|word| letters.ends_with(word) && last_word(name).len() == word.len())
}

/// Whether it names a key of any sort, which only its value can show to be a secret.
pub fn may_name_a_key(name: &str) -> bool {
    let letters = letters(without_form(name));
    let is_open = ["public", "pubkey", "idempotency"].map(|word| letters.contains(word));
    letters.ends_with("key") && !is_open.contains(&true)
}

/// Whether it names who is signing in.
pub fn is_user_name(name: &str) -> bool {
    let letters = letters(name);
    ["user", "name", "login", "email"]
        .iter()
        .any(|ending| letters.ends_with(ending))
}

fn letters(name: &str) -> String {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(|c| c.is_ascii_alphanumeric());
    letters
}

/// Digits go too, so `b64` and `base64` are the forms `b` and `base`.
fn without_form(name: &str) -> &str {
    let is_filler = |c: char| !c.is_ascii_alphabetic();
    let name = name.trim_end_matches(is_filler);
    let last = last_word(name);
    if FORMS.iter().any(|form| last.eq_ignore_ascii_case(form)) {
        name[..name.len() - last.len()].trim_end_matches(is_filler)
    } else {
        name
    }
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
