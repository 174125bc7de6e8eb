id: GEN-STD-STATE-005
name: A value that another object holds
strategy: state_transition
status: ACTIVE
description: >-
  The create checks that a name is free, and the update forgets to, so a unique index answers with a
  server error.

cases:
  - kind: taken
    when: [updates, unique, in-body, top-level]
    unless: [item]
    class: misuse
    input: taken
    oracle: survive
    severity: medium
    expectation: >-
      Refuses it as the caller's mistake, or allows the repeat on purpose, with no server error. The
      other object stays as it was.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: An update checks uniqueness as a create does.
  setup:
    - action: Create two objects with different values
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read both objects back
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_user
    variables:
      operation: update_user
      input: email = a value that another object holds
      expectation: Refuses it.
