//! Finds secrets that show what they are, under any name or none.

use super::find::{Found, is_word, run};

/// How issuers begin their tokens, so that leaks can be found.
const TOKEN_PREFIXES: &[&str] = &[
    "AGE-SECRET-KEY-",
    "AIza",
    "AKIA",
    "ASIA",
    "SG.",
    "dop_v1_",
    "ghp_",
    "gho_",
    "ghr_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "hf_",
    "hvs.",
    "npm_",
    "pypi-",
    "rk_live_",
    "rk_test_",
    "shpat_",
    "sk-",
    "sk_live_",
    "sk_test_",
    "whsec_",
    "xapp-",
    "xoxa-",
    "xoxb-",
    "xoxp-",
    "xoxr-",
    "ya29.",
];

const PASSWORD_HASHES: &[&str] = &["$argon2", "$2a$", "$2b$", "$2y$", "$scrypt$", "$pbkdf2"];

pub fn in_text(text: &str) -> Vec<Found> {
    let mut found = private_keys(text);
    found.extend(url_passwords(text));
    found.extend(password_hashes(text));
    found.extend(web_tokens(text));
    let (mut start, mut previous) = (0, "");
    for piece in text.split_inclusive(|c| !in_token(c)) {
        let word = piece.trim_end_matches(|c| !in_token(c) || c == '.');
        if ["bearer ", "basic "].map(|scheme| previous.eq_ignore_ascii_case(scheme)) != [false; 2] {
            let credentials = run(text, start, |c| in_token(c) || "+/=~".contains(c));
            let credentials = text[credentials].trim_end_matches('.');
            if !is_word(credentials) {
                found.push(Found::plain(text, start..start + credentials.len()));
            }
        }
        // After an escape such as `\n`, the word begins with its letter.
        let escaped = usize::from(previous.ends_with('\\') && !word.is_empty());
        if has_token_prefix(&word[escaped..]) {
            found.push(Found::plain(text, start + escaped..start + word.len()));
        }
        (start, previous) = (start + piece.len(), piece);
    }
    found
}

fn in_token(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_.".contains(c)
}

fn has_token_prefix(word: &str) -> bool {
    const SHORTEST: usize = 16;
    let is_token = |rest: &str| {
        rest.len() >= SHORTEST && rest.contains(|c: char| c.is_ascii_digit() || c.is_uppercase())
    };
    word.len() > SHORTEST
        && (TOKEN_PREFIXES.iter()).any(|prefix| word.strip_prefix(prefix).is_some_and(is_token))
}

/// PEM blocks, up to their last line or to where they were cut off. Certificates are public.
fn private_keys(text: &str) -> Vec<Found> {
    const DASHES: &str = "-----";
    let (mut found, mut done) = (Vec::new(), 0);
    for (start, begin) in text.match_indices("-----BEGIN ") {
        let label = run(text, start + begin.len(), |c| {
            c.is_ascii_alphanumeric() || c == ' '
        });
        if start < done || !text[label.clone()].contains("PRIVATE KEY") {
            continue;
        }
        let last_line = format!("-----END {}{DASHES}", &text[label]);
        let rest = &text[start..];
        done = match rest.split_once(&last_line) {
            Some((block, _)) => start + block.len() + last_line.len(),
            None => run(text, start, |c| c != '"').end,
        };
        found.push(Found::plain(text, start..done));
    }
    found
}

/// `scheme://user:password@host`, even if the password was not percent-encoded.
fn url_passwords(text: &str) -> impl Iterator<Item = Found> {
    /// Keeps a text of nothing but schemes from being read over and over.
    const LONGEST: usize = 2048;
    text.match_indices("://").filter_map(|(at, mark)| {
        let start = at + mark.len();
        let near = &text[..text.floor_char_boundary(start + LONGEST)];
        let rest = &near[run(near, start, |c| c != '"' && c > ' ')];
        let authority = rest.split(['/', '?', '#']).next()?;
        let end = authority.rfind('@').or_else(|| {
            let (_, port) = authority.rsplit_once(':')?;
            let is_port = port.trim_end_matches(|c: char| !c.is_alphanumeric());
            let is_port = is_port.parse::<u16>().is_ok() || authority.starts_with('[');
            rest.find('@').filter(|_| !is_port)
        })?;
        let password = rest[..end].find(':').map_or(0, |colon| colon + 1);
        Some(Found::encoded(text, start + password..start + end))
    })
}

fn password_hashes(text: &str) -> impl Iterator<Item = Found> {
    let mut done = 0;
    text.match_indices('$').filter_map(move |(start, _)| {
        let is_hash = |prefix| text[start..].starts_with(prefix);
        if start < done || !PASSWORD_HASHES.iter().any(is_hash) {
            return None;
        }
        let hash = run(text, start, |c| in_token(c) || "$=,+/".contains(c));
        done = hash.end;
        Some(Found::plain(text, hash))
    })
}

/// JSON web tokens, whose header always begins `{"` in base64.
fn web_tokens(text: &str) -> impl Iterator<Item = Found> {
    let mut done = 0;
    text.match_indices("eyJ").filter_map(move |(start, _)| {
        let token = (start >= done).then(|| run(text, start, in_token))?;
        done = token.end;
        (text[token.clone()].matches('.').count() >= 2).then(|| Found::plain(text, token))
    })
}
