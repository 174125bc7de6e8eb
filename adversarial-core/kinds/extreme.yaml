id: GEN-STD-BOUNDARY-013
name: The end of time
strategy: boundary
status: ACTIVE
description: >-
  Adding to the last date overflows, and databases, other languages and time libraries each stop at
  a different year.

cases:
  - kind: extreme
    when: [time]
    class: edge
    input: extreme
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it, or keeps it exactly. No arithmetic on it panics, and the object can still be read
      afterwards.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A far-off time is refused or kept exactly.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read the value back, and list the objects that include it
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: schedule
    variables:
      operation: schedule
      input: at = "9999-12-31T23:59:59Z"
      expectation: Refuses it.
