id: GEN-STD-CONFUSION-006
name: A list in place of an object
strategy: confusion
status: ACTIVE
description: >-
  serde reads a struct from a list of its fields too, so a list gets past whatever looks for members
  by name, and code that indexes the body as an object panics.

cases:
  - kind: wrong-shape
    when: [json-object]
    class: misuse
    input: wrong-shape
    oracle: survive
    severity: low
    expectation: >-
      Refuses it as the caller's mistake, or reads it as the empty fields, with no server error.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A body of another shape does no harm.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing unexpected was changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_profile
    variables:
      operation: update_profile
      input: a list of nulls in place of the body's object
      expectation: Refuses it.
