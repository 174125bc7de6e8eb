id: GEN-STD-CONFUSION-003
name: A variant that does not exist
strategy: confusion
status: ACTIVE
description: >-
  A catch-all arm or a default quietly turns a typing mistake, or a newer client's value, into some
  other choice.

cases:
  - kind: unknown-variant
    when: [enum, remote]
    unless: [deep]
    class: misuse
    input: unknown-variant
    oracle: reject
    severity: low
    ranks:
      - { severity: medium, when: [typed, top-level] }
    expectation: Refuses it as the caller's mistake, and does not fall back to another variant.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: An unknown choice is refused, and not replaced.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing was changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: set_role
    variables:
      operation: set_role
      input: role = "no_such_variant"
      expectation: Refuses it.
