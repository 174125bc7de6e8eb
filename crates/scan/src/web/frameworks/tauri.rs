//! tauri, whose commands the page in a window calls.

use super::Framework;
use crate::web::handler::{Convention, Handler};
use adversarial_model::operation::Transport;
use adversarial_source::file::syntax::Argument;
use adversarial_source::program::{Code, Def};

pub static TAURI: Framework = Framework {
    name: "tauri",
    packages: &["tauri"],
    builder: None,
    extractors: &[],
    declared,
};

/// The arguments that tauri fills, for where a glob import hides their package.
const SUPPLIED: [&str; 6] = [
    "State",
    "AppHandle",
    "Window",
    "Webview",
    "WebviewWindow",
    "Channel",
];

/// `#[tauri::command]`
fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let mut metas = def.attributes().map(|attribute| attribute.meta);
    metas.find(|meta| code.original_name(def.module, meta.name) == "command")?;
    let is_supplied = |argument: &Argument| {
        argument.ty.as_ref().is_some_and(|written| {
            let ty = code.unalias(&code.type_of(written, def, &[]));
            match ty.outside() {
                Some((package, name)) => package == "tauri" && name != "Url",
                None => ty.def().is_none() && SUPPLIED.contains(&ty.name()),
            }
        })
    };
    let arguments = def.signature()?.arguments.iter().enumerate();
    let supplied = arguments
        .filter(|(_, argument)| is_supplied(argument))
        .map(|(position, _)| position);
    let convention = Convention::Remote {
        transport: Transport::Rpc,
        supplied: supplied.collect(),
    };
    Some(Handler::new(
        def,
        Vec::new(),
        "its `#[command]` attribute",
        convention,
    ))
}
