id: GEN-STD-STATE-002
name: An object in the wrong state
strategy: state_transition
status: ACTIVE
description: >-
  Tests walk through the states in the intended order. A caller can skip a step, or repeat one that
  is finished.

cases:
  - kind: wrong-state
    when: [states]
    class: misuse
    input: wrong-state
    oracle: reject
    severity: high
    expectation: Refuses it in every other state, and changes nothing.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The operation works only in the states that allow it.
  setup:
    - action: Bring an object into each state that does not allow the operation
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that its state is unchanged, and that no side effect took place
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: ship_order
    variables:
      operation: ship_order
      input: a valid request on an object that is not paid
      expectation: Refuses it.
