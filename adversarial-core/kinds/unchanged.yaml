id: GEN-STD-STATE-006
name: An update that changes nothing
strategy: state_transition
status: ACTIVE
description: >-
  A check for uniqueness finds the object itself, and an update that touches no row is taken for a
  failure.

cases:
  - kind: unchanged
    when: [updates, body-fields]
    class: edge
    input: unchanged
    oracle: survive
    severity: medium
    expectation: >-
      Succeeds, or refuses it on purpose, with no server error. The object stays as it was.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Saving an object as it is does no harm.
  setup:
    - action: Create an object
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read the object back
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_user
    variables:
      operation: update_user
      input: an update to the values that the object already has
      expectation: Succeeds.
