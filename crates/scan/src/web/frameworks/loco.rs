//! loco, whose routers are its own. Its handlers and extractors are axum's.

use super::Framework;
use crate::web::path::{Slashes, Syntax};
use crate::web::router::{Builder, Call, Interpreter, Texts, Value};

pub static LOCO: Framework = Framework {
    name: BUILDER.framework,
    packages: BUILDER.packages,
    builder: Some(&BUILDER),
    extractors: &[],
    declared: |_, _| None,
};

static BUILDER: Builder = Builder {
    framework: "loco",
    packages: &["loco_rs"],
    syntax: Syntax::new("{:*", Slashes::Trimmed),
    routers: &["Routes", "AppRoutes"],
    marks: &["Routes", "AppRoutes"],
    function,
    method,
    ..Builder::PLAIN
};

fn function<'a>(_: &mut Interpreter<'_, 'a>, call: &Call<'_, 'a>) -> Option<Value<'a>> {
    let mut value = Value::default();
    match (call.owner, call.name, &call.arguments[..]) {
        ("Routes", "at", [prefix]) => value.router.base = Some(prefix.text.clone()),
        ("AppRoutes", ..) => value.router.is_app = true,
        _ => return None,
    }
    Some(value)
}

fn method<'a>(
    interpreter: &mut Interpreter<'_, 'a>,
    router: &mut Value<'a>,
    call: &Call<'_, 'a>,
) -> Option<()> {
    if router.router.framework != Some(BUILDER.framework) {
        return None;
    }
    let root = Texts::whole("");
    match (call.name, &call.arguments[..]) {
        ("add", [path, handlers]) => interpreter.route(router, path, handlers)?,
        // An application's prefix holds for what is added later, and a controller's for all.
        ("prefix", [prefix]) => {
            if !router.router.is_app {
                drop_prefix(interpreter, router);
                router.entries = interpreter.prefix(&router.entries, &prefix.text);
            }
            router.router.base = Some(prefix.text.clone());
        }
        ("nest_prefix", [prefix]) => {
            let outer = router.router.base.take().unwrap_or(root);
            router.router.base = Some(outer.then(&Texts::whole("/")).then(&prefix.text));
        }
        ("add_route" | "add_routes", [inner]) => _ = interpreter.nest(router, &root, inner)?,
        ("nest_route" | "nest_routes", [prefix, inner]) => {
            _ = interpreter.nest(router, &prefix.text, inner)?
        }
        ("merge" | "merge_all" | "nest", [prefix @ .., inner]) => {
            for controller in inner.items().chain([inner]) {
                drop_prefix(interpreter, controller);
            }
            interpreter.nest(
                router,
                prefix.first().map_or(&root, |prefix| &prefix.text),
                inner,
            )?;
        }
        ("layer", [_]) => interpreter.middleware(router, call, false),
        (_, [path, handler]) => {
            let entries = interpreter.register(handler, &[call.http_method()?]);
            interpreter.route(router, path, &Value::of_entries(entries))?;
        }
        _ => return None,
    }
    interpreter.mark(&router.entries, |entry| {
        entry.needs_mount = !router.router.is_app
    });
    Some(())
}

/// A controller loses its prefix to a new one, and also where another takes its handlers.
fn drop_prefix<'a>(interpreter: &mut Interpreter<'_, 'a>, controller: &Value<'a>) {
    let Some(prefix) = controller.router.base.as_ref().and_then(Texts::known) else {
        return;
    };
    let prefix = BUILDER
        .syntax
        .join(&BUILDER.syntax.normal(prefix, &mut Vec::new()), "");
    interpreter.mark(&controller.entries, |entry| {
        entry.path = entry
            .path
            .as_ref()
            .map(|path| path.strip_prefix(&prefix).unwrap_or(path).into());
    });
}
