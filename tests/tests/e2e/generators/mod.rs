//! Kinds of case, and the generators that give them.

mod applying;
mod built_in;
mod checking;
mod example;
mod properties;
mod ranking;
mod rendering;

use adversarial_tests::Project;

/// Where [`project_with`] puts its generator.
const FILE: &str = "adversarial/generators/own.yaml";

/// A generator with no `cases`, which uses every other key.
const HANDOVER: &str = r#"id: GEN-IDOR-007
name: Access after a handover
strategy: idor
status: ACTIVE
description: |
  A former owner keeps access
  through a cached grant.
template:
  title_pattern: "{{action}} of a {{concept}} by its former owner"
  hypothesis_pattern: |
    Once a {{concept}} is handed over,
    {{who}} can no longer {{action}} it.
  preconditions:
    - "A {{concept}} can change hands"
  setup:
    - action: "Hand a {{concept}} to a colleague"
      actor: "{{who}}"
      notes: Keep the session open
  steps:
    - action: "Try to {{action}} it"
      actor: "{{who}}"
      target: "{{concept}}"
      parameters:
        "{{concept}}_ref": { by: ["{{who}}"], attempt: 1 }
      expected: Refused
  expected_result: "{{invariant}} still holds"
  invariants:
    - "{{invariant}}"
variables:
  - name: concept
    type: concept_id
    description: What is handed over
    examples: [C-FLEET-VAN]
  - name: action
    type: action
    description: What is tried
  - name: invariant
    type: invariant_id
    description: What must hold
  - name: who
    type: actor
    description: Who tries
    default: former_owner
applicable_to:
  interactions: ["I-*"]
  invariant_tags: [custody]
  requires_relationships: false
outputs: [scenario]
examples:
  - name: A van
    variables: { concept: C-FLEET-VAN, action: DELETE, invariant: INV-KEEPER }
    produces: S-FLEET-001
    notes: The usual case
related:
  - GEN-STD-IDOR-001 # the plain form
"#;

fn project_with(generator: &str) -> Project {
    let project = Project::new("fleet");
    project.write(FILE, generator);
    project
}
