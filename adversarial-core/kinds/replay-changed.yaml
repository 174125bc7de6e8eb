id: GEN-STD-REPLAY-003
name: A used key with other content
strategy: replay
status: ACTIVE
description: >-
  A store that looks only at the key answers a new request with an old result, so the caller
  believes in something that never happened.

cases:
  - kind: replay-changed
    when: [keyed]
    class: misuse
    input: replay-changed
    oracle: reject
    severity: high
    expectation: >-
      Refuses it as a conflict. It neither carries it out, nor reports the first result as if it
      were this one's.
  - kind: replay-changed
    when: [declared-idempotent]
    class: misuse
    input: replay-changed
    oracle: fresh-answer
    severity: high
    expectation: >-
      Carries out the new content, or refuses it as a conflict. It does not report the first result
      as if it were this one's.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A key stands for one request.
  setup:
    - action: Make the call once, and keep its answer and any key
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check which of the two took effect
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: charge
    variables:
      operation: charge
      input: other content under a key that was already used
      expectation: Refuses it.
