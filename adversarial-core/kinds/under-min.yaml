id: GEN-STD-BOUNDARY-003
name: Just under the minimum
strategy: boundary
status: ACTIVE
description: >-
  A limit that is declared is not always enforced: the validator may never be called on this path.

cases:
  - kind: under-min
    when: [clamps-min]
    class: edge
    input: under-min
    oracle: clamp
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Succeeds as if the minimum had been sent.
  - kind: under-min
    when: [has-min]
    class: misuse
    input: under-min
    oracle: reject
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: Refuses it as the caller's mistake, and changes nothing.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The minimum is enforced.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check the answer, and what was stored or returned
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: set_quantity
    variables:
      operation: set_quantity
      input: quantity = 0
      expectation: Refuses it.
