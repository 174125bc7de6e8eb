id: GEN-STD-REPLAY-001
name: The same request twice
strategy: replay
status: ACTIVE
description: >-
  Double clicks and retries after a timeout send a request again. The second then makes a duplicate,
  or hits a constraint and becomes a server error.

cases:
  - kind: double-submit
    when: [mutates]
    unless: [updates, deletes, idempotent]
    class: misuse
    input: double-submit
    oracle: once
    severity: medium
    ranks:
      # A second note or message harms nobody.
      - { severity: high, when: [creates, once-only] }
      - { severity: high, when: [declared-mutates] }
    expectation: >-
      Takes effect once, unless a second object is really meant. The repeat gets the same answer or
      a plain refusal, and no server error.
  - kind: double-submit
    when: [mutates]
    unless: [idempotent]
    class: misuse
    input: double-submit
    oracle: survive
    severity: low
    ranks:
      - { severity: high, when: [declared-mutates] }
    expectation: >-
      Ends in the same state as after one. Counters and notifications do not double, and there is no
      server error.
  - kind: double-submit
    when: [mutates]
    class: misuse
    input: double-submit
    oracle: once
    severity: low
    expectation: Takes effect once, with no server error.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: A repeat does no harm.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Count the effects
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: create_order
    variables:
      operation: create_order
      input: the same request twice in a row
      expectation: Makes one order.
