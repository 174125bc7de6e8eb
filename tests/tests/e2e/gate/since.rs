//! `check --since`.

use std::fs;

use adversarial_tests::{Project, Run};

use super::{LIST_CONTACTS, OVER_MAX, WRONG_TENANT, crm, test_of, waiver};

fn since(project: &Project) -> Run {
    project.run(&["check", "--since", "main"])
}

fn committed() -> Project {
    let project = crm();
    project.commit("Start");
    project
}

#[test]
fn only_what_the_change_opened_counts_and_nothing_is_touched() {
    let project = committed();
    since(&project).success().says("no new gap");
    project.write("src/lib.rs", format!("mod moved {{{LIST_CONTACTS}}}"));
    since(&project).success();
    project.append("src/lib.rs", &LIST_CONTACTS.replace("list", "find"));
    let state = || {
        (
            fs::read(project.path(".git/index")).unwrap(),
            project.read("src/lib.rs"),
        )
    };
    let before = state();
    since(&project)
        .exits(1)
        .says("find_contacts/ids/over-max")
        .never_says(OVER_MAX);
    assert_eq!(state(), before);
}

#[test]
fn what_the_other_branch_did_meanwhile_is_not_this_change() {
    let project = committed();
    project.git(&["branch", "topic"]);
    project
        .write("tests/api.rs", test_of(OVER_MAX))
        .commit("Test on main");
    project.git(&["switch", "topic"]);
    since(&project).success();
}

#[test]
fn a_lost_test_fails_at_any_severity_and_in_any_language() {
    let project = crm();
    let low = project
        .report()
        .rows("cases")
        .iter()
        .find(|it| it["severity"] == "low")
        .unwrap()
        .clone();
    let low = low["id"].as_str().unwrap();
    project
        .write("tests/api.rs", test_of(low))
        .write("adversarial.toml", "claims.paths = [\"e2e\"]\n");
    project.write(
        "e2e/api.test.ts",
        format!("// adversarial-{}: {OVER_MAX}\nit('x', f);\n", "case"),
    );
    project
        .commit("Start")
        .remove("tests/api.rs")
        .remove("e2e/api.test.ts")
        .write("e2e/new.ts", "");
    since(&project)
        .exits(1)
        .says("2 lost tests")
        .says(low)
        .says("was met by")
        .says("e2e/api.test.ts");
}

#[test]
fn a_gated_case_may_not_disappear_while_its_function_remains() {
    let project = committed();
    project.replace("src/lib.rs", ", org_id(tenant_scoped)", "");
    since(&project)
        .exits(1)
        .says(&format!("`{WRONG_TENANT}` disappeared"));
    project.write("adversarial.toml", waiver("list_contacts/*/*-tenant", ""));
    since(&project).success().never_says("matches no case");

    project.remove("adversarial.toml");
    let other = "#[adversarial_operation]\npub fn ping(loud: bool) {}\n";
    project.write(
        "src/lib.rs",
        format!("{other}pub fn list_contacts(ids: Vec<u64>, org_id: u64) {{}}"),
    );
    since(&project).exits(1).says("is no operation now");
    project.write("src/lib.rs", other);
    since(&project).success();
}

#[test]
fn a_case_that_a_stricter_type_or_a_dropped_param_rules_out_is_no_loss() {
    let project = crm();
    let pay = "#[adversarial_operation(mutates)]\npub fn pay(amount: i64, tags: Vec<String>) {}\n";
    project.write("src/lib.rs", pay).commit("Start");
    assert_eq!(
        project.report().case("pay/amount/negative")["severity"],
        "high"
    );
    project.replace("src/lib.rs", "i64, tags: Vec<String>", "u64");
    since(&project).success();

    let list = "#[adversarial_operation]\npub fn list(limit: u32) {}\n";
    project.write("src/lib.rs", list).commit("List");
    assert_eq!(project.report().case("list/limit/huge")["severity"], "high");
    project.replace(
        "src/lib.rs",
        "operation]",
        "operation(params(limit(max = 9)))]",
    );
    since(&project)
        .exits(1)
        .says("list/limit/over-max")
        .never_says("disappeared");
    project.commit("Limit").write("src/lib.rs", list);
    since(&project)
        .exits(1)
        .says("`list/limit/over-max` disappeared");
}

#[test]
fn an_old_error_is_forgiven_and_a_new_one_is_not() {
    let project = crm();
    project
        .write("tests/api.rs", test_of("gone/ids/empty"))
        .commit("Start");
    since(&project)
        .success()
        .says("warning: no case has the id");
    project.append("tests/api.rs", &test_of("typo/ids/empty"));
    since(&project)
        .exits(1)
        .says("error: no case has the id `typo/ids/empty`");
}

#[test]
fn a_workspace_may_lie_below_the_root_and_be_new() {
    let (service, project) = (crm(), Project::empty());
    project
        .write("README", "")
        .commit("Start")
        .copy(service.root(), "back end");
    let arguments = [
        "check",
        "--since",
        "main",
        "--manifest-path",
        "back end/Cargo.toml",
    ];
    project.run(&arguments).exits(1).says(OVER_MAX);
    project.commit("Add the service").run(&arguments).success();
}

#[cfg(unix)]
#[test]
fn the_past_has_its_links_submodules_generated_files_and_outside_dependencies() {
    let (outside, shared) = (Project::new("outside"), Project::empty());
    let folder = outside.root().file_name().unwrap().to_str().unwrap();
    let manifest = format!("[dependencies]\noutside.path = \"../{folder}\"\n");
    let project = Project::with_manifest("crm", &manifest);
    let named = |name| LIST_CONTACTS.replace("list", name);
    shared.write("mod.rs", named("share")).commit("Start");
    project.write("src/lib.rs", "mod generated;\nmod linked;\nmod shared;\n");
    project
        .write(".gitignore", "generated.rs\n")
        .write("src/generated.rs", named("generate"));
    project.write("other/api.rs", named("link")).commit("Start");
    std::os::unix::fs::symlink("../other/api.rs", project.path("src/linked.rs")).unwrap();
    let url = shared.root().to_str().unwrap();
    project.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        url,
        "src/shared",
    ]);
    since(project.commit("Link"))
        .success()
        .says("3 operations")
        .never_says("warning");
}

#[test]
fn missing_history_is_explained() {
    since(&crm()).exits(2).says("needs git and a repository");
    let project = committed();
    project
        .run(&["check", "--since=--help"])
        .exits(2)
        .says("git knows no revision `--help`");
    project
        .commit("Second")
        .git(&["clone", "--depth=1", "--no-local", ".", "shallow"]);
    let arguments = [
        "check",
        "--since",
        "HEAD~1",
        "--manifest-path",
        "shallow/Cargo.toml",
    ];
    project
        .run(&arguments)
        .exits(2)
        .says("shallow clone")
        .says("fetch-depth: 0");
}

#[test]
fn renaming_a_binding_does_not_hide_that_its_caller_went() {
    let project = Project::with_manifest("docs", "[dependencies]\naxum.workspace = true");
    let source = "use axum::{Extension, extract::Path};
        #[adversarial_operation(route = \"GET /docs/{id}\")]
        async fn show(_: Extension<User>, Path(doc_id): Path<u64>) {}";
    project.write("src/lib.rs", source).commit("Start");
    project.replace("src/lib.rs", "_: Extension<User>, Path(doc_id)", "Path(d)");
    project
        .run(&["check", "--since", "HEAD"])
        .exits(1)
        .says("show/doc_id/wrong-tenant");
}

#[cfg(unix)]
#[test]
fn no_absolute_path_leads_from_the_past_to_the_work_tree() {
    use std::os::unix::fs::symlink;

    let (project, elsewhere) = (Project::new("crm"), Project::empty());
    let named = |name| LIST_CONTACTS.replace("list", name);
    let spelled = project.path("real/spelled.rs");
    project.write(
        "src/lib.rs",
        format!("mod direct;\nmod aliased;\n#[path = {spelled:?}]\nmod spelled;\n"),
    );
    symlink(project.root(), elsewhere.path("alias")).unwrap();
    symlink(
        project.path("real/direct.rs"),
        project.path("src/direct.rs"),
    )
    .unwrap();
    symlink(
        elsewhere.path("alias/real/aliased.rs"),
        project.path("src/aliased.rs"),
    )
    .unwrap();
    let modules = ["direct", "aliased", "spelled"];
    for module in modules {
        project.write(&format!("real/{module}.rs"), "");
    }
    project.commit("Start");
    for module in modules {
        let file = format!("real/{module}.rs");
        project.write(&file, named(module));
        since(&project)
            .exits(1)
            .says(&format!("{module}_contacts"))
            .never_says("warning");
        project.write(&file, "");
    }
}
