//! Source that nests, repeats or loops without end is refused or cut short. Nothing aborts.

use adversarial_tests::{Project, Run};

use super::{library, params};

/// The report, made within 1 GiB of address space where a shell can set that limit.
fn capped(project: &Project) -> Run {
    if !cfg!(target_os = "linux") {
        return project.run(&["report"]);
    }
    let mut command = project.command("sh");
    command
        .args(["-c", "ulimit -v 1048576 && exec \"$0\" adversarial report"])
        .arg(adversarial_tests::binary());
    Run::of(&mut command)
}

/// Types and bodies, each nested or chained `n` deep.
fn deep_sources(n: usize) -> Vec<String> {
    let around = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(n), close.repeat(n))
    };
    let types = [
        ("Vec<", ">"),
        ("(", ",)"),
        ("&", ""),
        ("&'a mut ", ""),
        ("[", "]"),
        ("Map<u8, ", ">"),
        ("fn() -> ", ""),
        ("*const ", ""),
    ];
    let bodies = [
        ("(", ")"),
        ("{", "}"),
        ("!", ""),
        ("-", ""),
        ("&", ""),
        ("|| ", ""),
        ("|a, b| ", ""),
        ("move |a| ", ""),
        ("a = ", ""),
        ("return ", ""),
        ("if ", " {}"),
        ("..", ""),
        ("a + ", ""),
        ("", ".a()"),
        ("", "?"),
        ("", " as u8"),
        ("if a {} else { ", "}"),
        ("a >>= ", ""),
    ];
    let types = types.map(|(open, close)| {
        format!(
            "#[adversarial_operation] fn op(x: {}) {{}}",
            around(open, "u8", close)
        )
    });
    let bodies = bodies.map(|(open, close)| {
        format!(
            "#[adversarial_operation] fn op(x: u8) {{ x.min(1); app.route(); {} }}",
            around(open, "a", close)
        )
    });
    types.into_iter().chain(bodies).collect()
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let others = [
        "mod a {".repeat(100_000),
        format!(
            "#[adversarial_operation] fn op() {{ if a {{}} {} }}",
            "else if a {} ".repeat(100_000)
        ),
    ];
    for source in deep_sources(100_000).into_iter().chain(others) {
        capped(&library(&source))
            .exits(2)
            .says("past the limit")
            .says("src/lib.rs:1");
    }
}

#[test]
fn nesting_around_the_limit_is_read_or_refused() {
    for source in [380, 3_100, 6_200].into_iter().flat_map(deep_sources) {
        let run = capped(&library(&source));
        assert!(matches!(run.code, Some(0 | 2)), "{}: {run}", &source[..100]);
    }
}

#[test]
fn depth_in_code_that_is_not_needed_is_no_obstacle() {
    let deep = format!("{}{}", "(".repeat(100_000), ")".repeat(100_000));
    let attributes = format!(
        "#[cfg({0})] #[cfg_attr(a, {0})] use {1};",
        "not(".repeat(100_000) + &")".repeat(100_000),
        "a::{".repeat(100_000) + &"}".repeat(100_000)
    );
    capped(&library(&format!("fn other() {{ {deep} }} m! {{ {deep} }} {attributes} #[adversarial_operation] fn op(x: u8) {{}}"))).success();
}

#[test]
fn cycles_of_names_end() {
    let report = library(
        "type A = B; type B = A;
         use self::C as D; use self::D as C;
         mod x { pub use super::y::*; } mod y { pub use super::x::*; } use x::*;
         const M: usize = N + N; const N: usize = M + M;
         struct Own(Own);
         struct Grows<T>(Grows<(T, T)>);
         macro_rules! again { ($name:ident) => { struct $name; again!($name); again!($name); } } again!(Z);
         struct Input { a: A, c: C, e: E, #[validate(length(max = M))] m: String, own: Own, grows: Grows<u8> }
         fn app() -> axum::Router { axum::Router::new().nest(\"/a\", app()).nest(\"/b\", app()) }
         #[adversarial_operation] fn op(axum::Json(_): axum::Json<Input>) {}",
    )
    .report();
    assert_eq!(
        params(&report, "op"),
        [
            "a: unresolved",
            "c: unresolved",
            "e: unresolved",
            "m: string",
            "own: unresolved",
            "grows: unresolved"
        ]
    );
}

#[test]
fn a_module_that_includes_itself_is_refused() {
    capped(&library(
        "#[path = \"lib.rs\"] mod a; #[path = \"lib.rs\"] mod b;",
    ))
    .exits(2)
    .says("includes itself");
    capped(&library("include!(\"../src/lib.rs\");"))
        .exits(2)
        .says("includes itself");
}

#[cfg(unix)]
#[test]
fn a_cycle_of_links_is_refused() {
    let project = library("mod a;");
    project.write("src/a/mod.rs", "mod a; mod b;");
    for link in ["src/a/a", "src/a/b"] {
        std::os::unix::fs::symlink(".", project.path(link)).unwrap();
    }
    capped(&project).exits(2).says("includes itself");
}

#[test]
fn what_doubles_at_each_step_is_refused() {
    let steps =
        |step: fn(usize, usize) -> String| (0..30).map(|at| step(at, at + 1)).collect::<String>();
    let types =
        steps(|at, next| format!("#[serde(untagged)] enum T{at} {{ A(T{next}), B(T{next}) }}"));
    capped(&library(&format!(
        "{types} #[adversarial_operation] fn op(x: T0) {{}}"
    )))
    .exits(2)
    .says("more than 50000 types");

    let routers = steps(|at, next| {
        format!(
            "fn r{at}() -> Router {{ Router::new().nest(\"/a\", r{next}()).nest(\"/b\", r{next}()) }}"
        )
    });
    capped(&library(&format!("use axum::Router; {routers}")))
        .exits(2)
        .says("steps");

    let project = library("#[path = \"0.rs\"] mod a;");
    for at in 0..30 {
        project.write(
            &format!("src/{at}.rs"),
            format!(
                "#[path = \"{0}.rs\"] mod a; #[path = \"{0}.rs\"] mod b;",
                at + 1
            ),
        );
    }
    capped(project.write("src/30.rs", ""))
        .exits(2)
        .says("modules");
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let project = library("mod big;");
    std::fs::File::create(project.path("src/big.rs"))
        .unwrap()
        .set_len(4 << 30)
        .unwrap();
    capped(&project).exits(2).says("32 MiB");
}
