id: GEN-STD-RACE-001
name: Two requests at once
strategy: race_condition
status: ACTIVE
description: >-
  Between a check and the write that relies on it, a second request passes the same check. Only a
  constraint or a lock closes the gap.

cases:
  - kind: concurrent-submit
    when: [mutates]
    unless: [updates, deletes]
    class: abuse
    input: concurrent-submit
    oracle: once
    severity: medium
    ranks:
      # A second note or message harms nobody.
      - { severity: high, when: [creates, once-only] }
      - { severity: high, when: [declared-mutates] }
    expectation: >-
      Has the effect of the two in a row: what must be unique or is limited is made or spent once.
      The loser gets no server error.
  - kind: concurrent-submit
    when: [mutates]
    class: abuse
    input: concurrent-submit
    oracle: survive
    severity: low
    ranks:
      - { severity: high, when: [declared-mutates] }
    expectation: Ends as it would after the two in a row, with no lost update and no server error.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: Overlapping requests behave as if they came one after the other.
  setup:
    - action: Prepare a call that would succeed
  steps:
    - action: Call {{operation}} with {{input}}, from two tasks that start together
    - action: Count the effects
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: redeem_voucher
    variables:
      operation: redeem_voucher
      input: the same request twice at once
      expectation: Redeems it once.
