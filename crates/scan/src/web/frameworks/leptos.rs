//! leptos, whose server functions the browser calls.

use super::Framework;
use crate::web::handler::{Convention, Handler};
use adversarial_model::operation::Transport;
use adversarial_source::program::{Code, Def};

pub static LEPTOS: Framework = Framework {
    name: "leptos",
    packages: &["leptos", "server_fn"],
    builder: None,
    extractors: &[],
    declared,
};

/// `#[server]`. Every argument comes from the caller.
fn declared<'a>(code: &Code<'a>, def: Def<'a>) -> Option<Handler<'a>> {
    let mut metas = def.attributes().map(|attribute| attribute.meta);
    metas.find(|meta| code.original_name(def.module, meta.name) == "server")?;
    let convention = Convention::Remote {
        transport: Transport::Rpc,
        supplied: Vec::new(),
    };
    Some(Handler::new(
        def,
        Vec::new(),
        "its `#[server]` attribute",
        convention,
    ))
}
