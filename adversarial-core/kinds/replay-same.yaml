id: GEN-STD-REPLAY-002
name: A retry
strategy: replay
status: ACTIVE
description: >-
  A client that never saw the answer sends the request again, and relies on getting the first
  outcome and not a second effect.

cases:
  - kind: replay-same
    when: [idempotent]
    class: edge
    input: replay-same
    oracle: same-answer
    severity: medium
    ranks:
      - { severity: high, when: [keyed] }
      - { severity: high, when: [declared-idempotent] }
    expectation: Gives the same outcome as the first time, and takes no further effect.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A retry is answered, and not carried out again.
  setup:
    - action: Make the call once, and keep its answer and any key
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Compare the two answers, and count the effects
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: charge
    variables:
      operation: charge
      input: the same request again, after it succeeded
      expectation: Returns the first charge.
