//! Macro calls in router code: the workspace's are expanded, and the input of others is read.

use super::call::speaks_of_routes;
use super::frame::Frame;
use super::interpreter::Interpreter;
use super::text::Texts;
use super::value::{UnseenSource, Value};
use adversarial_model::sort::Order;
use adversarial_source::file::body::{Body, Expr, Macro, Path, Pattern};
use adversarial_source::file::lexer::{Kind, Lexer};
use adversarial_source::file::{attribute, macro_rules};

impl<'a> Interpreter<'_, 'a> {
    pub(super) fn macro_call(&mut self, call: &Macro) -> Value<'a> {
        let frame = self.frame();
        let text = frame
            .expansion
            .as_ref()
            .map_or(frame.def.code(), |(text, _)| text);
        let (name, input) = (call.path.name(), call.input.of(text).to_owned());
        let rules = local_rules(frame.def.code(), name)
            .or_else(|| Some(self.code.find_macro(name, frame.def.module)?.body()));
        let registers = rules.is_some_and(|rules| self.finder.mentions_routes(rules));
        let expanded = rules.and_then(|rules| macro_rules::expand(rules, &format!("({input}\n)")));
        if let Some(value) = expanded.and_then(|text| self.text_as_code(&text, call.path.line)) {
            return value;
        }
        for builder in self.builders() {
            self.builder = builder;
            if let Some(mut value) = (builder.macro_call)(self, name, &input) {
                value.router.framework = Some(builder.framework);
                return value;
            }
        }
        // `name = value` in a macro's input assigns nothing.
        let argument = |argument: &Expr| match argument {
            Expr::Assign(_, value) => self.expr(value),
            _ => self.expr(argument),
        };
        let arguments: Vec<_> = call.arguments.iter().map(argument).collect();
        let is_plain = name == "routes"
            && (call.path.segments.len() == 1
                || self
                    .builders()
                    .iter()
                    .any(|builder| builder.owns(&call.path.segments[0])));
        let is_handler =
            |argument: &Value| !argument.targets.is_empty() || !argument.unseen.is_empty();
        let lists_handlers = arguments.iter().any(is_handler)
            && !arguments.iter().any(Value::is_router)
            || is_plain && input.trim().is_empty();
        match name {
            "vec" => Value::of_items(arguments),
            "format" | "formatcp" => Value::of_text(self.format(&call.arguments, &arguments)),
            "concat" | "concatcp" | "uri" => Value::of_text(joined(arguments.iter())),
            _ if name.contains("routes") && lists_handlers => {
                let listed = arguments
                    .iter()
                    .flat_map(|handler| self.with_own_routes(handler));
                Value::of_entries(listed.collect())
            }
            _ => {
                let mut value = self.unseen(
                    call.path.segments.clone(),
                    call.path.line,
                    true,
                    UnseenSource::OtherPackage(String::new()),
                );
                let given = if arguments.is_empty() {
                    self.pieces(&input, call.path.line)
                } else {
                    Value::of_items(arguments)
                };
                value.entries.clone_from(&given.entries);
                // Such a macro may well add routes of its own to a router that it is given.
                let is_route = |part: &Value| part.text.is_a_path() || !part.targets.is_empty();
                if registers
                    || given.items().any(Value::is_router)
                        && (speaks_of_routes(name) || given.items().any(is_route))
                {
                    value.entries.extend(self.blind_spots(&value));
                }
                value.unseen.retain(|_| value.entries.is_empty());
                value
            }
        }
    }

    /// A macro with a grammar of its own, such as `select!`, may have a router among its pieces.
    fn pieces(&mut self, input: &str, line: u32) -> Value<'a> {
        if !self.finder.mentions_routes(input) {
            return Value::default();
        }
        self.deeper(|this| {
            let mut pieces = Vec::new();
            for piece in attribute::split(input).flat_map(sides_of_arrows) {
                let whole = this.text_as_code(piece, line);
                pieces.push(whole.unwrap_or_else(|| {
                    Value::of_items(
                        groups(piece)
                            .map(|group| this.pieces(group, line))
                            .collect(),
                    )
                }));
            }
            Value::of_items(pieces)
        })
    }

    /// Reads text as the inside of a block, which sees the variables that there are now.
    fn text_as_code(&mut self, text: &str, line: u32) -> Option<Value<'a>> {
        let outer = self.frame();
        let words = Lexer::new(text).filter(|token| token.kind == Kind::Word);
        let mut locals: Vec<_> = words.filter_map(|word| outer.named(word.text)).collect();
        locals.order();
        locals.dedup();
        let names = locals
            .iter()
            .map(|&local| outer.variables[local].name.clone());
        let text = format!("{{{text}\n}}");
        let body = Body::of_block(&text, names.collect())?;
        let mut frame = Frame::new(outer.def, outer.generics.clone(), &body);
        frame.imports.extend(outer.imports.iter().cloned());
        let (line, steps) = (
            outer.expansion.as_ref().map_or(line, |(_, call)| *call),
            text.len() / 8,
        );
        frame.expansion = Some((text, line));
        if !self.spend(steps) {
            return None;
        }
        self.deeper(|this| {
            let values: Vec<_> = locals.iter().map(|&local| this.variable(local)).collect();
            this.frames.push(frame);
            for (inner, value) in values.iter().enumerate() {
                this.bind(&Pattern::Bind(inner), value.clone());
            }
            let value = this.returning(&body.value);
            let frame = this.frames.pop()?;
            for ((local, before), after) in locals.into_iter().zip(values).zip(frame.variables) {
                if after.value.entries != before.entries {
                    this.assign(local, after.value);
                }
            }
            Some(value)
        })
    }

    fn name_of<'e>(&'e self, expr: &'e Expr) -> Option<&'e str> {
        match expr {
            Expr::Path(path) => Some(path.name()),
            Expr::Local { id, .. } => Some(&self.frame().variables[*id].name),
            _ => None,
        }
    }

    fn format(&mut self, written: &[Expr], arguments: &[Value<'a>]) -> Texts {
        let Some(template) = arguments.first().and_then(|template| template.text.known()) else {
            return Texts::default();
        };
        // The braces of a path's placeholder stand aside while those of the format are read.
        let template = template.replace("{{", "\u{1}").replace("}}", "\u{2}");
        let literal = |piece: Option<&str>| {
            Texts::whole(
                piece
                    .unwrap_or_default()
                    .replace('\u{1}', "{")
                    .replace('\u{2}', "}"),
            )
        };
        let (mut pieces, mut following) = (template.split(['{', '}']), arguments[1..].iter());
        let mut text = literal(pieces.next());
        while let Some(name) = pieces.next() {
            let given = written.iter().find_map(|argument| match argument {
                Expr::Assign(key, value) if self.name_of(key) == Some(name) => Some(value),
                _ => None,
            });
            let value = match (name, name.parse::<usize>(), self.frame().named(name)) {
                _ if let Some(given) = given => Some(self.expr(given)),
                ("", ..) => following.next().cloned(),
                (_, Ok(position), _) => arguments[1..].get(position).cloned(),
                (.., Some(local)) => Some(self.variable(local)),
                _ => Some(self.path(&Path {
                    segments: vec![name.into()],
                    type_arguments: Vec::new(),
                    line: 1,
                })),
            };
            text = text
                .then(&value.unwrap_or_default().text)
                .then(&literal(pieces.next()));
        }
        text
    }
}

/// The texts of these, one after the other.
pub fn joined<'v, 'a: 'v>(values: impl Iterator<Item = &'v Value<'a>>) -> Texts {
    values.fold(Texts::whole(""), |text, value| text.then(&value.text))
}

/// The rules of a macro that a function's body defines.
fn local_rules<'t>(body: &'t str, name: &str) -> Option<&'t str> {
    memchr::memmem::find_iter(body.as_bytes(), "macro_rules").find_map(|at| {
        let mut lexer = Lexer::new(&body[at..]);
        let open = (lexer.nth(2)?.text == name).then(|| lexer.next())??;
        lexer.skip_group().ok()?;
        Some(&body[at + open.start..at + lexer.at])
    })
}

/// What stands within each of a text's outermost brackets.
fn groups(text: &str) -> impl Iterator<Item = &str> {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(move || {
        lexer.find(|token| token.kind == Kind::Open)?;
        Some(lexer.skip_group().ok()?.of(text))
    })
}

/// The pieces between the `=>` that stand outside any brackets.
fn sides_of_arrows(text: &str) -> Vec<&str> {
    let (mut lexer, mut sides, mut start) = (Lexer::new(text), Vec::new(), 0);
    while let Some(token) = lexer.next() {
        if token.kind == Kind::Open {
            _ = lexer.skip_group();
        } else if token.text == "=" && lexer.eat(">") {
            sides.push(&text[start..token.start]);
            start = lexer.at;
        }
    }
    sides.push(&text[start..]);
    sides
}
