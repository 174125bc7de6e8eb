//! The `[service]` table to start from, with the variables that the source reads.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::path::Path;

use adversarial_model::text;
use adversarial_source::workspace::{Package, TargetKind, Workspace};
use ignore::WalkBuilder;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::{build, os};

const SIZE_LIMIT: u64 = 4 << 20;

/// Files that list a service's variables for people. `.env` itself is never read.
const SAMPLES: [&str; 4] = [".env.example", ".env.sample", ".env.template", ".env.dist"];

/// Packages that hash passwords, and where each spends its time. Unoptimised, that is most of a run.
const HASHERS: [(&str, &[&str]); 8] = [
    ("argon2", &["argon2"]),
    ("bcrypt", &["bcrypt", "blowfish"]),
    ("loco-rs", &["argon2"]),
    ("password-auth", &["argon2"]),
    ("pbkdf2", &["pbkdf2", "sha2"]),
    ("ring", &["ring"]),
    ("rust-argon2", &["rust-argon2"]),
    ("scrypt", &["salsa20", "scrypt"]),
];

/// The text of a `[service]` and a `[plan]` table, for a workspace that has none. The service is
/// most likely the first of these packages, and is made of them all.
pub fn starter_table(workspace: &Workspace, packages: &[&Package]) -> String {
    let mut settings = Settings::default();
    for package in packages {
        settings.read_package(package);
    }
    for name in SAMPLES {
        let sample = text::read(&workspace.root.join(name), SIZE_LIMIT);
        settings.read_sample(&sample.unwrap_or_default());
    }
    let mut binaries = Vec::from_iter(workspace.packages.iter().flat_map(build::binaries));
    binaries.sort_by_key(|binary| {
        let is_likely = packages
            .first()
            .is_some_and(|first| first.name == binary.package);
        (!is_likely, binary.name != binary.package)
    });
    let names: Vec<_> = binaries.iter().map(|binary| &*binary.name).collect();
    settings.table(&names)
}

/// What the source shows of how the service is set up.
#[derive(Default)]
struct Settings {
    variables: BTreeSet<String>,
    /// Constants that name a variable, and the text of all constants.
    named: BTreeSet<String>,
    constants: BTreeMap<String, String>,
    /// The functions that read a variable, and the names in capitals that each function is given.
    readers: BTreeSet<String>,
    given: BTreeSet<(String, String)>,
    /// What the variables of a library such as figment or config start with.
    prefixes: BTreeSet<String>,
    has_port_argument: bool,
    fixed_port: Option<u16>,
    to_optimize: BTreeSet<&'static str>,
}

impl Settings {
    fn read_package(&mut self, package: &Package) {
        if (package.dependencies.iter()).any(|dependency| dependency.package == "rocket") {
            (self.variables).extend(["ROCKET_ADDRESS".into(), "ROCKET_PORT".into()]);
        }
        let always = (package.dependencies.iter())
            .filter(|dependency| !dependency.development && !dependency.conditional);
        for dependency in always {
            let hasher = HASHERS.iter().find(|(name, _)| *name == dependency.package);
            self.to_optimize
                .extend(hasher.into_iter().flat_map(|(_, slow)| *slow));
        }
        let shipped = (package.targets.iter())
            .filter(|target| matches!(target.id.kind, TargetKind::Lib | TargetKind::Bin));
        let folders: BTreeSet<_> = shipped.filter_map(|target| target.root.parent()).collect();
        for folder in folders {
            let files = WalkBuilder::new(folder)
                .sort_by_file_path(Path::cmp)
                .build();
            for file in files.flatten() {
                if file.path().extension().is_some_and(|end| end == "rs") {
                    self.read_source(&text::read(file.path(), SIZE_LIMIT).unwrap_or_default());
                }
            }
        }
    }

    fn read_sample(&mut self, sample: &str) {
        let names = sample.lines().filter_map(|line| line.split_once('='));
        let names = names.map(|(name, _)| name.trim().trim_start_matches("export "));
        self.variables.extend(names.map(String::from));
    }

    /// Reads tokens, so that it sees into macros and no nesting is too deep.
    fn read_source(&mut self, source: &str) {
        let mut pending = Vec::from_iter(source.parse::<TokenStream>());
        while let Some(stream) = pending.pop() {
            let tokens = Vec::from_iter(stream);
            let mut is_test = false;
            for (at, token) in tokens.iter().enumerate() {
                match token {
                    TokenTree::Group(group) if is_test => {
                        is_test = group.delimiter() != Delimiter::Brace;
                    }
                    TokenTree::Group(group) => {
                        is_test = words(group.stream()) == ["cfg", "(test)"];
                        self.read_argument(&words(group.stream()), &tokens[at + 1..]);
                        pending.push(group.stream());
                    }
                    TokenTree::Punct(mark) if mark.as_char() == ';' => is_test = false,
                    TokenTree::Ident(name) => self.read_name(&name.to_string(), &tokens[at + 1..]),
                    TokenTree::Literal(literal) => self.read_address(&literal.to_string()),
                    TokenTree::Punct(_) => {}
                }
            }
        }
    }

    fn read_name(&mut self, name: &str, rest: &[TokenTree]) {
        match (name, rest) {
            ("var" | "var_os", [TokenTree::Group(call), ..]) => {
                let argument = words(call.stream()).pop().unwrap_or_default();
                self.variables.extend(unquote(&argument));
                self.named.insert(argument);
            }
            ("prefixed" | "with_prefix", [TokenTree::Group(call), ..]) => {
                self.prefixes.extend(unquote(&call.stream().to_string()));
            }
            ("const", [TokenTree::Ident(constant), rest @ ..]) => {
                let words = words(rest.iter().take(8).cloned());
                let value = words.iter().skip_while(|word| *word != "=").nth(1);
                let value = value.and_then(|value| unquote(value));
                (self.constants).extend(value.map(|value| (constant.to_string(), value)));
            }
            ("fn", [TokenTree::Ident(function), rest @ ..]) => {
                let body = rest.iter().find_map(|token| match token {
                    TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => Some(body),
                    _ => None,
                });
                if body.is_some_and(|body| reads_a_variable(body.stream())) {
                    self.readers.insert(function.to_string());
                }
            }
            (_, [TokenTree::Group(call), ..]) => {
                let first = call.stream().into_iter().next();
                let text = first.and_then(|first| unquote(&first.to_string()));
                let text = text.filter(|text| *text == text.to_uppercase());
                self.given.extend(text.map(|text| (name.to_owned(), text)));
            }
            _ => {}
        }
    }

    /// An attribute of clap or the like, and the tokens after it.
    fn read_argument(&mut self, attribute: &[String], rest: &[TokenTree]) {
        let [name, options] = attribute else { return };
        if !matches!(&**name, "arg" | "clap" | "structopt" | "envconfig") {
            return;
        }
        let colon = (rest.iter())
            .position(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':'));
        let Some(field) = colon.and_then(|colon| rest[..colon].last()) else {
            return;
        };
        let field = field.to_string();
        for option in options.trim_matches(['(', ')']).split(',') {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            match (key.trim(), unquote(value.trim())) {
                ("env" | "from", Some(variable)) => _ = self.variables.insert(variable),
                ("env", None) => _ = self.variables.insert(field.to_uppercase()),
                ("long", None) => self.has_port_argument |= field == "port",
                _ => {}
            }
        }
    }

    fn read_address(&mut self, literal: &str) {
        let address = unquote(literal).and_then(|text| text.parse::<SocketAddr>().ok());
        let port = address.map(|address| address.port());
        self.fixed_port = self.fixed_port.or(port.filter(|&port| port != 0));
    }

    fn table(mut self, binaries: &[&str]) -> String {
        for (constant, text) in self.constants {
            if self.named.contains(&constant) || constant.split('_').any(|word| word == "ENV") {
                self.variables.insert(text);
            }
        }
        let read = self
            .given
            .into_iter()
            .filter(|(function, _)| self.readers.contains(function));
        self.variables.extend(read.map(|(_, name)| name));
        self.variables.retain(|name| is_setting(name));
        let values = self.variables.iter().map(|name| {
            (
                name,
                first_value(name, &self.variables, binaries.first().unwrap_or(&"")),
            )
        });
        let values: Vec<_> = values.collect();

        let mut lines = vec!["[service]".to_owned()];
        if let [first, others @ ..] = binaries
            && !others.is_empty()
        {
            lines.push(format!("bin = \"{first}\"  # or {}", others.join(", ")));
        }
        if !self.to_optimize.is_empty() {
            let names = Vec::from_iter(&self.to_optimize);
            lines.push(format!(
                "optimize = {names:?}  # or hashing passwords is most of a run"
            ));
        }
        if !values.iter().any(|(_, value)| *value == Some("{port}")) {
            lines.push(match self.fixed_port {
                _ if self.has_port_argument => r#"args = ["--port", "{port}"]"#.into(),
                Some(port) => format!("port = {port}"),
                None => "# Pass it {port} in `args`, `env` or `files`, or set `port`.".into(),
            });
        }
        for (name, value) in values {
            lines.push(match value {
                Some(value) => format!("env.{name} = \"{value}\""),
                None => format!("# env.{name} = \"\""),
            });
        }
        for prefix in self.prefixes.iter().filter(|prefix| is_setting(prefix)) {
            lines.push(format!(
                "# It also reads variables that start with {prefix}."
            ));
        }
        lines.push("\n[plan]".into());
        lines.push(r#"methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]"#.into());
        lines.join("\n") + "\n"
    }
}

/// The text of each token, with groups printed one level deep.
fn words(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<String> {
    let flat = |token: TokenTree| match token {
        TokenTree::Group(_) => String::new(),
        other => other.to_string(),
    };
    let word = |token| match token {
        TokenTree::Group(group) => format!(
            "({})",
            String::from_iter(group.stream().into_iter().map(flat))
        ),
        other => other.to_string(),
    };
    tokens.into_iter().map(word).collect()
}

fn unquote(literal: &str) -> Option<String> {
    Some(literal.strip_prefix('"')?.strip_suffix('"')?.to_owned())
}

/// Whether this names a variable that is the user's to set.
fn is_setting(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let is_given = [os::INHERITED_VARIABLES, os::FOLDER_VARIABLES]
        .concat()
        .contains(&name)
        || name.starts_with("CARGO_")
        || name.to_uppercase().ends_with("_PROXY");
    !name.is_empty() && name.chars().all(is_plain) && !is_given
}

fn reads_a_variable(body: TokenStream) -> bool {
    let mut pending = vec![body];
    while let Some(stream) = pending.pop() {
        for token in stream {
            match token {
                TokenTree::Ident(name) if name == "var" || name == "var_os" => return true,
                TokenTree::Group(group) => pending.push(group.stream()),
                _ => {}
            }
        }
    }
    false
}

/// The value of a variable whose name leaves no doubt, among `all` those that are read.
fn first_value(name: &str, all: &BTreeSet<String>, binary: &str) -> Option<&'static str> {
    let (stem, last) = name.split_at(name.rfind('_').map_or(0, |at| at + 1));
    let is_of_this_server = matches!(stem, "" | "APP_" | "SERVER_" | "HTTP_" | "ROCKET_")
        || (binary.to_uppercase().replace('-', "_") + "_").starts_with(stem)
        || stem.ends_with("LISTEN_")
        || stem.ends_with("BIND_");
    let value = match last {
        "PORT" => "{port}",
        "HOST" => "127.0.0.1",
        // With no port beside it, it may have to hold one.
        "ADDRESS" | "ADDR" if all.contains(&format!("{stem}PORT")) => "127.0.0.1",
        _ => return None,
    };
    is_of_this_server.then_some(value)
}

#[cfg(test)]
mod tests {
    use adversarial_model::config::Config;

    use super::*;

    fn table(source: &str) -> String {
        let mut settings = Settings::default();
        settings.read_source(source);
        settings.read_sample("# COMMENTED=1\r\nexport FROM_SAMPLE=hunter-two\r\n");
        let table = settings.table(&["server", "migrate"]);
        assert!(Config::parse(table.clone()).unwrap().service.is_some());
        table
    }

    #[test]
    fn it_lists_the_variables_that_are_read_when_the_service_runs() {
        let table = table(
            r#"
            const KEY: &'static str = "SIGNING_KEY";
            struct Options {
                #[arg(long, env)] #[doc = "x"] pub mail_url: String,
                #[clap(env = "DB", default_value = "x")] database: String,
            }
            fn main() {
                let port = std::env::var("PORT").or(dotenvy::var("SMTP_PORT"));
                println!("{:?} {}", env::var_os(names::KEY), env!("AT_BUILD"));
                Figment::new().merge(Env::prefixed("SHOP_"));
            }
            #[cfg(test)] mod tests { fn f() { env::var("IN_TESTS"); } }
            "#,
        );
        let expected = r#"[service]
bin = "server"  # or migrate
# env.DB = ""
# env.FROM_SAMPLE = ""
# env.MAIL_URL = ""
env.PORT = "{port}"
# env.SIGNING_KEY = ""
# env.SMTP_PORT = ""
# It also reads variables that start with SHOP_.
"#;
        assert_eq!(table.split_once("\n[plan]").unwrap().0, expected);
    }

    #[test]
    fn it_sees_through_a_helper_that_reads_variables() {
        let table = table(
            r#"
            fn main() { setting("SHOP_LISTEN_PORT", "port"); setting("SHOP_LISTEN_ADDRESS"); log("UP"); }
            fn setting(name: &str) -> String { Ok(env::var(name)) }
            "#,
        );
        assert!(table.contains(r#"env.SHOP_LISTEN_PORT = "{port}""#));
        assert!(table.contains(r#"env.SHOP_LISTEN_ADDRESS = "127.0.0.1""#));
        assert!(!table.contains("env.UP"));
    }

    #[test]
    fn it_says_how_the_port_is_known() {
        assert!(table(r#"fn main() { bind("0.0.0.0:8080") }"#).contains("\nport = 8080\n"));
        assert!(table("struct A { #[arg(long)] port: u16 }").contains(r#"["--port", "{port}"]"#));
        assert!(table("fn main( {").contains("# Pass it {port}"));
    }
}
