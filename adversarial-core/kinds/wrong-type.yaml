id: GEN-STD-CONFUSION-001
name: Text in place of a number
strategy: confusion
status: ACTIVE
description: >-
  The framework refuses this today. A lenient parser or a fallback to a default would turn the
  mistake into a wrong result.

cases:
  - kind: wrong-type
    when: [number, top-level]
    unless: [typed]
    class: misuse
    input: wrong-type
    oracle: reject
    severity: low
    expectation: Refuses it as the caller's mistake, and changes nothing.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A value of the wrong type is refused, and not guessed at.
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
  - name: list_contacts
    variables:
      operation: list_contacts
      input: limit = "ten"
      expectation: Refuses it.
