//! The path of each operation, which no other has.

use heck::ToSnakeCase;
use rustc_hash::FxHashMap;

use crate::web::Handler;
use adversarial_model::operation::Operation;
use adversarial_source::program::Def;

/// That of its function. An inline handler lies below the function that registers it.
pub fn of(handler: &Handler, has_other_uses: bool) -> String {
    let path = handler.def.path();
    let after_route = || {
        let route = handler.routes.first()?;
        let path = if route.path == "/" {
            "root"
        } else {
            &route.path
        };
        Some(format!("{} {path}", route.method.replace('*', "any")).to_snake_case())
    };
    match &handler.inline {
        Some(inline) => format!(
            "{path}::{}",
            inline
                .name
                .clone()
                .or_else(after_route)
                .unwrap_or("handler".into())
        ),
        None if has_other_uses => format!("{path}_{}", handler.instance.to_snake_case()),
        None => path,
    }
}

/// Two packages can have programs of one name, and one type two traits with one method.
pub fn make_unique(operations: &mut [Operation], defs: &[Def]) {
    let qualifiers: [fn(&Operation, Def, usize) -> String; 3] = [
        |operation, def, _| {
            let of_trait = def
                .owner()
                .map(Def::trait_name)
                .filter(|name| !name.is_empty());
            match of_trait.zip(operation.path.rsplit_once("::")) {
                Some((name, (before, last))) => format!("{before}::{name}::{last}"),
                None => operation.path.clone(),
            }
        },
        |operation, _, _| {
            format!(
                "{}::{}",
                operation.package.replace('-', "_"),
                operation.path
            )
        },
        |operation, _, rank| match rank {
            0 => operation.path.clone(),
            _ => format!("{}_{}", operation.path, rank + 1),
        },
    ];
    for qualify in qualifiers {
        let mut by_path = FxHashMap::<_, Vec<_>>::default();
        for (index, operation) in operations.iter().enumerate() {
            by_path
                .entry(operation.path.as_str())
                .or_default()
                .push(index);
        }
        let clashes: Vec<_> = by_path
            .into_values()
            .filter(|clash| clash.len() > 1)
            .collect();
        for clash in clashes {
            let qualified =
                |(rank, &index): (usize, &usize)| qualify(&operations[index], defs[index], rank);
            let paths: Vec<_> = clash.iter().enumerate().map(qualified).collect();
            if paths.iter().any(|path| *path != paths[0]) {
                for (index, path) in clash.into_iter().zip(paths) {
                    operations[index].path = path;
                }
            }
        }
    }
}
