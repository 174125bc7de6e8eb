id: GEN-STD-IDOR-004
name: An id that names nothing
strategy: idor
status: ACTIVE
description: >-
  A missing row becomes a panic or a server error, an update of no rows reports success, and a
  reference to nothing gets stored.

cases:
  - kind: nonexistent
    when: [identifier, required, in-path]
    unless: [creates]
    class: edge
    input: nonexistent
    oracle: not-found
    severity: medium
    expectation: Answers that there is no such object, with no server error, and changes nothing.
  - kind: nonexistent
    when: [identifier, required, top-level]
    unless: [creates, item]
    class: edge
    input: nonexistent
    oracle: not-found
    severity: medium
    expectation: Answers that there is no such object, with no server error, and changes nothing.
  - kind: nonexistent
    when: [identifier]
    unless: [deep]
    class: edge
    input: nonexistent
    oracle: survive
    severity: medium
    ranks:
      - { severity: low, unless: [top-level] }
    expectation: >-
      Refuses it, or matches nothing. There is no server error, and no reference to the missing
      object is stored.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: An unknown id gets a plain refusal.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that nothing was made or changed
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: get_order
    variables:
      operation: get_order
      input: order_id = 2000000000, which names nothing
      expectation: Answers that there is no such order.
