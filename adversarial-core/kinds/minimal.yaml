id: GEN-STD-STATE-007
name: An object with nothing optional
strategy: state_transition
status: ACTIVE
description: >-
  What the create lets be missing, a later read takes for granted: a null column is read into a type
  that has none.

cases:
  - kind: minimal
    when: [creates, may-omit]
    class: edge
    input: minimal
    oracle: survive
    severity: medium
    expectation: >-
      Succeeds or refuses it on purpose. Every read of the object then works, lists included.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Whatever can be created can be read.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Make every read that shows the object
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: create_article
    variables:
      operation: create_article
      input: a create with every optional field left out, then every read of it
      expectation: Every read works.
