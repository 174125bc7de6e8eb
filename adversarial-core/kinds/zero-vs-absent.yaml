id: GEN-STD-CONFUSION-002
name: Zero against no value
strategy: confusion
status: ACTIVE
description: >-
  `unwrap_or(0)` and `unwrap_or_default()` make a value that nobody gave look like a real zero, and
  the other way round.

cases:
  - kind: zero-vs-absent
    when: [number, optional, top-level]
    unless: [excludes-zero, offset]
    class: edge
    input: zero-vs-absent
    oracle: manual
    severity: medium
    ranks:
      - { severity: low, when: [limit] }
    expectation: >-
      Takes zero as a value, and no value as the default or as no change. The outcomes differ unless
      the default is zero.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Zero and no value are told apart.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Compare the two outcomes
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: set_quota
    variables:
      operation: set_quota
      input: quota = 0, then quota left out
      expectation: Allows nothing in the first case, and keeps the quota in the second.
