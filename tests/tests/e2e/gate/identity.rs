//! An operation that has an old one's name, and not its route or its guard.

use adversarial_tests::Project;

use super::{test_of, waiver};

const CASE: &str = "delete/id/wrong-tenant";
const GATES: [&[&str]; 2] = [&["check"], &["check", "--since=main"]];

fn handler(module: &str, route: &str) -> String {
    format!(
        "mod {module} {{
            #[adversarial_operation(route = \"DELETE {route}\", params(id(tenant_scoped)))]
            pub fn delete(id: u64) {{}}
        }}"
    )
}

/// With `drafts::delete` and this file, a baseline and a commit.
fn drafts(file: &str, text: &str) -> Project {
    let project = Project::new("app");
    project
        .write("src/lib.rs", handler("drafts", "/drafts/{id}"))
        .write(file, text);
    project.run(&["init"]).success();
    project.commit("Start");
    project
}

#[test]
fn a_namesake_inherits_no_entry_in_any_module() {
    let project = drafts("README", "");
    for module in ["accounts", "drafts"] {
        project.write("src/lib.rs", handler(module, "/accounts/{id}"));
        for gate in GATES {
            project
                .run(gate)
                .exits(1)
                .says(CASE)
                .never_says("disappeared");
        }
    }
    project.run(&["baseline", "--confirm", "delete"]).success();
    for gate in GATES {
        project.run(gate).success();
    }
}

#[test]
fn a_handler_keeps_all_in_another_module_and_under_another_prefix() {
    let project = drafts("tests/api.rs", &test_of(CASE));
    project.write("src/lib.rs", handler("moved", "/api/v2/drafts/{id}"));
    for gate in GATES {
        project.run(gate).success();
    }
}

#[test]
fn a_namesake_inherits_no_test_and_no_waiver_until_that_is_confirmed() {
    for (file, text, status) in [
        ("tests/api.rs", test_of(CASE), "met"),
        ("adversarial.toml", waiver(CASE, ""), "waived"),
    ] {
        let project = drafts(file, &text);
        project.write("src/lib.rs", handler("accounts", "/accounts/{id}"));
        for gate in GATES {
            project
                .run(gate)
                .exits(1)
                .says("`delete` was DELETE /drafts/{id}");
        }
        assert_eq!(project.report().case(CASE)["status"], "not_assessed");
        project.run(&["baseline", "--accept"]).exits(2);
        project.run(&["baseline", "--confirm=remove"]).exits(2);
        project.run(&["baseline", "--confirm=delete"]).success();
        for gate in GATES {
            project.run(gate).success();
        }
        assert_eq!(project.report().case(CASE)["status"], status);
    }
}

#[test]
fn with_no_baseline_only_the_tests_from_before_are_doubted() {
    let project = drafts("tests/api.rs", &test_of(CASE));
    project.remove("adversarial.baseline").commit("No baseline");
    project.write("src/lib.rs", handler("accounts", "/accounts/{id}"));
    project.run(GATES[1]).exits(1).says("may be about another");
    project.replace("tests/api.rs", "fn delete", "fn account");
    project.run(GATES[1]).never_says("may be about another");
}

#[test]
fn a_guard_that_goes_fails_both_gates_until_that_is_declared() {
    const LAYER: &str = ".layer(from_fn(require_auth))";
    for (method, name) in [("get", "shelves"), ("post", "add_shelf")] {
        let project = Project::with_manifest("app", "[dependencies]\naxum.workspace = true");
        let source = format!(
            "use axum::{{Router, middleware::from_fn, routing::{method}}};
            async fn {name}() {{}}
            pub fn app() -> Router {{ Router::new().route(\"/shelves\", {method}({name})){LAYER} }}"
        );
        project.write("src/lib.rs", source).run(&["init"]).success();
        project.commit("Start").replace("src/lib.rs", LAYER, "");
        for gate in GATES {
            project
                .run(gate)
                .exits(1)
                .says(&format!("`{name}` had a check of its caller"));
        }
        project.run(&["baseline"]).exits(2);

        let declared = format!("operations.{name}.auth = 'required'");
        project.write("adversarial.toml", declared);
        for gate in GATES {
            project.run(gate).success();
        }
    }
}
