id: GEN-STD-STATE-001
name: An object that was deleted
strategy: state_transition
status: ACTIVE
description: >-
  A row that is only marked as deleted is still found by a query that forgets the mark, and caches
  outlive what they hold.

cases:
  - kind: deleted
    when: [identifier, required, top-level]
    unless: [item]
    class: misuse
    input: deleted
    oracle: not-found
    severity: medium
    ranks:
      - { severity: high, when: [creates, among-first], unless: [parent, addressed, new-id, communal] }
      - { severity: high, when: [declared-mutates, among-first] }
    expectation: >-
      Answers that there is no such object. It does not bring it back, show it, or attach anything
      to it.
  - kind: deleted
    when: [identifier, top-level]
    class: misuse
    input: deleted
    oracle: survive
    severity: low
    expectation: >-
      Treats it as an id that names nothing. It does not bring the object back, show it, or attach
      anything to it.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A deleted object stays gone.
  setup:
    - action: Create an object, then delete it in the usual way
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check that the object is still gone, and that nothing new refers to it
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: add_comment
    variables:
      operation: add_comment
      input: post_id = the id of a deleted object
      expectation: Answers that there is no such post.
