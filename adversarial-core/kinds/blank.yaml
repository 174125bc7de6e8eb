id: GEN-STD-MUTATION-004
name: Only white space
strategy: mutation
status: ACTIVE
description: >-
  A check for emptiness that runs before trimming lets through a value that is empty afterwards, or
  that nobody can see.

cases:
  - kind: blank
    when: [string, top-level]
    unless: [formatted]
    class: misuse
    input: blank
    oracle: survive
    severity: low
    ranks:
      - { severity: medium, when: [mutates, required] }
    expectation: Treats it as it treats empty text.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: White space alone counts as empty.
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
  - name: create_team
    variables:
      operation: create_team
      input: name = "   "
      expectation: Refuses it.
