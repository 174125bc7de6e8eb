//! The module tree, followed as rustc does, in files as people save them.

use adversarial_tests::Project;

use super::{library, summary};

fn operation(name: &str) -> String {
    format!("#[adversarial_operation] fn {name}(n: u8) {{}}\n")
}

fn paths(project: &Project) -> Vec<String> {
    let report = project.report();
    assert_eq!(report.codes(), [""; 0]);
    report
        .rows("operations")
        .iter()
        .map(|it| it["path"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_way_to_name_a_file_is_followed() {
    let project = Project::with_manifest("app", "[lib]\npath = 'code/root.rs'");
    project
        .write(
            "code/root.rs",
            "mod beside; mod folder; mod r#type;
             mod inline { mod within; #[path = \"odd.rs\"] mod renamed; }
             #[path = \"elsewhere\"] mod moved { mod leaf; }
             #[cfg_attr(any(), path = \"no.rs\")] #[cfg_attr(target_env = \"x\", path = \"j.rs\")] mod unsure;
             cfg_if::cfg_if! { if #[cfg(feature = \"x\")] { mod absent; } else { mod chosen; } }
             include!(\"part.rs\");
             include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));",
        )
        .write("code/beside.rs", "mod child; #[path = \"sibling.rs\"] mod sibling;")
        .write("code/beside/child.rs", operation("a"))
        .write("code/sibling.rs", operation("b"))
        .write("code/chosen.rs", operation("c"))
        .write("code/folder/mod.rs", operation("d"))
        .write("code/part.rs", operation("e"))
        .write("code/inline/odd.rs", operation("f"))
        .write("code/inline/within.rs", operation("g"))
        .write("code/elsewhere/leaf.rs", operation("h"))
        .write("code/type.rs", operation("i"))
        .write("code/j.rs", operation("j")).write("code/unreached.rs", operation("never"));
    let expected = [
        "beside::child::a",
        "beside::sibling::b",
        "chosen::c",
        "e",
        "folder::d",
        "inline::renamed::f",
        "inline::within::g",
        "moved::leaf::h",
        "type::i",
        "unsure::j",
    ];
    assert_eq!(paths(&project), expected.map(|path| format!("app::{path}")));
}

#[test]
fn operations_of_one_name_stay_apart() {
    let project = library(&format!(
        "mod a {{ {0} }} mod b {{ {0} }} impl Store {{ {0} }} #[cfg(unix)] {1} #[cfg(not(unix))] {1}",
        operation("get"),
        operation("twin")
    ));
    assert_eq!(
        project.report().operations(),
        ["Store::get", "a::get", "b::get", "twin"]
    );
}

#[test]
fn a_file_that_two_targets_share_gives_its_operations_once() {
    let project = library("mod shared;");
    project
        .write("src/main.rs", "mod shared; fn main() {}")
        .write("src/shared.rs", operation("a"));
    assert_eq!(paths(&project), ["app::shared::a"]);
}

#[test]
fn line_endings_marks_and_preambles_change_nothing() {
    let clean = "\n\n\n/// é\npub struct Größe { r#in: u8 }\n#[adversarial_operation(\n  params(maß.r#in(max = 3))\n)]\nfn r#ändern(maß: Größe) {}\n\
                 #[adversarial_case(\"ändern/maß.in/over-max\")]\n#[test]\nfn t() {\n  // adversarial-case: ändern/maß.in/at-max\n  check();\n}\n";
    let expected = library(clean).report();
    assert_eq!(
        summary(&expected),
        "ändern\n    maß: object (argument maß)\n    maß.in: number max=3 (argument in)\n"
    );
    assert_eq!(expected.with_status("met").len(), 2);
    let variants = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        format!("#!/usr/bin/env run's{clean}"),
        format!("---\n[x]\n---{}", &clean[2..]),
        clean.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(library(&variant).report().0, expected.0, "{variant:?}");
    }
}

#[test]
fn old_syntax_in_items_that_are_not_needed_does_no_harm() {
    let project = library(&format!(
        "trait Old {{ fn f(u8); }} fn g() {{ let async = try!(dyn); }} {}",
        operation("a")
    ));
    assert_eq!(paths(&project), ["app::a"]);
}
