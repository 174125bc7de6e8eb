//! Handlers that an attribute of the project's own lists, as in `"/shelves" => get(list)`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::handler::{Convention, Handler};
use super::path::{METHODS, Slashes, Syntax};
use adversarial_source::file::attribute;
use adversarial_source::file::lexer::{Kind, Lexer};
use adversarial_source::file::outline::Sort;
use adversarial_source::program::{Code, Def, Namespace, Resolved};

const SYNTAX: Syntax = Syntax::new("{<:*", Slashes::Merged);

/// How many lists one may lead to. Lists that name each other twice over would never end.
const LIST_LIMIT: usize = 4096;

/// `word(item)` in an attribute, with the path before it.
struct Mention<'a> {
    path: String,
    word: &'a str,
    item: Def<'a>,
}

/// The functions that these modules' items list, also through other items that they list.
pub fn handlers<'a>(code: &Code<'a>, modules: &[usize]) -> Vec<Handler<'a>> {
    let items = modules.iter().flat_map(|&module| code.items(module));
    let lists: Vec<_> = items
        .map(|item| (item, mentions(code, item)))
        .filter(|(_, list)| !list.is_empty())
        .collect();
    let by_item: FxHashMap<_, _> = lists.iter().map(|(item, list)| (*item, list)).collect();
    let nested: FxHashSet<_> = lists
        .iter()
        .flat_map(|(_, list)| list)
        .map(|mention| mention.item)
        .collect();
    let (mut handlers, mut indices) = (Vec::<Handler>::new(), FxHashMap::default());
    let roots = lists
        .iter()
        .map(|(item, _)| *item)
        .filter(|item| !nested.contains(item));
    let mut pending: Vec<_> = roots.map(|root| (root, root, String::new())).collect();
    for _ in 0..LIST_LIMIT {
        let Some((root, item, prefix)) = pending.pop() else {
            break;
        };
        for mention in by_item[&item] {
            let path = SYNTAX.join(&prefix, &mention.path);
            if by_item.contains_key(&mention.item) {
                pending.push((root, mention.item, path));
            } else if mention.item.sort() == Sort::Function {
                let index = *indices
                    .entry((root, mention.item))
                    .or_insert(handlers.len());
                if index == handlers.len() {
                    let handler = Handler::new(
                        mention.item,
                        Vec::new(),
                        "an attribute that mounts it",
                        Convention::Extractors,
                    );
                    handlers.push(Handler {
                        mounted_as: Some(root),
                        ..handler
                    });
                }
                let Handler {
                    routes, patterns, ..
                } = &mut handlers[index];
                routes.push(SYNTAX.unmounted(mention.word, &path, patterns));
            }
        }
    }
    handlers
}

fn mentions<'a>(code: &Code<'a>, item: Def<'a>) -> Vec<Mention<'a>> {
    let text = item.attribute_text();
    if item.sort() == Sort::Function || !text.contains("\"/") && !text.contains("\"\"") {
        return Vec::new();
    }
    let (mut lexer, mut path, mut mentions) = (Lexer::new(text), None, Vec::new());
    while let Some(token) = lexer.next() {
        if token.kind == Kind::Quoted {
            path = attribute::string(token.text)
                .filter(|text| text.is_empty() || text.starts_with('/'));
        }
        let mut ahead = lexer.clone();
        let Some(path) = path
            .as_ref()
            .filter(|_| token.kind == Kind::Word && ahead.eat("("))
        else {
            continue;
        };
        let named = ahead.skip_group().map_or("", |inside| inside.of(text));
        let named: Vec<_> = named.split("::").map(str::trim).collect();
        let namespace = if METHODS.contains(&token.text) {
            Namespace::Value
        } else {
            Namespace::Type
        };
        let found = code
            .resolve(item.module, &named, namespace)
            .and_then(Resolved::item);
        mentions.extend(
            found
                .filter(|item| item.in_production())
                .map(|item| Mention {
                    path: path.clone(),
                    word: token.text,
                    item,
                }),
        );
    }
    mentions
}
