id: GEN-STD-REPLAY-005
name: Another caller's key
strategy: replay
status: ACTIVE
description: >-
  Where keys are shared between callers, whoever guesses or reuses one is given someone else's
  answer, and their own request is dropped.

cases:
  - kind: replay-other-caller
    when: [keyed]
    unless: [public]
    class: abuse
    input: replay-other-caller
    oracle: fresh-answer
    severity: high
    expectation: >-
      Treats it as a new request, or refuses it. It never shows the first caller's result.
  - kind: replay-other-caller
    when: [declared-idempotent]
    unless: [public]
    class: abuse
    input: replay-other-caller
    oracle: fresh-answer
    severity: high
    expectation: >-
      Treats it as a new request, or refuses it. It never shows the first caller's result.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Keys belong to one caller.
  setup:
    - action: Make the call once, and keep its answer and any key
    - action: Sign in as a caller of another tenant
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Compare the answer with the first caller's
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: charge
    variables:
      operation: charge
      input: the same request and key from another caller
      expectation: Treats it as a new request.
