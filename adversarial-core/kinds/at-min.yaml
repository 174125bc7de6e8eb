id: GEN-STD-BOUNDARY-001
name: The least that is allowed
strategy: boundary
status: ACTIVE
description: >-
  A comparison that is off by one refuses the very value that the limit is meant to allow.

cases:
  - kind: at-min
    when: [has-min]
    unless: [formatted, url]
    class: edge
    input: at-min
    oracle: accept
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Succeeds, and uses the value as it was sent.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The minimum itself is allowed.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that the value was used as it was sent
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: set_quantity
    variables:
      operation: set_quantity
      input: quantity = 1
      expectation: Succeeds.
