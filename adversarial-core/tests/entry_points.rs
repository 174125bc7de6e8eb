//! The cases that our own entry points imply. CI gates on them with `cargo adversarial check`.

use std::path::Path;

use adversarial_core::assessment::Baseline;
use adversarial_core::config::Config;
use adversarial_core::diagnostic::Diagnostic;
use adversarial_core::generator::{Generator, Syntax};
use adversarial_core::workspace::Workspace;
use adversarial_macros::adversarial_case;

/// Texts that are no valid file of any kind, and no path of a manifest.
fn nonsense() -> [String; 4] {
    [
        "a\0b".into(),
        "'\"><b>{{7*7}}%_\\;--".into(),
        "é語🦀é".into(),
        "a".repeat(1_000_000),
    ]
}

#[track_caller]
fn assert_names_the_first_line(fault: Diagnostic, file: &str) {
    assert_eq!(fault.location.unwrap().to_string(), format!("{file}:1"));
    assert!(fault.help.is_some());
    assert!(fault.message.len() < 1000, "the message repeats the input");
}

#[adversarial_case("Config::parse/text/empty", "Config::parse/text/blank")]
#[test]
fn a_blank_configuration_is_the_default() {
    for text in ["", "   "] {
        let config = Config::parse(text.into()).unwrap();
        assert!(config.discover.is_none() && config.waivers.is_empty());
    }
}

#[adversarial_case(
    "Config::parse/text/nul",
    "Config::parse/text/injection",
    "Config::parse/text/unicode",
    "Config::parse/text/huge"
)]
#[test]
fn nonsense_is_no_configuration() {
    for text in nonsense() {
        assert_names_the_first_line(Config::parse(text).unwrap_err(), "adversarial.toml");
    }
}

#[adversarial_case(
    "Baseline::parse/text/empty",
    "Baseline::parse/text/blank",
    "Baseline::parse/text/nul",
    "Baseline::parse/text/injection",
    "Baseline::parse/text/unicode",
    "Baseline::parse/text/huge"
)]
#[test]
fn a_blank_or_nonsense_is_no_baseline() {
    for text in nonsense().into_iter().chain(["".into(), "   ".into()]) {
        assert_names_the_first_line(Baseline::parse(&text).unwrap_err(), Baseline::FILE);
    }
}

#[adversarial_case(
    "Workspace::load/manifest/empty",
    "Workspace::load/manifest/blank",
    "Workspace::load/manifest/nul",
    "Workspace::load/manifest/injection",
    "Workspace::load/manifest/unicode",
    "Workspace::load/manifest/huge"
)]
#[test]
fn a_blank_or_nonsense_is_no_manifest() {
    for path in nonsense().into_iter().chain(["".into(), "   ".into()]) {
        let fault = Workspace::load(Some(Path::new(&path))).unwrap_err();
        assert!(fault.message.starts_with("there is no manifest at"));
    }
}

#[adversarial_case("Workspace::load/manifest/absent")]
#[test]
fn without_a_manifest_the_current_folder_decides() {
    let workspace = Workspace::load(None).unwrap();
    assert!(workspace.package(env!("CARGO_PKG_NAME")).is_some());
}

#[adversarial_case(
    "Generator::parse/text/empty",
    "Generator::parse/text/blank",
    "Generator::parse/text/nul",
    "Generator::parse/text/injection",
    "Generator::parse/text/unicode",
    "Generator::parse/text/huge"
)]
#[test]
fn a_blank_or_nonsense_is_no_valid_generator() {
    for text in nonsense().into_iter().chain(["".into(), "   ".into()]) {
        for syntax in [Syntax::Yaml, Syntax::Toml] {
            let parsed = Generator::parse("own", text.clone(), syntax);
            let fault = parsed.map_or_else(|fault| fault, |it| it.faults().remove(0));
            assert_names_the_first_line(fault, "own");
        }
    }
}
