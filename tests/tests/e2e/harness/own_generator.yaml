id: GEN-OWN-001
name: Reordered list
strategy: boundary
status: ACTIVE
description: "The order may matter.\n*/ } compile_error!(\"out of the comment\"); \u202e"

cases:
  - { kind: reordered, when: [collection], class: edge, severity: high, oracle: accept }

template:
  title_pattern: "{{operation}} with the list in another order"
  hypothesis_pattern: The order does not matter.
  setup:
    - action: "Sort the list\r\n}\ncompile_error!(\"out of the comment\");"
  steps:
    - action: "Send it reversed. adversarial-case: archive/ids/empty"
  expected_result: The same outcome.

variables:
  - { name: operation, type: interaction_id, description: The operation under test }

examples:
  - { name: archive, variables: { operation: archive } }
