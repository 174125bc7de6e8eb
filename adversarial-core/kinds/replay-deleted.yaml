id: GEN-STD-REPLAY-004
name: A retry after deletion
strategy: replay
status: ACTIVE
description: >-
  A stored answer outlives its object, so a late retry brings the object back or hands out a
  reference to nothing.

cases:
  - kind: replay-deleted
    when: [keyed]
    class: misuse
    input: replay-deleted
    oracle: survive
    severity: high
    expectation: Does not bring the object back by accident, or present it as if it still existed.
  - kind: replay-deleted
    when: [declared-idempotent]
    class: misuse
    input: replay-deleted
    oracle: survive
    severity: high
    expectation: Does not bring the object back by accident, or present it as if it still existed.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A retry does not undo a deletion.
  setup:
    - action: Make the call once, and keep its answer and any key
    - action: Delete the object that it made or changed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check whether the object exists
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: create_order
    variables:
      operation: create_order
      input: the same request again, after its object was deleted
      expectation: Does not bring the order back.
