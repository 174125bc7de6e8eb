id: GEN-STD-STATE-003
name: A failure halfway through
strategy: state_transition
status: ACTIVE
description: >-
  Without a transaction, the writes before a failure stay, and an error that is only logged lets the
  caller believe that all went well.

cases:
  - kind: partial-failure
    when: [mutates]
    class: edge
    input: partial-failure
    oracle: atomic
    severity: low
    ranks:
      - { severity: high, when: [declared-mutates] }
      - { severity: medium, when: [batch] }
    expectation: >-
      Undoes the earlier writes, or says exactly which took effect. It never reports plain success.

template:
  title_pattern: "{{operation}}: {{input}}"
  hypothesis_pattern: The operation takes effect wholly or not at all.
  setup:
    - action: "Make its last write fail: a constraint, a failing mock, or an invalid last item"
  steps:
    - action: Call {{operation}} with {{input}}
    - action: Check every place that it writes to
  expected_result: "{{expectation}}"

variables:
  - { name: operation, type: interaction_id, description: The operation under test }
  - { name: input, type: string, description: What is sent }
  - { name: expectation, type: string, description: The right outcome }

examples:
  - name: transfer
    variables:
      operation: transfer
      input: a valid request whose last write fails
      expectation: Moves no money, and reports the failure.
