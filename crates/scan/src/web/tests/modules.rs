//! The module tree, followed as rustc does.

use super::operations;

fn operation(name: &str) -> String {
    format!("#[adversarial_operation] fn {name}(n: u8) {{}}\n")
}

fn paths(source: &str) -> Vec<String> {
    operations(source)
        .into_iter()
        .map(|operation| operation.path)
        .collect()
}

#[test]
fn every_way_to_name_a_file_is_followed() {
    let mut source = r#"mod beside; mod folder; mod r#type;
        mod inline { mod within; #[path = "odd.rs"] mod renamed; }
        #[path = "elsewhere"] mod moved { mod leaf; }
        #[cfg_attr(any(), path = "no.rs")] #[cfg_attr(target_env = "x", path = "j.rs")] mod unsure;
        cfg_if::cfg_if! { if #[cfg(feature = "x")] { mod absent; } else { mod chosen; } }
        include!("part.rs");
        include!(concat!(env!("OUT_DIR"), "/made.rs"));
        //- src/beside.rs
        mod child; #[path = "sibling.rs"] mod sibling;
    "#
    .to_owned();
    let files = [
        "beside/child",
        "sibling",
        "chosen",
        "folder/mod",
        "part",
        "inline/odd",
        "inline/within",
        "elsewhere/leaf",
        "type",
        "j",
        "unreached",
    ];
    for (file, name) in files.into_iter().zip('a'..) {
        source += &format!("//- src/{file}.rs\n{}", operation(&name.to_string()));
    }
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
    assert_eq!(paths(&source), expected.map(|path| format!("app::{path}")));
}

#[test]
fn operations_of_one_name_stay_apart() {
    let source = format!(
        "mod a {{ {0} }} mod b {{ {0} }} impl Store {{ {0} }} #[cfg(unix)] {1} #[cfg(not(unix))] {1}",
        operation("get"),
        operation("twin")
    );
    let names = operations(&source)
        .into_iter()
        .map(|operation| operation.name);
    assert_eq!(
        Vec::from_iter(names),
        ["Store::get", "a::get", "b::get", "twin"]
    );
}

#[test]
fn a_file_that_two_targets_share_gives_its_operations_once() {
    let source = format!(
        "mod shared;\n//- src/main.rs\nmod shared; fn main() {{}}\n//- src/shared.rs\n{}",
        operation("a")
    );
    assert_eq!(paths(&source), ["app::shared::a"]);
}

#[test]
fn old_syntax_in_items_that_are_not_needed_does_no_harm() {
    let source = format!(
        "trait Old {{ fn f(u8); }} fn g() {{ let async = try!(dyn); }} {}",
        operation("a")
    );
    assert_eq!(paths(&source), ["app::a"]);
}
