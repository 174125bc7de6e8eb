//! A project's own generators and settings, applied to what the scan finds.

use adversarial_tests::Project;

use super::{FILE, HANDOVER, project_with};

const SOURCE: &str = r#"
pub struct VanId(u64);

#[adversarial_operation(mutates, tags("billing"))]
pub fn sell_van(van_id: VanId, price: i64, currency: String) {}

#[adversarial_operation]
pub fn find_driver(name: String, price: u32) {}
"#;

/// A kind made only of an input and an oracle that exist.
const EXOTIC: &str = r#"
id: GEN-MONEY-001
name: Currencies with odd minor units
strategy: boundary
status: ACTIVE
applicable_to:
  tags: [billing]
  concepts: [Van]
  has_params: [price]
  param_kinds: [string]
  param_names: ["*currency"]
  param_types: [String]
cases:
  - kind: minor-unit
    class: edge
    severity: low
    ranks: [{ severity: critical, when: [mutates] }]
    input: { literal: "{{code}}" }
    oracle: accept
    expectation: "{{operation}} rounds as {{code}} does."
template:
  title_pattern: "{{code}} in {{operation}}"
  hypothesis_pattern: Not every currency has cents.
  setup: []
  steps: [{ action: "Call {{operation}} in {{code}}" }]
variables:
  - { name: operation, type: interaction_id, description: What is called }
  - { name: code, type: enum, description: A currency, values: [JPY, KWD] }
"#;

fn fleet(generator: &str) -> Project {
    let project = project_with(generator);
    project.write("src/lib.rs", SOURCE);
    project
}

fn ids_with(project: &Project, part: &str) -> Vec<String> {
    project
        .report()
        .ids()
        .into_iter()
        .filter(|id| id.contains(part))
        .map(String::from)
        .collect()
}

#[test]
fn one_file_adds_a_kind_and_an_enum_fans_it_out() {
    let project = fleet(EXOTIC);
    let ids = [
        "sell_van/currency/minor-unit-jpy",
        "sell_van/currency/minor-unit-kwd",
    ];
    assert_eq!(ids_with(&project, "minor-unit"), ids);

    let report = project.report();
    let case = report.case(ids[1]);
    assert_eq!(case["input"], "currency = \"KWD\"");
    assert_eq!(case["expectation"], "sell_van rounds as KWD does.");
    assert_eq!(case["rationale"], "Not every currency has cents.");
    assert_eq!(
        [&case["severity"], &case["generator"]],
        ["critical", "GEN-MONEY-001"]
    );
    project
        .run(&["explain", ids[0]])
        .success()
        .says("Call sell_van in JPY");
    project
        .run(&["explain", "minor-unit"])
        .success()
        .says("critical when `mutates`")
        .says("tags `billing`");
}

#[test]
fn only_an_active_generator_gates_and_an_archived_one_gives_nothing() {
    for (status, exit, cases) in [
        ("ACTIVE", 1, 2),
        ("DRAFT", 0, 2),
        ("REVIEW", 0, 2),
        ("PLANNED", 0, 2),
        ("DEPRECATED", 0, 2),
        ("ARCHIVED", 0, 0),
    ] {
        let project = fleet(&EXOTIC.replace("ACTIVE", status));
        project.run(&["check", "--deny", "critical"]).exits(exit);
        assert_eq!(ids_with(&project, "minor-unit").len(), cases, "{status}");
    }
}

#[test]
fn a_scenario_alone_gives_one_case_for_each_target_that_it_can_bind() {
    let project = fleet(HANDOVER);
    assert_eq!(ids_with(&project, "idor-007"), [""; 0]);
    project
        .run(&["generators", "suggest", "sell_van"])
        .success()
        .says("no declared invariant");

    let invariant =
        "[[invariant]]\nid = 'INV-KEEPER'\ntags = ['custody']\nconcepts = ['C-FLEET-VAN']";
    project.write("adversarial.toml", invariant);
    assert_eq!(ids_with(&project, "idor-007"), ["sell_van/-/idor-007"]);
    let report = project.report();
    let case = report.case("sell_van/-/idor-007");
    assert_eq!(case["input"], "UPDATE of a Van by its former owner");
    assert_eq!(case["expectation"], "INV-KEEPER still holds");
    assert_eq!(
        case["rationale"],
        "A former owner keeps access through a cached grant."
    );
    project
        .run(&["generators", "suggest", "sell_van"])
        .success()
        .says("sell_van/-/idor-007");

    project
        .replace(FILE, "    default: former_owner\n", "")
        .replace(FILE, "INV-KEEPER", "A, who: b");
    assert_eq!(project.report().codes(), ["idle-generator"]);
    assert_eq!(ids_with(&project, "idor-007"), [""; 0]);
}

#[test]
fn a_built_in_kind_is_replaced_only_by_an_active_generator_that_says_so() {
    let blank = EXOTIC
        .replace("minor-unit", "blank")
        .replace("values: [JPY, KWD]", "default: XXX");
    let project = fleet(&blank);
    project
        .run(&["generators", "check"])
        .exits(1)
        .says("write `replaces: GEN-STD-MUTATION-004`");

    project.append(FILE, "replaces: GEN-STD-MUTATION-004\n");
    assert_eq!(ids_with(&project, "/blank"), ["sell_van/currency/blank"]);
    assert_eq!(
        project.report().case("sell_van/currency/blank")["generator"],
        "GEN-MONEY-001"
    );
    project
        .run(&["generators", "list"])
        .success()
        .says("(replaced)");

    project.replace(FILE, "ACTIVE", "DRAFT");
    assert_eq!(
        project.report().case("sell_van/currency/blank")["generator"],
        "GEN-STD-MUTATION-004"
    );
}

#[test]
fn the_configuration_turns_kinds_off_and_ranks_them() {
    let project = fleet(EXOTIC);
    project.write(
        "adversarial.toml",
        "[kinds]\nminor-unit = 'off'\nnul = 'critical'\n",
    );
    assert_eq!(ids_with(&project, "minor-unit"), [""; 0]);
    assert_eq!(
        project.report().case("find_driver/name/nul")["severity"],
        "critical"
    );

    project.append("adversarial.toml", "unicod = 'off'\n");
    project
        .run(&["report"])
        .exits(2)
        .says("adversarial.toml:4")
        .says("the nearest is `unicode`");
}

#[test]
fn generators_can_come_from_a_shared_folder() {
    let (shared, project) = (Project::empty(), Project::new("fleet"));
    shared
        .write("money.yaml", EXOTIC)
        .write("README.md", "Ours.")
        .write(".github/ci.yml", "on: push");
    let setting = format!("[generators]\npaths = ['{}']\n", shared.root().display());
    project
        .write("src/lib.rs", SOURCE)
        .write("adversarial.toml", setting);
    let list = project
        .run(&["generators", "list", "--format", "json"])
        .success()
        .json();
    let own = list["generators"].as_array().unwrap().last().unwrap();
    assert_eq!(
        own["kinds"],
        serde_json::json!(["minor-unit-jpy", "minor-unit-kwd"])
    );

    drop(shared);
    project
        .run(&["report"])
        .exits(2)
        .says("there is no folder")
        .says("adversarial.toml:2");
}
