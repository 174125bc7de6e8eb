id: GEN-STD-BOUNDARY-010
name: A flag that is set
strategy: boundary
status: ACTIVE
description: >-
  A flag selects a branch, and the branch that the tests do not take can skip a check or do nothing
  at all.

cases:
  - kind: "true"
    when: [boolean]
    unless: [deep]
    class: edge
    input: "true"
    oracle: accept
    severity: low
    expectation: Succeeds for a caller who may set it, and has the effect that the flag promises.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The flag has its effect when it is set.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check for the effect of the flag
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: delete_folder
    variables:
      operation: delete_folder
      input: recursive = true
      expectation: Removes the contents too.
