id: GEN-STD-MUTATION-002
name: An explicit null
strategy: mutation
status: ACTIVE
description: >-
  Clients send null both for no change and for clear this, and `Option` cannot tell either from a
  field that is left out.

cases:
  - kind: "null"
    when: [in-json, optional, top-level]
    class: edge
    input: "null"
    oracle: survive
    severity: low
    ranks:
      - { severity: medium, when: [updates, precious] }
    expectation: Clears the value or leaves it alone, whichever is documented.
  - kind: "null"
    when: [in-json, top-level]
    unless: [any, unresolved]
    class: misuse
    input: "null"
    oracle: reject
    severity: low
    expectation: Refuses it as the caller's mistake, and changes nothing.
    rationale: >-
      A field that is no `Option` cannot be null, even where it has a default. A test keeps it so
      when the type changes.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Null has one documented meaning.
  setup:
    - action: Prepare a call that would succeed; for an update, first store a value in the field
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Read the object back, or check the answer
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: update_profile
    variables:
      operation: update_profile
      input: bio = null
      expectation: Clears the bio.
